//go:build long

package dfs

import (
	"errors"
	"slices"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/vfstest"
	"github.com/tezling/tezling/internal/wire/pb/hadooppb"
	"github.com/tezling/tezling/security"
)

// kerberized is a secure HDFS, as a task with a token sees it.
type kerberized struct {
	*minicluster.Cluster
	site   *conf.Conf
	tokens *security.Credentials
	dir    vfs.Path
}

func startKerberized(t *testing.T, settings ...string) *kerberized {
	cluster, err := minicluster.Start(t.Context(),
		append(settings, minicluster.HDFSOnly, minicluster.Kerberos, "minicluster.datanodes=1", "dfs.replication=1",
			"dfs.data.transfer.protection=", "hadoop.security.authorization=true")...)
	vfstest.Must(t, err)
	t.Cleanup(func() { vfstest.Must(t, cluster.Close()) })
	k := &kerberized{Cluster: cluster, dir: rootOf(cluster.NameNode).Join("task")}
	k.site, err = conf.LoadDirs(cluster.ConfDir())
	vfstest.Must(t, err)
	k.tokens, err = security.ReadTokenFile(cluster.TokenFile())
	vfstest.Must(t, err)
	return k
}

func (k *kerberized) open(t *testing.T, extra options) *fileSystem {
	config := conf.Over(k.site)
	config.Set("dfs.blocksize", "1m")
	for key, value := range extra {
		config.Set(key, value)
	}
	pool := NewPool("ignored")
	pool.SetCredentials(k.tokens)
	t.Cleanup(func() { vfstest.Must(t, pool.Close()) })
	fsys, err := pool.FS(vfs.Client(config), k.dir)
	vfstest.Must(t, err)
	return fsys.(*fileSystem)
}

// checkCancelledToken ends the life of the cluster's token.
func (k *kerberized) checkCancelledToken(t *testing.T) {
	f := k.open(t, nil)
	services, err := f.namenode.tokenServices(t.Context(), f.namenode.addresses[0])
	vfstest.Must(t, err)
	token, _ := f.namenode.identity.token(services)
	encoded, err := proto.Marshal(&hadooppb.Token{Identifier: token.Identifier, Password: token.Password, Kind: &token.Kind, Service: &token.Service})
	vfstest.Must(t, err)
	request := new(emptypb.Empty)
	request.ProtoReflect().SetUnknown(protowire.AppendBytes(protowire.AppendTag(nil, 1, protowire.BytesType), encoded))
	vfstest.Must(t, f.call(t.Context(), "cancelDelegationToken", request, nil))
	wantError(t, k.open(t, nil).Mkdirs(t.Context(), k.dir), "expired or was cancelled", services[0])
}

func TestSecureNameNode(t *testing.T) {
	k := startKerberized(t, rpcLevelKey+"=integrity", "dfs.ls.limit=2")
	task, names := k.open(t, nil), []string{"a", "b", "c", "é", "語"}
	for _, name := range names {
		vfstest.Must(t, task.Mkdirs(t.Context(), k.dir.Join(name)))
	}
	listed, err := task.List(t.Context(), k.dir)
	if err != nil || !slices.EqualFunc(listed, names, func(i vfs.Info, name string) bool { return i.Path.Name() == name }) {
		t.Errorf("a listing of three pages gave %v, %v", listed, err)
	}
	wantError(t, k.open(t, options{rpcLevelKey: "privacy"}).Mkdirs(t.Context(), k.dir), "auth-int", rpcLevelKey)
	for _, fallback := range []string{"false", "true"} {
		f := k.open(t, options{fallbackKey: fallback})
		f.pool.SetCredentials(nil)
		wantError(t, f.Mkdirs(t.Context(), k.dir), tokenKind+" for the service 127.0.0.1:")
	}
	k.checkCancelledToken(t)
}

func TestSecureNameService(t *testing.T) {
	k := startKerberized(t, minicluster.HA, rpcLevelKey+"=privacy,integrity,authentication")
	data := vfstest.Data(3<<20 + 1)
	writeAcross := func(t *testing.T, f *fileSystem, p vfs.Path, fault func() error) {
		w, err := f.Create(t.Context(), p, false)
		vfstest.Must(t, err)
		defer w.Abort()
		_, before := w.Write(data[:len(data)/2])
		vfstest.Must(t, errors.Join(before, fault()))
		_, after := w.Write(data[len(data)/2:])
		vfstest.Must(t, errors.Join(after, w.Close()))
		vfstest.Holds(t, f, p, data)
	}
	for i, level := range []string{"authentication", "integrity", "privacy"} {
		t.Run("failover in mid-write under "+level, func(t *testing.T) {
			f := k.open(t, options{rpcLevelKey: level, "dfs.client.failover.proxy.provider.mini": proxyProviders[i]})
			writeAcross(t, f, k.dir.Join(level), func() error { return k.Failover(t.Context()) })
		})
	}
	t.Run("failover before each reply of a commit", func(t *testing.T) {
		loser := &replyLoser{then: func() {
			if err := k.Failover(t.Context()); err != nil {
				t.Error(err)
			}
		}}
		settings := options{rpcLevelKey: "authentication"} // the relay must be able to read
		for _, id := range k.site.Strings("dfs.ha.namenodes.mini") {
			key := "dfs.namenode.rpc-address.mini." + id
			settings[key] = relayTo(t, k.site.Get(key, ""), loser.onRequest, loser.onReply)
		}
		loser.commit(t, k.open(t, settings), k.dir)
	})
	t.Run("crash in mid-write", func(t *testing.T) {
		writeAcross(t, k.open(t, nil), k.dir.Join("crash"), func() error { return k.CrashNameNode(t.Context()) })
	})
	t.Run("cancelled token", k.checkCancelledToken)
}
