package hdfsio

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/fs/dfs"
	"github.com/tezling/tezling/internal/fs/localfs"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/security"
)

// FileSystems reaches HDFS and the local file system for one user. The tasks of
// a container share one. It is safe for concurrent use.
type FileSystems struct {
	user string
	hdfs *dfs.Pool
	// wrap, if set, is put around every file system. Tests inject faults with it.
	wrap func(vfs.FS) vfs.FS
}

// NewFileSystems returns file systems that connect when they are first used.
func NewFileSystems(user string) *FileSystems {
	return &FileSystems{user: user, hdfs: dfs.NewPool(user)}
}

// SetCredentials replaces the user's tokens, as each DAG does, and drops the
// connections that were made with the old ones.
func (f *FileSystems) SetCredentials(c *security.Credentials) { f.hdfs.SetCredentials(c) }

// Close drops all connections. Call it between tasks, so that an idle container
// puts no load on the cluster; later use connects again.
func (f *FileSystems) Close() error { return f.hdfs.Close() }

// Open reads the file at a Hadoop path, for as long as ctx lasts.
func (f *FileSystems) Open(ctx context.Context, config ipo.Config, path string) (io.ReadCloser, error) {
	fsys, p, err := f.resolve(config, nil, path)
	if err != nil {
		return nil, err
	}
	return fsys.Open(ctx, p, 0, vfs.ToEnd)
}

// Create starts or replaces the file at a Hadoop path, and makes its missing
// parents. The file is complete once Close has returned nil. To give it up,
// cancel ctx and then call Close.
func (f *FileSystems) Create(ctx context.Context, config ipo.Config, path string) (io.WriteCloser, error) {
	fsys, p, err := f.resolve(config, nil, path)
	if err != nil {
		return nil, err
	}
	return fsys.Create(ctx, p, true)
}

// resolve qualifies a path and returns its file system, which counts into
// counters unless they are nil. It does no I/O, so constructors may call it. A
// scheme or a setting that needs Java gives an *ipo.Unsupported.
func (f *FileSystems) resolve(config ipo.Config, counters *ipo.Counters, path string) (vfs.FS, vfs.Path, error) {
	p, err := vfs.Qualify(config, f.user, path)
	if err != nil {
		return nil, p, err
	}
	var fsys vfs.FS
	switch {
	case p.Scheme == "hdfs":
		fsys, err = f.hdfs.FS(config, counters, p)
	case p.Scheme == "file" && p.Authority != "":
		err = fmt.Errorf("the local path %s names a host; write it as file:///path", p)
	case p.Scheme == "file":
		fsys, err = localfs.New(config, counters)
	default:
		p.Authority = p.Authority[strings.LastIndexByte(p.Authority, '@')+1:] // it may start with a password
		err = vfs.Unsupportedf("the file system of %s has no Go twin", p)
	}
	if err == nil && f.wrap != nil {
		fsys = f.wrap(fsys)
	}
	return fsys, p, err
}
