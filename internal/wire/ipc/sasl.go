package ipc

import (
	"encoding/base64"

	"github.com/tezling/tezling/internal/wire/ipc/digest"
)

// Authenticator is a way to log in. One value serves any number of connections.
type Authenticator interface {
	// Method returns Hadoop's and SASL's names for it, such as KERBEROS and GSSAPI.
	Method() (method, mechanism string)
	// Begin starts a login to the server that goes by these SASL names.
	Begin(protocol, server string) Exchange
}

// Exchange is the client's side of one SASL login.
type Exchange interface {
	// Step answers the server's next message.
	Step(challenge []byte) (response []byte, err error)
	// Done reports whether the server has proved who it is.
	Done() bool
	Layer
}

// Layer protects the messages that follow a login. Wrap and Unwrap may run
// beside each other.
type Layer interface {
	// MaxWrap returns the longest message for Wrap, or 0 if none are wrapped.
	MaxWrap() int
	// Wrap signs or encrypts an outgoing message.
	Wrap(message []byte) ([]byte, error)
	// Unwrap checks an incoming message and returns its content, in place.
	Unwrap(token []byte) ([]byte, error)
}

// Server is a Hadoop server to log in to, as the site's settings describe it.
type Server struct {
	Address    string // host and port
	Principal  string // in which _HOST stands for the host
	Protection string // as in hadoop.rpc.protection
}

// TokenLogin logs in with a token, by DIGEST-MD5. It accepts only the given levels
// of protection, which are written as in hadoop.rpc.protection.
func TokenLogin(identifier, password []byte, protection string) (Authenticator, error) {
	accepted, err := digest.ParseLevels(protection)
	if err != nil {
		return nil, err
	}
	if accepted == nil {
		accepted = []digest.QOP{digest.Auth}
	}
	encode := base64.StdEncoding.EncodeToString
	return tokenLogin(func(uri string) Exchange {
		return digest.NewClient(encode(identifier), encode(password), uri, accepted)
	}), nil
}

// tokenLogin is a closure, which keeps the password from being printed.
type tokenLogin func(uri string) Exchange

func (tokenLogin) Method() (method, mechanism string) { return "TOKEN", "DIGEST-MD5" }

func (l tokenLogin) Begin(protocol, server string) Exchange { return l(protocol + "/" + server) }
