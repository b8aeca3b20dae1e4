package s3

import (
	"context"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/fs/vfs"
)

// Pool holds what the file systems of all buckets share: connections, the credentials of roles,
// and what servers have told. The zero value is ready, and safe for concurrent use.
type Pool struct {
	transports sync.Map // *http.Transport by timeouts
	roles      sync.Map // *aws.CredentialsCache by source
	regions    sync.Map // string by endpoint, where a server has named another
	reached    sync.Map // by endpoint, those that have answered
}

// fileSystem is one bucket under one task's settings.
type fileSystem struct {
	*settings
	pool        *Pool
	credentials *chain
	signer      *v4.Signer
	counters    *ipo.Counters
	account     *memory.Account
}

// FS returns the file system of a qualified path. It does no I/O.
func (p *Pool) FS(caller vfs.Caller, path vfs.Path) (vfs.FS, error) {
	c := bucketConf{conf.Over(caller.Config), path.Authority}
	s, err := readSettings(c)
	if err != nil {
		return nil, err
	}
	credentials, err := readChain(p, c)
	if err != nil {
		return nil, err
	}
	signer := v4.NewSigner(func(o *v4.SignerOptions) { o.DisableURIPathEscaping = true })
	return &fileSystem{settings: s, pool: p, credentials: credentials, signer: signer, counters: caller.Counters, account: caller.Account}, nil
}

func (f *fileSystem) counter(s vfs.Statistic) *ipo.Counter { return s.Counter(f.counters, "s3a") }

// Close drops the idle connections.
func (p *Pool) Close() {
	for _, transport := range p.transports.Range {
		transport.(*http.Transport).CloseIdleConnections()
	}
}

func (p *Pool) role(s source) (*aws.CredentialsCache, error) {
	role, ok := p.roles.Load(s)
	if !ok {
		made, err := newRole(s)
		if err != nil {
			return nil, err
		}
		role, _ = p.roles.LoadOrStore(s, made)
	}
	return role.(*aws.CredentialsCache), nil
}

func (p *Pool) transport(t timeouts) *http.Transport {
	transport, ok := p.transports.Load(t)
	if !ok {
		transport, _ = p.transports.LoadOrStore(t, newTransport(t))
	}
	return transport.(*http.Transport)
}

func newTransport(t timeouts) *http.Transport {
	const idleConnections = 16
	dialer := &net.Dialer{Timeout: t.connect}
	return &http.Transport{
		Proxy: http.ProxyFromEnvironment,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := dialer.DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return &watchedConn{conn, t.progress}, nil
		},
		TLSHandshakeTimeout: t.connect,
		MaxIdleConnsPerHost: idleConnections,
		IdleConnTimeout:     15 * time.Second, // S3 closes them after about 20
		DisableCompression:  true,
	}
}

// watchedConn fails once nothing has moved for a while. A write prolongs the wait for the reply too.
type watchedConn struct {
	net.Conn
	timeout time.Duration
}

func (c *watchedConn) Read(p []byte) (int, error) {
	_ = c.SetReadDeadline(time.Now().Add(c.timeout)) // on a closed connection, the read fails too
	return c.Conn.Read(p)
}

func (c *watchedConn) Write(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.timeout)) // likewise
	return c.Conn.Write(p)
}
