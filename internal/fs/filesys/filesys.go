// Package filesys finds the file system of a path. A new file system is one case in
// [Set.Resolve].
package filesys

import (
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
	user string
	hdfs *dfs.Pool
	wrap func(vfs.FS) vfs.FS // may be nil
}

// New returns file systems that connect when they are first used.
func New(user string) *Set { return &Set{user: user, hdfs: dfs.NewPool(user)} }

// Wrapped returns a set that puts wrap around every file system, as for injecting faults.
func (s *Set) Wrapped(wrap func(vfs.FS) vfs.FS) *Set {
	return &Set{user: s.user, hdfs: s.hdfs, wrap: wrap}
}

// SetCredentials replaces the user's tokens, and drops the connections that were
// made with the old ones.
func (s *Set) SetCredentials(c *security.Credentials) { s.hdfs.SetCredentials(c) }

// SetLogin gives a way to log in to the secure NameNodes for which there is no
// token. It is asked before each connection.
func (s *Set) SetLogin(login dfs.LoginFunc) { s.hdfs.SetLogin(login) }

// SetRealUser names who logs in on behalf of the user. Call it before any use.
func (s *Set) SetRealUser(name string) { s.hdfs.SetRealUser(name) }

// Close drops all connections. Later use connects again.
func (s *Set) Close() error { return s.hdfs.Close() }

// Resolve qualifies a path and returns its file system. It does no I/O, so
// constructors may call it. A scheme or a setting that needs Java gives an
// *ipo.Unsupported.
func (s *Set) Resolve(caller vfs.Caller, path string) (vfs.FS, vfs.Path, error) {
	p, err := vfs.Qualify(caller.Config, s.user, path)
	if err != nil {
		return nil, p, err
	}
	var fsys vfs.FS
	switch {
	case p.Scheme == "hdfs":
		fsys, err = s.hdfs.FS(caller, p)
	case p.Scheme == "file" && p.Authority != "":
		err = fmt.Errorf("the local path %s names a host; write it as file:///path", p)
	case p.Scheme == "file":
		fsys, err = localfs.New(caller)
	default:
		p.Authority = p.Authority[strings.LastIndexByte(p.Authority, '@')+1:] // it may start with a password
		err = vfs.Unsupportedf("the file system of %s has no Go twin", p)
	}
	if err == nil && s.wrap != nil {
		fsys = s.wrap(fsys)
	}
	return fsys, p, err
}
