package dfs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"reflect"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/wait"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/wire/ipc"
	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

// namenode is the shared connection to the active NameNode of one service.
type namenode struct {
	service
	identity  *identity
	addresses []string
	caller    *ipc.Caller
	leases    leases

	// turn counts the failovers, and so picks the address. It outlives the
	// connection, so that a later task starts at the NameNode that was active.
	turn     atomic.Int64
	dialing  chan struct{} // a lock that a context can give up on
	link     atomic.Pointer[link]
	sasl     atomic.Bool
	defaults atomic.Pointer[hdfspb.GetServerDefaultsResponse]
}

// link is the connection of one turn.
type link struct {
	*ipc.Client
	turn int64
}

func newNamenode(s service, id *identity) *namenode {
	n := &namenode{service: s, identity: id, addresses: strings.Split(s.members, ","), caller: ipc.NewCaller(), dialing: make(chan struct{}, 1)}
	if s.shuffled {
		rand.Shuffle(len(n.addresses), reflect.Swapper(n.addresses))
	}
	return n
}

// secure reports whether the latest login was by SASL.
func (n *namenode) secure() bool { return n.sasl.Load() }

func (n *namenode) addressAt(turn int64) string { return n.addresses[turn%int64(len(n.addresses))] }

// connect returns a connection to the NameNode whose turn it is, and that turn
// even if it fails.
func (n *namenode) connect(ctx context.Context) (*ipc.Client, int64, error) {
	turn := n.turn.Load()
	select {
	case n.dialing <- struct{}{}:
		defer func() { <-n.dialing }()
	case <-ctx.Done():
		return nil, turn, context.Cause(ctx)
	}
	turn = n.turn.Load()
	if l := n.link.Load(); l != nil && l.turn == turn && l.Err() == nil {
		return l.Client, turn, nil
	}
	_ = n.hangUp() // the calls that wait on it try again
	client, err := n.dial(ctx, n.addressAt(turn))
	if err != nil {
		if cause := context.Cause(ctx); cause == nil || errors.Is(cause, errNoReply) {
			n.failOver(turn) // before the calls that wait for the lock try the same one
		}
		return nil, turn, err
	}
	n.sasl.Store(client.Secure())
	n.link.Store(&link{client, turn})
	return client, turn, nil
}

// failOver ends a turn. Of the calls that fail together, only the first counts.
func (n *namenode) failOver(turn int64) {
	if n.logical {
		n.turn.CompareAndSwap(turn, turn+1)
	}
}

func (n *namenode) hangUp() error {
	if l := n.link.Swap(nil); l != nil {
		return l.Close()
	}
	return nil
}

func (n *namenode) disconnect() error {
	n.defaults.Store(nil)
	return n.hangUp()
}

var errNoReply = errors.New("no reply")

// try sends a call once, and returns the turn in which it did.
func (n *namenode) try(ctx context.Context, timeout time.Duration, send func(context.Context, *ipc.Client) error) (int64, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("%w within %v (ipc.client.rpc-timeout.ms)", errNoReply, timeout))
	defer cancel()
	client, turn, err := n.connect(ctx)
	if err != nil {
		return turn, err
	}
	err = send(ctx, client)
	if remote, ok := errors.AsType[*ipc.RemoteError](err); ok {
		return turn, n.explainRefusal(ctx, n.addressAt(turn), newException(remote))
	}
	if errors.Is(err, errNoReply) {
		_ = client.Close() // its peer may be gone without a word
	}
	return turn, err
}

// call calls the active NameNode, and tries again where that may help. All tries
// bear the same ids, by which a NameNode's retry cache answers a change that has
// been made already. The response may be nil.
func (f *fileSystem) call(ctx context.Context, method string, request, response proto.Message) error {
	if response == nil {
		response = new(emptypb.Empty)
	}
	n, call := f.namenode, f.namenode.caller.NewCall()
	tries := retrier{retryPolicy: f.retryPolicy, namenode: n, start: time.Now()}
	for {
		turn, err := n.try(ctx, f.callTimeout, func(ctx context.Context, client *ipc.Client) error {
			return client.CallProto(ctx, call, method, request, response)
		})
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		pause, err := tries.after(turn, err)
		if err == nil {
			err = pauseFor(ctx, pause)
		}
		if err != nil {
			return err
		}
	}
}

// serverDefaults returns the cluster's own settings.
func (f *fileSystem) serverDefaults(ctx context.Context) (*hdfspb.GetServerDefaultsResponse, error) {
	response := f.namenode.defaults.Load()
	if response == nil {
		response = new(hdfspb.GetServerDefaultsResponse)
		if err := f.call(ctx, "getServerDefaults", new(emptypb.Empty), response); err != nil {
			return nil, err
		}
		f.namenode.defaults.Store(response)
	}
	return response, nil
}

// Kinds of exception that decide whether a call is tried again.
var (
	errNotYet      = errors.New("the block is not replicated yet")
	errBusy        = errors.New("the NameNode is starting or overloaded")
	errStandby     = errors.New("the NameNode is not the active one")
	errSafeMode    = errors.New("the NameNode is in safe mode")
	errBadToken    = errors.New("the token is not valid")
	errZoneChanged = errors.New("the encryption zone changed during the call")
)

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
	case "AccessControlException", "AuthorizationException":
		return fs.ErrPermission
	case "ParentNotDirectoryException":
		return syscall.ENOTDIR
	case "InvalidPathException":
		return fs.ErrInvalid
	case "NotReplicatedYetException":
		return errNotYet
	case "RetriableException":
		return errBusy
	case "StandbyException", "ObserverRetryOnActiveException":
		return errStandby
	case "SafeModeException":
		return errSafeMode
	case "SecretManager$InvalidToken":
		return errBadToken
	case "DSQuotaExceededException", "NSQuotaExceededException", "QuotaByStorageTypeExceededException":
		return ipo.ErrFatal // as in Tez, since another attempt would only fill the directory again
	case "UnresolvedLinkException", "UnresolvedPathException":
		return vfs.Unsupportedf("Go cannot follow a symbolic link in HDFS")
	case "RetryStartFileException":
		return errZoneChanged
	}
	return nil
}

// pauseFor returns the context's error, as a file system must. Its cause may be
// another file's, such as that it does not exist.
func pauseFor(ctx context.Context, d time.Duration) error {
	_ = wait.Sleep(ctx, d)
	return ctx.Err()
}
