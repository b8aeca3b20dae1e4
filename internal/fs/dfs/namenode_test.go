package dfs

import (
	"bytes"
	"context"
	"errors"
	"net"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/testkit/vfstest"
	"github.com/tezling/tezling/internal/wire/ipc"
)

// relayTo returns an address that leads to a NameNode. The hooks see what goes
// each way, and cut the connection by returning an error.
func relayTo(t *testing.T, address string, onRequest, onReply func([]byte) error) string {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	vfstest.Must(t, err)
	var running sync.WaitGroup
	t.Cleanup(func() {
		vfstest.Must(t, listener.Close())
		running.Wait()
	})
	pump := func(to, from net.Conn, hook func([]byte) error) {
		buffer := make([]byte, 64<<10)
		for {
			n, err := from.Read(buffer)
			if err != nil || hook(buffer[:n]) != nil {
				break
			}
			_, _ = to.Write(buffer[:n]) // the other pump sees a failure
		}
		_ = to.Close()
	}
	running.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
			if err != nil {
				_ = client.Close() // the NameNode is down
				continue
			}
			running.Go(func() { pump(client, server, onReply) })
			running.Go(func() { pump(server, client, onRequest) })
		}
	})
	return listener.Addr().String()
}

func pass([]byte) error { return nil }

// proxied returns the mini cluster's HDFS behind a relay.
func proxied(t *testing.T, onRequest, onReply func([]byte) error) (*fileSystem, vfs.Path) {
	direct, dir := setUp(t, nil)
	dir.Authority = relayTo(t, direct.namenode.name, onRequest, onReply)
	return open(t, direct.namenode.identity.user, options{"dfs.replication": "1"}, dir), dir
}

func TestOnlyOpenWritersRenewLeases(t *testing.T) {
	var renewals atomic.Int64
	f, dir := proxied(t, func(request []byte) error {
		renewals.Add(int64(bytes.Count(request, []byte("renewLease"))))
		return nil
	}, pass)
	f.leaseInterval = 10 * time.Millisecond
	ctx, p := t.Context(), dir.Join("file")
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
	time.Sleep(20 * f.leaseInterval)
	if n := renewals.Load() - before; n != 0 {
		t.Errorf("%d renewals with only a reader open", n)
	}
	vfstest.Must(t, r.Close())
}

// replyLoser loses the first successful reply to each method that changes the
// namespace, and so leaves the client in doubt of a change that was made.
type replyLoser struct {
	then func() // runs while the client waits

	mu   sync.Mutex
	next string
	lost []string
}

var changes = []string{"mkdirs", "create", "addBlock", "complete", "delete", "rename2"}

func (l *replyLoser) onRequest(request []byte) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, method := range changes {
		if bytes.Contains(request, []byte(method)) && !slices.Contains(l.lost, method) {
			l.next = method
		}
	}
	return nil
}

func (l *replyLoser) onReply(reply []byte) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	method := l.next
	l.next = ""
	if method == "" || bytes.Contains(reply, []byte("Exception")) {
		return nil
	}
	l.lost = append(l.lost, method)
	l.then()
	return errors.New("the reply is lost")
}

// commit makes the changes of a task's commit, none of which may overwrite.
func (l *replyLoser) commit(t *testing.T, f *fileSystem, dir vfs.Path) {
	ctx, work, target := t.Context(), dir.Join("work"), dir.Join("target")
	vfstest.Must(t, f.Mkdirs(ctx, target))
	w, err := f.Create(ctx, work.Join("part"), false)
	vfstest.Must(t, err)
	_, err = w.Write([]byte("data"))
	vfstest.Must(t, errors.Join(err, w.Close()))
	vfstest.Must(t, f.Delete(ctx, target))
	vfstest.Must(t, f.Rename(ctx, work, target, false))
	vfstest.Holds(t, f, target.Join("part"), []byte("data"))
	l.mu.Lock()
	defer l.mu.Unlock()
	if !slices.Equal(l.lost, changes) {
		t.Errorf("lost the replies to %v, want %v", l.lost, changes)
	}
}

func TestLostRepliesComeFromTheRetryCache(t *testing.T) {
	loser := &replyLoser{then: func() {}}
	f, dir := proxied(t, loser.onRequest, loser.onReply)
	loser.commit(t, f, dir)
}

func TestFallbackToAnInsecureNameNode(t *testing.T) {
	direct, dir := setUp(t, nil)
	for _, allowed := range []bool{false, true} {
		f := open(t, direct.namenode.identity.user, options{authKey: "kerberos", fallbackKey: strconv.FormatBool(allowed)}, dir)
		f.pool.SetLogin(func(context.Context, ipc.Server) (ipc.Authenticator, error) { return unofferedLogin{}, nil })
		if _, err := f.Stat(t.Context(), dir); allowed {
			vfstest.Must(t, err)
		} else {
			wantError(t, err, "simple authentication", fallbackKey)
		}
	}
}

type unofferedLogin struct{ ipc.Authenticator }

func (unofferedLogin) Method() (method, mechanism string) { return "KERBEROS", "GSSAPI" }
