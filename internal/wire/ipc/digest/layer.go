package digest

import (
	"bytes"
	"crypto/hmac"
	"crypto/md5"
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

var (
	errUnprotected = errors.New("the login agreed on no protection of messages")
	errTampered    = errors.New("a message failed its integrity check: it was changed, repeated or lost on the way")
)

// Layer protects the messages that follow a login. Wrap and Unwrap may run
// beside each other, but neither beside itself.
type Layer struct {
	out, in *direction
	maxWrap int
}

type direction struct {
	mac      hash.Hash
	crypt    func(dst, src []byte) // nil without privacy
	padTo    int                   // the cipher's block size; 0 if it has none
	sequence uint32
	scratch  [md5.Size]byte
}

func newLayer(t *terms, maxWrap int, out, in string) Layer {
	if t.qop == Auth {
		return Layer{}
	}
	l := Layer{newDirection(t, out, true), newDirection(t, in, false), maxWrap}
	l.maxWrap = max(1, maxWrap-l.out.padTo)
	return l
}

func newDirection(t *terms, name string, sending bool) *direction {
	signing := md5.Sum(append(t.sessionKey(), "Digest session key to "+name+" signing key magic constant"...))
	d := &direction{mac: hmac.New(md5.New, signing[:])}
	if t.qop == Privacy {
		sealing := md5.Sum(append(t.sessionKey(), "Digest H(A1) to "+name+" sealing key magic constant"...))
		d.crypt, d.padTo = t.cipher.start(sealing, sending)
	}
	return d
}

// sign returns the MAC and trailer of the direction's next message, which are
// borrowed until the next call.
func (d *direction) sign(message []byte) []byte {
	d.mac.Reset()
	d.mac.Write(binary.BigEndian.AppendUint32(d.scratch[:0], d.sequence))
	d.mac.Write(message)
	signature := binary.BigEndian.AppendUint32(append(d.mac.Sum(d.scratch[:0])[:macSize], 0, 1), d.sequence)
	d.sequence++
	return signature
}

// MaxWrap returns the longest message for Wrap, or 0 if none are wrapped.
func (l *Layer) MaxWrap() int { return l.maxWrap }

// Wrap signs an outgoing message and, under privacy, encrypts it.
func (l *Layer) Wrap(message []byte) ([]byte, error) { return l.AppendWrapped(nil, message) }

// AppendWrapped appends what Wrap would return.
func (l *Layer) AppendWrapped(b, message []byte) ([]byte, error) {
	d := l.out
	if d == nil {
		return nil, errUnprotected
	}
	start := len(b)
	b = append(slices.Grow(b, len(message)+d.padTo+overhead), message...)
	if d.padTo > 0 {
		padding := d.padTo - (len(message)+macSize)%d.padTo
		for range padding {
			b = append(b, byte(padding))
		}
	}
	b = append(b, d.sign(message)...)
	if secret := b[start : len(b)-trailerSize]; d.crypt != nil {
		d.crypt(secret, secret)
	}
	return b, nil
}

// Unwrap checks an incoming message and returns its content, in place.
func (l *Layer) Unwrap(token []byte) ([]byte, error) {
	d := l.in
	if d == nil {
		return nil, errUnprotected
	}
	end := len(token) - overhead
	if end < 0 || d.padTo > 0 && (end+macSize)%d.padTo != 0 {
		return nil, errTampered
	}
	if secret := token[:end+macSize]; d.crypt != nil {
		d.crypt(secret, secret)
	}
	message, padded := token[:end], true
	if d.padTo > 0 { // whole blocks leave at least six bytes before the MAC
		padding := int(token[end-1])
		message = token[:end-min(padding, d.padTo, end)]
		padded = padding > 0 && bytes.Count(token[len(message):end], token[end-1:end]) == padding
	}
	if !hmac.Equal(token[end:], d.sign(message)) || !padded {
		return nil, errTampered
	}
	return message, nil
}
