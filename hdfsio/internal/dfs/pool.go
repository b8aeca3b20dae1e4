package dfs

import (
	"context"
	"errors"
	"net"
	"sync"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/hdfsio/internal/vfs"
	"github.com/tezling/tezling/internal/conf"
)

// Pool holds one user's connections to NameNodes. It is safe for concurrent use.
type Pool struct {
	user string
	// dialDatanode opens every connection to a DataNode.
	dialDatanode func(ctx context.Context, network, address string) (net.Conn, error)

	mu        sync.Mutex
	namenodes map[string]*namenode
}

// NewPool returns a pool that logs in by simple authentication.
func NewPool(user string) *Pool {
	return &Pool{user: user, dialDatanode: new(net.Dialer).DialContext, namenodes: make(map[string]*namenode)}
}

// FS returns the file system of a qualified path. It does no I/O. Counters may
// be nil.
func (p *Pool) FS(config ipo.Config, counters *ipo.Counters, path vfs.Path) (vfs.FS, error) {
	c := conf.Over(config)
	if err := vfs.Require(c, "fs.hdfs.impl", "org.apache.hadoop.hdfs.DistributedFileSystem"); err != nil {
		return nil, err
	}
	address, err := namenodeAddress(c, path)
	if err != nil {
		return nil, err
	}
	s, err := readSettings(c)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.namenodes[address] == nil {
		p.namenodes[address] = newNamenode(address, p.user)
	}
	return &fileSystem{settings: s, pool: p, namenode: p.namenodes[address], counters: counters}, nil
}

// Close drops the connections. Later calls make new ones.
func (p *Pool) Close() (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, n := range p.namenodes {
		err = errors.Join(err, n.disconnect())
	}
	return err
}
