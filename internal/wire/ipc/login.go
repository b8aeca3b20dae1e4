package ipc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"time"

	"github.com/tezling/tezling/internal/wire/pb/hadooppb"
)

// Options describes a connection.
type Options struct {
	Protocol string        // the Java interface that the server implements
	Auth     Authenticator // nil for simple authentication
	User     string        // who calls; a token or a Kerberos login says that by itself
	RealUser string        // if set, who logs in and asks to act as User
	// AllowSimple lets a server that declines SASL be used without it, as User.
	AllowSimple bool
	Caller      *Caller // nil means one of the connection's own

	ConnectTimeout time.Duration // 0 means 20 seconds
	MaxReply       int           // in bytes; 0 means MaxFrame
	PingInterval   time.Duration // 0 means a minute
}

// ErrLogin marks a login that was refused, by either side, and so would be again.
var ErrLogin = errors.New("login refused")

// ErrSimple is the cause of an [ErrLogin] that [Options.AllowSimple] would avoid.
var ErrSimple = errors.New("the server asks for simple authentication, which is not allowed here")

const (
	loginTimeout = time.Minute
	maxSASLSteps = 8
)

// login sends the preamble, logs in and sends the context. The connection that
// it returns carries plain frames, whatever the protection underneath. It gives
// up when ctx ends or after a minute, and closes conn if it fails.
func login(ctx context.Context, conn net.Conn, o Options, clientID []byte) (ready net.Conn, secure bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, loginTimeout)
	defer cancel()
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	ready, secure, err = greet(conn, o, clientID)
	if !stop() {
		err = context.Cause(ctx)
	}
	if err != nil {
		_ = conn.Close()
		return nil, false, fmt.Errorf("log in to %s: %w", conn.RemoteAddr(), err)
	}
	return ready, secure, nil
}

func greet(conn net.Conn, o Options, clientID []byte) (ready net.Conn, secure bool, err error) {
	var exchange Exchange
	if o.Auth == nil {
		_, err = conn.Write([]byte("hrpc\x09\x00\x00"))
	} else {
		exchange, err = authenticate(conn, o)
	}
	if err != nil {
		return nil, false, err
	}
	hello := &hadooppb.IpcConnectionContext{Protocol: &o.Protocol, UserInfo: o.userInfo(exchange != nil)}
	if exchange != nil && exchange.MaxWrap() > 0 {
		conn = Protect(conn, exchange, saslFrame, o.readSASL)
	}
	_, err = conn.Write(controlFrame(ContextID, clientID, AppendDelimited(nil, hello)))
	return conn, exchange != nil, err
}

// userInfo names the users that the login has left open.
func (o Options) userInfo(secure bool) *hadooppb.UserInformation {
	info := &hadooppb.UserInformation{EffectiveUser: &o.User}
	if !secure {
		if o.RealUser != "" {
			info.RealUser = &o.RealUser
		}
		return info
	}
	if method, _ := o.Auth.Method(); method == "KERBEROS" && o.RealUser != "" {
		return info
	}
	return nil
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
			if exchange, next, err = o.initiate(reply.GetAuths()); err == nil && exchange == nil {
				_, err = conn.Write(saslFrame(next)) // the choice of SIMPLE gets no reply
				return nil, err
			}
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
		next.Token = append([]byte{}, next.Token...) // the server wants even an empty one
		request = saslFrame(next)
	}
	return nil, fmt.Errorf("%w: SASL did not end in %d steps", ErrLogin, maxSASLSteps)
}

// initiate chooses among the server's offers. The exchange is nil for SIMPLE.
func (o Options) initiate(offers []*hadooppb.RpcSasl_Auth) (Exchange, *hadooppb.RpcSasl, error) {
	method, mechanism := o.Auth.Method()
	var names []string
	for _, offer := range offers {
		names = append(names, offer.GetMethod()+"/"+offer.GetMechanism())
	}
	i := slices.Index(names, method+"/"+mechanism)
	if simple := slices.Index(names, "SIMPLE/"); i < 0 && simple >= 0 {
		return nil, &hadooppb.RpcSasl{State: hadooppb.RpcSasl_INITIATE.Enum(), Auths: offers[simple : simple+1]}, o.conclude(nil, nil)
	}
	if i < 0 {
		return nil, nil, fmt.Errorf("the server offers %q, but not %s/%s", names, method, mechanism)
	}
	offer := offers[i]
	exchange := o.Auth.Begin(offer.GetProtocol(), offer.GetServerId())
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
		return ErrSimple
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
