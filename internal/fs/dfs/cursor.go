package dfs

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

const (
	minReadAhead = 4 << 10
	// The kernel holds megabytes more. This much stays in the processor's cache
	// between the system call, the checksums and the copy.
	maxReadAhead = 512 << 10
)

// cursor is a reader's place in a file, however its blocks are stored.
type cursor struct {
	ctx    context.Context
	f      *fileSystem
	blocks *blockMap
	count  *ipo.Counter
	err    error

	unread  []byte // verified, and borrowed
	offset  int64  // of the byte after those
	horizon vfs.Horizon
}

func (f *fileSystem) Open(ctx context.Context, p vfs.Path, offset, expect int64) (vfs.Reader, error) {
	f.counter(vfs.ReadOps).Add(1)
	r, err := f.open(ctx, p, offset, expect)
	if err != nil {
		return nil, p.Error("open", err)
	}
	return r, nil
}

func (f *fileSystem) open(ctx context.Context, p vfs.Path, offset, expect int64) (vfs.Reader, error) {
	from := max(0, min(offset, vfs.Far))
	at := cursor{ctx: ctx, f: f, count: f.counter(vfs.BytesRead), offset: offset, horizon: vfs.FirstHorizon(from, expect)}
	_, err := f.serverDefaults(ctx)
	if err == nil {
		at.blocks, err = f.mapBlocks(ctx, p, from, at.horizon.End)
	}
	if err == nil {
		err = vfs.CheckOffset(offset, at.blocks.end)
	}
	if err != nil {
		return nil, err
	}
	encryption := at.blocks.known.Encryption
	if encryption == nil {
		return at.reader()
	}
	key, err := f.fileKey(ctx, encryption)
	if err != nil {
		return nil, err
	}
	sealed, err := at.reader()
	return &decrypter{Reader: sealed, key: key, stream: key.streamAt(offset)}, err
}

func (c *cursor) reader() (vfs.Reader, error) {
	if coding := c.blocks.known.Coding; coding != nil {
		return newStripedReader(*c, coding)
	}
	return newReader(*c)
}

// inboxSize returns the read-ahead for a request of so many bytes.
func inboxSize(bytes int64) int { return int(min(minReadAhead+bytes, maxReadAhead)) }

func (c *cursor) Size() int64 { return c.blocks.size }

func (c *cursor) moveTo(offset, expect int64) error {
	if c.err != nil && !errors.Is(c.err, io.EOF) {
		return c.err
	}
	c.blocks.scattered = true
	c.unread, c.err = nil, c.blocks.path.Error("read", vfs.CheckOffset(offset, c.blocks.end))
	if c.err == nil {
		c.offset, c.horizon = offset, vfs.HorizonAt(offset, expect)
	}
	return c.err
}

// read fills p with what advance gets. It stops where no more is flowing, since
// that would take a new connection, which the caller may never need.
func (c *cursor) read(p []byte, advance func() error, flowing func() bool) (n int, err error) {
	for c.err == nil && n < len(p) && (n == 0 || len(c.unread) > 0 || flowing()) {
		if len(c.unread) == 0 {
			c.err = advance()
		}
		copied := copy(p[n:], c.unread)
		c.unread, n = c.unread[copied:], n+copied
	}
	if n == 0 {
		return 0, c.err
	}
	c.count.Add(int64(n))
	return n, nil
}

// reportCorrupt tells the NameNode of replicas that it should replace.
func (c *cursor) reportCorrupt(replicas []*hdfspb.LocatedBlock) {
	if len(replicas) > 0 {
		// The read does not depend on it, and the DataNode's scanner finds them too.
		_ = c.f.call(c.ctx, "reportBadBlocks", &hdfspb.ReportBadBlocksRequest{Blocks: replicas}, nil)
	}
}

func (c *cursor) end() { c.unread, c.err = nil, c.blocks.path.Error("read", fs.ErrClosed) }
