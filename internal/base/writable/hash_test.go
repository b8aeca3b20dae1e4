package writable

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestHashBytesFollowsItsDefinitionAtEveryLength(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for n := range 70 {
		noise := make([]byte, n)
		_, _ = random.Read(noise)
		for _, b := range [][]byte{noise, make([]byte, n), bytes.Repeat([]byte{0x7F}, n), bytes.Repeat([]byte{0x80}, n), bytes.Repeat([]byte{0xFF}, n)} {
			want := int32(1)
			for _, c := range b {
				want = 31*want + int32(int8(c))
			}
			if got := HashBytes(b); got != want {
				t.Errorf("the hash of %x is %d, want %d", b, got, want)
			}
		}
	}
}
