//go:build hive

package hive

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// claimingRelease starts Hive 4.1.0 with another version in the annotation that it asks.
func claimingRelease(t *testing.T, version string) *session {
	dir := t.TempDir()
	source := filepath.Join(dir, "package-info.java")
	annotation := `@HiveVersionAnnotation(version = "` + version + `", shortVersion = "", user = "", date = "", url = "", revision = "", branch = "", srcChecksum = "")
		package org.apache.hive.common;`
	must(t, os.WriteFile(source, []byte(annotation), 0o644))
	classpath, err := minicluster.MiniHive(t.Context(), "classpath")
	must(t, err)
	if out, err := exec.CommandContext(t.Context(), "javac", "-proc:none", "-cp", classpath, "-d", dir, source).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	hive := start(t, minicluster.HiveOptions{Runtime: minicluster.Tezling, Env: []string{"FIRST_CLASSPATH=" + dir}})
	addTextTable(t, hive, "a", 10)
	return hive
}

const countQuery = "SELECT count(*) FROM a_text"

func TestVendorsSuffix(t *testing.T) {
	if got := claimingRelease(t, "4.1.0-vendor-7").native(t, countQuery); got.Rows[0] != "10" {
		t.Errorf("the rows are %q", got.Rows)
	}
}

func TestUnknownReleaseExportsNothing(t *testing.T) {
	hive := claimingRelease(t, "4.1.01")
	for range 2 {
		got := hive.run(t, countQuery)
		if err := ranWith(got, "PROCESSOR"); err != nil || got.Rows[0] != "10" {
			t.Errorf("the rows are %q: %v", got.Rows, err)
		}
	}
	log, err := os.ReadFile(hive.LogFile)
	must(t, err)
	if n := strings.Count("\n"+string(log), "\ntezling: the hook does not know Hive 4.1.01"); n != 1 {
		t.Errorf("the hook has said so %d times; see %s", n, hive.LogFile)
	}
}
