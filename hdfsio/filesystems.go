package hdfsio

import (
	"context"
	"io"
	"io/fs"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/fs/filesys"
	"github.com/tezling/tezling/security"
)

// FileSystems reaches HDFS, ViewFS, S3 and local files for one user. The tasks of
// a container share one. It is safe for concurrent use.
type FileSystems filesys.Set

// NewFileSystems returns file systems that connect when they are first used.
func NewFileSystems(user string) *FileSystems { return (*FileSystems)(filesys.New(user)) }

func (f *FileSystems) set() *filesys.Set { return (*filesys.Set)(f) }

// SetCredentials replaces the user's tokens, as each DAG does, and drops the
// connections that were made with the old ones.
func (f *FileSystems) SetCredentials(c *security.Credentials) { f.set().SetCredentials(c) }

// Close drops all connections. Call it between tasks, so that an idle container
// puts no load on the cluster; later use connects again.
func (f *FileSystems) Close() error { return f.set().Close() }

// Open reads the file at a Hadoop path, for as long as ctx lasts. Its buffer is outside
// the container's ledger, and only Close frees it.
func (f *FileSystems) Open(ctx context.Context, config ipo.Config, path string) (io.ReadCloser, error) {
	return f.set().Open(ctx, config, path)
}

// Create starts or replaces the file at a Hadoop path, and makes its missing
// parents. The file is complete once Close has returned nil. To give it up,
// cancel ctx and then call Close. As with Open, only Close frees its buffers.
func (f *FileSystems) Create(ctx context.Context, config ipo.Config, path string) (io.WriteCloser, error) {
	return f.set().Create(ctx, config, path)
}

// FileInfo describes a file or a directory.
type FileInfo struct {
	Path    string // with its scheme and authority
	Size    int64
	Mode    fs.FileMode // the permissions, and fs.ModeDir
	ModTime time.Time
}

// Stat describes a Hadoop path. The error for a missing one matches fs.ErrNotExist.
func (f *FileSystems) Stat(ctx context.Context, config ipo.Config, path string) (FileInfo, error) {
	info, err := f.set().Stat(ctx, config, path)
	return FileInfo(info), err
}

// List describes a directory's entries in the order of their names, or the file
// itself if the path is one.
func (f *FileSystems) List(ctx context.Context, config ipo.Config, path string) ([]FileInfo, error) {
	infos, err := f.set().List(ctx, config, path)
	var entries []FileInfo
	for _, info := range infos {
		entries = append(entries, FileInfo(info))
	}
	return entries, err
}

// MkdirAll makes a directory and its missing parents, unless it exists.
func (f *FileSystems) MkdirAll(ctx context.Context, config ipo.Config, path string) error {
	return f.set().MkdirAll(ctx, config, path)
}

// Rename moves a file or a directory within one file system, to a path whose
// parent exists. If that path is taken, the error matches fs.ErrExist.
func (f *FileSystems) Rename(ctx context.Context, config ipo.Config, from, to string) error {
	return f.set().Rename(ctx, config, from, to)
}

// RemoveAll removes a path with all that is under it. A missing path is no error.
func (f *FileSystems) RemoveAll(ctx context.Context, config ipo.Config, path string) error {
	return f.set().RemoveAll(ctx, config, path)
}
