package digest

import (
	"crypto/hmac"
	"crypto/md5"
	"crypto/rc4"
	"encoding/binary"
	"errors"
	"hash"
	"slices"
)

const (
	macSize     = 10
	trailerSize = 6
	overhead    = macSize + trailerSize

	toServer = "client-to-server"
	toClient = "server-to-client"
)

var errUnprotected = errors.New("the login agreed on no protection of messages")

// Layer protects the messages that follow a login. Wrap and Unwrap may run
// beside each other, but neither beside itself.
type Layer struct {
	out, in *direction
	maxWrap int
}

type direction struct {
	mac      hash.Hash
	cipher   *rc4.Cipher // nil without privacy
	sequence uint32
}

func newLayer(t *terms, maxWrap int, out, in string) Layer {
	if t.qop == Auth {
		return Layer{}
	}
	return Layer{newDirection(t, out), newDirection(t, in), maxWrap}
}

func newDirection(t *terms, name string) *direction {
	signing := md5.Sum(append(t.sessionKey(), "Digest session key to "+name+" signing key magic constant"...))
	d := &direction{mac: hmac.New(md5.New, signing[:])}
	if t.qop == Privacy {
		sealing := md5.Sum(append(t.sessionKey(), "Digest H(A1) to "+name+" sealing key magic constant"...))
		d.cipher, _ = rc4.NewCipher(sealing[:]) // fails only for a key of another size
	}
	return d
}

// sign returns the MAC and trailer of the direction's next message.
func (d *direction) sign(message []byte) []byte {
	sequence := binary.BigEndian.AppendUint32(nil, d.sequence)
	d.sequence++
	d.mac.Reset()
	d.mac.Write(sequence)
	d.mac.Write(message)
	return append(append(d.mac.Sum(nil)[:macSize], 0, 1), sequence...)
}

func (d *direction) crypt(token []byte) {
	if secret := token[:len(token)-trailerSize]; d.cipher != nil {
		d.cipher.XORKeyStream(secret, secret)
	}
}

// MaxWrap returns the longest message for Wrap, or 0 if none are wrapped.
func (l *Layer) MaxWrap() int { return l.maxWrap }

// Wrap signs an outgoing message and, under privacy, encrypts it.
func (l *Layer) Wrap(message []byte) ([]byte, error) {
	if l.out == nil {
		return nil, errUnprotected
	}
	token := slices.Concat(message, l.out.sign(message))
	l.out.crypt(token)
	return token, nil
}

// Unwrap checks an incoming message and returns its content, in place.
func (l *Layer) Unwrap(token []byte) ([]byte, error) {
	if l.in == nil {
		return nil, errUnprotected
	}
	if end := len(token) - overhead; end >= 0 {
		l.in.crypt(token)
		if hmac.Equal(token[end:], l.in.sign(token[:end])) {
			return token[:end], nil
		}
	}
	return nil, errors.New("a message failed its integrity check: it was changed, repeated or lost on the way")
}
