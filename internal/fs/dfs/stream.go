package dfs

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

// stream takes the packets of one file to its blocks' pipelines. It needs no
// goroutine: the kernel sends while the caller fills the next packet, and the
// acknowledgements wait in the socket until the window is full.
type stream struct {
	ctx    context.Context
	f      *fileSystem
	src    string
	fileID uint64
	client string // the name of the file's lease
	window *window

	// The packets from acked up to next are in flight.
	acked, next int64
	excluded    map[*hdfspb.Datanode]time.Time // with the time of each one's failure
	previous    *hdfspb.Block                  // the last finished block

	// These describe the open block.
	located    *hdfspb.LocatedBlock // its size is what was acknowledged
	pipe       *pipeline
	sentBytes  int64
	closing    bool // its last packet is in flight, alone
	sync       bool // its nodes are to force it to disk when it ends
	recoveries int  // since the last acknowledgement
}

// room returns the space for the next packet's data. Where the window may not or
// cannot grow, it waits for the slot of the oldest packet.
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

// send sends the first n bytes of the room.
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

// heartbeat keeps an idle pipeline open, and finds out if it has failed.
func (s *stream) heartbeat() error {
	if s.pipe == nil {
		return nil
	}
	if err := s.await(s.next); err != nil {
		return err
	}
	s.window.shrink(0)
	failure := s.pipe.send(appendHeader(nil, 0, heartbeatSeq, false, 0, 0))
	if failure == nil {
		failure = s.pipe.expect(heartbeatSeq)
		if failure == nil {
			s.recoveries = 0
		}
	}
	return s.recover(failure)
}

func (s *stream) startBlock() error {
	var refusal error
	for range 1 + max(0, s.f.writeRetries) {
		var response hdfspb.BlockResponse
		err := s.f.call(s.ctx, "addBlock", &hdfspb.AddBlockRequest{
			Src: &s.src, ClientName: &s.client, FileId: &s.fileID, Previous: s.previous, Excluded: s.excludedNodes(),
		}, &response)
		if err == nil {
			err = checkReplicas(response.Block)
		}
		if err != nil {
			return errors.Join(refusal, err)
		}
		s.located = response.Block
		s.located.Block.NumBytes = new(uint64(0))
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

func checkReplicas(b *hdfspb.LocatedBlock) error {
	if n := len(b.Nodes); n == 0 || len(b.StorageIds) != n || len(b.StorageTypes) != n {
		return fmt.Errorf("the NameNode offered %d DataNodes with %d storages", n, len(b.StorageIds))
	}
	return nil
}

func (s *stream) excludedNodes() (nodes []*hdfspb.Datanode) {
	maps.DeleteFunc(s.excluded, func(_ *hdfspb.Datanode, failed time.Time) bool { return time.Since(failed) > s.f.excludeFor })
	for node := range s.excluded {
		nodes = append(nodes, node)
	}
	return nodes
}

// block returns the open block under another generation stamp or size.
func (s *stream) block(stamp, size uint64) *hdfspb.Block {
	return &hdfspb.Block{PoolId: s.located.Block.PoolId, BlockId: s.located.Block.BlockId, GenerationStamp: &stamp, NumBytes: &size}
}

func (s *stream) header(block *hdfspb.Block, token []byte) *hdfspb.OpHeader {
	return &hdfspb.OpHeader{Base: &hdfspb.OpHeader_Base{Block: block, Token: token}, ClientName: &s.client}
}

// connect opens a pipeline over the open block's nodes.
func (s *stream) connect(stage hdfspb.OpWriteBlock_Stage, newStamp uint64) (failure *nodeError) {
	b := s.located
	s.pipe, failure = s.f.request(s.ctx, b.Nodes, s.f.pipelineTimeout(len(b.Nodes)), opWriteBlock, &hdfspb.OpWriteBlock{
		// The full size tells the nodes how much space to reserve.
		Header:             s.header(s.block(b.Block.GetGenerationStamp(), uint64(s.f.blockSize)), b.Token),
		Stage:              &stage,
		PipelineSize:       new(uint32(len(b.Nodes))),
		MinBytesReceived:   b.Block.NumBytes,
		MaxBytesReceived:   new(uint64(s.sentBytes)),
		NewGenerationStamp: &newStamp,
		Checksum:           &hdfspb.Checksum{Type: &s.f.checksum, ChunkSize: new(uint32(s.f.chunkSize))},
		StorageType:        &b.StorageTypes[0],
		StorageId:          &b.StorageIds[0],
		Targets:            b.Nodes[1:],
		TargetStorageTypes: b.StorageTypes[1:],
		TargetStorageIds:   b.StorageIds[1:],
	})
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

// complete returns once the NameNode has closed the file, which it does when the
// DataNodes have reported its blocks.
func (s *stream) complete() error {
	if s.pipe != nil {
		if err := s.finishBlock(); err != nil {
			return err
		}
	}
	request := &hdfspb.CompleteRequest{Src: &s.src, ClientName: &s.client, FileId: &s.fileID, Last: s.previous}
	for start, polls := time.Now(), 0; ; polls++ {
		var response hdfspb.ResultResponse
		if err := s.f.call(s.ctx, "complete", request, &response); err != nil || response.GetResult() {
			return err
		}
		left := s.f.reportPatience() - time.Since(start)
		if left <= 0 {
			return fmt.Errorf("the NameNode did not hear of enough replicas within %v", s.f.reportPatience())
		}
		if err := pauseFor(s.ctx, min(s.f.pollPause(polls), left)); err != nil {
			return err
		}
	}
}
