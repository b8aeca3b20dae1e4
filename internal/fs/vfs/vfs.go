// Package vfs is the contract between readers and writers of files and the file
// systems under them, with Hadoop's rules for paths, umasks and counters.
package vfs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/security"
)

// FS is a file system as one task sees it. It is safe for concurrent use.
//
// Paths must be qualified, which those from [Qualify] and all that derive from
// them are. Errors other than io.EOF name the path, may wrap an
// *ipo.Unsupported, and match fs.ErrNotExist, fs.ErrExist, fs.ErrPermission and the
// context's error where these are the cause. A context given to Open or Create
// governs the file until it is closed.
type FS interface {
	// Inspect returns an *ipo.Unsupported if the path, or else its nearest
	// existing ancestor, is stored in a way that only Java can handle. It changes
	// nothing and is not counted.
	Inspect(ctx context.Context, p Path) error
	// Stat describes a file or a directory.
	Stat(ctx context.Context, p Path) (Info, error)
	// List describes a directory's entries in the order of their names, or the
	// file itself if p is one.
	List(ctx context.Context, p Path) ([]Info, error)
	// Open reads a file from offset to its end. The caller expects to need about
	// expect bytes, or all of them if expect is [ToEnd]; it may read further.
	Open(ctx context.Context, p Path, offset, expect int64) (Reader, error)
	// Create starts a file, and makes its missing parents.
	Create(ctx context.Context, p Path, overwrite bool) (Writer, error)
	// Mkdirs makes a directory and its missing parents, unless it exists.
	Mkdirs(ctx context.Context, p Path) error
	// Rename gives a file or a directory the path to, whose parent must exist. It
	// never moves into a directory. If to exists, it fails with fs.ErrExist, or
	// with overwrite replaces a file by a file and an empty directory by a
	// directory. An object store needs no parent, and moves one file at a time.
	Rename(ctx context.Context, from, to Path, overwrite bool) error
	// Delete removes a path with all that is under it. A missing path is no error.
	Delete(ctx context.Context, p Path) error
}

// ToEnd tells [FS.Open] that the rest of the file will be read.
const ToEnd = -1

// Info describes a file or a directory.
type Info struct {
	Path    Path
	Size    int64
	IsDir   bool
	Perm    fs.FileMode // the nine permission bits
	ModTime time.Time
}

// Reader is a file open for reading. It belongs to one goroutine, and yields
// only bytes whose checksums, if the file has any, were right. Reads of 64 KiB
// and more are the cheapest.
type Reader interface {
	io.ReadCloser
	// Size returns the length that Stat gave when the file was opened. One that
	// is still being written may yield more.
	Size() int64
	// MoveTo has the next read start at offset. Expect is as for [FS.Open]. The reader
	// keeps what it knows of the file, so this is cheaper than opening it again.
	MoveTo(offset, expect int64) error
}

// Forker is a [Reader] whose requests take so long that several should be under way.
type Forker interface {
	// Fork returns another reader of the same content. It costs no request.
	Fork() Reader
}

// Writer is a file open for writing. It belongs to one goroutine, has its own
// buffer, and its first error sticks. Close returns nil only once the file is
// complete. Close and Abort may both be called, and more than once.
type Writer interface {
	io.WriteCloser
	// Abort frees the writer at once, and leaves an unclosed file incomplete.
	Abort()
}

// Syncer is a [Writer] on which Hadoop's hsync has an effect.
type Syncer interface {
	// SyncOnClose has Close wait until the file's last block is on disk.
	SyncOnClose()
}

// TokenIssuer is an [FS] to which tasks may have to show a token.
type TokenIssuer interface {
	// DelegationTokens returns them by their aliases.
	DelegationTokens(ctx context.Context, renewer string) (map[string]security.Token, error)
}

// ErrKeyToken comes with the other tokens, which serve outside encryption zones.
var ErrKeyToken = errors.New("there is no token for encryption zones")

// Replicator is an [FS] whose files may be plain blocks, which Java's reads get packet by packet.
type Replicator interface {
	// Replicated reports whether a file is. It is not counted.
	Replicated(ctx context.Context, p Path) (bool, error)
}

// Linker is an [FS] whose paths stand for those of others.
type Linker interface {
	// Target returns where a path leads, or the path itself if it is no link.
	Target(p Path) Path
}

// Unsupportedf returns the *ipo.Unsupported of a file system.
func Unsupportedf(format string, args ...any) error {
	return ipo.Unsupportedf(ipo.ReasonFileSystem, format, args...)
}

// ErrChecksum is matched by the error for data that fails its checksum.
var ErrChecksum = errors.New("checksum error")

// CheckOffset returns the error of [FS.Open] for an offset outside the file.
func CheckOffset(offset, size int64) error {
	if offset < 0 || offset > size {
		return fmt.Errorf("the offset %d is outside the file's %d bytes: %w", offset, size, io.ErrUnexpectedEOF)
	}
	return nil
}

// Caller is on whose behalf a file system works.
type Caller struct {
	Config   ipo.Config
	Counters *ipo.Counters   // may be nil
	Account  *memory.Account // pays for the buffers of open files
}

// Client returns a caller outside any task, whose work is neither counted nor limited.
func Client(config ipo.Config) Caller { return Caller{Config: config, Account: memory.Unlimited()} }
