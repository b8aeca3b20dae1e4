package dfs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/shuffletest"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

func TestRangesShareLookupsAndAConnection(t *testing.T) {
	var lookups atomic.Int64
	direct, dir := setUp(t, nil)
	data := vfstest.Data(12<<20 + 100) // more blocks than one lookup gives
	vfstest.Must(t, vfstest.Write(t.Context(), direct, dir.Join("file"), data))
	dir.Authority = relayTo(t, direct.namenode.name, func(request []byte) error {
		lookups.Add(int64(bytes.Count(request, []byte("getBlockLocations"))))
		return nil
	}, pass)
	f := open(t, direct.namenode.identity.user, options{"dfs.blocksize": "1m"}, dir)
	dials := 0
	dial := f.pool.dialDatanode
	f.pool.dialDatanode = func(ctx context.Context, network, address string) (net.Conn, error) {
		dials++
		return dial(ctx, network, address)
	}
	file, err := f.Open(t.Context(), dir.Join("file"), 0, 0)
	vfstest.Must(t, err)
	defer file.Close()
	read := func(offsets ...int64) {
		t.Helper()
		var ranges []vfs.Range
		for _, offset := range offsets {
			ranges = append(ranges, vfs.Range{Offset: offset, Into: make([]byte, 100)})
		}
		vfstest.Must(t, vfs.ReadRanges(file, ranges))
		for _, r := range ranges {
			if !bytes.Equal(r.Into, data[r.Offset:][:100]) {
				t.Fatalf("the bytes at %d are wrong", r.Offset)
			}
		}
	}

	read(1000, 0, 300_000, 600_000)
	if counted := f.counter(vfs.BytesRead).Value(); dials != 1 || counted != 1100+100+100 {
		t.Errorf("three requests to one block took %d connections, and counted %d bytes", dials, counted)
	}
	// The DataNode may end an idle connection at any time.
	vfstest.Must(t, file.MoveTo(0, 0))
	vfstest.Must(t, file.(*reader).idle.raw.conn.Close())
	for range 3 {
		read(12<<20, 0, 2<<20, 5<<20, 10<<20)
	}
	if lookups.Load() != 3 {
		t.Errorf("the NameNode was asked %d times", lookups.Load())
	}
}

func TestRangesAreChecked(t *testing.T) {
	f, dir := setUp(t, nil)
	p := dir.Join("file")
	vfstest.Must(t, vfstest.Write(t.Context(), f, p, vfstest.Data(500_000)))
	tamper(f, 100, false, flipAt(600))
	file, err := f.Open(t.Context(), p, 0, 0)
	vfstest.Must(t, err)
	defer file.Close()
	if err := vfs.ReadRanges(file, []vfs.Range{{Offset: 200_000, Into: make([]byte, 2000)}}); !errors.Is(err, vfs.ErrChecksum) {
		t.Errorf("got %v", err)
	}
}

// BenchmarkRangesAgainstJava reads stripes as a columnar reader does: a few columns, of
// which some are neighbours.
func BenchmarkRangesAgainstJava(b *testing.B) {
	const stripeSize, rounds = 4 << 20, 6 // of which two warm up
	f, dir := setUp(b, options{"dfs.blocksize": "128m"})
	p := dir.Join("file")
	vfstest.WriteLarge(b, f, p)
	var stripes [][]vfs.Range
	var list []byte
	random, buffer := rand.New(rand.NewPCG(1, 2)), make([]byte, stripeSize)
	for stripe := int64(0); stripe < vfstest.LargeSize; stripe += stripeSize {
		var ranges []vfs.Range
		for at := 0; len(ranges) < 12; {
			size := 1 + random.IntN(1<<(10+random.IntN(8)))
			ranges = append(ranges, vfs.Range{Offset: stripe + int64(at), Into: buffer[at:][:size]})
			list = fmt.Appendln(list, stripe+int64(at), size)
			at += size + random.IntN(2)*random.IntN(200<<10)
		}
		stripes = append(stripes, ranges)
	}
	readAll := func() {
		file, err := f.Open(b.Context(), p, 0, 0)
		vfstest.Must(b, err)
		for _, ranges := range stripes {
			vfstest.Must(b, vfs.ReadRanges(file, ranges))
		}
		vfstest.Must(b, file.Close())
	}
	minicluster.OptimizeJava(b)
	costs := make(map[string][]time.Duration)
	for b.Loop() {
		clear(costs)
		java := bytes.NewReader(minicluster.Java(b, list, "tezling.files.Positioned", p.String(), fmt.Sprint(rounds)))
		for range rounds {
			var cpu, elapsed time.Duration
			_, err := fmt.Fscan(java, &cpu, &elapsed)
			vfstest.Must(b, err)
			costs["java-cpu-ms"] = append(costs["java-cpu-ms"], cpu)
			costs["java-ms"] = append(costs["java-ms"], elapsed)
			start := time.Now()
			costs["go-cpu-ms"] = append(costs["go-cpu-ms"], shuffletest.CPU(readAll))
			costs["go-ms"] = append(costs["go-ms"], time.Since(start))
		}
	}
	for name, all := range costs {
		warm := slices.Sorted(slices.Values(all[2:]))
		b.ReportMetric(1000*warm[len(warm)/2].Seconds(), name)
	}
}
