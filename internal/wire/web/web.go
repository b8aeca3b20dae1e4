// Package web is the client's side of Hadoop's web servers that issue delegation
// tokens: the KMS and the timeline server.
package web

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/wire/ssl"
	"github.com/tezling/tezling/security"
)

// TokenHeader carries a token from [EncodeToken].
const TokenHeader = "X-Hadoop-Delegation-Token"

// LoginFunc returns an Authorization header for a host.
type LoginFunc = func(host string) (string, error)

// NewClient returns a client for the scheme http or https, with the site's key stores.
// It follows no redirect, which would take a token elsewhere.
func NewClient(c *conf.Conf, scheme string, timeout time.Duration) (*http.Client, error) {
	dialer := &net.Dialer{Timeout: timeout}
	transport := &http.Transport{DialContext: dialer.DialContext}
	if scheme == "https" {
		tls, err := ssl.NewClient(c)
		if err != nil {
			return nil, err
		}
		transport.DialTLSContext = func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := dialer.DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			host, _, _ := net.SplitHostPort(address) // it could be dialled
			return tls.Handshake(ctx, conn, host)
		}
	}
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &http.Client{Transport: transport, Timeout: timeout, CheckRedirect: stay}, nil
}

// ReadReply returns a body, which is never long.
func ReadReply(response *http.Response) ([]byte, error) {
	const longest = 1 << 20
	return io.ReadAll(io.LimitReader(response.Body, longest))
}

// TokenService returns the name under which Hadoop looks for a server's token.
func TokenService(ctx context.Context, c *conf.Conf, server *url.URL) (string, error) {
	if !c.Bool("hadoop.security.token.service.use_ip", true) {
		return strings.ToLower(server.Host), nil
	}
	ips, err := net.DefaultResolver.LookupIP(ctx, "ip", server.Hostname())
	if err != nil {
		return "", err
	}
	v4 := slices.IndexFunc(ips, func(ip net.IP) bool { return ip.To4() != nil }) // which Java prefers
	return net.JoinHostPort(ips[max(v4, 0)].String(), server.Port()), nil
}

// DecodeToken reads a token as the servers send it. Its errors quote nothing.
func DecodeToken(reply []byte, service string) (security.Token, error) {
	var message struct{ Token struct{ URLString string } }
	jsonErr := json.Unmarshal(reply, &message)
	written, base64Err := base64.RawURLEncoding.DecodeString(message.Token.URLString)
	d := writable.NewDecoder(written)
	token := security.Token{Identifier: d.VBytes(), Password: d.VBytes(), Kind: d.Text(), Service: service}
	if cmp.Or(jsonErr, base64Err, d.Err()) != nil {
		return security.Token{}, errors.New("the server's reply holds no token")
	}
	return token, nil
}

// EncodeToken writes a token as the servers take it.
func EncodeToken(t security.Token) string {
	var written []byte
	for _, field := range [][]byte{t.Identifier, t.Password, []byte(t.Kind), []byte(t.Service)} {
		written = writable.AppendText(written, field)
	}
	return base64.RawURLEncoding.EncodeToString(written)
}
