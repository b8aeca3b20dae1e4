package dfs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/tezling/tezling/hdfsio/internal/vfs"
	"github.com/tezling/tezling/internal/ipc"
	"github.com/tezling/tezling/internal/pb/hdfspb"
)

// namenode is the shared connection to one NameNode.
type namenode struct {
	address, user string
	dialing       chan struct{} // a lock that a context can give up on
	client        atomic.Pointer[ipc.Client]
	defaults      atomic.Pointer[hdfspb.GetServerDefaultsResponse]
}

func newNamenode(address, user string) *namenode {
	return &namenode{address: address, user: user, dialing: make(chan struct{}, 1)}
}

func (n *namenode) connect(ctx context.Context) (*ipc.Client, error) {
	select {
	case n.dialing <- struct{}{}:
		defer func() { <-n.dialing }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if client := n.client.Load(); client != nil && client.Err() == nil {
		return client, nil
	}
	_ = n.disconnect() // it is broken already
	client, err := ipc.Dial(ctx, n.address, ipc.Options{Protocol: "org.apache.hadoop.hdfs.protocol.ClientProtocol", User: n.user})
	if err == nil {
		n.client.Store(client)
	}
	return client, err
}

func (n *namenode) disconnect() error {
	n.defaults.Store(nil)
	if client := n.client.Swap(nil); client != nil {
		return client.Close()
	}
	return nil
}

// call calls the NameNode, and tries again where that is safe and may help. The
// response may be nil.
func (f *fileSystem) call(ctx context.Context, method string, request, response proto.Message) error {
	if response == nil {
		response = new(emptypb.Empty)
	}
	limited, cancel := context.WithTimeout(ctx, f.callTimeout)
	defer cancel()
	var wait backoff
	for lost := 0; ; {
		client, err := f.namenode.connect(limited)
		if err == nil {
			err = client.CallProto(limited, method, request, response)
		}
		if err == nil {
			return nil
		}
		var pause time.Duration
		if remote, ok := errors.AsType[*ipc.RemoteError](err); ok {
			if err = newException(remote); !errors.Is(err, errNotYet) {
				return err
			}
			pause = wait.next()
		} else {
			unsent := client == nil || errors.Is(err, ipc.ErrNotSent)
			if limited.Err() == nil && (lost >= f.connectRetries || !unsent && atMostOnce(method)) {
				return fmt.Errorf("NameNode %s: %w", f.namenode.address, err)
			}
			if lost++; lost > 1 { // the first may be just a stale connection
				pause = f.connectInterval
			}
		}
		if sleep(limited, pause) != nil {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			return fmt.Errorf("NameNode %s did not complete %s within %v: %w", f.namenode.address, method, f.callTimeout, err)
		}
	}
}

// atMostOnce reports whether a call that took effect would fail if repeated.
func atMostOnce(method string) bool {
	return method == "create" || method == "rename2" || method == "updatePipeline"
}

// serverDefaults returns the cluster's own settings, or an *ipo.Unsupported.
func (f *fileSystem) serverDefaults(ctx context.Context) (*hdfspb.GetServerDefaultsResponse, error) {
	response := f.namenode.defaults.Load()
	if response == nil {
		response = new(hdfspb.GetServerDefaultsResponse)
		if err := f.call(ctx, "getServerDefaults", new(emptypb.Empty), response); err != nil {
			return nil, err
		}
		f.namenode.defaults.Store(response)
	}
	if response.GetDefaults().GetEncryptDataTransfer() {
		return nil, vfs.Unsupportedf("the HDFS at %s encrypts data transfer, which Go cannot", f.namenode.address)
	}
	return response, nil
}

// errNotYet is a refusal that passes by itself.
var errNotYet = errors.New("the NameNode is not ready")

// exception is what a NameNode threw, without the stack trace.
type exception struct {
	class, message string
}

func newException(remote *ipc.RemoteError) error {
	message, _, _ := strings.Cut(remote.Message, "\n\tat ")
	return &exception{class: remote.Class[strings.LastIndexByte(remote.Class, '.')+1:], message: strings.TrimSpace(message)}
}

func (e *exception) Error() string { return e.class + ": " + e.message }

func (e *exception) Unwrap() error {
	switch e.class {
	case "FileNotFoundException":
		return fs.ErrNotExist
	case "FileAlreadyExistsException", "AlreadyBeingCreatedException":
		return fs.ErrExist
	case "AccessControlException":
		return fs.ErrPermission
	case "ParentNotDirectoryException":
		return syscall.ENOTDIR
	case "InvalidPathException":
		return fs.ErrInvalid
	case "RetriableException", "NotReplicatedYetException":
		return errNotYet
	case "UnknownCryptoProtocolVersionException": // create offers no version
		return vfs.Unsupportedf("Go cannot write in an encryption zone")
	}
	return nil
}

// backoff spaces out polls for something that usually takes a millisecond.
type backoff time.Duration

func (b *backoff) next() time.Duration {
	pause := min(max(time.Duration(*b)*3/2, time.Millisecond), time.Second)
	*b = backoff(pause)
	return pause
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}
