//go:build long

package dfs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/vfstest"
	"github.com/tezling/tezling/internal/wire/ipc"
	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
	"github.com/tezling/tezling/security"
)

const aesSuite = "AES/CTR/NoPadding"

// site is a cluster of a test's own, with the settings that all its clients have.
type site struct {
	*minicluster.Cluster
	settings options
	dir      vfs.Path
}

func startSite(t *testing.T, client options, settings ...string) *site {
	c, err := minicluster.Start(t.Context(), append(settings, minicluster.HDFSOnly)...)
	vfstest.Must(t, err)
	t.Cleanup(func() { vfstest.Must(t, c.Close()) })
	return &site{c, client, vfs.Path{Scheme: "hdfs", Authority: c.NameNode, Path: "/tmp/datanodes"}}
}

func (s *site) client(t *testing.T, extra options) *fileSystem {
	settings := options{"dfs.replication": "3", "dfs.blocksize": "1m", "dfs.client.retry.window.base": "1"}
	maps.Copy(settings, s.settings)
	maps.Copy(settings, extra)
	f := open(t, s.FS.User(), settings, s.dir)
	if f.namenode.kerberos {
		tokens, err := security.ReadTokenFile(s.TokenFile())
		vfstest.Must(t, err)
		f.pool.SetCredentials(tokens)
	}
	return f
}

// checkProtection writes with a block transfer on the way, and reads back.
func (s *site) checkProtection(t *testing.T, name, channel string, readable bool, extra options) {
	t.Run(name, func(t *testing.T) {
		f := s.client(t, extra)
		f.replication, f.replace.always = 2, true
		ctx, p := t.Context(), s.dir.Join(name)
		marker := []byte("in the clear")
		data := slices.Concat(bytes.Repeat(marker, 1000), vfstest.Data(1<<20))
		seen := false
		watch := func(at int, p []byte) error {
			seen = seen || bytes.Contains(p, marker)
			return cutAt(300_000)(at, p)
		}
		dials := tamper(f, 1, true, watch)
		vfstest.Must(t, vfstest.Write(ctx, f, p, data))
		if dials.Load() < 4 { // two blocks, a transfer and a recovery
			t.Errorf("only %d connections were made", dials.Load())
		}
		tamper(f, 1, false, watch)
		vfstest.Holds(t, f, p, data)
		if seen != readable {
			t.Errorf("data was readable on the wire: %v, want %v", seen, readable)
		}
		tamper(f, 1, false, flipAt(50_000))
		r, err := f.Open(ctx, p, 0, vfs.ToEnd)
		vfstest.Must(t, err)
		defer func() { vfstest.Must(t, r.Close()) }()
		got := make([]byte, 100_000)
		if _, err := io.ReadFull(r, got); err != nil || !bytes.HasPrefix(data, got) {
			t.Fatalf("a changed byte got through: %v", err)
		}
		if got := fmt.Sprintf("%T", r.(*reader).source.conn.ReadWriter); got != "*dfs."+channel {
			t.Errorf("it reads through a %s, want %s", got, channel)
		}
	})
}

func (s *site) checkTokenRefresh(t *testing.T, extra options) {
	f := s.client(t, extra)
	ctx, p, data := t.Context(), s.dir.Join("tokens"), vfstest.Data(2<<20)
	vfstest.Must(t, vfstest.Write(ctx, f, p, data))
	r, err := f.Open(ctx, p, 0, vfs.ToEnd)
	vfstest.Must(t, err)
	defer func() { vfstest.Must(t, r.Close()) }()
	// The token of another block is refused as an expired one is.
	blocks := r.(*reader).blocks.known.Blocks
	blocks[1].Token = blocks[0].Token
	if got, err := io.ReadAll(r); err != nil || !bytes.Equal(got, data) || len(r.(*reader).shunned) > 0 {
		t.Errorf("with a stale token, read %d bytes and shunned %v: %v", len(got), r.(*reader).shunned, err)
	}
}

func TestProtectionLevels(t *testing.T) {
	s := startSite(t, options{"hadoop.security.authentication": "kerberos", "hadoop.rpc.protection": "privacy"},
		minicluster.Kerberos, "hadoop.rpc.protection=privacy", levelsKey+"=authentication,integrity,privacy", suitesKey+"="+aesSuite, keyBitsKey+"=256")
	s.checkProtection(t, "authentication", "timedConn", true, options{levelsKey: "authentication,privacy", suitesKey: aesSuite})
	s.checkProtection(t, "integrity", "saslChannel", true, options{levelsKey: "integrity"})
	s.checkProtection(t, "privacy", "saslChannel", false, options{levelsKey: "privacy,authentication"})
	s.checkProtection(t, "aes256", "aesChannel", false, options{levelsKey: "privacy", suitesKey: aesSuite, keyBitsKey: "256"})
	s.checkTokenRefresh(t, options{levelsKey: "integrity"})
	checkUnfinished(t, s.client(t, options{levelsKey: "integrity"}), s.dir.Join("unfinished"))
	if _, err := vfstest.Read(t.Context(), s.client(t, nil), s.dir.Join("tokens")); err == nil {
		t.Error("the DataNodes served a client that did not log in")
	}
}

func TestEncryptedTransfer(t *testing.T) {
	s := startSite(t, options{encryptKey: "true"},
		encryptKey+"=true", encryptKey+".algorithm=3des", suitesKey+"="+aesSuite, "dfs.block.access.token.enable=true")
	s.checkProtection(t, "3des", "saslChannel", false, nil)
	s.checkProtection(t, "aes128", "aesChannel", false, options{suitesKey: aesSuite, encryptKey: "false"})
	s.checkTokenRefresh(t, options{suitesKey: aesSuite})
	checkUnfinished(t, s.client(t, options{suitesKey: aesSuite}), s.dir.Join("unfinished"))

	ctx, p, f := t.Context(), s.dir.Join("keys"), s.client(t, nil)
	vfstest.Must(t, vfstest.Write(ctx, f, p, []byte("x")))
	*f.encryptionKey.Load().Id += 100
	dials := tamper(f, 0, false, nil)
	vfstest.Holds(t, f, p, []byte("x"))
	if dials.Load() != 2 {
		t.Errorf("a stale key took %d connections, want 2", dials.Load())
	}
	_, err := vfstest.Read(ctx, s.client(t, options{suitesKey: aesSuite, keyBitsKey: "256"}), p)
	if err == nil || !strings.Contains(err.Error(), "AES key of 128 bits") {
		t.Errorf("got %v, want the short key refused", err)
	}
}

func (s *site) indexOf(t *testing.T, node *hdfspb.Datanode) int {
	for i := 0; ; i++ {
		at, err := s.DataNodeAddress(t.Context(), i)
		vfstest.Must(t, err)
		if at == address(node, false) {
			return i
		}
	}
}

// writeAround does something to a file's pipeline in the middle of a block.
func writeAround(t *testing.T, f *fileSystem, p vfs.Path, data []byte, do func(pipeline []*hdfspb.Datanode)) {
	w, err := f.Create(t.Context(), p, false)
	vfstest.Must(t, err)
	defer w.Abort()
	_, err = w.Write(data[:len(data)/4])
	vfstest.Must(t, err)
	do(w.(*writer).stream.(*stream).located.Nodes)
	_, err = w.Write(data[len(data)/4:])
	vfstest.Must(t, errors.Join(err, w.Close()))
	vfstest.Holds(t, f, p, data)
}

func TestLostDataNodes(t *testing.T) {
	s := startSite(t, nil, "minicluster.datanodes=4")
	f, data := s.client(t, options{"dfs.blocksize": "32m"}), vfstest.Data(40<<20)
	var java vfstest.Java

	t.Run("corrupt replica", func(t *testing.T) {
		ctx, p, data := t.Context(), s.dir.Join("corrupt"), data[:300_000]
		vfstest.Must(t, vfstest.Write(ctx, f, p, data))
		r, err := f.Open(ctx, p, 0, vfs.ToEnd)
		vfstest.Must(t, err)
		defer func() { vfstest.Must(t, r.Close()) }()
		first := s.indexOf(t, r.(*reader).blocks.known.Blocks[0].Nodes[0])
		vfstest.Must(t, s.CorruptReplica(ctx, p.Path, 0, first))
		if got, err := io.ReadAll(r); err != nil || !bytes.Equal(got, data) {
			t.Errorf("read %d bytes: %v", len(got), err)
		}
		if listed, err := s.Replicas(ctx, p.Path, 0); err != nil || slices.Contains(listed, first) {
			t.Errorf("the NameNode still lists %d in %v: %v", first, listed, err)
		}
	})

	t.Run("only replica restarts", func(t *testing.T) {
		p, restarted := s.dir.Join("restart"), make(chan error, 1)
		writeAround(t, s.client(t, options{"dfs.replication": "1"}), p, data[:1<<20], func(nodes []*hdfspb.Datanode) {
			index := s.indexOf(t, nodes[0])
			vfstest.Must(t, shutDownForUpgrade(t.Context(), s.FS.User(), nodes[0]))
			go func() { restarted <- s.RestartDataNode(t.Context(), index) }()
		})
		vfstest.Must(t, <-restarted)
		var now vfstest.Java // a later step may stop the only node that has the file
		now.Holds(p, data[:1<<20])
		now.Run(t)
	})

	t.Run("stopped in mid-write", func(t *testing.T) {
		writeAround(t, f, s.dir.Join("large"), data, func(nodes []*hdfspb.Datanode) {
			vfstest.Must(t, s.StopDataNode(t.Context(), s.indexOf(t, nodes[1])))
		})
		java.Holds(s.dir.Join("large"), data)
	})

	t.Run("stopped before the write", func(t *testing.T) {
		dials := tamper(f, 0, false, nil)
		const files = 10
		for i := range files {
			p := s.dir.Join(fmt.Sprint(i))
			vfstest.Must(t, vfstest.Write(t.Context(), f, p, data[:100_000]))
			vfstest.Holds(t, f, p, data[:100_000])
			java.Expect("3", "replicas", p.String())
		}
		if dials.Load() <= 2*files {
			t.Error("no write met the stopped node")
		}
	})

	t.Run("stopped in mid-read", func(t *testing.T) {
		r, err := f.Open(t.Context(), s.dir.Join("large"), 0, vfs.ToEnd)
		vfstest.Must(t, err)
		defer func() { vfstest.Must(t, r.Close()) }()
		start := make([]byte, 1000)
		_, err = io.ReadFull(r, start)
		vfstest.Must(t, err)
		node := r.(*reader).node
		vfstest.Must(t, s.StopDataNode(t.Context(), s.indexOf(t, node)))
		if rest, err := io.ReadAll(r); err != nil || !bytes.Equal(append(start, rest...), data) || len(r.(*reader).shunned) == 0 {
			t.Errorf("read %d more bytes and shunned %v: %v", len(rest), r.(*reader).shunned, err)
		}
		vfstest.Must(t, s.RestartDataNode(t.Context(), s.indexOf(t, node)))
	})
	java.Run(t)
}

// shutDownForUpgrade does what hdfs dfsadmin -shutdownDatanode does with upgrade,
// and waits until the node is gone.
func shutDownForUpgrade(ctx context.Context, user string, node *hdfspb.Datanode) error {
	o := ipc.Options{Protocol: datanodeProtocol, User: user, Caller: ipc.NewCaller()}
	client, err := ipc.Dial(ctx, net.JoinHostPort(host(node, false), fmt.Sprint(node.Id.GetIpcPort())), o)
	if err != nil {
		return err
	}
	err = client.CallProto(ctx, o.Caller.NewCall(), "shutdownDatanode", wrapperspb.Bool(true), new(emptypb.Empty))
	for err == nil && client.Err() == nil {
		err = pauseFor(ctx, 50*time.Millisecond)
	}
	_ = client.Close() // it is broken already
	return err
}
