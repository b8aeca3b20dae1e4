//go:build long

package mrio

import (
	"testing"

	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

func TestStorageWithoutTwinHandsOver(t *testing.T) {
	keys := "jceks://file" + t.TempDir() + "/keys.jceks"
	var before, after vfstest.Java
	before.Expect("ok", "create-key", keys, "plain")
	before.Set(map[string]string{"hadoop.security.key.default.cipher": "SM4/CTR/NoPadding"})
	before.Expect("ok", "create-key", keys, "sm4")
	before.Run(t)
	cluster, err := minicluster.Start(t.Context(), minicluster.HDFSOnly, "hadoop.security.key.provider.path="+keys)
	vfstest.Must(t, err)
	defer func() { vfstest.Must(t, cluster.Close()) }()
	root := vfs.Path{Scheme: "hdfs", Authority: cluster.NameNode}
	after.Expect("ok", "erasure-code", root.Join("legacy").String(), "RS-LEGACY-6-3-1024k")
	after.Expect("ok", "encrypt", root.Join("store").String(), "plain")
	after.Expect("ok", "encrypt", root.Join("sm4").String(), "sm4")
	after.Write(t, "put", root.Join("legacy", "file"), nil)
	after.Write(t, "put", root.Join("store", "file"), nil)
	after.Run(t)

	f := newFiles(cluster.FS.User())
	defer f.Close()
	for dir, reason := range map[string]string{"legacy": "RS-LEGACY-6-3", "store": "scheme jceks", "sm4": "another cipher"} {
		wantHandOver(t, f, root.Join(dir).String(), reason)
		_, err = f.Create(t.Context(), nil, root.Join(dir, "new").String())
		wantCause(t, err, true, reason)
	}
	wantHandOver(t, f, root.Join(".reserved/raw/store").String(), "raw bytes")
}
