package minicluster

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"sync"
	"syscall"
	"testing"
)

var shared struct {
	inMain  bool
	once    sync.Once
	cluster *Cluster
	lease   *os.File // the cluster's directory, which each package that uses it keeps locked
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
	shared.once.Do(func() { shared.err = openShared() })
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	return shared.cluster
}

func openShared() (err error) {
	shared.cluster, err = Open(context.Background())
	if err != nil {
		return err
	}
	shared.lease, err = os.Open(shared.cluster.Dir)
	if err != nil {
		return err
	}
	return syscall.Flock(int(shared.lease.Fd()), syscall.LOCK_SH)
}

// Alone waits until no other package uses the shared cluster, and keeps them out until the test
// ends. It is for a test that counts on every node having room.
func Alone(t testing.TB) {
	t.Helper()
	Shared(t)
	lock := func(how int) {
		if err := syscall.Flock(int(shared.lease.Fd()), how); err != nil {
			t.Fatal(err)
		}
	}
	lock(syscall.LOCK_EX)
	t.Cleanup(func() { lock(syscall.LOCK_SH) })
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
