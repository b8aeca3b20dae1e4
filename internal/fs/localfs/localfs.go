// Package localfs is Hadoop's LocalFileSystem, for file: paths.
//
// Beside each file NAME lies a hidden file .NAME.crc:
//
//	"crc\x00" | chunk size, int32 | CRC-32 (IEEE) of each chunk, uint32 ...
//
// Numbers are big-endian, and the last chunk may be short. A file without one
// is read unchecked. As in Java, the bytes of both are counted, and operations
// are not. A system call cannot be interrupted, so cancellation takes effect
// between two of them.
package localfs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/fs/vfs"
)

const (
	sumsMagic    = "crc\x00"
	sumsHeader   = 8
	sumSize      = 4
	maxChunkSize = 16 << 20
	bufferSize   = 256 << 10
)

type fileSystem struct {
	counters  *ipo.Counters
	account   *memory.Account
	umask     fs.FileMode
	chunkSize int
	verify    bool
}

// New returns the local file system. It does no I/O.
func New(caller vfs.Caller) (vfs.FS, error) {
	c := conf.Over(caller.Config)
	if err := vfs.Require(c, "fs.file.impl", "org.apache.hadoop.fs.LocalFileSystem"); err != nil {
		return nil, err
	}
	umask, err := vfs.Umask(c)
	if err != nil {
		return nil, err
	}
	chunkSize, verify := c.Int("file.bytes-per-checksum", 512), c.Bool("fs.file.checksum.verify", true)
	if err := c.Err(); err != nil {
		return nil, err
	}
	if chunkSize <= 0 || chunkSize > maxChunkSize {
		return nil, fmt.Errorf("file.bytes-per-checksum is %d; set it to a number from 1 to %d", chunkSize, maxChunkSize)
	}
	return &fileSystem{counters: caller.Counters, account: caller.Account, umask: umask, chunkSize: chunkSize, verify: verify}, nil
}

func sumsPath(p vfs.Path) string { return p.Dir().Join("." + p.Name() + ".crc").Path }

func isSumsName(name string) bool {
	return strings.HasPrefix(name, ".") && strings.HasSuffix(name, ".crc")
}

// isMissing also covers names that cannot exist, such as those under a file, and
// links that lead in a circle.
func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG) || errors.Is(err, syscall.ELOOP)
}

func removeSums(p vfs.Path) error {
	if err := os.Remove(sumsPath(p)); !isMissing(err) {
		return err
	}
	return nil
}

func (*fileSystem) Inspect(context.Context, vfs.Path) error { return nil }

func (*fileSystem) Stat(ctx context.Context, p vfs.Path) (vfs.Info, error) {
	if err := ctx.Err(); err != nil {
		return vfs.Info{}, p.Error("stat", err)
	}
	info, err := os.Stat(p.Path)
	if isMissing(err) {
		err = syscall.ENOENT
	}
	if err != nil {
		return vfs.Info{}, p.Error("stat", err)
	}
	return vfs.Info{Path: p, Size: info.Size(), IsDir: info.IsDir(), Perm: info.Mode().Perm(), ModTime: info.ModTime()}, nil
}

func (l *fileSystem) List(ctx context.Context, p vfs.Path) ([]vfs.Info, error) {
	self, err := l.Stat(ctx, p)
	if err != nil {
		return nil, err
	}
	if !self.IsDir {
		return []vfs.Info{self}, nil
	}
	entries, err := os.ReadDir(p.Path)
	if err != nil {
		return nil, p.Error("list", err)
	}
	infos := make([]vfs.Info, 0, len(entries))
	for _, entry := range entries {
		if isSumsName(entry.Name()) {
			continue
		}
		switch info, err := l.Stat(ctx, p.Join(entry.Name())); {
		case err == nil:
			infos = append(infos, info)
		case !isMissing(err): // else it was just removed, or is a dangling link
			return nil, err
		}
	}
	return infos, nil
}

func (l *fileSystem) Mkdirs(ctx context.Context, p vfs.Path) error {
	if err := ctx.Err(); err != nil {
		return p.Error("mkdirs", err)
	}
	return p.Error("mkdirs", l.mkdirs(p.Path))
}

// mkdirs is os.MkdirAll with the job's umask in place of the process's.
func (l *fileSystem) mkdirs(dir string) error {
	mode := fs.ModePerm &^ l.umask
	err := os.Mkdir(dir, mode)
	if parent := path.Dir(dir); errors.Is(err, fs.ErrNotExist) && parent != dir {
		if err := l.mkdirs(parent); err != nil {
			return err
		}
		err = os.Mkdir(dir, mode)
	}
	info, statErr := os.Stat(dir)
	switch {
	case statErr != nil || !info.IsDir():
		return err
	case err == nil && info.Mode().Perm() != mode:
		return os.Chmod(dir, mode|info.Mode()&fs.ModeSetgid)
	}
	return nil
}

func (*fileSystem) Rename(ctx context.Context, from, to vfs.Path, overwrite bool) error {
	err := ctx.Err()
	if err == nil {
		err = rename(from, to, overwrite)
	}
	if err != nil {
		return from.Error("rename", fmt.Errorf("to %s: %w", to, err))
	}
	return nil
}

func rename(from, to vfs.Path, overwrite bool) error {
	if _, err := os.Lstat(from.Path); err != nil {
		return errors.Unwrap(err)
	}
	if _, err := os.Lstat(to.Path); from.Path == to.Path || err == nil && !overwrite {
		return syscall.EEXIST
	}
	// Unlike os.Rename, the system call replaces an empty directory.
	if err := syscall.Rename(from.Path, to.Path); err != nil {
		return err
	}
	if err := os.Rename(sumsPath(from), sumsPath(to)); !isMissing(err) {
		return err
	}
	return removeSums(to)
}

func (*fileSystem) Delete(ctx context.Context, p vfs.Path) error {
	if err := ctx.Err(); err != nil {
		return p.Error("delete", err)
	}
	if err := os.RemoveAll(p.Path); err != nil && !isMissing(err) {
		return p.Error("delete", err)
	}
	return p.Error("delete", removeSums(p))
}
