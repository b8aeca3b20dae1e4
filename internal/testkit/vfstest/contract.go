package vfstest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/fs/vfs"
)

// Subject is a file system under test.
type Subject struct {
	FS       vfs.FS        // not used yet
	Counters *ipo.Counters // that it counts into
	Dir      vfs.Path      // an empty directory
	Target   vfs.Path      // where that leads, if it is a link
	Java     Java          // sets Hadoop's client up
	Objects  bool          // it is an object store, which needs no parents and counts its own requests
}

// Contract checks a file system.
func Contract(t *testing.T, s Subject) {
	s.Target = cmp.Or(s.Target, s.Dir)
	t.Run("counters", func(t *testing.T) { s.countsAsJava(t, s.FS, s.Dir.Join("counters")) })
	for _, check := range []struct {
		name string
		run  func(*testing.T, vfs.FS, vfs.Path)
	}{{"names", oddNames}, {"errors", s.failures}, {"rename", s.renames}, {"offsets", randomOffsets}, {"ranges", randomRanges}, {"cancel", s.cancellation}} {
		t.Run(check.name, func(t *testing.T) { check.run(t, s.FS, s.Dir.Join(check.name)) })
	}
}

func is(t *testing.T, err, want error, p vfs.Path) {
	t.Helper()
	if !errors.Is(err, want) || !strings.Contains(err.Error(), p.String()) {
		t.Errorf("got the error %v, want %v about %s", err, want, p)
	}
}

func second[T any](_ T, err error) error { return err }

// countsAsJava does the same work on both sides; each reads what the other wrote.
func (s Subject) countsAsJava(t *testing.T, fsys vfs.FS, dir vfs.Path) {
	// Whole chunks, since Java reads a short chunk's checksum again at each EOF.
	ctx, data := t.Context(), Data(3<<20+512)
	java := s.Java
	Must(t, fsys.Mkdirs(ctx, dir.Join("go")))
	java.Expect("ok", "mkdirs", dir.Join("java").String())
	Must(t, Write(ctx, fsys, dir.Join("go", "a"), data))
	java.Write(t, "put", dir.Join("java", "a"), data)
	Must(t, fsys.Rename(ctx, dir.Join("go", "a"), dir.Join("go", "b"), false))
	java.Expect("ok", "rename", dir.Join("java", "a").String(), dir.Join("java", "b").String())
	Holds(t, fsys, dir.Join("go", "b"), data)
	java.Holds(dir.Join("go", "b"), data)
	Must(t, second(fsys.List(ctx, dir.Join("go"))))
	java.Expect("1", "list", dir.Join("go").String())
	Must(t, fsys.Delete(ctx, dir.Join("none")))
	java.Expect("ok", "delete", dir.Join("go").String())
	for name, statistic := range map[string]vfs.Statistic{
		"bytesRead": vfs.BytesRead, "bytesWritten": vfs.BytesWritten, "readOps": vfs.ReadOps, "largeReadOps": vfs.LargeReadOps, "writeOps": vfs.WriteOps,
	} {
		if !s.Objects || strings.HasPrefix(name, "bytes") {
			java.Expect(fmt.Sprint(statistic.Counter(s.Counters, s.Target.Scheme).Value()), "counter", s.Target.Scheme, name)
		}
	}
	java.Run(t)
	Holds(t, fsys, dir.Join("java", "b"), data)
}

func oddNames(t *testing.T, fsys vfs.FS, dir vfs.Path) {
	ctx := t.Context()
	names := []string{" lead", "100%", "a b", "a%20b", "a+b&c=[d]*", "q?x#y", "данные", "数据😀"}
	for _, name := range names {
		Must(t, Write(ctx, fsys, dir.Join(name), []byte(name)))
	}
	infos, err := fsys.List(ctx, dir)
	Must(t, err)
	var listed []string
	for _, info := range infos {
		listed = append(listed, info.Path.Name())
		Holds(t, fsys, info.Path, []byte(info.Path.Name()))
		if self, err := fsys.List(ctx, info.Path); err != nil || len(self) != 1 || self[0] != info || info.Size != int64(len(info.Path.Name())) {
			t.Errorf("%+v is listed by itself as %+v, %v", info, self, err)
		}
	}
	if !slices.Equal(listed, names) {
		t.Errorf("listed %q, want %q", listed, names)
	}
}

func (s Subject) failures(t *testing.T, fsys vfs.FS, dir vfs.Path) {
	ctx, file, missing := t.Context(), dir.Join("file"), dir.Join("no", "such")
	Must(t, Write(ctx, fsys, file, []byte("longer")))
	Must(t, Write(ctx, fsys, file, []byte("kept")))
	is(t, second(fsys.Stat(ctx, missing)), fs.ErrNotExist, missing)
	is(t, second(fsys.List(ctx, missing)), fs.ErrNotExist, missing)
	is(t, second(fsys.Open(ctx, missing, 0, 1)), fs.ErrNotExist, missing)
	is(t, second(fsys.Open(ctx, file, 5, 1)), io.ErrUnexpectedEOF, file)
	is(t, second(fsys.Create(ctx, file, false)), fs.ErrExist, file)
	is(t, fsys.Mkdirs(ctx, file), fs.ErrExist, file)
	if second(fsys.Open(ctx, dir, 0, 1)) == nil || second(fsys.Create(ctx, dir, true)) == nil || !s.Objects && second(fsys.Create(ctx, file.Join("x"), true)) == nil {
		t.Error("a directory was taken for a file, or the reverse")
	}
	Holds(t, fsys, file, []byte("kept"))
	Must(t, fsys.Inspect(ctx, missing))
	Must(t, fsys.Mkdirs(ctx, dir))
	Must(t, fsys.Delete(ctx, dir))
	is(t, second(fsys.Stat(ctx, dir)), fs.ErrNotExist, dir)
}

func (s Subject) renames(t *testing.T, fsys vfs.FS, dir vfs.Path) {
	ctx := t.Context()
	a, b, full, empty := dir.Join("a"), dir.Join("b"), dir.Join("full"), dir.Join("empty")
	Must(t, Write(ctx, fsys, a, []byte("first")))
	Must(t, Write(ctx, fsys, b, []byte("second")))
	Must(t, Write(ctx, fsys, full.Join("c"), nil))
	Must(t, fsys.Mkdirs(ctx, empty))
	is(t, fsys.Rename(ctx, a, b, false), fs.ErrExist, b)
	is(t, fsys.Rename(ctx, full, empty, false), fs.ErrExist, full)
	if !s.Objects {
		is(t, fsys.Rename(ctx, a, dir.Join("no", "parent"), true), fs.ErrNotExist, a)
	}
	if fsys.Rename(ctx, a, empty, true) == nil || fsys.Rename(ctx, empty, full, true) == nil {
		t.Error("a rename replaced a directory that it must not")
	}
	Must(t, fsys.Rename(ctx, a, b, true))
	Holds(t, fsys, b, []byte("first"))
	is(t, fsys.Rename(ctx, a, b, true), fs.ErrNotExist, a)
	Must(t, fsys.Rename(ctx, full, empty, true))
	Holds(t, fsys, empty.Join("c"), nil)
}

// randomOffsets writes in random pieces, and reads random ranges in random steps.
func randomOffsets(t *testing.T, fsys vfs.FS, p vfs.Path) {
	ctx, data, random := t.Context(), Data(5<<20+333), rand.New(rand.NewPCG(1, 2))
	size := func() int { return 1 + random.IntN(1<<random.IntN(19)) }
	w, err := fsys.Create(ctx, p, false)
	Must(t, err)
	defer w.Abort()
	for rest := data; len(rest) > 0; {
		n, err := w.Write(rest[:min(size(), len(rest))])
		Must(t, err)
		rest = rest[n:]
	}
	Must(t, w.Close())
	for range 150 {
		offset := random.IntN(len(data))
		if random.IntN(2) == 0 { // near the edge of a block, or the file's end
			offset = max(0, min(len(data), random.IntN(7)<<20+random.IntN(3)-size()%1500))
		}
		want := data[offset:min(len(data), offset+size())]
		r, err := fsys.Open(ctx, p, int64(offset), int64(size()))
		Must(t, err)
		got := make([]byte, 0, len(want))
		for err == nil && len(got) < len(want) {
			var n int
			n, err = r.Read(got[len(got):min(len(want), len(got)+size())])
			got = got[:len(got)+n]
		}
		if !bytes.Equal(got, want) || r.Size() != int64(len(data)) {
			t.Errorf("wrong data in %d bytes from %d: %v", len(want), offset, err)
		}
		if _, err := r.Read(make([]byte, 1)); errors.Is(err, io.EOF) != (offset+len(want) == len(data)) {
			t.Errorf("reading at %d of %d: %v", offset+len(want), len(data), err)
		}
		Must(t, r.Close())
	}
}

// HoldsRanges is [Holds] for some rounds of random ranges.
func HoldsRanges(t testing.TB, fsys vfs.FS, p vfs.Path, data []byte, rounds int) {
	t.Helper()
	random := rand.New(rand.NewPCG(3, uint64(len(data))))
	file, err := fsys.Open(t.Context(), p, int64(len(data)), 0)
	Must(t, err)
	defer file.Close()
	for round := range rounds {
		var ranges []vfs.Range
		for range random.IntN(30) {
			offset := random.IntN(len(data) + 1)
			size := min(random.IntN(1<<random.IntN(20)), len(data)-offset)
			ranges = append(ranges, vfs.Range{Offset: int64(offset), Into: make([]byte, size)})
		}
		Must(t, vfs.ReadRanges(file, ranges))
		for _, r := range ranges {
			if !bytes.Equal(r.Into, data[r.Offset:][:len(r.Into)]) {
				t.Fatalf("%s, round %d: the %d bytes at %d are wrong", p, round, len(r.Into), r.Offset)
			}
		}
	}
}

func randomRanges(t *testing.T, fsys vfs.FS, p vfs.Path) {
	data := Data(2<<20 + 777)
	Must(t, Write(t.Context(), fsys, p, data))
	HoldsRanges(t, fsys, p, data, 60)
	file, err := fsys.Open(t.Context(), p, int64(len(data)), 0)
	Must(t, err)
	defer file.Close()
	for _, offset := range []int64{int64(len(data)) - 1, int64(len(data)), int64(len(data)) + 1, -1} {
		if err := vfs.ReadRanges(file, []vfs.Range{{Offset: offset, Into: make([]byte, 2)}}); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("two bytes at %d: %v", offset, err)
		}
	}
}

func (s Subject) cancellation(t *testing.T, fsys vfs.FS, dir vfs.Path) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	in, out := dir.Join("in"), dir.Join("out")
	Must(t, Write(ctx, fsys, in, Data(1<<20)))
	r, err := fsys.Open(ctx, in, 0, vfs.ToEnd)
	Must(t, err)
	w, err := fsys.Create(ctx, out, false)
	Must(t, err)
	Must(t, second(w.Write(Data(100_000))))
	cancel()
	stored := s.Target.Join(dir.Name())
	is(t, second(io.ReadAll(r)), context.Canceled, stored.Join("in"))
	Must(t, r.Close())
	is(t, w.Close(), context.Canceled, stored.Join("out"))
	is(t, w.Close(), context.Canceled, stored.Join("out"))
	is(t, second(fsys.Stat(ctx, in)), context.Canceled, in)
	is(t, fsys.Delete(ctx, in), context.Canceled, in)
	Holds(t, fsys, in, Data(1<<20))
}
