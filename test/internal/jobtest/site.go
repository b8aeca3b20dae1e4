package jobtest

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// SiteFiles copies a cluster's site files to a new directory, and adds settings to tez-site.xml.
func SiteFiles(t testing.TB, c *minicluster.Cluster, settings map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	var properties string
	for key, value := range settings {
		properties += "<property><name>" + key + "</name><value><![CDATA[" + value + "]]></value></property>"
	}
	content, readErr := os.ReadFile(filepath.Join(c.ConfDir(), "tez-site.xml"))
	content = bytes.Replace(content, []byte("</configuration>"), []byte(properties+"</configuration>"), 1)
	err := errors.Join(readErr, os.CopyFS(dir, os.DirFS(c.ConfDir())), os.WriteFile(filepath.Join(dir, "tez-site.xml"), content, 0o600))
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
