package dfs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

const (
	minReadAhead = 4 << 10
	// The kernel holds megabytes more. This much stays in the processor's cache
	// between the system call, the checksums and the copy.
	maxReadAhead = 512 << 10
	// A reader of a split goes a little past its end, to finish the last record.
	firstOverrun = 64 << 10
	// far lies beyond the end of any file, yet a few of it do not overflow.
	far = math.MaxInt64 / 4
)

// reader reads a file block by block, each from the first replica that works.
type reader struct {
	ctx    context.Context
	f      *fileSystem
	blocks *blockMap
	count  *ipo.Counter
	in     *inbox
	err    error

	unread  []byte // verified, and borrowed from in
	offset  int64  // of the byte after those
	horizon int64  // DataNodes are asked for nothing beyond it
	overrun int64  // how far it moves when it is reached

	source  *blockReader // nil between ranges
	block   *hdfspb.LocatedBlock
	node    *hdfspb.Datanode
	shunned map[string]bool // the UUIDs of nodes that have failed, which are tried last

	idle   *socket // between ranges; may be nil
	idleAt string  // the UUID of its node
}

// search is the state of the attempts to get the next bytes.
type search struct {
	rounds  int
	renewed bool                   // the block's token
	tried   []string               // in this round, by UUID
	corrupt []*hdfspb.LocatedBlock // each with one replica
	cause   error
}

func (f *fileSystem) Open(ctx context.Context, p vfs.Path, offset, expect int64) (vfs.Reader, error) {
	f.counter(vfs.ReadOps).Add(1)
	from := max(0, min(offset, far))
	r := &reader{
		ctx: ctx, f: f, count: f.counter(vfs.BytesRead), shunned: make(map[string]bool),
		offset: offset, horizon: from + bounded(expect) + firstOverrun, overrun: firstOverrun,
	}
	_, err := f.serverDefaults(ctx)
	if err == nil {
		r.blocks, err = f.mapBlocks(ctx, p, from, r.horizon)
	}
	if err == nil {
		err = vfs.CheckOffset(offset, r.blocks.end)
	}
	if err == nil {
		r.in, err = newInbox(f.account, r.readAhead())
	}
	if err != nil {
		return nil, p.Error("open", err)
	}
	return r, nil
}

func bounded(expect int64) int64 {
	if expect < 0 {
		return far
	}
	return min(expect, far)
}

func (r *reader) Size() int64 { return r.blocks.size }

func (r *reader) MoveTo(offset, expect int64) error {
	if r.err != nil && !errors.Is(r.err, io.EOF) {
		return r.err
	}
	r.blocks.scattered = true
	r.hangUp()
	err := vfs.CheckOffset(offset, r.blocks.end)
	if err == nil {
		r.unread, r.offset = nil, offset
		r.horizon, r.overrun = offset+bounded(expect), firstOverrun
		err = r.in.reserve(r.readAhead())
	}
	r.err = r.blocks.path.Error("read", err)
	return r.err
}

func (r *reader) readAhead() int {
	return int(min(minReadAhead+min(r.horizon, r.blocks.end)-r.offset, maxReadAhead))
}

func (r *reader) Read(p []byte) (n int, err error) {
	// Filling p stops where it would take a new connection, which the caller may
	// never need.
	for r.err == nil && n < len(p) && (n == 0 || len(r.unread) > 0 || r.source != nil && !r.source.done()) {
		if len(r.unread) == 0 {
			r.err = r.advance()
		}
		copied := copy(p[n:], r.unread)
		r.unread, n = r.unread[copied:], n+copied
	}
	if n == 0 {
		return 0, r.err
	}
	r.count.Add(int64(n))
	return n, nil
}

// advance gets the next verified bytes.
func (r *reader) advance() error {
	if r.source != nil && r.source.done() {
		r.hangUp()
	}
	if r.offset == r.blocks.end {
		return io.EOF
	}
	var s search
	if r.source != nil && r.ctx.Err() == nil {
		err := r.receive()
		if err == nil {
			return nil
		}
		// A DataNode drops a reader that pauses for long, so it gets another chance.
		if errors.Is(err, vfs.ErrChecksum) {
			r.blame(&s, err)
		}
	}
	return r.blocks.path.Error("read", r.connect(&s))
}

func (r *reader) receive() (err error) {
	if r.unread, err = r.source.next(); err != nil {
		r.hangUp()
	}
	r.offset += int64(len(r.unread))
	return err
}

// connect tries the replicas of the next byte's block until one delivers.
func (r *reader) connect(s *search) error {
	if r.offset >= r.horizon {
		r.overrun = min(4*r.overrun, 1<<40)
		r.horizon = r.offset + r.overrun
	}
	for r.ctx.Err() == nil {
		block, end, err := r.blocks.locate(r.ctx, r.offset, r.horizon)
		if err != nil {
			return err
		}
		r.block, r.node = block, r.choose(block, s)
		if r.node == nil {
			if err := r.nextRound(s); err != nil {
				return err
			}
			continue
		}
		start := int64(block.GetOffset())
		r.source, err = r.request(r.offset-start, min(end, r.horizon)-start)
		if err == nil {
			err = r.receive()
		}
		switch {
		case err == nil:
			r.report(s)
			return nil
		case errors.Is(err, errTokenRefused) && !s.renewed: // it has expired, for all nodes alike
			s.renewed = true
			r.blocks.forget()
		default:
			r.blame(s, err)
		}
	}
	return r.ctx.Err()
}

// request asks the chosen node for a range of the block, on the last connection if it is
// still good. A DataNode drops one that has been idle for a few seconds.
func (r *reader) request(from, to int64) (*blockReader, error) {
	if conn := r.idle; conn != nil && r.idleAt == r.node.Id.GetUuid() {
		r.idle = nil
		if source, err := requestBlock(conn, r.in, r.block, from, to); err == nil {
			return source, nil
		}
	}
	r.dropIdle()
	conn, err := r.f.dialDatanode(r.ctx, r.node, r.block.Token, r.f.socketTimeout)
	if err != nil {
		return nil, err
	}
	return requestBlock(conn, r.in, r.block, from, to)
}

// choose keeps to the NameNode's order, which has the nearest node first.
func (r *reader) choose(block *hdfspb.LocatedBlock, s *search) (fallback *hdfspb.Datanode) {
	for _, node := range block.Nodes {
		switch id := node.Id.GetUuid(); {
		case slices.Contains(s.tried, id):
		case !r.shunned[id]:
			return node
		case fallback == nil:
			fallback = node
		}
	}
	return fallback
}

func (r *reader) blame(s *search, err error) {
	id := r.node.Id.GetUuid()
	s.tried, r.shunned[id] = append(s.tried, id), true
	corrupt := errors.Is(err, vfs.ErrChecksum)
	if corrupt || !errors.Is(s.cause, vfs.ErrChecksum) {
		s.cause = &nodeError{r.node, err}
	}
	if corrupt && checkReplicas(r.block) == nil &&
		!slices.ContainsFunc(s.corrupt, func(b *hdfspb.LocatedBlock) bool { return b.Nodes[0].Id.GetUuid() == id }) {
		b, i := r.block, slices.Index(r.block.Nodes, r.node)
		s.corrupt = append(s.corrupt, &hdfspb.LocatedBlock{
			Block: b.Block, Offset: b.Offset, Corrupt: new(false), Token: b.Token,
			Nodes: b.Nodes[i : i+1], StorageTypes: b.StorageTypes[i : i+1], StorageIds: b.StorageIds[i : i+1],
		})
	}
}

// nextRound prepares to try all replicas again, or returns why reading must end.
func (r *reader) nextRound(s *search) error {
	if s.rounds >= r.f.readRetries {
		// If several replicas all look corrupt, the fault may be on this machine.
		if len(r.block.Nodes) == 1 {
			r.report(s)
		}
		if s.cause == nil {
			s.cause = errors.New("the NameNode knows of no replica")
		}
		return fmt.Errorf("no DataNode can serve byte %d; see hdfs fsck: %w", r.offset, s.cause)
	}
	r.blocks.forget()
	pause := r.f.roundPause(s.rounds)
	s.rounds, s.tried = s.rounds+1, nil
	return pauseFor(r.ctx, pause)
}

// roundPause is Java's pause after so many earlier rounds. Its random part keeps
// the readers of a lost block from asking the NameNode all at once.
func (s *settings) roundPause(rounds int) time.Duration {
	steps := float64(rounds) + float64(rounds+1)*rand.Float64()
	return time.Duration(steps * float64(s.readRetryStep))
}

// report tells the NameNode of corrupt replicas, so that it replaces them.
func (r *reader) report(s *search) {
	bad := slices.DeleteFunc(s.corrupt, func(b *hdfspb.LocatedBlock) bool { // one that has since delivered is sound
		return b.Nodes[0].Id.GetUuid() == r.node.GetId().GetUuid()
	})
	if len(bad) > 0 {
		// The read does not depend on it, and the DataNode's scanner finds them too.
		_ = r.f.call(r.ctx, "reportBadBlocks", &hdfspb.ReportBadBlocksRequest{Blocks: bad}, nil)
	}
}

// hangUp ends a range. A reader that moves about keeps the connection for the next.
func (r *reader) hangUp() {
	if r.source == nil {
		return
	}
	if r.source.finish() && r.blocks.scattered {
		r.idle, r.idleAt = r.source.conn, r.node.Id.GetUuid()
	} else {
		_ = r.source.conn.Close() // cannot fail
	}
	r.source = nil
}

func (r *reader) dropIdle() {
	if r.idle != nil {
		_ = r.idle.Close() // cannot fail
		r.idle = nil
	}
}

func (r *reader) Close() error {
	r.hangUp()
	r.dropIdle()
	r.in.free()
	r.unread, r.err = nil, r.blocks.path.Error("read", fs.ErrClosed)
	return nil
}
