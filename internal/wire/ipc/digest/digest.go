// Package digest implements SASL's DIGEST-MD5 (RFC 2831), with which Hadoop
// checks tokens. It knows no transport. RPC and data transfer use the client; the
// server is for fakes.
//
// After a login with integrity or privacy, each message travels as
//
//	message, padding for 3DES, first 10 bytes of the HMAC    encrypted under privacy
//	0x0001, int32 sequence number
package digest

import (
	"crypto/md5"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// QOP is a quality of protection.
type QOP string

// The levels that Hadoop calls authentication, integrity and privacy.
const (
	Auth      QOP = "auth"
	Integrity QOP = "auth-int"
	Privacy   QOP = "auth-conf"
)

// ParseLevels reads a list such as hadoop.rpc.protection's, which may be empty.
func ParseLevels(list string) (levels []QOP, err error) {
	for level := range strings.SplitSeq(list, ",") {
		level = strings.TrimSpace(level)
		switch strings.ToLower(level) {
		case "":
		case "authentication":
			levels = append(levels, Auth)
		case "integrity":
			levels = append(levels, Integrity)
		case "privacy":
			levels = append(levels, Privacy)
		default:
			return nil, fmt.Errorf("%q is not a level of protection: use authentication, integrity or privacy", level)
		}
	}
	return levels, nil
}

// terms is what both sides have agreed on once the client has answered.
type terms struct {
	user, password, realm string
	nonce, cnonce, uri    string
	qop                   QOP
	cipher                Cipher
}

func (t *terms) sessionKey() []byte {
	secret := md5.Sum([]byte(t.user + ":" + t.realm + ":" + t.password))
	key := md5.Sum(append(secret[:], ":"+t.nonce+":"+t.cnonce...))
	return key[:]
}

const clientProof, serverProof = "AUTHENTICATE", ""

func (t *terms) proof(method string) string {
	a2 := method + ":" + t.uri
	if t.qop != Auth {
		a2 += ":" + strings.Repeat("0", 32)
	}
	return fmt.Sprintf("%x", md5.Sum(fmt.Appendf(nil, "%x:%s:00000001:%s:%s:%x",
		t.sessionKey(), t.nonce, t.cnonce, t.qop, md5.Sum([]byte(a2)))))
}

func (t *terms) proves(method, given string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(t.proof(method))) == 1
}

// Client is the client's side of one login.
type Client struct {
	// Cipher, if it is TripleDES before the first step, is used in place of RC4.
	Cipher Cipher

	Layer
	terms
	accepted []QOP
	maxWrap  int
	done     bool
}

// NewClient returns a client that settles for the first accepted level that the
// server offers, and for no other.
func NewClient(user, password, uri string, accepted []QOP) *Client {
	return &Client{terms: terms{user: user, password: password, uri: uri, cnonce: rand.Text()}, accepted: accepted}
}

// Done reports whether the server has proved that it knows the password.
func (c *Client) Done() bool { return c.done }

// QOP returns the level that the first step settled for.
func (c *Client) QOP() QOP { return c.qop }

// Step answers the server's challenge, and then checks its proof.
func (c *Client) Step(message []byte) ([]byte, error) {
	fields, err := parseFields(message)
	switch {
	case err != nil:
		return nil, err
	case c.done:
		return nil, errors.New("the server sent a challenge after the login")
	case c.qop == "":
		return c.answer(fields)
	case !c.proves(serverProof, fields["rspauth"]):
		return nil, errors.New("the server could not prove that it knows the token")
	}
	c.done = true
	c.Layer = newLayer(&c.terms, c.maxWrap, toServer, toClient)
	return nil, nil
}

func (c *Client) answer(challenge fields) (response []byte, err error) {
	if challenge["nonce"] == "" || !strings.EqualFold(challenge["algorithm"], "md5-sess") {
		return nil, errors.New("the server's challenge lacks a nonce or the algorithm md5-sess")
	}
	offered := challenge.list("qop", string(Auth))
	i := slices.IndexFunc(c.accepted, func(q QOP) bool { return slices.Contains(offered, string(q)) })
	if i < 0 {
		return nil, fmt.Errorf("the server offers the protection %v, but only %v is allowed here: "+
			"give both sides the same hadoop.rpc.protection or dfs.data.transfer.protection", offered, c.accepted)
	}
	c.cipher = RC4
	if c.Cipher == TripleDES {
		c.cipher = TripleDES
	}
	if ciphers := challenge.list("cipher", ""); c.accepted[i] == Privacy && !slices.Contains(ciphers, string(c.cipher)) {
		return nil, fmt.Errorf("the server offers the ciphers %v, but only %s will do", ciphers, c.cipher)
	}
	if c.maxWrap, err = challenge.maxWrap(); err != nil {
		return nil, err
	}
	c.qop, c.realm, c.nonce = c.accepted[i], challenge["realm"], challenge["nonce"]
	response = fmt.Appendf(nil, "charset=utf-8,username=%s,realm=%s,nonce=%s,nc=00000001,cnonce=%s,digest-uri=%s,maxbuf=%d,response=%s,qop=%s",
		quote(c.user), quote(c.realm), quote(c.nonce), quote(c.cnonce), quote(c.uri), defaultMaxBuffer, c.proof(clientProof), c.qop)
	if c.qop == Privacy {
		response = fmt.Appendf(response, `,cipher="%s"`, c.cipher)
	}
	return response, nil
}
