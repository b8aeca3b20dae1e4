package dfs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"syscall"
	"time"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

// striper takes the packets of an erasure-coded file to the blocks of its groups. It adds
// each to the stripe's parity, and keeps none: a connection that breaks fails the file.
// A DataNode that cannot be reached at all is left out, as far as the parity allows.
type striper struct {
	*openFile
	coding

	packet []byte         // the window's room
	sums   *memory.Buffer // the stripe's parity cells

	group *hdfspb.LocatedBlock // nil between groups
	size  int64                // its bytes so far
	lanes []writeLane          // by index
}

// writeLane writes one inner block.
type writeLane struct {
	block       *hdfspb.LocatedBlock // nil if it is left out
	pipe        *pipeline            // nil until it has data
	acked, next int64                // the packets between these are in flight
	sentBytes   int64
}

func newStriper(file *openFile, policy *hdfspb.CodingPolicy) (*striper, error) {
	c, err := codingOf(policy)
	if err != nil {
		return nil, err
	}
	if c.cell%int64(file.f.chunkSize) != 0 {
		return nil, fmt.Errorf("dfs.bytes-per-checksum is %d; set it to a divisor of the cells of %s", file.f.chunkSize, c)
	}
	return &striper{openFile: file, coding: c, lanes: make([]writeLane, c.data+c.parity)}, nil
}

func (s *striper) room() (_ []byte, err error) {
	if s.sums == nil {
		s.sums, err = s.f.account.Alloc(memory.Files, s.parity*int(s.cell))
	}
	if err == nil {
		s.packet, err = s.window.begin(1)
	}
	return s.packet[:min(int64(len(s.packet)), s.cell-s.size%s.cell)], err
}

func (s *striper) send(n int) error {
	if s.group == nil {
		if err := s.startGroup(); err != nil {
			return err
		}
	}
	index, _ := s.place(s.size)
	for i := range s.parity {
		s.addTo(s.parityCell(i)[s.size%s.cell:], i, s.packet[:n], index)
	}
	err := s.push(index, n)
	s.size += int64(n)
	switch {
	case err != nil:
		return err
	case s.size == s.f.blockSize/s.cell*s.stripe(): // no further stripe fits
		return s.finish()
	case s.size%s.stripe() == 0:
		return s.sendParity()
	}
	return nil
}

func (s *striper) parityCell(i int) []byte { return s.sums.B[int64(i)*s.cell:][:s.cell] }

func (s *striper) startGroup() error {
	group, err := s.addBlock()
	if err == nil {
		err = checkGroup(group)
	}
	if err != nil {
		return err
	}
	// With too few DataNodes, the NameNode leaves parity blocks out.
	for location, index := range group.Indexes {
		if int(index) < len(s.lanes) {
			s.lanes[index].block = s.innerBlock(group, location)
		}
	}
	s.group = group
	return s.checkLanes(errors.New("the NameNode has too few DataNodes"))
}

// checkLanes returns an error, with the cause of the latest loss, if the group could not be read.
func (s *striper) checkLanes(cause error) error {
	lost := 0
	for _, lane := range s.lanes {
		if lane.block == nil {
			lost++
		}
	}
	if lost > s.parity {
		return fmt.Errorf("%d blocks of a group cannot be written, and %s allows %d: %w", lost, s.coding, s.parity, cause)
	}
	return nil
}

// push sends the first n bytes of the room to an inner block.
func (s *striper) push(index, n int) error {
	lane := &s.lanes[index]
	seq := lane.next
	s.window.seal(seq, lane.sentBytes, n)
	defer s.window.drop(seq)
	lane.sentBytes += int64(n)
	if lane.block != nil && lane.pipe == nil {
		if err := s.connect(lane); err != nil {
			return err
		}
	}
	if lane.pipe == nil {
		return nil
	}
	err := lane.send(s.window.packet(seq).wire)
	if inFlight := int64(s.f.window); err == nil && lane.next-lane.acked >= inFlight {
		err = lane.await(lane.next - inFlight/2)
	}
	return s.broken(err)
}

// connect comes with a block's first byte, since a short group must not have empty blocks.
func (s *striper) connect(lane *writeLane) error {
	var failure *nodeError
	lane.pipe, failure = s.openPipeline(lane.block, hdfspb.OpWriteBlock_CREATE, 0, 0)
	if failure == nil {
		return nil
	}
	// Parity must not be given up for a shortage on this machine.
	for _, shortage := range []error{memory.ErrNoRoom, syscall.ENOMEM, syscall.EMFILE, syscall.ENFILE, syscall.EADDRNOTAVAIL} {
		if errors.Is(failure, shortage) {
			return failure
		}
	}
	lane.block, s.excluded[failure.node] = nil, time.Now()
	return cmp.Or(s.ctx.Err(), s.checkLanes(failure))
}

func (s *striper) broken(err error) error {
	if err == nil {
		return nil
	}
	return cmp.Or(s.ctx.Err(), fmt.Errorf("the stream of an erasure-coded block broke: %w", err))
}

// sendParity ends a stripe.
func (s *striper) sendParity() error {
	for i := range s.parity {
		index := s.data + i
		cell := s.parityCell(i)[:s.innerSize(s.size, index)-s.lanes[index].sentBytes]
		for piece := range slices.Chunk(cell, s.f.packetData) {
			room, err := s.window.begin(1)
			if err == nil {
				err = s.push(index, copy(room, piece))
			}
			if err != nil {
				return err
			}
		}
		clear(cell)
	}
	return nil
}

// eachLane takes a step with all blocks that have data.
func (s *striper) eachLane(step func(*writeLane) error) error {
	for i := range s.lanes {
		if lane := &s.lanes[i]; lane.pipe != nil {
			if err := step(lane); err != nil {
				return s.broken(err)
			}
		}
	}
	return nil
}

func (s *striper) heartbeat() error {
	return s.eachLane(func(lane *writeLane) error {
		if err := lane.drain(); err != nil {
			return err
		}
		return lane.pipe.ping().orNil()
	})
}

// finish ends the open group, if there is one.
func (s *striper) finish() error {
	if s.group == nil {
		return nil
	}
	if err := s.sendParity(); err != nil {
		return err
	}
	for _, step := range []func(*writeLane) error{(*writeLane).drain, s.sendLast, (*writeLane).drain} {
		if err := s.eachLane(step); err != nil {
			return err
		}
	}
	s.previous = revised(s.group.Block, s.group.Block.GetGenerationStamp(), uint64(s.size))
	s.closeLanes()
	s.group, s.size = nil, 0
	return nil
}

func (s *striper) sendLast(lane *writeLane) error {
	s.window.sealLast(lane.next, lane.sentBytes, s.sync)
	return lane.send(s.window.packet(lane.next).wire)
}

func (s *striper) closeLanes() {
	for _, lane := range s.lanes {
		lane.pipe.close()
	}
	clear(s.lanes)
}

func (s *striper) hangUp() {
	s.closeLanes()
	s.sums.Free()
}

func (l *writeLane) send(wire []byte) error {
	l.next++
	return l.pipe.send(wire).orNil()
}

// await waits until all packets before seq are acknowledged.
func (l *writeLane) await(seq int64) error {
	for ; l.acked < seq; l.acked++ {
		if failure := l.pipe.expect(l.acked); failure != nil {
			return failure
		}
	}
	return nil
}

func (l *writeLane) drain() error { return l.await(l.next) }
