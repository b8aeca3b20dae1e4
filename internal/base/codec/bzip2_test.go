package codec

import (
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tezling/tezling/internal/base/memory"
)

func bzipped(t testing.TB, data []byte) []byte {
	cmd := exec.CommandContext(t.Context(), "bzip2")
	cmd.Stdin = bytes.NewReader(data)
	stream, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return stream
}

func openBzip2(t testing.TB, src io.Reader) *Bzip2Reader {
	z, err := NewBzip2Reader(memory.NewLedger(4 << 20).Open())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(z.Close)
	z.Reset(src, 0, math.MaxInt64, nil)
	return z
}

// skewedBytes has rare bytes, which get long codes.
func skewedBytes(n int) []byte {
	random, b := rand.New(rand.NewPCG(1, 2)), make([]byte, n)
	for i := range b {
		b[i] = byte(random.ExpFloat64() * random.ExpFloat64() * 4)
	}
	return b
}

func TestBzip2ReadsWhatBzip2Wrote(t *testing.T) {
	var runs []byte
	for n := range 600 {
		runs = append(runs, bytes.Repeat([]byte{byte(n)}, n)...)
	}
	for _, want := range [][]byte{{}, {0}, []byte("aaaa"), runs, make([]byte, 100_000), skewedBytes(1_000_000)} {
		z := openBzip2(t, iotest.HalfReader(bytes.NewReader(bzipped(t, want))))
		if got, err := io.ReadAll(z); err != nil || !bytes.Equal(got, want) {
			t.Errorf("got %d bytes of %d, %v", len(got), len(want), err)
		}
	}
}

func TestBzip2NamesWhatIsWrong(t *testing.T) {
	whole := bzipped(t, []byte("one two\ntwo\n"))
	flipped := func(at int) []byte {
		b := bytes.Clone(whole)
		b[at] ^= 0x80
		return b
	}
	for want, file := range map[string][]byte{
		"marker is damaged": flipped(5), "4: checksum mismatch": flipped(10),
		"stream ends there": flipped(len(whole) - 2), "not in bzip2 format": []byte("plain text\n"),
	} {
		if _, err := io.ReadAll(openBzip2(t, bytes.NewReader(file))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for n := 3; n < len(whole); n++ {
		if _, err := io.ReadAll(openBzip2(t, bytes.NewReader(whole[:n]))); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("the first %d bytes: %v", n, err)
		}
	}
	for n := range len(whole) + 1 {
		src := io.MultiReader(bytes.NewReader(whole[:n]), iotest.ErrReader(iotest.ErrTimeout))
		if _, err := io.ReadAll(openBzip2(t, src)); !errors.Is(err, iotest.ErrTimeout) {
			t.Errorf("a fault after %d bytes: %v", n, err)
		}
	}
	if _, err := NewBzip2Reader(memory.NewLedger(1 << 20).Open()); err == nil {
		t.Error("the reader went beyond the ledger's limit")
	}
}

func FuzzBzip2(f *testing.F) {
	f.Add(bzipped(f, skewedBytes(500)))
	f.Add(slices.Concat(bzipped(f, []byte("aaaaaaab\n")), bzipped(f, nil), bzipped(f, []byte("c"))))
	f.Fuzz(func(t *testing.T, file []byte) {
		const limit = 1 << 20
		want, refusal := io.ReadAll(io.LimitReader(bzip2.NewReader(bytes.NewReader(file)), limit))
		got, err := io.ReadAll(io.LimitReader(openBzip2(t, bytes.NewReader(file)), limit))
		// The standard library makes a code of any lengths, even those that allow none.
		if refusal == nil && len(want) < limit && !errors.Is(err, errHuffman) && (err != nil || !bytes.Equal(got, want)) {
			t.Errorf("got %.40q, %v; want %.40q", got, err, want)
		}
	})
}

func BenchmarkBzip2(b *testing.B) {
	data := skewedBytes(900_000)
	file, z := bzipped(b, data), openBzip2(b, nil)
	for name, open := range map[string]func(io.Reader) io.Reader{
		"own": func(r io.Reader) io.Reader { z.Reset(r, 0, math.MaxInt64, nil); return z }, "standard": bzip2.NewReader,
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				if _, err := io.Copy(io.Discard, open(bytes.NewReader(file))); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
