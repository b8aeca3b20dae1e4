package dfs

import (
	"errors"
	"fmt"
	"time"

	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

// stream takes the packets of one file to its blocks' pipelines. It needs no
// goroutine: the kernel sends while the caller fills the next packet, and the
// acknowledgements wait in the socket until the window is full.
type stream struct {
	*openFile

	// The packets from acked up to next are in flight.
	acked, next int64

	// These describe the open block.
	located    *hdfspb.LocatedBlock // its size is what was acknowledged
	pipe       *pipeline
	sentBytes  int64
	closing    bool // its last packet is in flight, alone
	recoveries int  // since the last acknowledgement
}

// room waits for the slot of the oldest packet where the window may not or cannot grow.
func (s *stream) room() ([]byte, error) {
	for {
		room, err := s.window.begin(s.share())
		if room != nil {
			return room[:min(int64(len(room)), s.f.blockSize-s.sentBytes)], nil
		}
		if s.acked == s.next {
			return nil, err
		}
		if err := s.await(s.acked + 1); err != nil {
			return nil, err
		}
	}
}

// share returns how many packets the file may hold. Many open files split a few
// windows between them, and each keeps one packet to fill and one in flight.
func (s *stream) share() int {
	const sharedWindows, least = 4, 2
	even := sharedWindows * s.f.window / int(s.f.pool.writers.Load())
	return min(max(even, least), s.f.window)
}

func (s *stream) send(n int) error {
	if s.pipe == nil {
		if err := s.startBlock(); err != nil {
			return err
		}
	}
	s.window.seal(s.next, s.sentBytes, n)
	s.sentBytes += int64(n)
	if err := s.push(); err != nil {
		return err
	}
	if s.sentBytes == s.f.blockSize {
		return s.finishBlock()
	}
	return nil
}

// push sends the packet that was sealed last.
func (s *stream) push() error {
	wire := s.window.packet(s.next).wire
	s.next++
	return s.recover(s.pipe.send(wire))
}

// await waits until all packets before seq are acknowledged.
func (s *stream) await(seq int64) error {
	for s.acked < seq {
		s.pipe.gatherAcks(int(s.next-s.acked) / 8) // the rest keep the pipeline busy
		if failure := s.pipe.expect(s.acked); failure != nil {
			if err := s.recover(failure); err != nil {
				return err
			}
			continue
		}
		*s.located.Block.NumBytes = uint64(s.window.packet(s.acked).end)
		s.window.drop(s.acked)
		s.acked++
		s.recoveries = 0
	}
	return nil
}

func (s *stream) heartbeat() error {
	if s.pipe == nil {
		return nil
	}
	if err := s.await(s.next); err != nil {
		return err
	}
	s.window.shrink(0)
	failure := s.pipe.ping()
	if failure == nil {
		s.recoveries = 0
	}
	return s.recover(failure)
}

func (s *stream) startBlock() error {
	var refusal error
	for range 1 + max(0, s.f.writeRetries) {
		located, err := s.addBlock()
		if err != nil {
			return errors.Join(refusal, err)
		}
		s.located = located
		failure := s.connect(hdfspb.OpWriteBlock_CREATE, 0)
		if failure == nil {
			return nil
		}
		refusal, s.excluded[failure.node] = failure, time.Now()
		err = s.f.call(s.ctx, "abandonBlock", &hdfspb.AbandonBlockRequest{
			Src: &s.src, ClientName: &s.client, FileId: &s.fileID, Block: s.located.Block,
		}, nil)
		if err != nil {
			return errors.Join(refusal, err)
		}
	}
	return fmt.Errorf("no pipeline accepted a new block: %w", refusal)
}

// connect opens a pipeline over the open block's nodes.
func (s *stream) connect(stage hdfspb.OpWriteBlock_Stage, newStamp uint64) (failure *nodeError) {
	s.pipe, failure = s.openPipeline(s.located, stage, s.sentBytes, newStamp)
	return failure
}

// finishBlock has the nodes finalize the open block. They must have all its data
// first, or a recovery could meet finalized and incomplete replicas together.
func (s *stream) finishBlock() error {
	if err := s.await(s.next); err != nil {
		return err
	}
	s.closing = true
	s.window.sealLast(s.next, s.sentBytes, s.sync)
	if err := s.push(); err != nil {
		return err
	}
	if err := s.await(s.next); err != nil {
		return err
	}
	s.pipe.close()
	s.previous = s.located.Block
	s.located, s.pipe, s.sentBytes, s.closing, s.recoveries = nil, nil, 0, false, 0
	return nil
}

func (s *stream) finish() error {
	if s.pipe == nil {
		return nil
	}
	return s.finishBlock()
}

func (s *stream) hangUp() { s.pipe.close() }
