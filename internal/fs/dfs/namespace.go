package dfs

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

// fileSystem is one HDFS under one task's settings.
type fileSystem struct {
	*settings
	pool     *Pool
	namenode *namenode
	root     vfs.Path // with no path
	config   *conf.Conf
	counters *ipo.Counters
	account  *memory.Account

	encryptionKey atomic.Pointer[hdfspb.EncryptionKey]
}

func (f *fileSystem) counter(s vfs.Statistic) *ipo.Counter { return s.Counter(f.counters, "hdfs") }

func (f *fileSystem) stat(ctx context.Context, p vfs.Path) (*hdfspb.FileStatus, error) {
	var response hdfspb.FileStatusResponse
	err := f.call(ctx, "getFileInfo", &hdfspb.FileStatusRequest{Src: &p.Path}, &response)
	if err == nil && response.Status == nil {
		err = fs.ErrNotExist
	}
	return response.Status, err
}

func describe(p vfs.Path, s *hdfspb.FileStatus) vfs.Info {
	return vfs.Info{
		Path:    p,
		Size:    int64(s.GetLength()),
		IsDir:   s.GetType() == hdfspb.FileStatus_DIRECTORY,
		Perm:    fs.FileMode(s.GetMode().GetBits()).Perm(),
		ModTime: time.UnixMilli(int64(s.GetModifiedMillis())),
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
	var infos []vfs.Info
	request := &hdfspb.ListingRequest{Src: &p.Path, StartAfter: []byte{}, NeedLocations: new(false)}
	for more := true; more; {
		var response hdfspb.ListingResponse
		if err := f.call(ctx, "getListing", request, &response); err != nil {
			return nil, p.Error("list", err)
		}
		page := response.Page
		if page == nil {
			return nil, p.Error("list", fs.ErrNotExist)
		}
		more = page.GetRemaining() > 0 && len(page.Entries) > 0
		if more || infos != nil {
			f.counter(vfs.LargeReadOps).Add(1)
		}
		f.counter(vfs.ReadOps).Add(1)
		for _, entry := range page.Entries { // a file lists itself, with no name
			infos, request.StartAfter = append(infos, describe(p.Join(string(entry.Name)), entry)), entry.Name
		}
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
