package dfs

import (
	"context"
	"errors"
	"io"
	"net"
	"time"
)

// errHungUp replaces io.EOF, which no exchange with a DataNode ends in, and
// which the library would take for the end of a block.
var errHungUp = errors.New("the DataNode closed the connection")

// socket is a connection to a DataNode that ends with its context, and on which
// each read and write has a deadline.
//
// Its kernel buffers are left alone unless configured: Linux grows them to
// megabytes by itself, but caps a size that was asked for at about 200 KiB.
type socket struct {
	net.Conn
	timeout time.Duration
	detach  func() bool
}

func (f *fileSystem) dialDatanode(ctx context.Context, address string, timeout time.Duration) (*socket, error) {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	conn, err := f.pool.dialDatanode(limited, "tcp", address)
	if err != nil {
		return nil, err
	}
	if tcp, ok := conn.(*net.TCPConn); ok && f.sendBuffer > 0 {
		_ = tcp.SetWriteBuffer(f.sendBuffer) // only a hint
	}
	return &socket{Conn: conn, timeout: timeout, detach: context.AfterFunc(ctx, func() { _ = conn.Close() })}, nil
}

func (s *socket) Read(p []byte) (int, error) {
	if err := s.SetReadDeadline(time.Now().Add(s.timeout)); err != nil {
		return 0, err
	}
	n, err := s.Conn.Read(p)
	if errors.Is(err, io.EOF) {
		err = errHungUp
	}
	return n, err
}

func (s *socket) Write(p []byte) (int, error) {
	if err := s.SetWriteDeadline(time.Now().Add(s.timeout)); err != nil {
		return 0, err
	}
	return s.Conn.Write(p)
}

// Close never fails: what mattered on the connection was acknowledged before.
func (s *socket) Close() error {
	s.detach()
	_ = s.Conn.Close()
	return nil
}
