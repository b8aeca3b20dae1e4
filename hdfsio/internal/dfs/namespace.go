package dfs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/colinmarc/hdfs/v2"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/hdfsio/internal/vfs"
	"github.com/tezling/tezling/internal/pb/hdfspb"
)

// fileSystem is one HDFS under one task's settings.
type fileSystem struct {
	*settings
	pool     *Pool
	namenode *namenode
	counters *ipo.Counters
}

func (f *fileSystem) counter(s vfs.Statistic) *ipo.Counter { return s.Counter(f.counters, "hdfs") }

func (f *fileSystem) stat(ctx context.Context, p vfs.Path) (fs.FileInfo, error) {
	l, err := f.library(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer l.close()
	return l.Stat(p.Path)
}

func describe(p vfs.Path, info fs.FileInfo) vfs.Info {
	return vfs.Info{Path: p, Size: info.Size(), IsDir: info.IsDir(), Perm: info.Mode().Perm(), ModTime: info.ModTime()}
}

func status(info fs.FileInfo) *hdfs.FileStatus {
	s, _ := info.Sys().(*hdfs.FileStatus) // its getters take nil
	return s
}

// checkStorage returns an *ipo.Unsupported for a path that only Java can handle.
func checkStorage(p vfs.Path, info fs.FileInfo) error {
	const encryptedFlag = 2
	switch s := status(info); {
	case s.GetEcPolicy() != nil:
		return vfs.Unsupportedf("%s is erasure-coded", p)
	case s.GetFileEncryptionInfo() != nil || s.GetFlags()&encryptedFlag != 0:
		return vfs.Unsupportedf("%s is in an encryption zone", p)
	case info.Mode()&fs.ModeSymlink != 0:
		return vfs.Unsupportedf("%s is a symbolic link", p)
	}
	return nil
}

func (f *fileSystem) Inspect(ctx context.Context, p vfs.Path) error {
	if _, err := f.serverDefaults(ctx); err != nil {
		return p.Error("inspect", err)
	}
	for {
		info, err := f.stat(ctx, p)
		if err == nil {
			return checkStorage(p, info)
		}
		if !errors.Is(err, fs.ErrNotExist) || p == p.Dir() {
			return p.Error("inspect", err)
		}
		p = p.Dir()
	}
}

func (f *fileSystem) Stat(ctx context.Context, p vfs.Path) (vfs.Info, error) {
	f.counter(vfs.ReadOps).Add(1)
	info, err := f.stat(ctx, p)
	if err != nil {
		return vfs.Info{}, p.Error("stat", err)
	}
	return describe(p, info), nil
}

func (f *fileSystem) List(ctx context.Context, p vfs.Path) ([]vfs.Info, error) {
	l, err := f.library(ctx, nil)
	if err != nil {
		return nil, p.Error("list", err)
	}
	defer l.close()
	self, err := l.Stat(p.Path)
	if err != nil {
		return nil, p.Error("list", err)
	}
	if !self.IsDir() {
		f.counter(vfs.ReadOps).Add(1)
		return []vfs.Info{describe(p, self)}, nil
	}
	entries, err := l.ReadDir(p.Path)
	if err != nil {
		return nil, p.Error("list", err)
	}
	f.counter(vfs.ReadOps).Add(l.pages)
	if l.pages > 1 {
		f.counter(vfs.LargeReadOps).Add(l.pages)
	}
	infos := make([]vfs.Info, len(entries))
	for i, entry := range entries {
		infos[i] = describe(p.Join(entry.Name()), entry)
	}
	// The NameNode's own order takes bytes as signed.
	slices.SortFunc(infos, func(a, b vfs.Info) int { return strings.Compare(a.Path.Path, b.Path.Path) })
	return infos, nil
}

func permission(mode fs.FileMode) *hdfspb.Permission {
	return &hdfspb.Permission{Bits: new(uint32(mode))}
}

func (f *fileSystem) Mkdirs(ctx context.Context, p vfs.Path) error {
	f.counter(vfs.WriteOps).Add(1)
	return p.Error("mkdirs", f.call(ctx, "mkdirs", &hdfspb.MkdirsRequest{
		Src:          &p.Path,
		Masked:       permission(fs.ModePerm &^ f.umask),
		Unmasked:     permission(fs.ModePerm),
		CreateParent: new(true),
	}, nil))
}

func (f *fileSystem) Rename(ctx context.Context, from, to vfs.Path, overwrite bool) error {
	f.counter(vfs.WriteOps).Add(1)
	if err := f.call(ctx, "rename2", &hdfspb.RenameRequest{Src: &from.Path, Dst: &to.Path, Overwrite: &overwrite}, nil); err != nil {
		return from.Error("rename", fmt.Errorf("to %s: %w", to, err))
	}
	return nil
}

func (f *fileSystem) Delete(ctx context.Context, p vfs.Path) error {
	f.counter(vfs.WriteOps).Add(1)
	return p.Error("delete", f.call(ctx, "delete", &hdfspb.DeleteRequest{Src: &p.Path, Recursive: new(true)}, nil))
}
