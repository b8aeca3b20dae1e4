package minicluster

import (
	"strings"
	"testing"
)

// Classpath returns a class path with Tez's and Hadoop's jars. The test is
// skipped under -short.
func Classpath(t testing.TB) string {
	t.Helper()
	if testing.Short() {
		t.Skip("needs Tez's jars")
	}
	out, err := output(script(t.Context(), "classpath"))
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(out))
}

// Root returns the folder of the project's source.
func Root() string { return moduleRoot() }
