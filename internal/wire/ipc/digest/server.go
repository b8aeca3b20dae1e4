package digest

import (
	"crypto/rand"
	"errors"
	"fmt"
)

// Server is the server's side of one login, by one known user.
type Server struct {
	Layer
	terms
}

// NewServer returns a server that insists on one level of protection.
func NewServer(user, password, realm, uri string, qop QOP) *Server {
	return &Server{terms: terms{user: user, password: password, realm: realm, uri: uri, nonce: rand.Text(), qop: qop}}
}

// Challenge returns the first message of the login.
func (s *Server) Challenge() []byte {
	return fmt.Appendf(nil, `realm=%s,nonce=%s,qop="%s",charset=utf-8,cipher="3des,rc4",algorithm=md5-sess`, quote(s.realm), quote(s.nonce), s.qop)
}

// Accept checks the client's response and returns the server's proof.
func (s *Server) Accept(response []byte) ([]byte, error) {
	fields, err := parseFields(response)
	if err != nil {
		return nil, err
	}
	s.cnonce, s.cipher = fields["cnonce"], Cipher(fields["cipher"])
	if !s.proves(clientProof, fields["response"]) {
		return nil, errors.New("the response does not match the token")
	}
	maxWrap, err := fields.maxWrap()
	if err != nil {
		return nil, err
	}
	s.Layer = newLayer(&s.terms, maxWrap, toClient, toServer)
	return []byte("rspauth=" + s.proof(serverProof)), nil
}
