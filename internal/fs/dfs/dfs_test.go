package dfs

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

func TestMain(m *testing.M) { minicluster.Main(m) }

type options = map[string]string

// setUp returns the mini cluster's HDFS, with blocks of 1 MiB, and a directory.
func setUp(t testing.TB, extra options) (*fileSystem, vfs.Path) {
	cluster := minicluster.Shared(t)
	settings := options{"dfs.replication": "1", "dfs.blocksize": "1m", "dfs.client.retry.window.base": "1"}
	maps.Copy(settings, extra)
	dir := vfs.Path{Scheme: "hdfs", Authority: cluster.NameNode, Path: cluster.TempDir(t)}
	return open(t, cluster.FS.User(), settings, dir), dir
}

func open(t testing.TB, user string, settings options, p vfs.Path) *fileSystem {
	pool := NewPool(user)
	t.Cleanup(func() { vfstest.Must(t, pool.Close()) })
	fsys, err := pool.FS(vfstest.Caller(t, conf.New(settings)), p)
	vfstest.Must(t, err)
	return fsys.(*fileSystem)
}

func unsupported(err error) bool {
	u, ok := errors.AsType[*ipo.Unsupported](err)
	return ok && u.Code == "FILE_SYSTEM"
}

func TestContract(t *testing.T) {
	f, dir := setUp(t, nil)
	vfstest.Contract(t, vfstest.Subject{FS: f, Counters: f.counters, Dir: dir})
}

func TestAgainstJava(t *testing.T) {
	f, dir := setUp(t, options{"dfs.replication": "3", "fs.permissions.umask-mode": "027"})
	odd, _ := setUp(t, options{
		"dfs.checksum.type": "CRC32", "dfs.bytes-per-checksum": "1000", "dfs.blocksize": "1100000",
		"dfs.client-write-packet-size": "7777", "dfs.client.write.max-packets-in-flight": "1",
	})
	ctx := t.Context()
	var java vfstest.Java
	for _, size := range []int{0, 1, 512, 64 << 10, 1 << 20, 1<<20 + 1, 9<<20 - 1} {
		p := dir.Join("new", fmt.Sprint(size))
		vfstest.Must(t, vfstest.Write(ctx, f, p, vfstest.Data(size)))
		java.Holds(p, vfstest.Data(size))
	}
	java.Expect("rw-r----- 3 1048576", "stat", dir.Join("new", "1").String())
	java.Expect("33", "replicas", dir.Join("new", "1048577").String())
	vfstest.Must(t, f.Mkdirs(ctx, dir.Join("made")))
	java.Expect("rwxr-x--- 0 0", "stat", dir.Join("made").String())
	data := vfstest.Data(3<<20 + 5)
	vfstest.Must(t, vfstest.Write(ctx, odd, dir.Join("odd"), data))
	java.Holds(dir.Join("odd"), data)
	java.Expect("ok", "set", "dfs.blocksize", "1m")
	java.Write(t, "put", dir.Join("blocks"), data)
	java.Write(t, "put-unclosed", dir.Join("unclosed"), data)
	java.Run(t)

	for _, name := range []string{"odd", "blocks", "unclosed"} {
		vfstest.Holds(t, f, dir.Join(name), data)
	}
}

func TestPermissionDenied(t *testing.T) {
	f, dir := setUp(t, options{"fs.permissions.umask-mode": "077"})
	ctx, p := t.Context(), dir.Join("private")
	vfstest.Must(t, vfstest.Write(ctx, f, p, []byte("x")))
	other := open(t, "somebody", nil, dir)
	_, readErr := vfstest.Read(ctx, other, p)
	for _, err := range []error{readErr, vfstest.Write(ctx, other, p, nil)} {
		if !errors.Is(err, fs.ErrPermission) {
			t.Errorf("got %v, want a refusal", err)
		}
	}
}

func TestPoolIsUsableAfterClose(t *testing.T) {
	f, dir := setUp(t, nil)
	w, err := f.Create(t.Context(), dir.Join("file"), false)
	vfstest.Must(t, err)
	vfstest.Must(t, f.pool.Close())
	_, err = w.Write([]byte("data"))
	vfstest.Must(t, errors.Join(err, w.Close()))
	vfstest.Holds(t, f, dir.Join("file"), []byte("data"))
}

func TestSettings(t *testing.T) {
	resolve := func(authority, key, value string) (vfs.FS, error) {
		return NewPool("me").FS(vfs.Client(conf.New(options{key: value})), vfs.Path{Scheme: "hdfs", Authority: authority, Path: "/"})
	}
	for key, value := range map[string]string{
		"dfs.trustedchannel.resolver.class": "own.Resolver", suitesKey: "SM4/CTR/NoPadding", "dfs.checksum.type": "NULL",
		"dfs.client.failover.proxy.provider.nn": "any.Provider", "fs.hdfs.impl": "own.FileSystem",
	} {
		if _, err := resolve("nn", key, value); !unsupported(err) {
			t.Errorf("%s=%s gave %v", key, value, err)
		}
	}
	for _, c := range [][3]string{{"", "k", "v"}, {"nn:x", "k", "v"}, {"nn", "dfs.blocksize", "1000"}, {"nn", "dfs.replication", "many"}} {
		if _, err := resolve(c[0], c[1], c[2]); err == nil || unsupported(err) {
			t.Errorf("%q gave %v", c, err)
		}
	}
	for authority, want := range map[string]string{"nn": "nn:8020", "nn:1": "nn:1", "[::1]": "[::1]:8020"} {
		fsys, err := resolve(authority, "hadoop.security.authentication", "SIMPLE")
		vfstest.Must(t, err)
		if got := fsys.(*fileSystem).namenode.members; got != want {
			t.Errorf("%s is at %s, want %s", authority, got, want)
		}
	}
}
