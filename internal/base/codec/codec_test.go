package codec

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/memory"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line may still choose another
	goleak.VerifyTestMain(m)
}

func (c Codec) name() string { return strings.TrimPrefix(c.Class, hadoopPackage) }

func named(name string) Codec {
	return All[slices.IndexFunc(All, func(c Codec) bool { return c.name() == name })]
}

func eachCodec(t *testing.T, test func(*testing.T, Codec)) {
	for _, c := range All {
		t.Run(c.name(), func(t *testing.T) { test(t, c) })
	}
}

func words(size int) []byte {
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 1, 50000)
	var text []byte
	for len(text) < size {
		text = fmt.Appendf(text, "w%x ", zipf.Uint64()*2654435761)
	}
	return text[:size]
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func compress(t rapid.TB, c Codec, data []byte, step int) []byte {
	t.Helper()
	var out bytes.Buffer
	w := c.NewWriter(&out)
	for piece := range slices.Chunk(data, step) {
		if n, err := w.Write(piece); n != len(piece) || err != nil {
			t.Fatalf("wrote %d of %d: %v", n, len(piece), err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func decompress(c Codec, stream []byte) ([]byte, error) {
	r := c.NewReader(bytes.NewReader(stream))
	defer r.Close()
	return io.ReadAll(r)
}

func TestRoundTrip(t *testing.T) {
	source := slices.Concat(words(100<<10), noise(70<<10), make([]byte, 70<<10))
	rapid.Check(t, func(t *rapid.T) {
		c := rapid.SampledFrom(All).Draw(t, "codec")
		size := rapid.OneOf(rapid.IntRange(0, len(source)), rapid.IntRange(maxWriteChunk-1, maxWriteChunk+1)).Draw(t, "size")
		want := source[rapid.IntRange(0, len(source)-size).Draw(t, "start"):][:size]
		stream := compress(t, c, want, rapid.IntRange(1, len(source)).Draw(t, "write size"))
		r := c.NewReader(iotest.DataErrReader(iotest.HalfReader(bytes.NewReader(stream))))
		defer r.Close()
		var got bytes.Buffer
		buffer := make([]byte, rapid.IntRange(1, len(source)).Draw(t, "read size"))
		if _, err := io.CopyBuffer(struct{ io.Writer }{&got}, r, buffer); err != nil || !bytes.Equal(got.Bytes(), want) {
			t.Fatalf("got %d bytes, want %d: %v", got.Len(), size, err)
		}
	})
}

func TestEveryCutIsAnError(t *testing.T) {
	eachCodec(t, func(t *testing.T, c Codec) {
		one := compress(t, c, words(300), 300)
		two := slices.Concat(one, one)
		for n := range two {
			_, err := decompress(c, two[:n])
			if whole := n == len(one) || n == 0 && c.InBlocks(); whole != (err == nil) {
				t.Errorf("%d of %d bytes: got error %v", n, len(two), err)
			} else if !whole && !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Errorf("%d of %d bytes: got %v, want an unexpected EOF", n, len(two), err)
			}
		}
		if got, err := decompress(c, two); err != nil || len(got) != 600 {
			t.Errorf("two streams gave %d bytes: %v", len(got), err)
		}
	})
}

type fullDisk struct{}

var errFault = errors.New("injected fault")

func (fullDisk) Write([]byte) (int, error) { return 0, errFault }

func TestFaultsComeThrough(t *testing.T) {
	eachCodec(t, func(t *testing.T, c Codec) {
		for _, size := range []int{0, 10, 200 << 10} {
			w := c.NewWriter(fullDisk{})
			_, _ = w.Write(noise(size))
			if err := w.Close(); !errors.Is(err, errFault) {
				t.Errorf("closing after %d bytes: got %v", size, err)
			}
		}
		stream := compress(t, c, words(300), 300)
		for n := range len(stream) + 1 {
			r := c.NewReader(io.MultiReader(bytes.NewReader(stream[:n]), iotest.ErrReader(errFault)))
			if _, err := io.ReadAll(r); !errors.Is(err, errFault) {
				t.Errorf("a fault after %d bytes: got %v", n, err)
			}
			_ = r.Close()
		}
	})
}

func TestClosedStreamsLetGoOfTheirState(t *testing.T) {
	eachCodec(t, func(t *testing.T, c Codec) {
		var out bytes.Buffer
		w := c.NewWriter(&out)
		_, _ = w.Write(words(1000))
		r := c.NewReader(&out)
		first, size := w.Close(), out.Len()
		if err := errors.Join(first, w.Close()); err != nil || out.Len() != size {
			t.Errorf("closing twice: %v, and %d bytes became %d", err, size, out.Len())
		}
		_, err := r.Read(make([]byte, 10))
		if err := errors.Join(err, r.Close(), r.Close()); err != nil {
			t.Error(err)
		}
		_, readErr := r.Read(make([]byte, 1))
		_, writeErr := w.Write([]byte{1})
		if !errors.Is(readErr, fs.ErrClosed) || !errors.Is(writeErr, fs.ErrClosed) {
			t.Errorf("after Close: Read gave %v, Write gave %v", readErr, writeErr)
		}
		if got, err := decompress(c, compress(t, c, []byte("next"), 4)); string(got) != "next" {
			t.Errorf("after a half-read stream: got %q, %v", got, err)
		}
	})
}

func TestBadBlocks(t *testing.T) {
	for _, c := range []Codec{named("SnappyCodec"), named("Lz4Codec")} {
		understated := compress(t, c, words(100), 100)
		understated[3]--
		for want, stream := range map[string][]byte{
			"stated size":     understated,
			c.bufferSizeKey(): []byte("plain text in a file with the wrong name"),
		} {
			if _, err := decompress(c, stream); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want an error that mentions %q", c.name(), err, want)
			}
		}
	}
}

func TestConfigureRejects(t *testing.T) {
	for _, bad := range [][3]string{
		{"GzipCodec", "zlib.compress.level", "best_speed"},
		{"SnappyCodec", "io.compression.codec.snappy.buffersize", "256k"},
		{"Lz4Codec", "io.compression.codec.lz4.buffersize", "16"},
		{"ZStandardCodec", "io.compression.codec.zstd.level", "high"},
	} {
		_, err := named(bad[0]).Configure(conf.New(map[string]string{bad[1]: bad[2]}))
		if err == nil || !strings.Contains(err.Error(), bad[1]) || !strings.Contains(err.Error(), bad[2]) {
			t.Errorf("%v: got %v", bad, err)
		}
	}
}

func TestForeignCodecsAreNeverPlainText(t *testing.T) {
	for _, test := range []struct{ codecs, file, want string }{
		{"", "a.lzo", lzopClass},
		{lzopClass + ",, " + lzoClass, "a.txt", ""},
		{lzoClass, "a.lzo_deflate", lzoClass},
		{"nl.basjes.hadoop.io.compress.SplittableGzipCodec", "a.gz", "nl.basjes.hadoop.io.compress.SplittableGzipCodec"},
		{"example.Secret", "part-00000", "example.Secret"},
		{"example.Secret", "a.gz", "example.Secret"},
	} {
		if got := ClassForFile(conf.New(map[string]string{"io.compression.codecs": test.codecs}), test.file); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func FuzzReader(f *testing.F) {
	for i, c := range All {
		f.Add(uint8(i), compress(f, c, words(200), 200))
	}
	f.Fuzz(func(t *testing.T, which uint8, stream []byte) {
		c := All[int(which)%len(All)]
		r := c.NewReader(bytes.NewReader(stream))
		_, _ = io.CopyN(io.Discard, r, 1<<20)
		_ = r.Close()
		if got, err := decompress(c, compress(t, c, stream, 100)); err != nil || !bytes.Equal(got, stream) {
			t.Errorf("the next stream came back changed: %v", err)
		}
	})
}

func BenchmarkSegment(b *testing.B) {
	for _, c := range All[1:] {
		for _, size := range []int{1 << 10, 1 << 20} {
			data := words(size)
			stream := compress(b, c, data, size)
			b.Run(fmt.Sprint(c.name(), "/write/", size), func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					w := c.NewWriter(io.Discard)
					_, _ = w.Write(data)
					_ = w.Close()
				}
			})
			b.Run(fmt.Sprint(c.name(), "/read/", size), func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					r := c.NewReader(bytes.NewReader(stream))
					_, _ = io.ReadFull(r, data)
					_ = r.Close()
				}
			})
		}
	}
}

func TestZstdWindowMustFitTheLedger(t *testing.T) {
	frame := []byte{0x28, 0xB5, 0x2F, 0xFD, 0, 17 << 3, 1, 0, 0} // empty, with a window of 128 MiB
	r := All[len(All)-1].In(memory.NewLedger(64 << 20).Open()).NewReader(bytes.NewReader(frame))
	defer r.Close()
	if _, err := io.ReadAll(r); err == nil || !strings.Contains(err.Error(), "134217728 bytes") {
		t.Errorf("got %v", err)
	}
}
