package distinct

import (
	"math/rand/v2"
	"testing"
)

// The strings are short and of few letters, so that many differ only in their length or in zero bytes.
func TestNumbersFollowFirstSight(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var d Strings
	want, size := make(map[string]uint32), 0
	for range 50_000 {
		letters := make([]byte, random.IntN(12))
		for i := range letters {
			letters[i] = "\x00a\xff"[random.IntN(3)]
		}
		text := string(letters)
		if _, known := want[text]; !known {
			want[text] = uint32(len(want))
			size += len(text)
		}
		if code := d.Add(text); code != want[text] || d.At(code) != text {
			t.Fatalf("%q gets the number %d, want %d", text, code, want[text])
		}
	}
	if d.Len() != len(want) || d.Size() != size {
		t.Errorf("there are %d strings of %d bytes, want %d of %d", d.Len(), d.Size(), len(want), size)
	}
}
