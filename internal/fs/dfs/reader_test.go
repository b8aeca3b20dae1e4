package dfs

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

func TestRandomReads(t *testing.T) {
	const blockSize = 1 << 20
	f, dir := setUp(t, nil)
	ctx, p, data := t.Context(), dir.Join("file"), vfstest.Data(13*blockSize+777)
	vfstest.Must(t, vfstest.Write(ctx, f, p, data))
	random := rand.New(rand.NewPCG(1, 2))
	amount := func() int { return random.IntN(1 << random.IntN(23)) }
	for range 250 {
		// Near the edges of blocks and chunks as often as far from them.
		offset := max(0, min(random.IntN(15)*blockSize+amount()*(2*random.IntN(2)-1), len(data)))
		expect := []int64{vfs.ToEnd, int64(amount()), int64(amount())}[random.IntN(3)]
		r, err := f.Open(ctx, p, int64(offset), expect)
		vfstest.Must(t, err)
		for range 3 {
			got := make([]byte, amount())
			n, err := io.ReadFull(r, got)
			if want := data[offset:min(offset+len(got), len(data))]; !bytes.Equal(got[:n], want) || (err == nil) != (n == len(got)) {
				t.Fatalf("%d bytes at %d, expecting %d: got %d that differ: %v", len(got), offset, expect, n, err)
			}
			offset += n
		}
		vfstest.Must(t, r.Close())
	}
}

func TestLocationsAreFetchedForTheRangeAlone(t *testing.T) {
	f, dir := setUp(t, nil)
	ctx, p, data := t.Context(), dir.Join("file"), vfstest.Data(4<<20)
	vfstest.Must(t, vfstest.Write(ctx, f, p, data))
	r, err := f.Open(ctx, p, 1<<20, 1000)
	vfstest.Must(t, err)
	defer func() { vfstest.Must(t, r.Close()) }()
	if blocks := r.(*reader).blocks.known.Blocks; len(blocks) != 1 {
		t.Errorf("%d blocks were located, want 1", len(blocks))
	}
	vfstest.Must(t, vfstest.Write(ctx, f, p, make([]byte, len(data))))
	if got, err := io.ReadAll(r); err == nil || !strings.Contains(err.Error(), "replaced") || !bytes.HasPrefix(data[1<<20:], got) {
		t.Errorf("a replaced file gave %d bytes and %v", len(got), err)
	}
}

func TestFileThatIsBeingWritten(t *testing.T) {
	f, dir := setUp(t, nil)
	checkUnfinished(t, f, dir.Join("file"))
}

// checkUnfinished reads a file at each stage of its writing, and finishes those
// readers only after it has grown.
func checkUnfinished(t *testing.T, f *fileSystem, p vfs.Path) {
	ctx, data := t.Context(), vfstest.Data(int(2*f.blockSize))
	w, err := f.Create(ctx, p, false)
	vfstest.Must(t, err)
	defer w.Abort()
	stream, written := w.(*writer).stream.(*stream), 0
	readers := make(map[vfs.Reader]int)
	open := func() {
		r, err := f.Open(ctx, p, 0, 0)
		vfstest.Must(t, err)
		readers[r] = written
		vfstest.Holds(t, f, p, data[:written])
	}
	for _, size := range []int{0, f.packetData, int(f.blockSize), int(f.blockSize) + 2*f.packetData} {
		_, err := w.Write(data[written:size])
		vfstest.Must(t, errors.Join(err, stream.await(stream.next)))
		written = size
		open()
		if stream.pipe == nil { // and with a new block that is still empty
			vfstest.Must(t, stream.startBlock())
			open()
		}
	}
	_, err = w.Write(data[written:])
	vfstest.Must(t, errors.Join(err, w.Close()))
	for r, size := range readers {
		r.(*reader).blocks.forget()
		if got, err := io.ReadAll(r); err != nil || !bytes.Equal(got, data[:size]) {
			t.Errorf("opened at %d bytes, it gave %d: %v", size, len(got), err)
		}
		vfstest.Must(t, r.Close())
	}
}

func TestReadFaults(t *testing.T) {
	f, dir := setUp(t, options{"dfs.replication": "2"})
	data := vfstest.Data(2 << 20)
	hugePacket := func(_ int, p []byte) error {
		if i := bytes.Index(p, []byte{3 << 3, 0, 4<<3 | 5, 0, 0, 1, 0}); i >= 0 {
			p[i+6] = 0x80
		}
		return nil
	}
	damageAndCut := func(at int, p []byte) error {
		if at > 100_000 {
			return errInjected
		}
		return flipAt(99_999)(at, p)
	}
	for name, c := range map[string]struct {
		connections int
		hook        func(int, []byte) error
		want        error
	}{
		"damaged once":    {1, flipAt(500_000), nil},
		"cut often":       {6, cutAt(400_000), nil},
		"malformed":       {1, hugePacket, nil},
		"damaged and cut": {1, damageAndCut, nil},
		"always damaged":  {100, flipAt(700), vfs.ErrChecksum},
		"always cut":      {100, cutAt(0), errInjected},
	} {
		p := dir.Join(name) // of its own, since damage gets a replica reported
		tamper(f, 0, false, nil)
		vfstest.Must(t, vfstest.Write(t.Context(), f, p, data))
		dials := tamper(f, c.connections, false, c.hook)
		got, err := vfstest.Read(t.Context(), f, p)
		if !errors.Is(err, c.want) || !bytes.HasPrefix(data, got) || err == nil && len(got) != len(data) || dials.Load() <= 2 {
			t.Errorf("%s: read %d bytes over %d connections and then %v, want %v", name, len(got), dials.Load(), err, c.want)
		}
	}
}
