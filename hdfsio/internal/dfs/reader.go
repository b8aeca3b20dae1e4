package dfs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"syscall"
	"time"

	"github.com/colinmarc/hdfs/v2"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/hdfsio/internal/vfs"
	"github.com/tezling/tezling/internal/memory"
)

const (
	minReadAhead = 4 << 10
	maxReadAhead = 256 << 10
)

// reader guards the library's reader, which may seek wrongly once it has read,
// hands out unchecked bytes when a connection breaks, and never asks again
// where the blocks are. After any failure it starts afresh at its own offset.
type reader struct {
	ctx    context.Context
	f      *fileSystem
	path   vfs.Path
	info   fs.FileInfo
	offset int64
	count  *ipo.Counter
	buffer *memory.Buffer
	err    error

	library *library
	file    *hdfs.FileReader // nil after a failure
	conn    *readAhead       // the latest connection to a DataNode
}

func (f *fileSystem) Open(ctx context.Context, p vfs.Path, offset, expect int64) (vfs.Reader, error) {
	f.counter(vfs.ReadOps).Add(1)
	size := int64(maxReadAhead)
	if expect != vfs.ToEnd {
		size = max(minReadAhead, min(expect, size))
	}
	buffer, err := memory.From(ctx).Alloc(memory.Files, int(size))
	if err != nil {
		return nil, p.Error("open", err)
	}
	r := &reader{ctx: ctx, f: f, path: p, offset: offset, count: f.counter(vfs.BytesRead), buffer: buffer}
	if err := r.open(); err != nil {
		_ = r.Close() // cannot fail
		return nil, p.Error("open", err)
	}
	return r, nil
}

func (r *reader) open() (err error) {
	if r.library, err = r.f.library(r.ctx, r.dial); err != nil {
		return err
	}
	info, err := r.library.Stat(r.path.Path)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return syscall.EISDIR
	case r.info == nil:
		r.info = info
	case status(info).GetFileId() != status(r.info).GetFileId():
		return errors.New("the file was replaced while it was being read")
	}
	if err := checkStorage(r.path, info); err != nil {
		return err
	}
	if r.file, err = r.library.Open(r.path.Path); err != nil {
		return err
	}
	// An empty read fetches the blocks, and so the length of a file that is still
	// being written. It opens no block, which keeps the seek safe.
	if _, err := r.file.Read(nil); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if _, err := r.file.Seek(r.offset, io.SeekStart); err != nil {
		return vfs.CheckOffset(r.offset, info.Size())
	}
	return nil
}

func (r *reader) dial(_ context.Context, _, address string) (net.Conn, error) {
	r.hangUp() // the library forgets to close a connection that failed
	s, err := r.f.dialDatanode(r.ctx, address, r.f.socketTimeout)
	if err != nil {
		return nil, err
	}
	r.conn = &readAhead{socket: s, buffer: r.buffer.B}
	return r.conn, nil
}

func (r *reader) Size() int64 { return r.info.Size() }

func (r *reader) Read(p []byte) (int, error) {
	for failures := 0; r.err == nil; failures++ {
		n, err := r.readChecked(p)
		if err == nil || err == io.EOF { //nolint:errorlint // a wrapped EOF is a failure
			r.offset += int64(n)
			r.count.Add(int64(n))
			return n, err
		}
		r.drop()
		r.err = r.path.Error("read", r.retry(err, failures))
	}
	return 0, r.err
}

func (r *reader) readChecked(p []byte) (n int, err error) {
	defer func() {
		if cause := recover(); cause != nil { // the library trusts the lengths in a packet
			n, err = 0, fmt.Errorf("a DataNode sent a malformed packet: %v", cause)
		}
	}()
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err = r.file.Read(p)
	if n > 0 && r.conn != nil && r.conn.err != nil {
		return 0, r.conn.err
	}
	return n, err
}

// retry opens the file again, or returns why reading must end.
func (r *reader) retry(cause error, failures int) error {
	switch {
	case r.ctx.Err() != nil:
		return r.ctx.Err()
	case failures >= r.f.readRetries && cause.Error() == "invalid checksum":
		return fmt.Errorf("%w at byte %d, and no other replica is readable; see hdfs fsck", vfs.ErrChecksum, r.offset)
	case failures >= r.f.readRetries:
		return fmt.Errorf("no DataNode can serve byte %d; see hdfs fsck: %w", r.offset, cause)
	}
	if err := sleep(r.ctx, time.Duration(failures)*r.f.readRetryStep); err != nil {
		return err
	}
	return r.open()
}

func (r *reader) hangUp() {
	if r.conn != nil {
		_ = r.conn.Close() // cannot fail
		r.conn = nil
	}
}

func (r *reader) drop() {
	r.hangUp()
	if r.library != nil {
		r.library.close()
	}
	r.library, r.file = nil, nil
}

func (r *reader) Close() error {
	r.drop()
	r.buffer.Free()
	r.err = r.path.Error("read", fs.ErrClosed)
	return nil
}

// readAhead turns the library's several small reads per packet into one system
// call for several packets, and remembers whether one of them failed.
type readAhead struct {
	*socket
	buffer, unread []byte
	err            error
}

func (c *readAhead) Read(p []byte) (int, error) {
	if len(c.unread) == 0 {
		var n int
		if n, c.err = c.socket.Read(c.buffer); c.err != nil {
			return 0, c.err
		}
		c.unread = c.buffer[:n]
	}
	n := copy(p, c.unread)
	c.unread = c.unread[n:]
	return n, nil
}
