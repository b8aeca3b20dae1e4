package dfs

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/internal/wire/ipc"
	"github.com/tezling/tezling/internal/wire/pb/hadooppb"
	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

const datanodeProtocol = "org.apache.hadoop.hdfs.protocol.ClientDatanodeProtocol"

// visibleLength returns how much may be read of a block that is being written,
// which only its DataNodes know.
func (f *fileSystem) visibleLength(ctx context.Context, b *hdfspb.LocatedBlock) (int64, error) {
	for start, polls := time.Now(), 0; ; polls++ {
		var failures error
		for _, node := range b.Nodes {
			length, err := f.askLength(ctx, node, b)
			if err == nil {
				return length, nil
			}
			if e, ok := errors.AsType[*exception](err); !ok || e.class != "ReplicaNotFoundException" {
				failures = errors.Join(failures, &nodeError{node, err})
			}
		}
		if failures == nil { // the writer has not reached any of them yet
			return 0, nil
		}
		if !errors.Is(failures, errBusy) || time.Since(start) > f.socketTimeout {
			return 0, fmt.Errorf("the file was not closed, and no DataNode can tell its length; see hdfs debug recoverLease: %w", failures)
		}
		if err := pauseFor(ctx, f.pollPause(polls)); err != nil {
			return 0, err
		}
	}
}

func (f *fileSystem) askLength(ctx context.Context, node *hdfspb.Datanode, b *hdfspb.LocatedBlock) (int64, error) {
	ctx, cancel := context.WithTimeout(ctx, f.socketTimeout)
	defer cancel()
	o := ipc.Options{
		Protocol: datanodeProtocol, Caller: ipc.NewCaller(),
		User: f.namenode.identity.user, AllowSimple: f.namenode.allowSimple,
	}
	var token hadooppb.Token
	err := proto.Unmarshal(b.Token, &token)
	if err == nil && len(token.Identifier) > 0 {
		o.Auth, err = ipc.TokenLogin(token.Identifier, token.Password, f.namenode.protection)
	}
	if err != nil {
		return 0, err
	}
	var response hdfspb.VisibleLengthResponse
	client, err := ipc.Dial(ctx, net.JoinHostPort(host(node, f.useHostname), strconv.Itoa(int(node.Id.GetIpcPort()))), o)
	if err == nil {
		err = client.CallProto(ctx, o.Caller.NewCall(), "getReplicaVisibleLength", &hdfspb.VisibleLengthRequest{Block: b.Block}, &response)
		_ = client.Close() // the call's result is all that matters
	}
	if remote, ok := errors.AsType[*ipc.RemoteError](err); ok {
		err = newException(remote)
	}
	if err == nil && int64(response.GetLength()) < 0 {
		err = errors.New("its replica awaits recovery")
	}
	return int64(response.GetLength()), err
}
