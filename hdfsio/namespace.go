package hdfsio

import (
	"context"
	"fmt"
	"io/fs"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/fs/vfs"
)

// FileInfo describes a file or a directory.
type FileInfo struct {
	Path    string // with its scheme and authority
	Size    int64
	Mode    fs.FileMode // the permissions, and fs.ModeDir
	ModTime time.Time
}

func describe(info vfs.Info) FileInfo {
	described := FileInfo{Path: info.Path.String(), Size: info.Size, Mode: info.Perm, ModTime: info.ModTime}
	if info.IsDir {
		described.Mode |= fs.ModeDir
	}
	return described
}

// Stat describes a Hadoop path. The error for a missing one matches fs.ErrNotExist.
func (f *FileSystems) Stat(ctx context.Context, config ipo.Config, path string) (FileInfo, error) {
	fsys, p, err := f.resolve(config, nil, path)
	if err != nil {
		return FileInfo{}, err
	}
	info, err := fsys.Stat(ctx, p)
	return describe(info), err
}

// List describes a directory's entries in the order of their names, or the file
// itself if the path is one.
func (f *FileSystems) List(ctx context.Context, config ipo.Config, path string) ([]FileInfo, error) {
	fsys, p, err := f.resolve(config, nil, path)
	if err != nil {
		return nil, err
	}
	infos, err := fsys.List(ctx, p)
	var entries []FileInfo
	for _, info := range infos {
		entries = append(entries, describe(info))
	}
	return entries, err
}

// MkdirAll makes a directory and its missing parents, unless it exists.
func (f *FileSystems) MkdirAll(ctx context.Context, config ipo.Config, path string) error {
	fsys, p, err := f.resolve(config, nil, path)
	if err != nil {
		return err
	}
	return fsys.Mkdirs(ctx, p)
}

// Rename moves a file or a directory within one file system, to a path whose
// parent exists. If that path is taken, the error matches fs.ErrExist.
func (f *FileSystems) Rename(ctx context.Context, config ipo.Config, from, to string) error {
	fsys, source, err := f.resolve(config, nil, from)
	if err != nil {
		return err
	}
	target, err := vfs.Qualify(config, f.user, to)
	if err != nil {
		return err
	}
	if source.Scheme != target.Scheme || source.Authority != target.Authority {
		return fmt.Errorf("cannot rename %s to %s, which is on another file system", source, target)
	}
	return fsys.Rename(ctx, source, target, false)
}

// RemoveAll removes a path with all that is under it. A missing path is no error.
func (f *FileSystems) RemoveAll(ctx context.Context, config ipo.Config, path string) error {
	fsys, p, err := f.resolve(config, nil, path)
	if err != nil {
		return err
	}
	return fsys.Delete(ctx, p)
}
