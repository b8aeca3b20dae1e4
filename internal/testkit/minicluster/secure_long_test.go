//go:build long

package minicluster

import (
	"slices"
	"strings"
	"testing"
)

func TestControlsOfASecureCluster(t *testing.T) {
	ctx := t.Context()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	c, err := Start(ctx, HDFSOnly, Kerberos, HA, ShuffleTLS, PKCS12, "dfs.replication=3", "hadoop.security.authorization=true",
		"hadoop.rpc.protection=privacy", "dfs.data.transfer.protection=privacy", "dfs.encrypt.data.transfer.cipher.suites=AES/CTR/NoPadding")
	must(err)
	t.Cleanup(func() { must(c.Close()) })

	text := strings.Repeat("some text\n", 100)
	must(c.Put("/data/file", strings.NewReader(text)))
	replicas, err := c.Replicas(ctx, "/data/file", 0)
	slices.Sort(replicas)
	if err != nil || !slices.Equal(replicas, []int{0, 1, 2}) {
		t.Errorf("Replicas = %v, %v", replicas, err)
	}
	before, err := c.DataNodeAddress(ctx, 0)
	must(err)
	must(c.StopDataNode(ctx, 0))
	must(c.RestartDataNode(ctx, 0))
	if after, err := c.DataNodeAddress(ctx, 0); err != nil || after != before {
		t.Errorf("the DataNode has moved from %s to %s: %v", before, after, err)
	}

	must(c.Failover(ctx))
	must(c.CrashNameNode(ctx))
	if out, err := output(script(ctx, "run", c.Dir, "org.apache.hadoop.fs.FsShell", "-cat", "/data/file")); string(out) != text {
		t.Errorf("Java read %q: %v", out, err)
	}
	for node := range 3 {
		must(c.CorruptReplica(ctx, "/data/file", 0, node))
	}
	fresh, err := attach(c.Dir) // c.FS may still be avoiding both NameNodes
	must(err)
	t.Cleanup(func() { must(fresh.Close()) })
	if _, err := fresh.FS.ReadFile("/data/file"); err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("reading a file with no sound replica: %v", err)
	}
}
