package dfs

import (
	"fmt"
	"testing"

	"github.com/tezling/tezling/internal/testkit/vfstest"
)

func BenchmarkAgainstJava(b *testing.B) {
	f, dir := setUp(b, options{"dfs.blocksize": "128m"})
	vfstest.Throughput(b, f, dir.Join("file"), vfstest.Java{})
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
