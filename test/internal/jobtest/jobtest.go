// Package jobtest holds what the tests of whole jobs share.
package jobtest

import (
	"maps"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// Merge returns the union of some settings, in which the later ones win.
func Merge(all ...map[string]string) map[string]string {
	merged := map[string]string{}
	for _, settings := range all {
		maps.Copy(merged, settings)
	}
	return merged
}

// Files returns the files of an HDFS directory of the shared cluster, by name.
func Files(t testing.TB, dir string) map[string][]byte {
	t.Helper()
	files, err := minicluster.Shared(t).ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	return files
}
