package digest

import (
	"crypto/cipher"
	"crypto/des"
	"crypto/md5"
	"crypto/rc4"
	"encoding/binary"
	"slices"
)

// Cipher is what encrypts messages under privacy.
type Cipher string

// Every JDK offers both. 3DES is several times slower.
const (
	RC4       Cipher = "rc4"
	TripleDES Cipher = "3des"
)

// start returns one direction's cipher, whose state runs on from message to
// message, and its block size if it needs padding.
func (c Cipher) start(key [md5.Size]byte, encrypt bool) (crypt func(dst, src []byte), blockSize int) {
	// The constructors fail only for keys of other sizes.
	if c != TripleDES {
		stream, _ := rc4.NewCipher(key[:])
		return stream.XORKeyStream, 0
	}
	first, second := desKey(key[:]), desKey(key[7:])
	block, _ := des.NewTripleDESCipher(slices.Concat(first, second, first))
	if encrypt {
		return cipher.NewCBCEncrypter(block, key[8:]).CryptBlocks, des.BlockSize
	}
	return cipher.NewCBCDecrypter(block, key[8:]).CryptBlocks, des.BlockSize
}

// desKey spreads the first 56 bits over 8 bytes, whose lowest bits DES ignores.
func desKey(b []byte) []byte {
	bits, key := binary.BigEndian.Uint64(b), make([]byte, 8)
	for i := range key {
		key[i] = byte(bits >> (56 - 7*i))
	}
	return key
}
