package admin

import (
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/tezling/tezling/internal/site/bundles"
	"github.com/tezling/tezling/internal/site/sites"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func TestMain(m *testing.M) { minicluster.Main(m) }

var packSelf = sync.OnceValues(func() (*bundles.Bundle, error) { return bundles.New("", "v1.2.3+dirty") })

// ownBundle holds the test binary, which stands in for a Linux build.
func ownBundle(t *testing.T) *bundles.Bundle {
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

// siteWith returns a site with no cluster, and with each key=value of settings.
func siteWith(t *testing.T, settings ...string) *Site {
	t.Helper()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "core-site.xml"), "<configuration/>")
	write(t, filepath.Join(dir, "tez-site.xml"), "<configuration/>")
	return load(t, dir, settings...)
}

func load(t *testing.T, dir string, settings ...string) *Site {
	t.Helper()
	site, err := sites.Load(dir, "", settings)
	if err != nil {
		t.Fatal(err)
	}
	return &Site{Site: site}
}

func asOverrides(settings []sites.Setting) (overrides []string) {
	for _, s := range settings {
		overrides = append(overrides, s.Key+"="+s.Value)
	}
	return overrides
}
