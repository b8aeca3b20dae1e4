package chunk

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

var text = []byte(strings.Repeat("chunk ", 6))

type example struct {
	decompress Decompressor
	stored     []byte
}

// examples holds text in each format. The tests of the ORC reader have Java write larger ones.
func examples() []example {
	var deflated bytes.Buffer
	w, _ := flate.NewWriter(&deflated, flate.DefaultCompression)
	_, _ = w.Write(text)
	_ = w.Close()
	block := make([]byte, lz4.CompressBlockBound(len(text)))
	size, _ := lz4.CompressBlock(text, block, nil)
	return []example{
		{Deflate, deflated.Bytes()},
		{Snappy, s2.EncodeSnappy(nil, text)},
		{LZ4, block[:size]},
		{Zstd, zstd.EncodeTo(nil, text)},
		{LZO, []byte("\x17chunk \x3c\x14\x00\x11\x00\x00")}, // 6 literals, 30 bytes from 6 back, the end
	}
}

func TestContentMustFit(t *testing.T) {
	for i, e := range examples() {
		dst := make([]byte, len(text))
		if n, err := e.decompress(dst, e.stored); err != nil || !bytes.Equal(dst[:n], text) {
			t.Errorf("format %d gives %q, %v", i, dst[:n], err)
		}
		if _, err := e.decompress(dst[:len(text)-1], e.stored); err == nil {
			t.Errorf("format %d takes too little room", i)
		}
		if _, err := e.decompress(dst, e.stored[:len(e.stored)-1]); err == nil {
			t.Errorf("format %d takes a cut chunk", i)
		}
	}
}

func FuzzDecompress(f *testing.F) {
	all := examples()
	for i, e := range all {
		f.Add(e.stored, uint8(i), uint8(len(text)))
	}
	f.Fuzz(func(t *testing.T, stored []byte, format, room uint8) {
		guarded := make([]byte, int(room)+64)
		n, err := all[int(format)%len(all)].decompress(guarded[:room], stored)
		if err == nil && n > int(room) || !bytes.Equal(guarded[room:], make([]byte, 64)) {
			t.Fatalf("wrote beyond %d bytes: %d, %v", room, n, err)
		}
	})
}

func TestDeflateShrinksWhatHasNoRepeats(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var scratch []byte
	for limit, percent := range map[int]int{2000: 78, 1 << 16: 101} {
		var numbers []byte
		for range 100_000 {
			numbers = binary.BigEndian.AppendUint16(numbers, uint16(random.IntN(limit))&^1)
		}
		scratch = ToDeflate(scratch, numbers)
		got := make([]byte, len(numbers))
		if _, err := Deflate(got, scratch); err != nil || !bytes.Equal(got, numbers) || len(scratch) > len(numbers)*percent/100 {
			t.Errorf("numbers below %d take %d bytes of %d: %v", limit, len(scratch), len(numbers), err)
		}
	}
}
