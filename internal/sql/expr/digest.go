package expr

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash"
	"hash/crc32"
	"strings"

	"github.com/tezling/tezling/internal/columnar"
)

var (
	md5Forms   = forms(onRows(digest(compiler.asBytes, md5.New), plainTexts, texts|binaries|numbers))
	sha1Forms  = forms(onRows(digest(compiler.asBytes, sha1.New), plainTexts, texts|binaries|numbers))
	crc32Forms = forms(onRows(measuring(compiler.asBytes, checksum), bigInts, texts|binaries|numbers))
	sha2Forms  = forms(onRows(newSha2, plainTexts, texts|binaries).andConstant(upToInts, 0, 224, 256, 384, 512))
)

func digest(prepare func(compiler, operand) operand, algorithm func() hash.Hash) builder {
	return func(c compiler, result columnar.Type, args []operand) Expr {
		h := algorithm()
		sum := make([]byte, 0, h.Size())
		return rewriting(prepare, func(dst []byte, text string) ([]byte, bool) {
			h.Reset()
			h.Write(columnar.Bytes(text))
			return hex.AppendEncode(dst, h.Sum(sum)), true
		})(c, result, args)
	}
}

func checksum(text string) int64 { return int64(crc32.ChecksumIEEE(columnar.Bytes(text))) }

func newSha2(c compiler, result columnar.Type, args []operand) Expr {
	byBits := map[int64]func() hash.Hash{0: sha256.New, 224: sha256.New224, 256: sha256.New, 384: sha512.New384, 512: sha512.New}
	return digest(compiler.asBytes, byBits[args[1].integer()])(c, result, args)
}

// ciphering returns the signatures of AES in Java's default mode: block by block, padded as in PKCS #5.
// Hive takes the bytes of a constant string in the JVM's default encoding.
func ciphering(from Kinds, body func(dst []byte, text string, block cipher.Block) ([]byte, bool)) []Signature {
	build := func(c compiler, result columnar.Type, args []operand) Expr {
		var key string
		var block cipher.Block
		return c.strict(result, c.composing(func(dst []byte, in []*columnar.Vector, row columnar.Row) (_ []byte, err error) {
			if block == nil || in[1].Strings[row] != key {
				key = strings.Clone(in[1].Strings[row])
				block, err = aes.NewCipher(columnar.Bytes(key))
				if err != nil {
					return nil, errNull
				}
			}
			dst, ok := body(dst, in[0].Strings[row], block)
			return dst, orNull(ok)
		}), c.asBytes(args[0]), c.asBytes(args[1]))
	}
	return forms(onRows(build, binaries, from, binaries), onRows(build, binaries, from).and(Param{Kinds: texts, Like: onlyASCII}))
}

func appendEncrypted(dst []byte, text string, block cipher.Block) ([]byte, bool) {
	dst = append(dst, text...)
	padding := aes.BlockSize - len(text)%aes.BlockSize
	for range padding {
		dst = append(dst, byte(padding))
	}
	for rest := dst; len(rest) > 0; rest = rest[aes.BlockSize:] {
		block.Encrypt(rest, rest)
	}
	return dst, true
}

func appendDecrypted(dst []byte, text string, block cipher.Block) ([]byte, bool) {
	if len(text)%aes.BlockSize != 0 || text == "" {
		return dst, text == ""
	}
	dst = append(dst, text...)
	for rest := dst; len(rest) > 0; rest = rest[aes.BlockSize:] {
		block.Decrypt(rest, rest)
	}
	padding := dst[len(dst)-1]
	if padding < 1 || padding > aes.BlockSize {
		return dst, false
	}
	end := len(dst) - int(padding)
	return dst[:end], strings.Trim(columnar.Borrow(dst[end:]), string(rune(padding))) == ""
}
