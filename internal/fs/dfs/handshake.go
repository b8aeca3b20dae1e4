package dfs

import (
	"crypto/aes"
	"crypto/cipher"
	"errors"
	"fmt"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/wire/ipc"
	"github.com/tezling/tezling/internal/wire/ipc/digest"
	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

const handshakeMagic = "\xde\xad\xbe\xef"

var (
	errTokenRefused = errors.New("it refused the block's token")
	errKeyRefused   = errors.New("it does not know the data encryption key")
)

// protect logs in, and puts the agreed protection on all that follows.
func (s *socket) protect(account *memory.Account, login *transferLogin) (err error) {
	if s.frames, err = newInbox(account, minReadAhead); err != nil {
		return err
	}
	s.frames.reset(s.raw)
	client := digest.NewClient(login.user, login.password, "hdfs/0", login.levels)
	client.Cipher = login.cipher
	challenge, err := s.negotiate([]byte(handshakeMagic), &hdfspb.Handshake{Payload: []byte{}})
	if err != nil {
		return err
	}
	answer := new(hdfspb.Handshake)
	if answer.Payload, err = client.Step(challenge.Payload); err != nil {
		return err
	}
	wantAES := login.aesBits > 0 && client.QOP() == digest.Privacy
	if wantAES {
		answer.Ciphers = []*hdfspb.CipherOption{{Suite: hdfspb.CipherOption_AES_CTR.Enum()}}
	}
	proof, err := s.negotiate(nil, answer)
	if err != nil {
		return err
	}
	if _, err := client.Step(proof.Payload); err != nil {
		return err
	}
	switch {
	case wantAES:
		s.ReadWriter, err = newAESChannel(s.raw, &client.Layer, proof.Ciphers, login.aesBits)
	case client.QOP() != digest.Auth:
		s.ReadWriter = &saslChannel{out: s.raw, in: s.frames, layer: &client.Layer}
	}
	return err
}

func (s *socket) negotiate(prefix []byte, request *hdfspb.Handshake) (*hdfspb.Handshake, error) {
	request.Status = hdfspb.Handshake_SUCCESS.Enum()
	_, err := s.raw.Write(ipc.AppendDelimited(prefix, request))
	var reply hdfspb.Handshake
	if err == nil {
		err = s.frames.message(&reply)
	}
	// The DataNode's own words are left out, since they may quote the login.
	switch {
	case err != nil:
		return nil, fmt.Errorf("the SASL handshake failed; check that both sides have the same %s: %w", levelsKey, err)
	case reply.GetStatus() == hdfspb.Handshake_SUCCESS:
		return &reply, nil
	case reply.GetStatus() == hdfspb.Handshake_UNKNOWN_KEY:
		return nil, errKeyRefused
	default: // older DataNodes do not say whether the token was the cause
		return nil, fmt.Errorf("%w or key in the SASL handshake; its log says why", errTokenRefused)
	}
}

// newAESChannel takes the keys that the DataNode chose, which it names from its
// own side.
func newAESChannel(raw *timedConn, layer *digest.Layer, options []*hdfspb.CipherOption, bits int) (*aesChannel, error) {
	if len(options) != 1 || options[0].GetSuite() != hdfspb.CipherOption_AES_CTR {
		return nil, fmt.Errorf("it does not offer AES; give both sides the same %s", suitesKey)
	}
	stream := func(wrapped, iv []byte) (cipher.Stream, error) {
		key, err := layer.Unwrap(wrapped)
		switch {
		case err != nil:
			return nil, err
		case 8*len(key) < bits:
			return nil, fmt.Errorf("it offers an AES key of %d bits, but %s is %d", 8*len(key), keyBitsKey, bits)
		case len(iv) != aes.BlockSize:
			return nil, fmt.Errorf("it sent an AES counter of %d bytes", len(iv))
		}
		block, err := aes.NewCipher(key)
		if err != nil {
			return nil, err
		}
		return cipher.NewCTR(block, iv), nil
	}
	encrypt, err := stream(options[0].InKey, options[0].InIv)
	if err != nil {
		return nil, err
	}
	decrypt, err := stream(options[0].OutKey, options[0].OutIv)
	return &aesChannel{raw: raw, encrypt: encrypt, decrypt: decrypt}, err
}
