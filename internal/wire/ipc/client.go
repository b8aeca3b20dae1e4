package ipc

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/internal/wire/pb/hadooppb"
)

// ErrNotSent marks a call that cannot have reached the server.
var ErrNotSent = errors.New("the call was not sent")

// Client is one connection, safe for concurrent calls. It never redials or
// resends: only its caller knows which calls may be repeated.
type Client struct {
	options  Options
	conn     net.Conn
	secure   bool
	caller   *Caller
	outgoing chan []byte
	alive    context.Context // its cause is what ended the connection
	end      context.CancelCauseFunc
	loops    sync.WaitGroup

	mu      sync.Mutex
	waiting map[int32]chan<- reply
}

type reply struct {
	body []byte
	err  error
}

// Dial connects and logs in. The context bounds only that.
func Dial(ctx context.Context, address string, o Options) (*Client, error) {
	dialer := net.Dialer{Timeout: cmp.Or(o.ConnectTimeout, 20*time.Second)}
	conn, err := dialer.DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	c := &Client{options: o, caller: cmp.Or(o.Caller, NewCaller()), outgoing: make(chan []byte), waiting: map[int32]chan<- reply{}}
	if c.conn, c.secure, err = login(ctx, conn, o, c.caller.id[:]); err != nil {
		return nil, err
	}
	c.alive, c.end = context.WithCancelCause(context.Background())
	c.loops.Go(func() { c.fail(c.readReplies()) })
	c.loops.Go(func() { c.fail(c.writeRequests()) })
	return c, nil
}

// Err returns what ended the connection, or nil while it works.
func (c *Client) Err() error { return context.Cause(c.alive) }

// Secure reports whether the login was by SASL, and not simple.
func (c *Client) Secure() bool { return c.secure }

// Close ends the connection and the calls that wait on it.
func (c *Client) Close() error {
	c.fail(net.ErrClosed)
	c.loops.Wait()
	return nil
}

func (c *Client) fail(err error) {
	c.end(fmt.Errorf("connection to %s: %w", c.conn.RemoteAddr(), err))
	_ = c.conn.Close()
}

// CallWritable makes a call to a server that uses WritableRpcEngine. An
// exception comes back as a [*RemoteError].
func (c *Client) CallWritable(ctx context.Context, invocation []byte) ([]byte, error) {
	return c.call(ctx, c.caller.NewCall(), hadooppb.RpcKind_RPC_WRITABLE, invocation)
}

// CallProto makes one try of a call to version 1 of a protobuf protocol. The call
// must come from the connection's [Options.Caller]. An exception comes back as a
// [*RemoteError].
func (c *Client) CallProto(ctx context.Context, call *Call, method string, request, response proto.Message) error {
	header := &hadooppb.RequestHeader{MethodName: &method, DeclaringClassProtocolName: &c.options.Protocol, ClientProtocolVersion: new(uint64(1))}
	body, err := c.call(ctx, call, hadooppb.RpcKind_RPC_PROTOCOL_BUFFER, AppendDelimited(AppendDelimited(nil, header), request))
	if err == nil {
		_, err = CutDelimited(body, response)
	}
	return err
}

func (c *Client) call(ctx context.Context, call *Call, kind hadooppb.RpcKind, body []byte) ([]byte, error) {
	replies := make(chan reply, 1)
	c.mu.Lock()
	c.waiting[call.id] = replies
	c.mu.Unlock()
	defer c.take(call.id)

	header := requestHeader(kind, *call, c.caller.id[:])
	if label, ok := ctx.Value(auditKey{}).(string); ok {
		header.CallerContext = &hadooppb.CallerContext{Context: &label}
	}
	if err := c.send(ctx, Frame(header, body)); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotSent, err)
	}
	call.retries++
	select {
	case r := <-replies:
		return r.body, r.err
	case <-ctx.Done():
	case <-c.alive.Done():
	}
	select {
	case r := <-replies: // it came just before the end
		return r.body, r.err
	default:
		return nil, c.interruption(ctx)
	}
}

func (c *Client) interruption(ctx context.Context) error { return cmp.Or(context.Cause(ctx), c.Err()) }

func (c *Client) send(ctx context.Context, frame []byte) error {
	if c.interruption(ctx) == nil {
		select {
		case c.outgoing <- frame:
			return nil
		case <-ctx.Done():
		case <-c.alive.Done():
		}
	}
	return c.interruption(ctx)
}

// take removes a call from those that wait, and returns where its reply goes.
func (c *Client) take(id int32) chan<- reply {
	c.mu.Lock()
	defer c.mu.Unlock()
	replies := c.waiting[id]
	delete(c.waiting, id)
	return replies
}

// writeRequests owns the writing side, so that a caller who gives up neither
// blocks on a full socket nor leaves half a frame.
func (c *Client) writeRequests() error {
	interval := cmp.Or(c.options.PingInterval, time.Minute)
	for {
		var frame []byte
		select {
		case frame = <-c.outgoing:
		case <-time.After(interval):
			frame = controlFrame(PingID, c.caller.id[:], nil)
		case <-c.alive.Done():
			return c.Err()
		}
		if _, err := c.conn.Write(frame); err != nil {
			return err
		}
	}
}

func (c *Client) readReplies() error {
	r := bufio.NewReader(c.conn)
	for {
		var header hadooppb.RpcResponseHeader
		body, err := ReadFrame(r, cmp.Or(c.options.MaxReply, MaxFrame), &header)
		if err != nil {
			return err
		}
		err = remoteError(&header)
		if header.GetStatus() == hadooppb.RpcResponseHeader_FATAL {
			return err
		}
		if replies := c.take(int32(header.GetCallId())); replies != nil {
			replies <- reply{body, err}
		}
	}
}
