package minicluster

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"sync"
	"testing"
)

var shared struct {
	inMain  bool
	once    sync.Once
	cluster *Cluster
	err     error
}

// Main is the body of TestMain in a package whose tests call [Shared].
func Main(m *testing.M) {
	shared.inMain = true
	code := m.Run()
	if shared.cluster != nil {
		if err := shared.cluster.Close(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			code = 1
		}
	}
	os.Exit(code)
}

// Shared returns the one cluster of a package's tests; see [Open]. The test is
// skipped under -short.
func Shared(t testing.TB) *Cluster {
	t.Helper()
	if testing.Short() {
		t.Skip("needs the mini cluster")
	}
	if !shared.inMain {
		t.Fatal("TestMain must call minicluster.Main, which stops the cluster")
	}
	shared.once.Do(func() { shared.cluster, shared.err = Open(context.Background()) })
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	return shared.cluster
}

// TempDir makes a new HDFS directory, which is removed if the test passes.
func (c *Cluster) TempDir(t testing.TB) string {
	t.Helper()
	dir := "/test/" + rand.Text()
	if err := c.FS.MkdirAll(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the test's files are in hdfs://%s%s", c.NameNode, dir)
		} else if err := c.FS.RemoveAll(dir); err != nil {
			t.Error(err)
		}
	})
	return dir
}
