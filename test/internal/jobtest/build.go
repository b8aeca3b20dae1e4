package jobtest

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"testing"
)

// Build compiles a main package, named from the module's root, so that a node can run it.
func Build(t testing.TB, dir string) (binary string) {
	t.Helper()
	binary = filepath.Join(t.TempDir(), path.Base(dir))
	cmd := exec.CommandContext(t.Context(), "go", "build", "-trimpath", "-ldflags=-s", "-o", binary, "github.com/tezling/tezling/"+dir)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return binary
}
