package minicluster

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	cgroupV1 = regexp.MustCompile(`(?m)^\d+:memory:(.*)$`)
	cgroupV2 = regexp.MustCompile(`(?m)^0::(.*)$`)
)

// Confine returns a line of shell code. It moves the shell that runs it into a
// new memory cgroup that is named by $CONTAINER_ID, as a NodeManager would. The
// cgroups lie below the test's own, and go when it ends. The test is skipped
// where they cannot be made.
func Confine(t testing.TB, limit int64) string {
	t.Helper()
	own, _ := os.ReadFile("/proc/self/cgroup")
	root, limitFile, match := "/sys/fs/cgroup/memory", "memory.limit_in_bytes", cgroupV1.FindSubmatch(own)
	if match == nil {
		root, limitFile, match = "/sys/fs/cgroup", "memory.max", cgroupV2.FindSubmatch(own)
	}
	if match == nil {
		t.Skip("this machine has no memory cgroups")
	}
	parent := filepath.Join(root, string(match[1]), "tezling-"+rand.Text())
	if err := os.Mkdir(parent, 0o755); err != nil {
		t.Skip("this machine offers no writable cgroup:", err)
	}
	t.Cleanup(func() {
		for _, dir := range append(glob(parent, "container_*"), parent) {
			if err := os.Remove(dir); err != nil {
				t.Error(err)
			}
		}
	})
	if limitFile == "memory.max" {
		if err := os.WriteFile(filepath.Join(parent, "cgroup.subtree_control"), []byte("+memory"), 0o600); err != nil {
			t.Skip("this machine offers no writable memory cgroup:", err)
		}
	}
	return fmt.Sprintf(`group='%s'/$CONTAINER_ID; mkdir -p "$group" && echo %d >"$group/%s" && echo $$ >"$group/cgroup.procs" || exit 99`,
		strings.ReplaceAll(parent, "'", `'\''`), limit, limitFile)
}
