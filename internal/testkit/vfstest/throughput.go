package vfstest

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
)

const (
	// LargeSize is that of the benchmarks' files.
	LargeSize       = 1 << 30
	benchmarkCall   = 64 << 10
	benchmarkRounds = 4 // of which the first warms up
)

// Throughput reports each client's CPU time for writing and reading a file, as the servers bound the elapsed time.
func Throughput(b *testing.B, f vfs.FS, p vfs.Path, client Java) {
	piece := Data(benchmarkCall)
	minicluster.OptimizeJava(b)
	costs := make(map[string][]time.Duration)
	for b.Loop() {
		clear(costs)
		java := bytes.NewReader(client.runner()(b, nil, "tezling.files.Throughput",
			p.String(), fmt.Sprint(LargeSize), fmt.Sprint(benchmarkCall), fmt.Sprint(benchmarkRounds)))
		for range benchmarkRounds {
			var write, read time.Duration
			_, err := fmt.Fscan(java, &write, &read)
			Must(b, err)
			for name, cost := range map[string]time.Duration{
				"java-write": write, "java-read": read,
				"go-write": shuffletest.CPU(func() { WriteLarge(b, f, p) }),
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

// WriteLarge writes a file of [LargeSize].
func WriteLarge(b *testing.B, f vfs.FS, p vfs.Path) {
	piece := Data(benchmarkCall)
	w, err := f.Create(b.Context(), p, true)
	Must(b, err)
	for i := 0; i < LargeSize/len(piece) && err == nil; i++ {
		_, err = w.Write(piece)
	}
	Must(b, errors.Join(err, w.Close()))
}

func readLarge(b *testing.B, f vfs.FS, p vfs.Path, piece []byte) {
	r, err := f.Open(b.Context(), p, 0, vfs.ToEnd)
	Must(b, err)
	read := 0
	for err == nil {
		var n int
		n, err = r.Read(piece)
		read += n
	}
	if !errors.Is(err, io.EOF) || read != LargeSize {
		b.Fatalf("read %d bytes: %v", read, err)
	}
	Must(b, r.Close())
}
