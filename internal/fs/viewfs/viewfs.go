// Package viewfs is the file system behind viewfs: paths. It has no server: a mount table
// in the settings leads each path to another file system, which does the work and counts it.
// The errors of an open file name only its path there.
package viewfs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"syscall"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/security"
)

const strategyKey = "fs.viewfs.rename.strategy"

type view struct {
	*table
	strategy string
	open     func(vfs.Path) (vfs.FS, error)
}

// New returns the view of a qualified path. Open gives the file systems behind it. It does no I/O.
func New(config ipo.Config, p vfs.Path, open func(vfs.Path) (vfs.FS, error)) (vfs.FS, error) {
	c := conf.Over(config)
	if err := vfs.Require(c, "fs.viewfs.impl", "org.apache.hadoop.fs.viewfs.ViewFileSystem"); err != nil {
		return nil, err
	}
	t, err := readTable(c, p)
	if err != nil {
		return nil, err
	}
	return &view{table: t, strategy: c.Trimmed(strategyKey, "SAME_MOUNTPOINT"), open: open}, c.Err()
}

// reach returns a path's place, and its file system unless it has no target.
func (v *view) reach(p vfs.Path) (vfs.FS, place, error) {
	at, err := v.find(p.Path)
	if err != nil || at.target.Scheme == "" {
		return nil, at, err
	}
	fsys, err := v.open(at.target)
	return fsys, at, err
}

// reachInside is reach for a change, which neither a mount point nor a directory of the table allows.
func (v *view) reachInside(p vfs.Path) (vfs.FS, place, error) {
	fsys, at, err := v.reach(p)
	if errors.Is(err, fs.ErrNotExist) || at.own || at.point == p.Path {
		err = errReadOnly
	}
	return fsys, at, err
}

// Target implements vfs.Linker.
func (v *view) Target(p vfs.Path) vfs.Path {
	at, err := v.find(p.Path)
	if err != nil || at.own {
		return p
	}
	return at.target
}

func (v *view) Inspect(ctx context.Context, p vfs.Path) error {
	fsys, at, err := v.reach(p)
	switch {
	case at.own || errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return p.Error("inspect", err)
	}
	return p.Error("inspect", fsys.Inspect(ctx, at.target))
}

func ownDir(p vfs.Path) vfs.Info { return vfs.Info{Path: p, IsDir: true, Perm: 0o555} }

func (v *view) Stat(ctx context.Context, p vfs.Path) (vfs.Info, error) {
	fsys, at, err := v.reach(p)
	if at.own {
		return ownDir(p), nil
	}
	var info vfs.Info
	if err == nil {
		info, err = fsys.Stat(ctx, at.target)
		info.Path = p
	}
	return info, p.Error("stat", err)
}

func (v *view) List(ctx context.Context, p vfs.Path) ([]vfs.Info, error) {
	fsys, at, err := v.reach(p)
	var infos []vfs.Info
	if fsys != nil && err == nil {
		infos, err = fsys.List(ctx, at.target)
	}
	if err != nil && (!at.own || !errors.Is(err, fs.ErrNotExist)) {
		return nil, p.Error("list", err)
	}
	for i, info := range infos {
		infos[i].Path = p.Join(strings.TrimPrefix(info.Path.Path, at.target.Path))
	}
	if at.own {
		return v.withLinks(ctx, p, infos)
	}
	return infos, nil
}

// withLinks lays the table's entries over those of the fallback.
func (v *view) withLinks(ctx context.Context, dir vfs.Path, infos []vfs.Info) ([]vfs.Info, error) {
	for _, name := range v.children(dir.Path) {
		link, err := v.Stat(ctx, dir.Join(name))
		if _, onlyJava := errors.AsType[*ipo.Unsupported](err); onlyJava || errors.Is(err, fs.ErrNotExist) {
			link, err = ownDir(dir.Join(name)), nil
		}
		if err != nil {
			return nil, err
		}
		infos = slices.DeleteFunc(infos, func(info vfs.Info) bool { return info.Path == link.Path })
		infos = append(infos, link)
	}
	slices.SortFunc(infos, func(a, b vfs.Info) int { return strings.Compare(a.Path.Path, b.Path.Path) })
	return infos, nil
}

func (v *view) Open(ctx context.Context, p vfs.Path, offset, expect int64) (file vfs.Reader, err error) {
	fsys, at, err := v.reach(p)
	if at.own {
		err = syscall.EISDIR
	}
	if err == nil {
		file, err = fsys.Open(ctx, at.target, offset, expect)
	}
	return file, p.Error("open", err)
}

func (v *view) Create(ctx context.Context, p vfs.Path, overwrite bool) (file vfs.Writer, err error) {
	fsys, at, err := v.reachInside(p)
	if err == nil {
		file, err = fsys.Create(ctx, at.target, overwrite)
	}
	return file, p.Error("create", err)
}

func (v *view) Mkdirs(ctx context.Context, p vfs.Path) error {
	if _, mounted := v.mounts[p.Path]; mounted || v.dirs[p.Path] && v.Target(p) == p {
		return nil
	}
	fsys, at, err := v.reachInside(p)
	if err == nil {
		err = fsys.Mkdirs(ctx, at.target)
	}
	return p.Error("mkdirs", err)
}

func (v *view) Rename(ctx context.Context, from, to vfs.Path, overwrite bool) error {
	fsys, source, err := v.reachInside(from)
	if err != nil {
		return from.Error("rename", err)
	}
	_, destination, err := v.reachInside(to)
	if err == nil && !v.mayRename(source, destination) {
		err = fmt.Errorf("that is under another mount point, and %s is %s", strategyKey, v.strategy)
	}
	if err == nil {
		err = fsys.Rename(ctx, source.target, destination.target, overwrite)
	}
	if err != nil {
		return from.Error("rename", fmt.Errorf("to %s: %w", to, err))
	}
	return nil
}

func (v *view) mayRename(from, to place) bool {
	switch v.strategy {
	case "SAME_FILESYSTEM_ACROSS_MOUNTPOINT":
		return from.target.Scheme == to.target.Scheme && from.target.Authority == to.target.Authority
	case "SAME_TARGET_URI_ACROSS_MOUNTPOINT":
		return v.targetOf(from.point) == v.targetOf(to.point)
	}
	return from.point == to.point
}

func (v *view) targetOf(point string) vfs.Path {
	if point == "" {
		return *v.fallback
	}
	return v.mounts[point]
}

func (v *view) Delete(ctx context.Context, p vfs.Path) error {
	if _, err := v.find(p.Path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	fsys, at, err := v.reachInside(p)
	if err == nil {
		err = fsys.Delete(ctx, at.target)
	}
	return p.Error("delete", err)
}

// DelegationTokens implements vfs.TokenIssuer. The AM wants the tokens of all mounts, used or not.
func (v *view) DelegationTokens(ctx context.Context, renewer string) (map[string]security.Token, error) {
	all := make(map[string]security.Token)
	var keyErr error
	for _, root := range v.roots() {
		fsys, _ := v.open(root) // a job that uses what cannot be opened is refused for that path
		issuer, ok := fsys.(vfs.TokenIssuer)
		if !ok {
			continue
		}
		tokens, err := issuer.DelegationTokens(ctx, renewer)
		if err != nil && !errors.Is(err, vfs.ErrKeyToken) {
			return nil, fmt.Errorf("%s: %w", root, err)
		}
		keyErr = cmp.Or(keyErr, err)
		maps.Copy(all, tokens)
	}
	return all, keyErr
}
