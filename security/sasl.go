package security

import (
	"encoding/base64"

	"github.com/tezling/tezling/internal/ipc/digest"
)

// Exchange is the client's side of one SASL login, and then the protection of
// the messages that follow it. Wrap and Unwrap may run beside each other.
type Exchange = interface {
	// Step answers the server's next message.
	Step(challenge []byte) (response []byte, err error)
	// Done reports whether the server has proved who it is.
	Done() bool
	// MaxWrap returns the longest message for Wrap, or 0 if none are wrapped.
	MaxWrap() int
	// Wrap signs or encrypts an outgoing message.
	Wrap(message []byte) ([]byte, error)
	// Unwrap checks an incoming message and returns its content, in place.
	Unwrap(token []byte) ([]byte, error)
}

// Login is a way to log in to a Hadoop server.
type Login = interface {
	// Method returns Hadoop's and SASL's names for it, such as KERBEROS and GSSAPI.
	Method() (method, mechanism string)
	// Begin starts a login to the server that goes by these SASL names.
	Begin(protocol, server string) Exchange
}

// Server is a Hadoop server to log in to, as the site's settings describe it.
type Server struct {
	Address    string // host and port
	Principal  string // in which _HOST stands for the host
	Protection string // as in hadoop.rpc.protection
}

// TokenLogin logs in with a token, by DIGEST-MD5. One value serves any number
// of connections.
type TokenLogin struct {
	begin func(uri string) Exchange // a closure keeps the password from being printed
}

// NewTokenLogin returns a login that accepts only the given levels of
// protection. They are written as in hadoop.rpc.protection: any of
// authentication, integrity and privacy, the preferred one first, with commas
// between. An empty list means authentication.
func NewTokenLogin(token Token, protection string) (*TokenLogin, error) {
	accepted, err := digest.ParseLevels(protection)
	if err != nil {
		return nil, err
	}
	if accepted == nil {
		accepted = []digest.QOP{digest.Auth}
	}
	encode := base64.StdEncoding.EncodeToString
	return &TokenLogin{func(uri string) Exchange {
		return digest.NewClient(encode(token.Identifier), encode(token.Password), uri, accepted)
	}}, nil
}

// Method returns Hadoop's and SASL's names for this way to log in.
func (*TokenLogin) Method() (method, mechanism string) { return "TOKEN", "DIGEST-MD5" }

// Begin starts a login to the server that goes by these SASL names.
func (l *TokenLogin) Begin(protocol, server string) Exchange { return l.begin(protocol + "/" + server) }
