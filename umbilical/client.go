package umbilical

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net"
	"time"

	"github.com/tezling/tezling/internal/base/wait"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/wire/amwire"
	"github.com/tezling/tezling/internal/wire/ipc"
)

// ErrDismissed is the AM telling the container to exit.
var ErrDismissed = errors.New("the AM has dismissed the container")

var errNoReply = errors.New("no reply within ipc.client.rpc-timeout.ms")

const (
	firstBackOff = 10 * time.Millisecond
	maxBackOff   = 2 * time.Second
	quietDials   = 6
	maxResends   = 5
)

// Client is one container's connection to its AM.
type Client struct {
	address, container string
	settings           settings
	log                *slog.Logger

	open  context.Context // ends with Close
	close context.CancelCauseFunc
	line  chan *ipc.Client // holds the connection; whoever takes it may redial
	local Transport        // if set, there is no connection

	lastRequest int64 // one sequence for all attempts, owned by the running session
}

// Dial connects to the AM and logs in. It retries with growing pauses for as
// long as Java would, unless the login is refused.
func Dial(ctx context.Context, o Options) (*Client, error) {
	s, err := readSettings(o)
	if err != nil {
		return nil, err
	}
	c := &Client{
		address: o.Address, container: o.ContainerID, settings: s, local: o.Transport,
		log: cmp.Or(o.Log, slog.New(slog.DiscardHandler)), line: make(chan *ipc.Client, 1),
	}
	if c.local == nil {
		conn, err := c.dial(ctx)
		if err != nil {
			return nil, err
		}
		c.line <- conn
	}
	c.open, c.close = context.WithCancelCause(context.Background())
	return c, nil
}

// Close ends the connection, and with it any call that is under way.
func (c *Client) Close() error {
	c.close(net.ErrClosed)
	if c.local != nil {
		return nil
	}
	conn := <-c.line
	c.line <- conn
	return conn.Close()
}

// NextTask waits for the container's next attempt, or returns [ErrDismissed].
// The AM hands a task out only once, so a poll that it may have seen is never
// repeated: after any error the container should exit.
func (c *Client) NextTask(ctx context.Context) (*Task, error) {
	request := writable.AppendText(amwire.GetTask.Call(), c.container)
	for start := time.Now(); ; {
		reply, err := c.call(ctx, amwire.GetTask, request)
		if err != nil {
			return nil, err
		}
		if task, err := decodeTask(reply); task != nil || err != nil {
			return task, err
		}
		if err := wait.Sleep(ctx, pollPause(start, c.settings.maxPoll)); err != nil {
			return nil, err
		}
	}
}

// pollPause keeps the delay that polling adds to a fifth of the wait so far.
func pollPause(start time.Time, limit time.Duration) time.Duration {
	return min(max(time.Since(start)/5, time.Millisecond), limit)
}

// call makes a call, again after a dropped connection where that is safe.
func (c *Client) call(ctx context.Context, method amwire.Method, request []byte) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(c.open, func() { cancel(net.ErrClosed) })()
	if c.local != nil {
		return c.local.Call(ctx, request)
	}
	for resends := 0; ; resends++ {
		conn, err := c.connection(ctx)
		if err != nil {
			return nil, err
		}
		reply, err := c.callOnce(ctx, conn, request)
		if err == nil {
			return reply, nil
		}
		unsent := errors.Is(err, ipc.ErrNotSent)
		repeatable := unsent || method != amwire.GetTask && transient(err)
		if !repeatable || conn.Err() == nil || ctx.Err() != nil || resends == maxResends {
			return nil, fmt.Errorf("call %s on the AM at %s: %w", method.Name, c.address, err)
		}
		c.log.Warn("The connection to the AM dropped; redialling", "call", method.Name, "error", err)
		if !unsent {
			// The AM knows a duplicate only once it has finished with the original.
			if err := wait.Sleep(ctx, min(max(10*c.settings.interval, 200*time.Millisecond), maxBackOff)); err != nil {
				return nil, err
			}
		}
	}
}

func (c *Client) callOnce(ctx context.Context, conn *ipc.Client, request []byte) ([]byte, error) {
	if c.settings.callTimeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, c.settings.callTimeout, errNoReply)
		defer cancel()
	}
	return conn.CallWritable(ctx, request)
}

// connection returns a live connection, dialling if the last one has ended.
func (c *Client) connection(ctx context.Context) (*ipc.Client, error) {
	var conn *ipc.Client
	select {
	case conn = <-c.line:
		defer func() { c.line <- conn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if err := context.Cause(c.open); err != nil {
		return nil, err
	}
	if conn.Err() != nil {
		_ = conn.Close()
		fresh, err := c.dial(ctx)
		if err != nil {
			return nil, err
		}
		conn = fresh
	}
	return conn, nil
}

func (c *Client) dial(ctx context.Context) (*ipc.Client, error) {
	start, pause := time.Now(), firstBackOff
	for tries := 1; ; tries++ {
		conn, err := ipc.Dial(ctx, c.address, c.settings.rpc)
		if err == nil {
			return conn, nil
		}
		patience := c.settings.refusedPatience
		if cause, ok := errors.AsType[net.Error](err); ok && cause.Timeout() {
			patience = max(patience, c.settings.silentPatience) // a busy AM, not a dead one
		}
		left := patience - time.Since(start)
		if !transient(err) || left <= 0 || ctx.Err() != nil {
			return nil, fmt.Errorf("connect to the AM at %s (try %d): %w", c.address, tries, err)
		}
		level := slog.LevelDebug
		if tries > quietDials {
			level = slog.LevelWarn
		}
		c.log.Log(ctx, level, "Cannot reach the AM; retrying", "address", c.address, "error", err)
		// The jitter keeps an AM's containers from returning all at once.
		if err := wait.Sleep(ctx, min(pause/2+rand.N(pause/2), left)); err != nil {
			return nil, err
		}
		pause = min(2*pause, maxBackOff)
	}
}

// transient reports whether an error lies with the connection, and so may not recur.
func transient(err error) bool {
	_, remote := errors.AsType[*ipc.RemoteError](err)
	return !remote && !errors.Is(err, ipc.ErrLogin) && !errors.Is(err, ipc.ErrTooLarge)
}
