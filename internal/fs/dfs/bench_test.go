package dfs

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/shuffletest"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

const (
	benchmarkSize   = 1 << 30
	benchmarkCall   = 64 << 10
	benchmarkRounds = 4 // of which the first warms up
)

// BenchmarkAgainstJava reports each client's CPU time, as the DataNodes bound the
// elapsed time.
func BenchmarkAgainstJava(b *testing.B) {
	f, dir := setUp(b, options{"dfs.blocksize": "128m"})
	p, piece := dir.Join("file"), vfstest.Data(benchmarkCall)
	minicluster.OptimizeJava(b)
	costs := make(map[string][]time.Duration)
	for b.Loop() {
		clear(costs)
		java := bytes.NewReader(minicluster.Java(b, nil, "tezling.files.Throughput",
			p.String(), fmt.Sprint(benchmarkSize), fmt.Sprint(benchmarkCall), fmt.Sprint(benchmarkRounds)))
		for range benchmarkRounds {
			var write, read time.Duration
			_, err := fmt.Fscan(java, &write, &read)
			vfstest.Must(b, err)
			for name, cost := range map[string]time.Duration{
				"java-write": write, "java-read": read,
				"go-write": shuffletest.CPU(func() { writeLarge(b, f, p, piece) }),
				"go-read":  shuffletest.CPU(func() { readLarge(b, f, p, piece) }),
			} {
				costs[name] = append(costs[name], cost)
			}
		}
	}
	for name, all := range costs {
		warm := slices.Sorted(slices.Values(all[1:]))
		b.ReportMetric(warm[len(warm)/2].Seconds(), name+"-cpu-s/GiB")
		b.Log(name, warm)
	}
}

func writeLarge(b *testing.B, f vfs.FS, p vfs.Path, piece []byte) {
	w, err := f.Create(b.Context(), p, true)
	vfstest.Must(b, err)
	for i := 0; i < benchmarkSize/len(piece) && err == nil; i++ {
		_, err = w.Write(piece)
	}
	vfstest.Must(b, errors.Join(err, w.Close()))
}

func readLarge(b *testing.B, f vfs.FS, p vfs.Path, piece []byte) {
	r, err := f.Open(b.Context(), p, 0, vfs.ToEnd)
	vfstest.Must(b, err)
	read := 0
	for err == nil {
		var n int
		n, err = r.Read(piece)
		read += n
	}
	if !errors.Is(err, io.EOF) || read != benchmarkSize {
		b.Fatalf("read %d bytes: %v", read, err)
	}
	vfstest.Must(b, r.Close())
}

func BenchmarkSmallFile(b *testing.B) {
	f, dir := setUp(b, nil)
	for _, size := range []int{0, 100} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			data := vfstest.Data(size)
			for b.Loop() {
				vfstest.Must(b, vfstest.Write(b.Context(), f, dir.Join("file"), data))
			}
		})
	}
}
