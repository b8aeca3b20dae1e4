package ipc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"time"

	"github.com/tezling/tezling/internal/pb/hadooppb"
)

// Exchange is one SASL login. It is the type that package security documents
// under this name, spelled out so that neither package needs the other.
type Exchange = interface {
	Step(challenge []byte) (response []byte, err error)
	Done() bool
	MaxWrap() int
	Wrap(message []byte) ([]byte, error)
	Unwrap(token []byte) ([]byte, error)
}

// Authenticator is a way to log in, such as a *security.TokenLogin.
type Authenticator interface {
	Method() (method, mechanism string)
	Begin(protocol, server string) Exchange
}

// Options describes a connection.
type Options struct {
	Protocol string        // the Java interface that the server implements
	Auth     Authenticator // nil for simple authentication
	User     string        // who calls; sent only with simple authentication
	// AllowSimple lets a server that declines SASL be used without it, as User.
	AllowSimple bool

	MaxReply     int           // in bytes; 0 means MaxFrame
	PingInterval time.Duration // 0 means a minute
}

// ErrLogin marks a login that was refused, by either side, and so would be again.
var ErrLogin = errors.New("login refused")

const (
	loginTimeout = time.Minute
	maxSASLSteps = 8
)

// Login sends the preamble, logs in and sends the context. The connection that
// it returns carries plain frames, whatever the protection underneath. It gives
// up when ctx ends or after a minute, and closes conn if it fails.
func Login(ctx context.Context, conn net.Conn, o Options) (net.Conn, error) {
	return login(ctx, conn, o, make([]byte, clientIDSize))
}

func login(ctx context.Context, conn net.Conn, o Options, clientID []byte) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, loginTimeout)
	defer cancel()
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	ready, err := greet(conn, o, clientID)
	if !stop() {
		err = context.Cause(ctx)
	}
	if err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("log in to %s: %w", conn.RemoteAddr(), err)
	}
	return ready, nil
}

func greet(conn net.Conn, o Options, clientID []byte) (net.Conn, error) {
	var exchange Exchange
	var err error
	if o.Auth == nil {
		_, err = conn.Write([]byte("hrpc\x09\x00\x00"))
	} else {
		exchange, err = authenticate(conn, o)
	}
	if err != nil {
		return nil, err
	}
	hello := &hadooppb.IpcConnectionContext{Protocol: &o.Protocol}
	if exchange == nil {
		hello.UserInfo = &hadooppb.UserInformation{EffectiveUser: &o.User}
	} else if exchange.MaxWrap() > 0 {
		conn = Protect(conn, exchange, saslFrame, o.readSASL)
	}
	_, err = conn.Write(controlFrame(ContextID, clientID, AppendDelimited(nil, hello)))
	return conn, err
}

// authenticate returns the finished exchange, or nil after a permitted
// fall-back to simple authentication.
func authenticate(conn net.Conn, o Options) (exchange Exchange, err error) {
	request := append([]byte("hrpc\x09\x00\xdf"), saslFrame(&hadooppb.RpcSasl{State: hadooppb.RpcSasl_NEGOTIATE.Enum()})...)
	for range maxSASLSteps {
		if _, err := conn.Write(request); err != nil {
			return nil, err
		}
		reply, err := o.readSASL(conn)
		if err != nil {
			return nil, err
		}
		next := &hadooppb.RpcSasl{State: hadooppb.RpcSasl_RESPONSE.Enum()}
		switch state := reply.GetState(); {
		case state == hadooppb.RpcSasl_NEGOTIATE && exchange == nil:
			exchange, next, err = initiate(o.Auth, reply.GetAuths())
		case state == hadooppb.RpcSasl_CHALLENGE && exchange != nil:
			next.Token, err = exchange.Step(reply.GetToken())
		case state == hadooppb.RpcSasl_SUCCESS:
			if err = o.conclude(exchange, reply.GetToken()); err == nil {
				return exchange, nil
			}
		default:
			err = fmt.Errorf("the server sent SASL's %v out of turn", state)
		}
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrLogin, err)
		}
		request = saslFrame(next)
	}
	return nil, fmt.Errorf("%w: SASL did not end in %d steps", ErrLogin, maxSASLSteps)
}

func initiate(auth Authenticator, offers []*hadooppb.RpcSasl_Auth) (Exchange, *hadooppb.RpcSasl, error) {
	method, mechanism := auth.Method()
	var names []string
	for _, offer := range offers {
		names = append(names, offer.GetMethod()+"/"+offer.GetMechanism())
	}
	i := slices.Index(names, method+"/"+mechanism)
	if i < 0 {
		return nil, nil, fmt.Errorf("the server offers %q, but not %s/%s", names, method, mechanism)
	}
	offer := offers[i]
	exchange := auth.Begin(offer.GetProtocol(), offer.GetServerId())
	response, err := exchange.Step(offer.GetChallenge())
	offer.Challenge = nil // the server compares the rest with its offer
	return exchange, &hadooppb.RpcSasl{State: hadooppb.RpcSasl_INITIATE.Enum(), Token: response, Auths: offers[i : i+1]}, err
}

// conclude checks a server's claim that the login is over.
func (o Options) conclude(exchange Exchange, proof []byte) error {
	if exchange == nil {
		if o.AllowSimple {
			return nil
		}
		return errors.New("the server asks for simple authentication, which is not allowed here")
	}
	if len(proof) > 0 {
		if _, err := exchange.Step(proof); err != nil {
			return err
		}
	}
	if !exchange.Done() {
		return errors.New("the server ended the login without proving who it is")
	}
	return nil
}

func saslFrame(m *hadooppb.RpcSasl) []byte { return controlFrame(SASLID, nil, AppendDelimited(nil, m)) }

func (o Options) readSASL(conn net.Conn) (*hadooppb.RpcSasl, error) {
	var header hadooppb.RpcResponseHeader
	body, err := ReadFrame(conn, cmp.Or(o.MaxReply, MaxFrame), &header)
	if err != nil {
		return nil, err
	}
	if err := remoteError(&header); err != nil {
		return nil, err
	}
	if int32(header.GetCallId()) != SASLID {
		return nil, errors.New("the server sent an unprotected reply where SASL was due")
	}
	var message hadooppb.RpcSasl
	_, err = CutDelimited(body, &message)
	return &message, err
}
