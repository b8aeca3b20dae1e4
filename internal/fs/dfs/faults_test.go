package dfs

import (
	"bytes"
	"context"
	"errors"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/testkit/vfstest"
	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

var errInjected = errors.New("injected fault")

// wire is a connection to a real DataNode. Its hook sees the bytes that pass in
// one direction, with their position, and may change them or break it.
type wire struct {
	net.Conn
	outgoing bool
	hook     func(at int, p []byte) error
	at       int
}

func (w *wire) pass(p []byte) error {
	err := w.hook(w.at, p)
	w.at += len(p)
	if err != nil {
		_ = w.Close()
	}
	return err
}

func (w *wire) Read(p []byte) (int, error) {
	n, err := w.Conn.Read(p)
	if err == nil && !w.outgoing {
		if err := w.pass(p[:n]); err != nil {
			return 0, err
		}
	}
	return n, err
}

func (w *wire) Write(p []byte) (int, error) {
	if w.outgoing {
		p = bytes.Clone(p)
		if err := w.pass(p); err != nil {
			return 0, err
		}
	}
	return w.Conn.Write(p)
}

// tamper puts a hook on the next few connections, and counts all of them.
func tamper(f *fileSystem, connections int, outgoing bool, hook func(at int, p []byte) error) *atomic.Int64 {
	var dials atomic.Int64
	f.pool.dialDatanode = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err != nil || dials.Add(1) > int64(connections) {
			return conn, err
		}
		return &wire{Conn: conn, outgoing: outgoing, hook: hook}, nil
	}
	return &dials
}

func cutAt(position int) func(int, []byte) error {
	return func(at int, p []byte) error {
		if at+len(p) > position {
			return errInjected
		}
		return nil
	}
}

func flipAt(position int) func(int, []byte) error {
	return func(at int, p []byte) error {
		if at <= position && position < at+len(p) {
			p[position-at] ^= 1
		}
		return nil
	}
}

func cutLastPacket(_ int, p []byte) error {
	if len(p) == headerSize {
		return errInjected
	}
	return nil
}

func TestWriteSurvives(t *testing.T) {
	const policy = "dfs.client.block.write.replace-datanode-on-failure."
	data := vfstest.Data(2<<20 + 1000)
	var java vfstest.Java
	for _, c := range []struct {
		name     string
		faults   int
		hook     func(int, []byte) error
		settings options
		replicas string // of the first block, if that is certain
	}{
		{name: "refused pipelines", faults: 2, hook: cutAt(0), settings: options{"dfs.replication": "1"}},
		{name: "lost before any data", faults: 1, hook: cutAt(5000)},
		{name: "lost in mid-block", faults: 1, hook: cutAt(700_000)},
		{name: "lost with a small window", faults: 1, hook: cutAt(700_000), settings: options{"dfs.client.write.max-packets-in-flight": "3"}},
		{name: "lost at the block's end", faults: 1, hook: cutLastPacket},
		{name: "last node objects", faults: 1, hook: flipAt(300_000)},
		{name: "two lost", faults: 2, hook: cutAt(200_000), settings: options{policy + "best-effort": "true", "dfs.client.write.max-packets-in-flight": "2"}},
		{name: "replaced", faults: 1, hook: cutAt(700_000), settings: options{"dfs.replication": "2", policy + "policy": "always"}, replicas: "222"},
	} {
		if c.settings == nil {
			c.settings = options{}
		}
		if c.settings["dfs.replication"] == "" {
			c.settings["dfs.replication"] = "3"
		}
		f, dir := setUp(t, c.settings)
		t.Run(c.name, func(t *testing.T) {
			dials := tamper(f, c.faults, true, c.hook)
			vfstest.Must(t, vfstest.Write(t.Context(), f, dir.Join("file"), data))
			if dials.Load() < int64(3+c.faults) {
				t.Errorf("only %d connections were made, so no fault was met", dials.Load())
			}
			java.Holds(dir.Join("file"), data)
			if c.replicas != "" {
				java.Expect(c.replicas, "replicas", dir.Join("file").String())
			}
		})
	}
	java.Run(t)
}

func TestWriteFails(t *testing.T) {
	for want, c := range map[string]struct {
		replication string
		hook        func(int, []byte) error
	}{
		"last replica is lost":        {"1", cutAt(200_000)},
		"replace-datanode-on-failure": {"3", cutAt(200_000)},
		"injected fault":              {"1", cutAt(0)},
	} {
		f, dir := setUp(t, options{"dfs.replication": c.replication, "dfs.client.write.max-packets-in-flight": "2"})
		tamper(f, 100, true, c.hook)
		err := vfstest.Write(t.Context(), f, dir.Join("file"), vfstest.Data(1<<20))
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), dir.String()) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestIdleWriterSendsHeartbeats(t *testing.T) {
	f, dir := setUp(t, options{"dfs.client.socket-timeout": "40", "dfs.replication": "3"})
	beats := make(chan struct{}, 1000)
	tamper(f, 1, true, func(_ int, p []byte) error {
		if bytes.Equal(p, appendHeader(nil, 0, heartbeatSeq, false, 0, 0)) {
			beats <- struct{}{}
		}
		return nil
	})
	data := vfstest.Data(200_000)
	w, err := f.Create(t.Context(), dir.Join("file"), false)
	vfstest.Must(t, err)
	defer w.Abort()
	_, err = w.Write(data[:100_000])
	vfstest.Must(t, err)
	for range 3 {
		select {
		case <-beats:
		case <-time.After(time.Minute):
			t.Fatal("no heartbeat")
		}
	}
	_, err = w.Write(data[100_000:])
	vfstest.Must(t, errors.Join(err, w.Close()))
	patient, _ := setUp(t, nil)
	vfstest.Holds(t, patient, dir.Join("file"), data)
}

func TestSilentServers(t *testing.T) {
	silent, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	vfstest.Must(t, err)
	defer func() { vfstest.Must(t, silent.Close()) }()
	gaveUp := func(what string, do func(context.Context) error) {
		ctx, cancel := context.WithCancel(t.Context())
		defer time.AfterFunc(100*time.Millisecond, cancel).Stop()
		if err := do(ctx); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v, want cancellation", what, err)
		}
	}

	root := vfs.Path{Scheme: "hdfs", Authority: silent.Addr().String(), Path: "/"}
	gaveUp("stat", func(ctx context.Context) error { return open(t, "me", nil, root).Inspect(ctx, root) })
	_, err = open(t, "me", options{"ipc.client.rpc-timeout.ms": "50"}, root).Stat(t.Context(), root)
	if err == nil || !strings.Contains(err.Error(), "within 50ms") {
		t.Errorf("got %v, want a time-out", err)
	}

	f, dir := setUp(t, nil)
	vfstest.Must(t, vfstest.Write(t.Context(), f, dir.Join("in"), []byte("x")))
	f.pool.dialDatanode = func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, silent.Addr().String())
	}
	gaveUp("write", func(ctx context.Context) error { return vfstest.Write(ctx, f, dir.Join("out"), []byte("x")) })
	gaveUp("read", func(ctx context.Context) error {
		_, err := vfstest.Read(ctx, f, dir.Join("in"))
		return err
	})
}

func TestPacketsAllocateNothing(t *testing.T) {
	s, err := readSettings(conf.New(nil))
	vfstest.Must(t, err)
	w := newWindow(s, memory.Unlimited())
	reply := []byte{1 << 3, 14, 2 << 3, 0, 2 << 3, 2, 2 << 3, 0, 3 << 3, 9, 4<<3 | 2, 1, 0}
	allocations := testing.AllocsPerRun(10, func() {
		_, err := w.begin(1)
		vfstest.Must(t, err)
		w.seal(7, 0, s.packetData)
		w.drop(7)
		if a, err := parseAck(reply); a != (ack{seq: 7, good: 1, status: hdfspb.Status_ERROR_CHECKSUM}) {
			t.Errorf("parsed %+v, %v", a, err)
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations for each packet", allocations)
	}
}

func FuzzParseAck(f *testing.F) {
	f.Add([]byte{1 << 3, 14, 2 << 3, 0})
	f.Fuzz(func(t *testing.T, reply []byte) {
		if a, err := parseAck(reply); err == nil && 2+2*a.good > len(reply) {
			t.Errorf("%d statuses in %d bytes", a.good, len(reply))
		}
	})
}
