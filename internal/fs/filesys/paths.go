package filesys

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/security"
)

// This file serves clients, which name each path as text and have no ledger.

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
func (s *Set) Stat(ctx context.Context, config ipo.Config, path string) (FileInfo, error) {
	fsys, p, err := s.Resolve(vfs.Client(config), path)
	if err != nil {
		return FileInfo{}, err
	}
	info, err := fsys.Stat(ctx, p)
	return describe(info), err
}

// List describes a directory's entries in the order of their names, or the file
// itself if the path is one.
func (s *Set) List(ctx context.Context, config ipo.Config, path string) ([]FileInfo, error) {
	fsys, p, err := s.Resolve(vfs.Client(config), path)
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
func (s *Set) MkdirAll(ctx context.Context, config ipo.Config, path string) error {
	fsys, p, err := s.Resolve(vfs.Client(config), path)
	if err != nil {
		return err
	}
	return fsys.Mkdirs(ctx, p)
}

// Rename moves a file or a directory within one file system, to a path whose
// parent exists. If that path is taken, the error matches fs.ErrExist.
func (s *Set) Rename(ctx context.Context, config ipo.Config, from, to string) error {
	fsys, source, err := s.Resolve(vfs.Client(config), from)
	if err != nil {
		return err
	}
	target, err := vfs.Qualify(config, s.user, to)
	if err != nil {
		return err
	}
	if source.Scheme != target.Scheme || source.Authority != target.Authority {
		return fmt.Errorf("cannot rename %s to %s, which is on another file system", source, target)
	}
	return fsys.Rename(ctx, source, target, false)
}

// RemoveAll removes a path with all that is under it. A missing path is no error.
func (s *Set) RemoveAll(ctx context.Context, config ipo.Config, path string) error {
	fsys, p, err := s.Resolve(vfs.Client(config), path)
	if err != nil {
		return err
	}
	return fsys.Delete(ctx, p)
}

// Open reads a file, for as long as ctx lasts.
func (s *Set) Open(ctx context.Context, config ipo.Config, path string) (io.ReadCloser, error) {
	fsys, p, err := s.Resolve(vfs.Client(config), path)
	if err != nil {
		return nil, err
	}
	return fsys.Open(ctx, p, 0, vfs.ToEnd)
}

// Create starts or replaces a file, and makes its missing parents.
func (s *Set) Create(ctx context.Context, config ipo.Config, path string) (io.WriteCloser, error) {
	fsys, p, err := s.Resolve(vfs.Client(config), path)
	if err != nil {
		return nil, err
	}
	return fsys.Create(ctx, p, true)
}

// Inspect returns an *ipo.Unsupported if a path, or else its nearest existing
// ancestor, is stored in a way that only Java can handle.
func (s *Set) Inspect(ctx context.Context, config ipo.Config, path string) error {
	fsys, p, err := s.Resolve(vfs.Client(config), path)
	if err != nil {
		return err
	}
	return fsys.Inspect(ctx, p)
}

// Target returns where a path of ViewFS leads, and any other path qualified.
func (s *Set) Target(config ipo.Config, path string) (string, error) {
	fsys, p, err := s.Resolve(vfs.Client(config), path)
	if links, ok := fsys.(vfs.Linker); ok {
		p = links.Target(p)
	}
	return p.String(), err
}

// DelegationTokens returns the tokens for the file system of a path, by their aliases: those
// in the credentials, or else new ones that renewer may renew. It may need none.
func (s *Set) DelegationTokens(ctx context.Context, config ipo.Config, path, renewer string) (map[string]security.Token, error) {
	fsys, p, err := s.Resolve(vfs.Client(config), path)
	issuer, ok := fsys.(vfs.TokenIssuer)
	if err != nil || !ok {
		return nil, err
	}
	tokens, err := issuer.DelegationTokens(ctx, renewer)
	return tokens, p.Error("get a delegation token for", err)
}
