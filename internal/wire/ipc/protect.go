package ipc

import (
	"fmt"
	"net"
	"slices"
	"sync"

	"github.com/tezling/tezling/internal/wire/pb/hadooppb"
)

// Protect returns a connection whose bytes travel over conn in wrapped SASL
// messages. Clients and servers differ only in how they frame and read those.
func Protect(conn net.Conn, layer Layer, frame func(*hadooppb.RpcSasl) []byte, read func(net.Conn) (*hadooppb.RpcSasl, error)) net.Conn {
	return &protectedConn{Conn: conn, layer: layer, frame: frame, read: read}
}

type protectedConn struct {
	net.Conn
	layer Layer
	frame func(*hadooppb.RpcSasl) []byte
	read  func(net.Conn) (*hadooppb.RpcSasl, error)

	writing sync.Mutex
	reading sync.Mutex
	unread  []byte
	readErr error // sticks, since the place in the stream is lost
}

func (c *protectedConn) Write(p []byte) (n int, err error) {
	c.writing.Lock()
	defer c.writing.Unlock()
	for piece := range slices.Chunk(p, c.layer.MaxWrap()) {
		token, err := c.layer.Wrap(piece)
		if err == nil {
			_, err = c.Conn.Write(c.frame(&hadooppb.RpcSasl{State: hadooppb.RpcSasl_WRAP.Enum(), Token: token}))
		}
		if err != nil {
			return n, err
		}
		n += len(piece)
	}
	return n, nil
}

func (c *protectedConn) Read(p []byte) (int, error) {
	c.reading.Lock()
	defer c.reading.Unlock()
	for len(c.unread) == 0 {
		if c.readErr != nil {
			return 0, c.readErr
		}
		c.unread, c.readErr = c.next()
	}
	n := copy(p, c.unread)
	c.unread = c.unread[n:]
	return n, nil
}

func (c *protectedConn) next() ([]byte, error) {
	message, err := c.read(c.Conn)
	if err != nil {
		return nil, err
	}
	if state := message.GetState(); state != hadooppb.RpcSasl_WRAP {
		return nil, fmt.Errorf("the peer sent SASL's %v where a wrapped message was due", state)
	}
	return c.layer.Unwrap(message.GetToken())
}
