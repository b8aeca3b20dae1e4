package dfs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/testkit/ipctest"
	"github.com/tezling/tezling/internal/testkit/vfstest"
	"github.com/tezling/tezling/internal/wire/ipc"
	"github.com/tezling/tezling/internal/wire/pb/hadooppb"
	"github.com/tezling/tezling/security"
)

const (
	authKey     = "hadoop.security.authentication"
	rpcLevelKey = "hadoop.rpc.protection"
	providerKey = "dfs.client.failover.proxy.provider.ns"
)

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || unsupported(err) || !strings.Contains(err.Error(), word) {
			t.Errorf("got %v, want an error with %q", err, word)
		}
	}
}

func rootOf(authority string) vfs.Path {
	return vfs.Path{Scheme: "hdfs", Authority: authority, Path: "/"}
}

// fakeNamenode fails its first calls as it is told, and accepts the rest.
type fakeNamenode struct {
	*ipctest.Server
	mu      sync.Mutex
	headers []*hadooppb.RpcRequestHeader
}

var errSilence = errors.New("no reply")

func startNamenode(t *testing.T, password []byte, failures ...error) *fakeNamenode {
	n := new(fakeNamenode)
	var calls atomic.Int64
	n.Server = ipctest.Start(t, ipctest.Options{
		Password: password,
		Observe: func(h *hadooppb.RpcRequestHeader) {
			n.mu.Lock()
			defer n.mu.Unlock()
			n.headers = append(n.headers, h)
		},
		Handle: func([]byte) ([]byte, error) {
			i := int(calls.Add(1)) - 1
			if i >= len(failures) {
				return []byte{0}, nil // an empty message
			}
			if errors.Is(failures[i], errSilence) {
				<-t.Context().Done()
			}
			return nil, failures[i]
		},
	})
	return n
}

func (n *fakeNamenode) calls() []*hadooppb.RpcRequestHeader {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.headers
}

func thrown(class string) error {
	return &ipc.RemoteError{Class: "org.apache.hadoop." + class, Message: "thrown"}
}

// nameService returns the settings of the logical service "ns".
func nameService(extra options, addresses ...string) options {
	settings := options{providerKey: proxyProviders[0], "dfs.client.failover.sleep.base.millis": "1"}
	for i, address := range addresses {
		settings["dfs.ha.namenodes.ns"] += fmt.Sprintf(" nn%d ,", i)
		settings[fmt.Sprintf("dfs.namenode.rpc-address.ns.nn%d", i)] = address
	}
	maps.Copy(settings, extra)
	return settings
}

func tokensFor(password string, services ...string) *security.Credentials {
	tokens := map[string]security.Token{}
	for _, service := range services {
		tokens["a decoy for "+service] = security.Token{Kind: "RM_DELEGATION_TOKEN", Service: service}
		tokens["for "+service] = security.Token{Kind: tokenKind, Service: service, Password: []byte(password)}
	}
	return security.NewCredentials(tokens)
}

func TestTokenChoice(t *testing.T) {
	n := startNamenode(t, []byte("secret"))
	byName := strings.Replace(n.Address, "127.0.0.1", "localhost", 1)
	for _, c := range []struct{ authority, useIP, service string }{
		{byName, "true", n.Address},
		{strings.ToUpper(byName), "false", byName},
		{"ns", "true", "ha-hdfs:ns"},
	} {
		root := rootOf(c.authority)
		f := open(t, "me", nameService(options{authKey: " Kerberos", "hadoop.security.token.service.use_ip": c.useIP}, byName), root)
		f.pool.SetCredentials(tokensFor("secret", "ha-hdfs:other", "127.0.0.1:1"))
		wantError(t, f.Mkdirs(t.Context(), root), "no "+tokenKind+" for the service "+c.service)
		f.pool.SetCredentials(tokensFor("secret", "ha-hdfs:other", c.service))
		vfstest.Must(t, f.Mkdirs(t.Context(), root))
		f.pool.SetCredentials(tokensFor("the next DAG's", c.service))
		wantError(t, f.Mkdirs(t.Context(), root), "does not match")
	}
}

func TestNoSilentDowngrade(t *testing.T) {
	weak, insecure := startNamenode(t, []byte("secret")), startNamenode(t, nil)
	mkdirs := func(n *fakeNamenode, settings options) error {
		f := open(t, "me", settings, rootOf(n.Address))
		f.pool.SetCredentials(tokensFor("secret", n.Address))
		return f.Mkdirs(t.Context(), rootOf(n.Address))
	}
	wantError(t, mkdirs(weak, options{authKey: "kerberos", rpcLevelKey: "privacy", fallbackKey: "true"}), rpcLevelKey)
	wantError(t, mkdirs(insecure, options{authKey: "kerberos"}), fallbackKey)
	if len(weak.calls())+len(insecure.calls()) != 0 {
		t.Error("a call was sent")
	}
	vfstest.Must(t, mkdirs(insecure, options{authKey: "kerberos", fallbackKey: "true"}))
	vfstest.Must(t, mkdirs(insecure, nil))
}

func TestFailover(t *testing.T) {
	for _, provider := range proxyProviders {
		down := startNamenode(t, nil)
		standby, hung, dying := startNamenode(t, nil, thrown("StandbyException")), startNamenode(t, nil, errSilence), startNamenode(t, nil, ipctest.ErrHangUp)
		active := startNamenode(t, nil, thrown("RetriableException"))
		down.Stop()
		settings := nameService(options{providerKey: provider, "ipc.client.rpc-timeout.ms": "500"},
			down.Address, standby.Address, hung.Address, dying.Address, active.Address)
		f := open(t, "me", settings, rootOf("ns"))
		vfstest.Must(t, f.Delete(t.Context(), rootOf("ns")))
		first := standby.calls()[0]
		for i, h := range append([]*hadooppb.RpcRequestHeader{first, hung.calls()[0], dying.calls()[0]}, active.calls()...) {
			if string(h.ClientId) != string(first.ClientId) || h.GetCallId() != first.GetCallId() || int(h.GetRetryCount()) != i {
				t.Errorf("try %d has the header %v, after %v", i, h, first)
			}
		}

		vfstest.Must(t, f.pool.Close())
		nextTask, err := f.pool.FS(vfs.Client(conf.New(settings)), rootOf("ns"))
		vfstest.Must(t, err)
		vfstest.Must(t, nextTask.Delete(t.Context(), rootOf("ns")))
		if calls := active.calls(); len(calls) != 3 || len(standby.calls()) != 1 || calls[2].GetCallId() == first.GetCallId() {
			t.Errorf("the next task did not go straight to the active NameNode with a new call: %v", calls)
		}
	}
}

func TestCallsFailOverTogether(t *testing.T) {
	down, active := startNamenode(t, nil), startNamenode(t, nil)
	down.Stop()
	f := open(t, "me", nameService(nil, down.Address, active.Address), rootOf("ns"))
	var calls sync.WaitGroup
	for range 16 {
		calls.Go(func() {
			if err := f.Mkdirs(t.Context(), rootOf("ns")); err != nil {
				t.Error(err)
			}
		})
	}
	calls.Wait()
	if turn := f.namenode.turn.Load(); turn != 1 {
		t.Errorf("%d failovers, want 1", turn)
	}
}

func TestRetriesEnd(t *testing.T) {
	standby, busy, safeMode := thrown("StandbyException"), thrown("RetriableException"), thrown("SafeModeException")
	for _, c := range []struct {
		logical    bool
		key, value string
		failure    error
		tries      int
		want       string // empty if the call outlasts five failures
	}{
		{true, "dfs.client.failover.max.attempts", "3", standby, 4, "dfs.client.failover.max.attempts"},
		{true, "dfs.client.retry.max.attempts", "2", busy, 3, "RetriableException"},
		{true, "", "", safeMode, 1, "SafeModeException"},
		{false, "", "", safeMode, 1, "SafeModeException"},
		{false, "dfs.client.retry.policy.enabled", "true", safeMode, 6, ""},
		{false, "", "", busy, 6, ""},
		{false, "", "", standby, 1, "StandbyException"},
		{false, "ipc.client.connect.max.retries", "2", ipctest.ErrHangUp, 3, "NameNode 127.0.0.1"},
		{false, "ipc.client.rpc-timeout.ms", "500", errSilence, 1, "no reply within"},
	} {
		n := startNamenode(t, nil, c.failure, c.failure, c.failure, c.failure, c.failure)
		root := rootOf(n.Address)
		if c.logical {
			root = rootOf("ns")
		}
		f := open(t, "me", nameService(options{c.key: c.value, "ipc.client.connect.retry.interval": "1", firstPollKey: "1"}, n.Address), root)
		if err := f.Mkdirs(t.Context(), root); c.want == "" {
			vfstest.Must(t, err)
		} else {
			wantError(t, err, c.want)
		}
		if got := len(n.calls()); got != c.tries {
			t.Errorf("%+v: %d tries", c, got)
		}
	}
}

func TestCancellingKeepsTheActiveNameNode(t *testing.T) {
	active, other := startNamenode(t, nil, errSilence), startNamenode(t, nil)
	f := open(t, "me", nameService(nil, active.Address, other.Address), rootOf("ns"))
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if err := f.Mkdirs(ctx, rootOf("ns")); !errors.Is(err, context.DeadlineExceeded) || f.namenode.turn.Load() != 0 {
		t.Errorf("got %v, in turn %d", err, f.namenode.turn.Load())
	}
}

func TestBadNameServices(t *testing.T) {
	resolve := func(authority string, extra options, addresses ...string) error {
		_, err := NewPool("me").FS(vfs.Client(conf.New(nameService(extra, addresses...))), rootOf(authority))
		return err
	}
	wantError(t, resolve("ns", nil), "dfs.ha.namenodes.ns")
	wantError(t, resolve("ns", nil, "a:b"), "dfs.namenode.rpc-address.ns.nn0")
	wantError(t, resolve("ns:9000", nil, "a"), "gives a port")
	for key, value := range (options{
		providerKey: "own.Provider", "dfs.client.failover.resolve-needed.ns": "true", "hadoop.security.saslproperties.resolver.class": "own.Resolver",
	}) {
		if err := resolve("ns", options{key: value}, "a"); !unsupported(err) {
			t.Errorf("%s gave %v", key, err)
		}
	}
}

func TestACancelledPauseHidesItsCause(t *testing.T) {
	n := startNamenode(t, nil, thrown("RetriableException"))
	root := rootOf(n.Address)
	f := open(t, "me", options{firstPollKey: "3600000"}, root)
	ctx, cancel := context.WithTimeoutCause(t.Context(), 300*time.Millisecond, fs.ErrNotExist)
	defer cancel()
	if err := f.Mkdirs(ctx, root); !errors.Is(err, context.DeadlineExceeded) || errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
