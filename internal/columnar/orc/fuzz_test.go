package orc

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/buffers"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/testkit/scantest"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

func readAll(account *memory.Account, f *File, file vfs.Reader, r Request) error {
	scanner, err := f.Scan(account, file, r)
	if err != nil {
		return err
	}
	return scantest.Skim(scanner, len(r.Fields))
}

// survive reads any bytes as a file. It may fail, but must not panic or keep memory.
func survive(t *testing.T, content []byte) (err error) {
	account, file := memory.NewLedger(64<<20).Open(), scantest.InMemory(content)
	f, err := Open(account, file, file.Size())
	if err == nil {
		r := f.everything()
		err = readAll(account, f, file, r)
		for i := range r.Fields {
			r.Conditions = append(r.Conditions, columnar.Condition{Field: i, Spans: []columnar.Span{columnar.Unbounded}})
		}
		_ = readAll(account, f, file, r)
	}
	if account.Held() != 0 {
		t.Fatalf("%d bytes are still held after %v", account.Held(), err)
	}
	return err
}

func FuzzFile(f *testing.F) {
	for _, name := range []string{"tiny", "tiny11", "events", "unnamed"} {
		content, err := os.ReadFile("testdata/" + name + ".orc")
		vfstest.Must(f, err)
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content []byte) { _ = survive(t, content) })
}

func TestDamageIsAnError(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for name, rounds := range map[string]int{"tiny": 1000, "tiny11": 1000, "zlib": 100} {
		whole, err := os.ReadFile("testdata/" + name + ".orc")
		vfstest.Must(t, err)
		noticed := 0
		for range rounds {
			content := slices.Clone(whole)
			for range 1 + random.IntN(3) {
				content[random.IntN(len(content))] = byte(random.Uint32())
			}
			if survive(t, content) != nil {
				noticed++
			}
		}
		// The format has no checksums, so some damage only changes values.
		if noticed == 0 || survive(t, whole[:len(whole)-9]) == nil {
			t.Errorf("damage to %s was noticed %d times, or its cut not at all", name, noticed)
		}
	}
}

// chunked stores content in plain chunks of a size, so that runs lie across them.
func chunked(t *testing.T, content []byte, size uint8) (*source, extent) {
	var stored []byte
	for part := range slices.Chunk(content, int(size)+1) {
		stored = append(append(stored, byte(len(part)<<1|1), byte(len(part)>>7), 0), part...)
	}
	from := &source{Set: buffers.Set{Account: vfstest.Account(t)}, file: scantest.InMemory(stored), decompress: copyPlain, readAhead: 100}
	t.Cleanup(from.Close)
	return from, extent{0, int64(len(stored))}
}

func TestRunsOfTheSpecification(t *testing.T) {
	for _, c := range []struct {
		version2 bool
		stored   string
		want     []int64
	}{
		{false, "\x01\xff\x64\xfd\x02\x03\x06", []int64{100, 99, 98, 97, 2, 3, 6}},
		{true, "\x0a\x27\x10", []int64{10000, 10000, 10000, 10000, 10000}},
		{true, "\x5e\x03\x5c\xa1\xab\x1e\xde\xad\xbe\xef", []int64{23713, 43806, 57005, 48879}},
		{true, "\xc6\x09\x02\x02\x22\x42\x42\x46", []int64{2, 3, 5, 7, 11, 13, 17, 19, 23, 29}},
	} {
		var r intRuns
		from, whole := chunked(t, []byte(c.stored), 2)
		r.open(from, whole, false, c.version2)
		got := make([]int64, len(c.want))
		if err := r.read(got); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%x gives %v, %v", c.stored, got, err)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	for code := range widths {
		f.Add(vfstest.Data(203), uint8(code))
	}
	f.Fuzz(func(t *testing.T, stored []byte, code uint8) {
		width := int(widths[code%32])
		got := make([]int64, 8*len(stored)/width)
		unpack(got, slices.Grow(stored, wordSlack), uint(width))
		for i := range got {
			var want int64
			for bit := i * width; bit < (i+1)*width; bit++ {
				want = want<<1 | int64(stored[bit/8]>>(7-bit%8)&1)
			}
			if got[i] != want {
				t.Fatalf("number %d of width %d is %x, not %x", i, width, got[i], want)
			}
		}
	})
}

func FuzzIntRuns(f *testing.F) {
	f.Add([]byte("\x5e\x03\x5c\xa1\xab\x1e\xde\xad\xbe\xef\xc6\x09\x02\x02\x22\x42\x42\x46"), true, uint8(3), uint16(5))
	f.Add(vfstest.Data(900), false, uint8(200), uint16(70))
	f.Fuzz(func(t *testing.T, stored []byte, version2 bool, size uint8, skipped uint16) {
		var reader, skipper intRuns
		from, whole := chunked(t, stored, size)
		reader.open(from, whole, true, version2)
		skipper.open(from, whole, true, version2)
		want, got := make([]int64, int(skipped)+3), make([]int64, 3)
		readErr, err := reader.read(want), skipper.skip(int64(skipped))
		if err == nil {
			err = skipper.read(got)
		}
		if (err == nil) != (readErr == nil) || err == nil && !slices.Equal(got, want[skipped:]) {
			t.Fatalf("skipping gives %v, %v, and reading %v, %v", got, err, want[skipped:], readErr)
		}
	})
}

func FuzzBitRuns(f *testing.F) {
	f.Add([]byte("\x05\xa7\xfe\x01\x80"), uint8(1), uint16(77))
	f.Fuzz(func(t *testing.T, stored []byte, size uint8, count uint16) {
		var single, bulk, skipper bitRuns
		from, whole := chunked(t, stored, size)
		single.open(from, whole)
		bulk.open(from, whole)
		skipper.open(from, whole)
		flags := make([]bool, count)
		set, err := bulk.readClear(flags)
		skippedSet, skipErr := skipper.skip(int64(count))
		if int64(set) != skippedSet || (err == nil) != (skipErr == nil) {
			t.Fatalf("reading gives %d, %v, and skipping %d, %v", set, err, skippedSet, skipErr)
		}
		for i := 0; err == nil && i < len(flags); i++ {
			if bit, _ := single.bit(); flags[i] != (bit == 0) {
				t.Fatalf("bit %d differs", i)
			}
		}
	})
}

func FuzzVarints(f *testing.F) {
	f.Add(vfstest.Data(500))
	f.Add(bytes.Repeat([]byte("\x81\xf2\x93\x04\x05\xe6\x07"), 60))
	f.Add(bytes.Repeat([]byte("numbers of one byte"), 20))
	f.Fuzz(func(t *testing.T, stored []byte) {
		s := stream{data: stored}
		got := make([]int64, len(stored)/2)
		got = got[:s.shortZigzags(got)]
		skipper := stream{data: stored}
		vfstest.Must(t, skipper.skipVarints(int64(len(got))))
		for i := range got {
			want, size := binary.Varint(stored)
			if got[i] != want {
				t.Fatalf("number %d is %d, not %d", i, got[i], want)
			}
			stored = stored[size:]
		}
		if len(s.data) != len(stored) || len(skipper.data) != len(stored) {
			t.Fatalf("reading leaves %d bytes and skipping %d, not %d", len(s.data), len(skipper.data), len(stored))
		}
	})
}
