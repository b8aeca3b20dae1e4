package dfs

import (
	"context"
	"errors"
	"net"
	"sync"
	"sync/atomic"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/kms"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/wire/web"
	"github.com/tezling/tezling/security"
)

// Pool holds one user's connections to NameNodes. It is safe for concurrent use.
type Pool struct {
	identity identity
	// dialDatanode opens every connection to a DataNode.
	dialDatanode func(ctx context.Context, network, address string) (net.Conn, error)
	writers      atomic.Int64 // the files that are open for writing

	mu         sync.Mutex
	namenodes  map[service]*namenode
	keyServers map[string]*kms.Client // by URI
}

// NewPool returns a pool with no tokens.
func NewPool(user string) *Pool {
	return &Pool{identity: identity{user: user}, dialDatanode: new(net.Dialer).DialContext, namenodes: make(map[service]*namenode)}
}

// SetCredentials replaces the tokens, and drops the connections made with the old ones.
func (p *Pool) SetCredentials(c *security.Credentials) {
	p.identity.tokens.Store(c)
	_ = p.Close() // cannot fail
}

// SetLogin sets the way to log in where no token fits.
func (p *Pool) SetLogin(login LoginFunc) { p.identity.login.Store(&login) }

// SetWebLogin sets the way to log in to a KMS for which there is no token.
func (p *Pool) SetWebLogin(login web.LoginFunc) { p.identity.webLogin.Store(&login) }

// SetRealUser names who logs in on behalf of the pool's user. Call it before any use.
func (p *Pool) SetRealUser(name string) { p.identity.realUser = name }

// FS returns the file system of a qualified path. It does no I/O.
func (p *Pool) FS(caller vfs.Caller, path vfs.Path) (vfs.FS, error) {
	c := conf.Over(caller.Config)
	if err := vfs.Require(c, "fs.hdfs.impl", "org.apache.hadoop.hdfs.DistributedFileSystem"); err != nil {
		return nil, err
	}
	target, err := readService(c, path)
	if err != nil {
		return nil, err
	}
	s, err := readSettings(c)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.namenodes[target] == nil {
		p.namenodes[target] = newNamenode(target, &p.identity)
	}
	return &fileSystem{
		settings: s, pool: p, namenode: p.namenodes[target], root: vfs.Path{Scheme: path.Scheme, Authority: path.Authority},
		config: c, counters: caller.Counters, account: caller.Account,
	}, nil
}

// Close drops the connections. Later calls make new ones.
func (p *Pool) Close() (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, n := range p.namenodes {
		err = errors.Join(err, n.disconnect())
	}
	for _, server := range p.keyServers {
		server.Close()
	}
	p.keyServers = nil
	return err
}
