package dfs

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tezling/tezling/hdfsio/internal/vfs"
	"github.com/tezling/tezling/hdfsio/internal/vfstest"
)

// proxied returns the mini cluster's HDFS, with a hook on what the NameNode is sent.
func proxied(t *testing.T, hook func(request []byte) error) (*fileSystem, vfs.Path) {
	direct, dir := setUp(t, nil)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	vfstest.Must(t, err)
	var running sync.WaitGroup
	t.Cleanup(func() {
		vfstest.Must(t, listener.Close())
		running.Wait()
	})
	pump := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	running.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := new(net.Dialer).DialContext(t.Context(), "tcp", direct.namenode.name)
			if err != nil {
				t.Error(errors.Join(err, client.Close()))
				return
			}
			running.Go(func() { pump(client, server) })
			running.Go(func() { pump(server, &wire{Conn: client, hook: func(_ int, p []byte) error { return hook(p) }}) })
		}
	})
	dir.Authority = listener.Addr().String()
	return open(t, direct.namenode.identity.user, options{"dfs.replication": "1"}, dir), dir
}

func TestOnlyOpenWritersRenewLeases(t *testing.T) {
	var renewals atomic.Int64
	f, dir := proxied(t, func(request []byte) error {
		renewals.Add(int64(bytes.Count(request, []byte("renewLease"))))
		return nil
	})
	f.leaseInterval = 10 * time.Millisecond
	ctx, p := vfstest.Context(t), dir.Join("file")
	w, err := f.Create(ctx, p, false)
	vfstest.Must(t, err)
	for start := time.Now(); renewals.Load() < 3; time.Sleep(f.leaseInterval) {
		if time.Since(start) > time.Minute {
			t.Fatal("the lease is not renewed")
		}
	}
	vfstest.Must(t, w.Close())
	r, err := f.Open(ctx, p, 0, vfs.ToEnd)
	vfstest.Must(t, err)
	before := renewals.Load()
	time.Sleep(1200 * time.Millisecond) // longer than the library's own interval
	if n := renewals.Load() - before; n != 0 {
		t.Errorf("%d renewals with only a reader open", n)
	}
	vfstest.Must(t, r.Close())
}

func TestLostCallsAreRepeatedOnlyIfSafe(t *testing.T) {
	var lost sync.Map
	f, dir := proxied(t, func(request []byte) error {
		for _, method := range []string{"addBlock", "complete", "getFileInfo", "getBlockLocations", "rename2"} {
			if bytes.Contains(request, []byte(method)) {
				if _, again := lost.LoadOrStore(method, true); !again {
					return errInjected
				}
			}
		}
		return nil
	})
	ctx, p := vfstest.Context(t), dir.Join("file")
	vfstest.Must(t, vfstest.Write(ctx, f, p, []byte("data")))
	if err := f.Rename(ctx, p, dir.Join("moved"), false); err == nil || errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a rename whose fate is unknown gave %v", err)
	}
	vfstest.Holds(t, f, p, []byte("data"))
}
