//go:build storage

package storage

import (
	"maps"
	"slices"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

func BenchmarkAgainstJava(b *testing.B) {
	w := startWarehouse(b, "http://"+minicluster.StartS3(b).Address)
	for _, name := range slices.Sorted(maps.Keys(w.stores)) {
		b.Run(name, func(b *testing.B) {
			s := w.subject(b, w.stores[name]+"/file")
			vfstest.Throughput(b, s.FS, s.Dir, s.Java)
			must(b, s.FS.Delete(b.Context(), s.Dir))
		})
	}
}
