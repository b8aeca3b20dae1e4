package dfs

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

// errBlockLost says that no DataNode is left to ask for an inner block.
var errBlockLost = errors.New("an inner block is lost")

// stripedReader reads an erasure-coded file cell by cell, with a connection to each
// block of a group. Only a stripe with a lost cell is copied and decoded.
type stripedReader struct {
	cursor
	coding
	group  *hdfspb.LocatedBlock
	lanes  []readLane // by index
	repair repair

	failed  map[string]error // by UUID, the nodes that are not asked again in this round
	corrupt []*hdfspb.LocatedBlock
}

// readLane reads one inner block.
type readLane struct {
	feed
	unread []byte // borrowed from the feed
	at     int64  // their offset in the block
}

func newStripedReader(at cursor, policy *hdfspb.CodingPolicy) (*stripedReader, error) {
	c, err := codingOf(policy)
	if err != nil {
		return nil, err
	}
	return &stripedReader{cursor: at, coding: c, lanes: make([]readLane, c.data+c.parity), failed: make(map[string]error)}, nil
}

func (r *stripedReader) MoveTo(offset, expect int64) error {
	err := r.moveTo(offset, expect)
	r.hangUp()
	return err
}

func (r *stripedReader) Read(p []byte) (int, error) {
	return r.read(p, r.advance, func() bool { return r.offset < r.horizon.End })
}

// advance gets the next verified bytes.
func (r *stripedReader) advance() error {
	if r.offset == r.blocks.end {
		return io.EOF
	}
	r.horizon.Pass(r.offset)
	err := r.deliver()
	for round := 0; errors.Is(err, errBlockLost) && round < r.f.readRetries; round++ {
		clear(r.failed)
		r.blocks.forget()
		err = pauseFor(r.ctx, r.f.roundPause(round))
		if err == nil {
			err = r.deliver()
		}
	}
	if err != nil {
		return r.blocks.path.Error("read", r.explain(err))
	}
	r.offset += int64(len(r.unread))
	r.reportCorrupt(r.corrupt)
	r.corrupt = nil
	return nil
}

func (r *stripedReader) explain(err error) error {
	if !errors.Is(err, errBlockLost) {
		return err
	}
	err = fmt.Errorf("byte %d cannot be rebuilt, since more blocks of its group are lost than the %d that %s allows; see hdfs fsck", r.offset, r.parity, r.coding)
	for _, id := range slices.Sorted(maps.Keys(r.failed)) {
		err = fmt.Errorf("%w; %w", err, r.failed[id])
	}
	return err
}

// deliver sets unread to the bytes at offset.
func (r *stripedReader) deliver() error {
	end, err := r.locate()
	if err != nil {
		return err
	}
	start := int64(r.group.GetOffset())
	from, to := r.offset-start, min(end, r.horizon.End)-start
	index, inner := r.place(from)
	if !r.repair.holds(inner) {
		if r.intact(from, to) {
			needed := r.innerSize(to, index)
			r.unread, err = r.take(index, inner, min(needed, inner-inner%r.cell+r.cell), needed)
			if !errors.Is(err, errBlockLost) {
				return err
			}
		}
		if err := r.rebuild(from, to); err != nil {
			return err
		}
	}
	r.unread = r.repair.bytes(index, inner, r.innerSize(end-start, index))
	return nil
}

// locate finds the group of the next byte, and returns where it ends.
func (r *stripedReader) locate() (int64, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	group, end, err := r.blocks.locate(r.ctx, r.offset, r.horizon.End)
	if err != nil {
		return 0, err
	}
	if !sameBlock(group, r.group) {
		r.hangUp()
		r.repair.forget()
		// A node that is down stays shunned, since each try may cost a timeout.
		maps.DeleteFunc(r.failed, func(_ string, err error) bool { return errors.Is(err, vfs.ErrChecksum) })
	}
	r.group = group
	return end, checkGroup(group)
}

// intact reports whether the part of a range that lies in its first stripe has no lost cell.
func (r *stripedReader) intact(from, to int64) bool {
	first, _ := r.place(from)
	last, _ := r.place(min(to, from-from%r.stripe()+r.stripe()) - 1)
	for index := first; index <= last; index++ {
		if r.location(index) < 0 {
			return false
		}
	}
	return true
}

// location returns where to ask for an inner block, or -1.
func (r *stripedReader) location(index int) int {
	for i, held := range r.group.Indexes {
		if int(held) == index && r.failed[r.group.Nodes[i].Id.GetUuid()] == nil {
			return i
		}
	}
	return -1
}

// take borrows the first bytes of a range of an inner block. A new request reaches to ahead.
func (r *stripedReader) take(index int, from, to, ahead int64) ([]byte, error) {
	lane := &r.lanes[index]
	if lane.at != from || len(lane.unread) == 0 && !lane.flowing() {
		lane.stop(r.blocks.scattered)
	}
	if len(lane.unread) == 0 && lane.flowing() {
		// A DataNode drops a reader that pauses for long, so a failure gets another chance.
		lane.unread, _ = lane.next()
	}
	if len(lane.unread) == 0 {
		if err := r.connect(index, from, ahead); err != nil {
			return nil, err
		}
	}
	n := min(int64(len(lane.unread)), to-from)
	data := lane.unread[:n]
	lane.unread, lane.at = lane.unread[n:], from+n
	return data, nil
}

// connect tries the locations of an inner block until one delivers.
func (r *stripedReader) connect(index int, from, to int64) error {
	lane := &r.lanes[index]
	if err := lane.reserve(r.f.account, inboxSize(to-from)); err != nil {
		return err
	}
	for renewed := false; r.ctx.Err() == nil; {
		location := r.location(index)
		if location < 0 {
			return errBlockLost
		}
		block := r.innerBlock(r.group, location)
		lane.node = block.Nodes[0]
		err := lane.request(r.ctx, r.f, block, from, to)
		if err == nil {
			lane.unread, err = lane.next()
		}
		switch {
		case err == nil:
			return nil
		case errors.Is(err, errTokenRefused) && !renewed:
			renewed = true
			r.blocks.forget()
			if _, err := r.locate(); err != nil {
				return err
			}
		default:
			r.blame(block, err)
		}
	}
	return r.ctx.Err()
}

func (r *stripedReader) blame(block *hdfspb.LocatedBlock, err error) {
	node := block.Nodes[0]
	r.failed[node.Id.GetUuid()] = &nodeError{node, err}
	if errors.Is(err, vfs.ErrChecksum) {
		r.corrupt = append(r.corrupt, block)
	}
}

func (l *readLane) reserve(account *memory.Account, size int) error {
	if l.in != nil {
		return l.in.reserve(size)
	}
	in, err := newInbox(account, size)
	if err == nil {
		l.in = in
	}
	return err
}

func (l *readLane) stop(keep bool) {
	l.hangUp(keep)
	l.unread = nil
}

func (r *stripedReader) hangUp() {
	for i := range r.lanes {
		r.lanes[i].stop(r.blocks.scattered)
	}
}

func (r *stripedReader) Close() error {
	for i := range r.lanes {
		r.lanes[i].free()
	}
	r.repair.free()
	r.end()
	return nil
}
