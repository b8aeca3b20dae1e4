package inflate

import (
	"bytes"
	"compress/flate"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"testing"
)

// content mixes bytes of very unequal frequency, which get long codes, with repeats at all distances.
func content(random *rand.Rand, size int) []byte {
	data := make([]byte, 0, size+300)
	spread, repeats := 1+random.Float64()*40, random.IntN(10)
	for len(data) < size {
		if len(data) == 0 || random.IntN(20) >= repeats {
			data = append(data, byte(random.ExpFloat64()*spread))
			continue
		}
		distance := 1 + random.IntN(min(len(data), 2<<random.IntN(15)))
		for range 3 + random.IntN(1<<random.IntN(9)) {
			data = append(data, data[len(data)-distance])
		}
	}
	return data[:size]
}

func deflate(data []byte, level int) []byte {
	var out bytes.Buffer
	w, _ := flate.NewWriter(&out, level)
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

// agree compares with the standard library, and checks that nothing beyond the output's room changes.
func agree(t *testing.T, z *Inflater, src []byte, room int) {
	input := bytes.NewReader(src)
	want, wantErr := io.ReadAll(io.LimitReader(flate.NewReader(input), int64(room)+1))
	guarded := make([]byte, room+64)
	written, read, err := z.Inflate(guarded[:room], src)
	switch {
	case !bytes.Equal(guarded[room:], make([]byte, 64)):
		t.Fatal("bytes beyond the output changed")
	case wantErr != nil || len(want) > room:
		if err == nil {
			t.Fatalf("no error, but the standard library has %v and %d bytes", wantErr, len(want))
		}
	case err != nil || !bytes.Equal(guarded[:written], want) || read != len(src)-input.Len():
		t.Fatalf("%d bytes from %d, %v; want %d from %d", written, read, err, len(want), len(src)-input.Len())
	}
}

func TestAgreesWithTheStandardLibrary(t *testing.T) {
	random, z := rand.New(rand.NewPCG(1, 2)), new(Inflater)
	for range 300 {
		data := content(random, random.IntN(1<<random.IntN(19)))
		src := deflate(data, random.IntN(9)-2)
		agree(t, z, src, len(data))
		agree(t, z, append(slices.Clone(src), make([]byte, 50)...), len(data)+1000)
		agree(t, z, src[:random.IntN(len(src))], len(data))
		src[random.IntN(len(src))] ^= 1 << random.IntN(8)
		agree(t, z, src, len(data)+1000)
	}
}

func TestTooLittleRoom(t *testing.T) {
	data := content(rand.New(rand.NewPCG(3, 4)), 5000)
	for _, level := range []int{flate.NoCompression, flate.DefaultCompression} {
		if _, _, err := new(Inflater).Inflate(make([]byte, len(data)-1), deflate(data, level)); !errors.Is(err, ErrNoRoom) {
			t.Errorf("level %d gives %v", level, err)
		}
	}
}

func FuzzInflate(f *testing.F) {
	random, z := rand.New(rand.NewPCG(5, 6)), new(Inflater)
	for level := -2; level < 7; level++ {
		f.Add(deflate(content(random, 900), level), uint16(2000))
	}
	f.Fuzz(func(t *testing.T, src []byte, room uint16) { agree(t, z, src, int(room)) })
}
