// Package kms is the client of Hadoop's key management server, which decrypts the keys
// of files in encryption zones. A URI such as kms://https@one;two:9600/kms names its hosts.
//
//	POST /kms/v1/keyversion/VERSION/_eek?eek_op=decrypt   {name, iv, material} gives {material}
//	GET  /kms/v1/?op=GETDELEGATIONTOKEN&renewer=NAME      gives {Token: {urlString}}
//
// No error quotes a key or a token.
package kms

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/wire/web"
	"github.com/tezling/tezling/security"
)

const (
	// Scheme begins the URI of a KMS.
	Scheme = "kms://"

	tokenKind = "kms-dt"
	prefix    = "hadoop.security.kms.client."
)

// User is all that a user can show to a KMS.
type User struct {
	Name     string
	RealName string // empty unless another logs in for the user
	Tokens   *security.Credentials
	Login    web.LoginFunc // may be nil
}

// Client reaches one KMS. It is safe for concurrent use.
type Client struct {
	uri    string
	hosts  []*url.URL
	user   User
	config *conf.Conf
	web    *http.Client

	turn                atomic.Int64 // picks the host, and moves on when that fails
	maxFailovers        int
	sleepBase, sleepMax time.Duration
}

var uriSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^kms://(https?)@([^:/@?#]+)(:\d+)?(/[^?#]*)?$`)
})

// NewClient does no I/O but to read the site's key stores. A provider of keys that is
// no KMS gives an *ipo.Unsupported.
func NewClient(c *conf.Conf, uri string, user User) (*Client, error) {
	uri, _, _ = strings.Cut(uri, "#")
	parts := uriSyntax().FindStringSubmatch(uri)
	if parts == nil {
		scheme, _, _ := strings.Cut(uri, ":")
		return nil, vfs.Unsupportedf("the keys come from a provider of the scheme %s, and Go knows only the form kms://https@host:port/kms", scheme)
	}
	c = conf.Over(c)
	k := &Client{uri: uri, user: user, config: c}
	for host := range strings.SplitSeq(strings.TrimRight(parts[2], ";"), ";") {
		k.hosts = append(k.hosts, &url.URL{Scheme: parts[1], Host: host + parts[3], Path: strings.TrimSuffix(parts[4], "/") + "/v1/"})
	}
	k.turn.Store(rand.Int64N(int64(len(k.hosts)))) // which spreads a cluster's tasks
	k.maxFailovers = max(c.Int(prefix+"failover.max.retries", len(k.hosts)), len(k.hosts)-1)
	k.sleepBase = c.IntMillis(prefix+"failover.sleep.base.millis", 100)
	k.sleepMax = c.IntMillis(prefix+"failover.sleep.max.millis", 2000)
	var err error
	k.web, err = web.NewClient(c, parts[1], time.Duration(c.Int(prefix+"timeout", 60))*time.Second)
	return k, cmp.Or(err, c.Err())
}

// Close drops the idle connections.
func (k *Client) Close() { k.web.CloseIdleConnections() }

// SealedKey is a file's key as the NameNode keeps it.
type SealedKey struct {
	Name, Version string // of the zone's key
	IV, Material  []byte
}

// Decrypt returns a file's key. A refusal matches fs.ErrPermission.
func (k *Client) Decrypt(ctx context.Context, sealed SealedKey) ([]byte, error) {
	body, err := json.Marshal(map[string]any{"name": sealed.Name, "iv": sealed.IV, "material": sealed.Material})
	if err != nil {
		return nil, err
	}
	request := call{method: http.MethodPost, path: []string{"keyversion", sealed.Version, "_eek"}, query: url.Values{"eek_op": {"decrypt"}}, body: body}
	request.token, request.hasToken = k.heldToken(ctx)
	reply, err := k.do(ctx, request)
	defer clear(reply)
	if err != nil {
		return nil, fmt.Errorf("the key %s: %w", sealed.Name, err)
	}
	return decodeKey(reply)
}

func decodeKey(reply []byte) ([]byte, error) {
	var message struct{ Material string }
	jsonErr := json.Unmarshal(reply, &message)
	// Hadoop's server sends the URL's alphabet, and its client takes both.
	text := strings.NewReplacer("+", "-", "/", "_", "=", "").Replace(message.Material)
	key, base64Err := base64.RawURLEncoding.DecodeString(text)
	if jsonErr != nil || base64Err != nil || len(key) == 0 {
		return nil, errors.New("the KMS's reply holds no key")
	}
	return key, nil
}

// heldToken looks for the user's token under each name that Hadoop's releases give it.
func (k *Client) heldToken(ctx context.Context) (security.Token, bool) {
	if token, ok := k.user.Tokens.Select(tokenKind, k.uri); ok || k.user.Tokens == nil {
		return token, ok
	}
	for _, host := range k.hosts {
		address, _ := web.TokenService(ctx, k.config, host) // a host that is unknown has no token
		for _, service := range []string{Scheme + host.Scheme + "@" + host.Host + strings.TrimSuffix(host.Path, "/v1/"), address} {
			if token, ok := k.user.Tokens.Token(service); ok && token.Kind == tokenKind {
				return token, true
			}
			if token, ok := k.user.Tokens.Select(tokenKind, service); ok {
				return token, true
			}
		}
	}
	return security.Token{}, false
}

// DelegationToken returns the user's token, or else a new one that renewer may renew.
func (k *Client) DelegationToken(ctx context.Context, renewer string) (security.Token, error) {
	if token, ok := k.heldToken(ctx); ok {
		return token, nil
	}
	reply, err := k.do(ctx, call{method: http.MethodGet, query: url.Values{"op": {"GETDELEGATIONTOKEN"}, "renewer": {renewer}}})
	if err != nil {
		return security.Token{}, err
	}
	return web.DecodeToken(reply, k.uri)
}

// FirstAddress returns the first host as a token's service.
func (k *Client) FirstAddress(ctx context.Context) (string, error) {
	return web.TokenService(ctx, k.config, k.hosts[0])
}
