package cluster

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tezling/tezling/internal/site/sites"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// siteWith returns a site with no cluster, and with each key=value of settings.
func siteWith(t *testing.T, settings ...string) *sites.Site {
	t.Helper()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "core-site.xml"), []byte("<configuration/>"), 0o600))
	site, err := sites.Load(dir, "", settings)
	must(t, err)
	return site
}
