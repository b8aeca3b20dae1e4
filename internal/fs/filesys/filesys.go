// Package filesys finds the file system of a path. A new file system is one case in
// Set.open.
package filesys

import (
	"github.com/tezling/tezling/internal/fs/s3"
	"github.com/tezling/tezling/internal/fs/viewfs"
	"github.com/tezling/tezling/internal/wire/web"

	"fmt"
	"strings"

	"github.com/tezling/tezling/internal/fs/dfs"
	"github.com/tezling/tezling/internal/fs/localfs"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/security"
)

// Set reaches all file systems for one user. The tasks of a container share one. It
// is safe for concurrent use.
type Set struct {
	user    string
	hdfs    *dfs.Pool
	buckets *s3.Pool
	wrap    func(vfs.FS) vfs.FS // may be nil
}

// New returns file systems that connect when they are first used.
func New(user string) *Set { return &Set{user: user, hdfs: dfs.NewPool(user), buckets: new(s3.Pool)} }

// Wrapped returns a set that puts wrap around every file system, as for injecting faults.
func (s *Set) Wrapped(wrap func(vfs.FS) vfs.FS) *Set {
	return &Set{user: s.user, hdfs: s.hdfs, buckets: s.buckets, wrap: wrap}
}

// SetCredentials replaces the user's tokens, and drops the connections that were
// made with the old ones.
func (s *Set) SetCredentials(c *security.Credentials) { s.hdfs.SetCredentials(c) }

// SetLogin gives a way to log in to the secure NameNodes for which there is no
// token. It is asked before each connection.
func (s *Set) SetLogin(login dfs.LoginFunc) { s.hdfs.SetLogin(login) }

// SetWebLogin gives a way to log in to a KMS for which there is no token.
func (s *Set) SetWebLogin(login web.LoginFunc) { s.hdfs.SetWebLogin(login) }

// SetRealUser names who logs in on behalf of the user. Call it before any use.
func (s *Set) SetRealUser(name string) { s.hdfs.SetRealUser(name) }

// Close drops all connections. Later use connects again.
func (s *Set) Close() error {
	s.buckets.Close()
	return s.hdfs.Close()
}

// Resolve qualifies a path and returns its file system. It does no I/O, so
// constructors may call it. A scheme or a setting that needs Java gives an
// *ipo.Unsupported.
func (s *Set) Resolve(caller vfs.Caller, path string) (vfs.FS, vfs.Path, error) {
	p, err := vfs.Qualify(caller.Config, s.user, path)
	if err != nil {
		return nil, p, err
	}
	if i := strings.LastIndexByte(p.Authority, '@'); i >= 0 && p.Scheme != "hdfs" && p.Scheme != "file" {
		p.Authority = p.Authority[i+1:] // what precedes it may be a password
		return nil, p, noTwin(p)
	}
	fsys, err := s.open(caller, p)
	if err != nil {
		return nil, p, err
	}
	if s.wrap != nil {
		fsys = s.wrap(fsys)
	}
	return fsys, p, nil
}

func (s *Set) open(caller vfs.Caller, p vfs.Path) (vfs.FS, error) {
	switch p.Scheme {
	case "hdfs":
		return s.hdfs.FS(caller, p)
	case "file":
		if p.Authority != "" {
			return nil, fmt.Errorf("the local path %s names a host; write it as file:///path", p)
		}
		return localfs.New(caller)
	case "viewfs":
		return viewfs.New(caller.Config, p, func(target vfs.Path) (vfs.FS, error) { return s.open(caller, target) })
	case "s3a":
		return s.buckets.FS(caller, p)
	}
	return nil, noTwin(p)
}

func noTwin(p vfs.Path) error { return vfs.Unsupportedf("the file system of %s has no Go twin", p) }
