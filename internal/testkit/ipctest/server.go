// Package ipctest is a Hadoop RPC server for tests, on a loopback port. It
// knows one token and insists on SASL when it has one.
package ipctest

import (
	"cmp"
	"encoding/base64"
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/internal/wire/ipc"
	"github.com/tezling/tezling/internal/wire/ipc/digest"
	"github.com/tezling/tezling/internal/wire/pb/hadooppb"
)

// ErrHangUp has the server close the connection instead of replying.
var ErrHangUp = errors.New("hang up")

// Options describes a server.
type Options struct {
	Address string // a loopback address; empty means any free port
	// The token. With none, the server answers SASL by asking for simple authentication.
	Identifier, Password []byte
	QOP                  digest.QOP // empty means digest.Auth
	// Observe, if set, sees each call's header first.
	Observe func(*hadooppb.RpcRequestHeader)
	// Handle answers a call; calls run beside each other. An error reaches the
	// client as an IOException, unless it is an [*ipc.RemoteError] or [ErrHangUp].
	Handle func(body []byte) ([]byte, error)
}

// Server is a running server.
type Server struct {
	Address string
	Pings   atomic.Int64
	// Hello is the context of the latest connection.
	Hello atomic.Pointer[hadooppb.IpcConnectionContext]

	options   Options
	listener  net.Listener
	accepting sync.WaitGroup
	serving   sync.WaitGroup
	conns     sync.Map // of net.Conn
}

// Start starts a server that stops when the test ends.
func Start(t testing.TB, o Options) *Server {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", cmp.Or(o.Address, "127.0.0.1:0"))
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{Address: listener.Addr().String(), options: o, listener: listener}
	s.accepting.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			s.conns.Store(conn, nil)
			s.serving.Go(func() {
				_ = s.serve(conn) // the client sees the connection end
				_ = conn.Close()
				s.conns.Delete(conn)
			})
		}
	})
	t.Cleanup(func() {
		s.Stop()
		s.serving.Wait()
	})
	return s
}

// Stop closes the port and every connection.
func (s *Server) Stop() {
	_ = s.listener.Close()
	s.accepting.Wait()
	s.DropConnections()
}

// DropConnections closes every connection.
func (s *Server) DropConnections() {
	for key := range s.conns.Range {
		if conn, ok := key.(net.Conn); ok {
			_ = conn.Close()
		}
	}
}

func (s *Server) serve(conn net.Conn) error {
	preamble := make([]byte, 7)
	_, err := io.ReadFull(conn, preamble)
	switch {
	case err != nil:
	case string(preamble) == "hrpc\x09\x00\xdf":
		conn, err = s.authenticate(conn)
	case string(preamble) != "hrpc\x09\x00\x00" || s.options.Password != nil:
		err = refuse(conn, errors.New("SIMPLE authentication is not enabled"))
	}
	for err == nil {
		var header hadooppb.RpcRequestHeader
		var body []byte
		if body, err = ipc.ReadFrame(conn, ipc.MaxFrame, &header); err != nil {
			break
		}
		switch id := header.GetCallId(); id {
		case ipc.PingID:
			s.Pings.Add(1)
		case ipc.ContextID:
			hello := new(hadooppb.IpcConnectionContext)
			_, err = ipc.CutDelimited(body, hello)
			s.Hello.Store(hello)
		default:
			if s.options.Observe != nil {
				s.options.Observe(&header)
			}
			s.serving.Go(func() {
				result, err := s.options.Handle(body)
				reply(conn, id, result, err)
			})
		}
	}
	return err
}

func reply(conn net.Conn, id int32, result []byte, err error) {
	if errors.Is(err, ErrHangUp) {
		_ = conn.Close()
		return
	}
	header := successHeader(id)
	if err != nil {
		remote, ok := errors.AsType[*ipc.RemoteError](err)
		if !ok {
			remote = &ipc.RemoteError{Class: "java.io.IOException", Message: err.Error()}
		}
		header.Status, header.ExceptionClassName, header.ErrorMsg = hadooppb.RpcResponseHeader_ERROR.Enum(), &remote.Class, &remote.Message
		if remote.Fatal {
			header.Status = hadooppb.RpcResponseHeader_FATAL.Enum()
		}
	}
	_, _ = conn.Write(ipc.Frame(header, result)) // a failure also ends the reading
}

func refuse(conn net.Conn, cause error) error {
	reply(conn, ipc.SASLID, nil, &ipc.RemoteError{Class: "javax.security.sasl.SaslException", Message: cause.Error(), Fatal: true})
	return cause
}

func successHeader(id int32) *hadooppb.RpcResponseHeader {
	return &hadooppb.RpcResponseHeader{CallId: new(uint32(id)), Status: hadooppb.RpcResponseHeader_SUCCESS.Enum()}
}

func saslFrame(m *hadooppb.RpcSasl) []byte {
	return ipc.Frame(successHeader(ipc.SASLID), ipc.AppendDelimited(nil, m))
}

func readSASL(conn net.Conn) (*hadooppb.RpcSasl, error) {
	message := new(hadooppb.RpcSasl)
	body, err := ipc.ReadFrame(conn, ipc.MaxFrame, new(hadooppb.RpcRequestHeader))
	if err == nil {
		_, err = ipc.CutDelimited(body, message)
	}
	return message, err
}

func (s *Server) authenticate(conn net.Conn) (net.Conn, error) {
	if _, err := readSASL(conn); err != nil {
		return nil, err
	}
	success := &hadooppb.RpcSasl{State: hadooppb.RpcSasl_SUCCESS.Enum()}
	if s.options.Password == nil {
		_, err := conn.Write(saslFrame(success))
		return conn, err
	}
	encode := base64.StdEncoding.EncodeToString
	server := digest.NewServer(encode(s.options.Identifier), encode(s.options.Password), "default", "/default", cmp.Or(s.options.QOP, digest.Auth))
	offer := &hadooppb.RpcSasl_Auth{Method: new("TOKEN"), Mechanism: new("DIGEST-MD5"), Protocol: new(""), ServerId: new("default"), Challenge: server.Challenge()}
	if _, err := conn.Write(saslFrame(&hadooppb.RpcSasl{State: hadooppb.RpcSasl_NEGOTIATE.Enum(), Auths: []*hadooppb.RpcSasl_Auth{offer}})); err != nil {
		return nil, err
	}
	choice, err := readSASL(conn)
	if err != nil {
		return nil, err
	}
	offer.Challenge = nil
	if len(choice.GetAuths()) != 1 || !proto.Equal(choice.GetAuths()[0], offer) {
		return nil, refuse(conn, errors.New("the client chose what was not offered"))
	}
	if success.Token, err = server.Accept(choice.GetToken()); err != nil {
		return nil, refuse(conn, err)
	}
	_, err = conn.Write(saslFrame(success))
	if server.MaxWrap() > 0 {
		conn = ipc.Protect(conn, server, saslFrame, readSASL)
	}
	return conn, err
}
