package dfs

import (
	"context"
	"errors"
	"io"
	"net"
	"time"

	"golang.org/x/sys/unix"

	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

// partingTimeout is the wait for what a DataNode has most likely sent already.
const partingTimeout = 100 * time.Millisecond

// maxLinger bounds a wait for more than is needed.
const maxLinger = 20 * time.Millisecond

// errHungUp replaces io.EOF, which no exchange with a DataNode ends in.
var errHungUp = errors.New("the DataNode closed the connection")

// socket is a connection to a DataNode that has the protection that is due, and
// ends with its context.
//
// Its kernel buffers are left alone unless configured: Linux grows them to
// megabytes by itself, but caps a size that was asked for at about 200 KiB.
type socket struct {
	io.ReadWriter // raw, or a protection of it
	raw           *timedConn
	frames        *inbox // reads raw for SASL; nil without it
	detach        func() bool
	// impatient ends lingering after one vain wait, since a small kernel buffer may never hold a batch.
	impatient bool
}

// timedConn gives each read and write a deadline.
type timedConn struct {
	conn    net.Conn
	timeout time.Duration
}

// dialDatanode connects for an operation on the block that the token is for.
func (f *fileSystem) dialDatanode(ctx context.Context, node *hdfspb.Datanode, token []byte, timeout time.Duration) (*socket, error) {
	for retried := false; ; retried = true {
		login, err := f.transferLogin(ctx, node, token)
		if err != nil {
			return nil, err
		}
		s, err := f.dial(ctx, address(node, f.useHostname), timeout)
		if err != nil || login == nil {
			return s, err
		}
		if err = s.protect(f.account, login); err == nil {
			return s, nil
		}
		_ = s.Close() // cannot fail
		if !errors.Is(err, errKeyRefused) || retried {
			return nil, err
		}
		f.encryptionKey.Store(nil)
	}
}

func (f *fileSystem) dial(ctx context.Context, address string, timeout time.Duration) (*socket, error) {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	conn, err := f.pool.dialDatanode(limited, "tcp", address)
	if err != nil {
		return nil, err
	}
	if tcp, ok := conn.(*net.TCPConn); ok && f.sendBuffer > 0 {
		_ = tcp.SetWriteBuffer(f.sendBuffer) // only a hint
	}
	timed := &timedConn{conn, timeout}
	return &socket{ReadWriter: timed, raw: timed, detach: context.AfterFunc(ctx, func() { _ = conn.Close() })}, nil
}

func (c *timedConn) Read(p []byte) (int, error) {
	if err := c.conn.SetReadDeadline(time.Now().Add(c.timeout)); err != nil {
		return 0, err
	}
	n, err := c.conn.Read(p)
	if errors.Is(err, io.EOF) {
		err = errHungUp
	}
	return n, err
}

func (c *timedConn) Write(p []byte) (int, error) {
	if err := c.conn.SetWriteDeadline(time.Now().Add(c.timeout)); err != nil {
		return 0, err
	}
	return c.conn.Write(p)
}

// linger waits until n bytes can be read, but only for a moment. It saves wake-ups
// when those bytes are due piecemeal, and leaves all errors to the next read.
func (s *socket) linger(n int) {
	tcp, ok := s.raw.conn.(*net.TCPConn)
	if !ok || s.impatient || s.frames != nil { // frames may hold the bytes already
		return
	}
	raw, err := tcp.SyscallConn()
	if err != nil || tcp.SetReadDeadline(time.Now().Add(maxLinger)) != nil {
		return
	}
	wakeAt := func(n int) {
		_ = raw.Control(func(fd uintptr) { _ = unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_RCVLOWAT, n) })
	}
	wakeAt(n)
	defer wakeAt(1)
	err = raw.Read(func(fd uintptr) bool {
		ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		return ready != 0
	})
	s.impatient = err != nil
}

// Close never fails: what mattered on the connection was acknowledged before.
func (s *socket) Close() error {
	s.detach()
	_ = s.raw.conn.Close()
	if s.frames != nil {
		s.frames.free()
	}
	return nil
}
