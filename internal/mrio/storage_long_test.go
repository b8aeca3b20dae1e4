//go:build long

package mrio

import (
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

func TestErasureCodingAndEncryptionZonesHandOver(t *testing.T) {
	keys := "jceks://file" + t.TempDir() + "/keys.jceks"
	var before, after vfstest.Java
	before.Expect("ok", "create-key", keys)
	before.Run(t)
	cluster, err := minicluster.Start(t.Context(), minicluster.HDFSOnly, "hadoop.security.key.provider.path="+keys)
	vfstest.Must(t, err)
	defer func() { vfstest.Must(t, cluster.Close()) }()
	root := "hdfs://" + cluster.NameNode
	for _, command := range []string{"erasure-code", "encrypt"} {
		after.Expect("ok", "mkdirs", root+"/"+command)
		after.Expect("ok", command, root+"/"+command, "file")
	}
	after.Run(t)

	f := newFiles(cluster.FS.User())
	defer f.Close()
	wantHandOver(t, f, root+"/erasure-code", "is erasure-coded")
	wantHandOver(t, f, root+"/encrypt", "is in an encryption zone")
	_, err = f.Create(t.Context(), nil, root+"/encrypt/plain")
	wantCause(t, err, true, "encryption zone")
}
