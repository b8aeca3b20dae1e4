package kerberos

import (
	"bytes"
	"crypto/hmac"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/jcmturner/gokrb5/v8/crypto"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/types"
)

const (
	fromServerFlag = 1 << iota
	sealedFlag
	serverKeyFlag

	headerSize = 16
	// maxOverhead is two headers, a confounder and the longest checksum.
	maxOverhead = 2*headerSize + 16 + 24
)

var errTampered = errors.New("a message from the server failed its Kerberos integrity check")

// layer makes and checks the wrap tokens of RFC 4121. The library has no sealed ones.
//
//	header: 05 04 | flags | ff | u16 extra | u16 rotation | u64 number
//	signed: header | message | checksum(message | header), of extra bytes
//	sealed: header | encrypt(message | extra bytes of filler | header)
//
// What follows the header is rotated to the right. The inner header has no rotation,
// and if it is only signed, no extra.
type layer struct {
	key           types.EncryptionKey
	keyFlag       byte
	sealed        bool
	sendNumber    uint64
	receiveNumber uint32 // Java counts in 32 bits
}

func isAES(keyType int32) bool {
	return keyType >= etypeID.AES128_CTS_HMAC_SHA1_96 && keyType <= etypeID.AES256_CTS_HMAC_SHA384_192
}

func (l *layer) Wrap(message []byte) ([]byte, error) {
	cipher, err := crypto.GetEtype(l.key.KeyType)
	if err != nil {
		return nil, err
	}
	header := binary.BigEndian.AppendUint64([]byte{5, 4, l.keyFlag, 0xff, 0, 0, 0, 0}, l.sendNumber)
	l.sendNumber++
	if l.sealed {
		header[2] |= sealedFlag
		_, body, err := cipher.EncryptMessage(l.key.KeyValue, slices.Concat(message, header), keyusage.GSSAPI_INITIATOR_SEAL)
		return append(header, body...), err
	}
	checksum, err := cipher.GetChecksumHash(l.key.KeyValue, slices.Concat(message, header), keyusage.GSSAPI_INITIATOR_SEAL)
	header[5] = byte(len(checksum))
	return slices.Concat(header, message, checksum), err
}

func (l *layer) Unwrap(token []byte) (message []byte, err error) {
	if len(token) <= headerSize || token[0] != 5 || token[1] != 4 || token[2]&fromServerFlag == 0 {
		return nil, errTampered
	}
	header, body := slices.Clone(token[:headerSize]), token[headerSize:]
	extra, rotation := int(binary.BigEndian.Uint16(header[4:])), int(binary.BigEndian.Uint16(header[6:]))%len(body)
	body = slices.Concat(body[rotation:], body[:rotation])
	clear(header[6:8])
	switch {
	case header[2]&sealedFlag != 0:
		message, err = l.unseal(header, body, extra)
	case l.sealed:
		err = errors.New("the server sent a message in the clear, although privacy was agreed")
	default:
		message, err = l.verify(header, body, extra)
	}
	if err != nil {
		return nil, err
	}
	if binary.BigEndian.Uint32(header[12:]) != l.receiveNumber {
		return nil, errors.New("a message from the server was lost or repeated")
	}
	l.receiveNumber++
	return message, nil
}

func (l *layer) unseal(header, body []byte, filler int) ([]byte, error) {
	plain, err := decrypt(l.key, body, keyusage.GSSAPI_ACCEPTOR_SEAL)
	plain, ok := bytes.CutSuffix(plain, header)
	if err != nil || !ok || len(plain) < filler {
		return nil, errTampered
	}
	return plain[:len(plain)-filler], nil
}

func (l *layer) verify(header, body []byte, checksumSize int) ([]byte, error) {
	cipher, err := crypto.GetEtype(l.key.KeyType)
	if err != nil || len(body) < checksumSize {
		return nil, errTampered
	}
	message, checksum := body[:len(body)-checksumSize], body[len(body)-checksumSize:]
	clear(header[4:6])
	expected, err := cipher.GetChecksumHash(l.key.KeyValue, slices.Concat(message, header), keyusage.GSSAPI_ACCEPTOR_SEAL)
	if err != nil || !hmac.Equal(checksum, expected) {
		return nil, errTampered
	}
	return message, nil
}

// decrypt refuses the short input on which the library would panic.
func decrypt(key types.EncryptionKey, sealed []byte, usage uint32) ([]byte, error) {
	cipher, err := crypto.GetEtype(key.KeyType)
	if err != nil {
		return nil, err
	}
	if len(sealed) <= cipher.GetConfounderByteSize()+cipher.GetHMACBitLength()/8 {
		return nil, errTampered
	}
	return cipher.DecryptMessage(key.KeyValue, sealed, usage)
}
