package bundles

import (
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

var packSelf = sync.OnceValues(func() (*Bundle, error) { return New("", "v1.2.3+dirty") })

// ownBundle holds the test binary, which stands in for a Linux build.
func ownBundle(t *testing.T) *Bundle {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("needs a Linux binary")
	}
	bundle, err := packSelf()
	if err != nil {
		t.Fatal(err)
	}
	return bundle
}

func write(t *testing.T, name, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}
