package dfs

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

// reader reads a file block by block, each from the first replica that works.
type reader struct {
	cursor
	feed
	block   *hdfspb.LocatedBlock
	shunned map[string]bool // the UUIDs of nodes that have failed, which are tried last
}

// search is the state of the attempts to get the next bytes.
type search struct {
	rounds  int
	renewed bool                   // the block's token
	tried   []string               // in this round, by UUID
	corrupt []*hdfspb.LocatedBlock // each with one replica
	cause   error
}

func newReader(at cursor) (r *reader, err error) {
	r = &reader{cursor: at, shunned: make(map[string]bool)}
	r.in, err = newInbox(at.f.account, r.readAhead())
	return r, err
}

func (r *reader) MoveTo(offset, expect int64) error {
	err := r.moveTo(offset, expect)
	r.hangUp(true)
	if err == nil {
		r.err = r.blocks.path.Error("read", r.in.reserve(r.readAhead()))
	}
	return r.err
}

func (r *reader) readAhead() int { return inboxSize(min(r.horizon.End, r.blocks.end) - r.offset) }

func (r *reader) Read(p []byte) (int, error) { return r.read(p, r.advance, r.flowing) }

// advance gets the next verified bytes.
func (r *reader) advance() error {
	if !r.flowing() {
		r.hangUp(r.blocks.scattered)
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
	r.unread, err = r.next()
	r.offset += int64(len(r.unread))
	return err
}

// connect tries the replicas of the next byte's block until one delivers.
func (r *reader) connect(s *search) error {
	r.horizon.Pass(r.offset)
	for r.ctx.Err() == nil {
		block, end, err := r.blocks.locate(r.ctx, r.offset, r.horizon.End)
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
		err = r.request(r.ctx, r.f, block, r.offset-start, min(end, r.horizon.End)-start)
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
		s.corrupt = append(s.corrupt, replicaAt(r.block, slices.Index(r.block.Nodes, r.node)))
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
	r.reportCorrupt(bad)
}

func (r *reader) Close() error {
	r.free()
	r.end()
	return nil
}
