package dfs

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

const (
	maxRecoveries    = 5 // without an acknowledgement between them
	replacementTries = 3
)

// recover carries on with the open block after a failure, if there is one. The
// surviving replicas get a new generation stamp, which makes the lost one stale,
// and then the packets in flight.
func (s *stream) recover(failure *nodeError) error {
	var restartEnds time.Time
	for failure != nil {
		s.pipe.close()
		if err := s.ctx.Err(); err != nil {
			return err
		}
		if errors.Is(failure, errRestarting) && len(s.located.Nodes) == 1 {
			restartEnds = time.Now().Add(s.f.restartWait)
		}
		switch {
		case time.Now().Before(restartEnds) && len(s.located.Nodes) == 1: // with others left, going on is quicker
			if err := pauseFor(s.ctx, s.f.restartWait/30); err != nil {
				return err
			}
		case len(s.located.Nodes) == 1:
			return fmt.Errorf("the block's last replica is lost: %w", failure)
		case s.recoveries == maxRecoveries:
			return fmt.Errorf("the block's pipeline failed %d times in a row: %w", s.recoveries+1, failure)
		default:
			s.recoveries++
			s.dropNode(failure.node)
		}
		next, err := s.rebuild()
		if err != nil {
			return fmt.Errorf("%w; recovering from that: %w", failure, err)
		}
		failure = next
	}
	return nil
}

func (s *stream) dropNode(node *hdfspb.Datanode) {
	s.excluded[node] = time.Now()
	b := s.located
	i := slices.Index(b.Nodes, node)
	b.Nodes = slices.Delete(b.Nodes, i, i+1)
	b.StorageTypes = slices.Delete(b.StorageTypes, i, i+1)
	b.StorageIds = slices.Delete(b.StorageIds, i, i+1)
}

// rebuild returns another node's failure, or an error that is final.
func (s *stream) rebuild() (*nodeError, error) {
	if policy := s.f.replace; policy.wanted(s.f.replication, len(s.located.Nodes)) {
		enough := policy.bestEffort || policy.minNodes > 0 && len(s.located.Nodes) >= policy.minNodes
		if err := s.addNode(); err != nil && !enough {
			return nil, fmt.Errorf("too few replicas are left for dfs.client.block.write.replace-datanode-on-failure.policy: %w", err)
		}
	}
	b := s.located
	var renewed hdfspb.BlockResponse
	if err := s.f.call(s.ctx, "updateBlockForPipeline", &hdfspb.UpdateBlockRequest{Block: b.Block, ClientName: &s.client}, &renewed); err != nil {
		return nil, err
	}
	b.Token = renewed.Block.Token
	stage, stamp := hdfspb.OpWriteBlock_STREAMING_RECOVERY, renewed.Block.Block.GetGenerationStamp()
	if s.closing {
		stage = hdfspb.OpWriteBlock_CLOSE_RECOVERY
	}
	if failure := s.connect(stage, stamp); failure != nil {
		return failure, nil
	}
	update := &hdfspb.UpdatePipelineRequest{
		ClientName: &s.client, OldBlock: b.Block, NewBlock: revised(b.Block, stamp, b.Block.GetNumBytes()), StorageIds: b.StorageIds,
	}
	for _, node := range b.Nodes {
		update.Nodes = append(update.Nodes, node.Id)
	}
	if err := s.f.call(s.ctx, "updatePipeline", update, nil); err != nil {
		return nil, err
	}
	b.Block = update.NewBlock
	if s.closing { // the recovery itself has finalized the replicas
		s.acked = s.next
	}
	for seq := s.acked; seq < s.next; seq++ {
		if failure := s.pipe.send(s.window.packet(seq).wire); failure != nil {
			return failure, nil
		}
	}
	return nil, nil
}

// addNode gets one more node for the open block, and has a survivor copy its
// replica there.
func (s *stream) addNode() error {
	b := s.located
	var lastFailure error
	for try := range replacementTries {
		var response hdfspb.BlockResponse
		err := s.f.call(s.ctx, "getAdditionalDatanode", &hdfspb.AdditionalDatanodeRequest{
			Src: &s.src, ClientName: &s.client, FileId: &s.fileID, Block: b.Block, Count: new(uint32(1)),
			Existing: b.Nodes, ExistingStorageIds: b.StorageIds, Excluded: s.excludedNodes(),
		}, &response)
		if err == nil {
			err = checkReplicas(response.Block)
		}
		if err != nil {
			return err
		}
		wider := response.Block
		i := slices.IndexFunc(wider.StorageIds, func(id string) bool { return !slices.Contains(b.StorageIds, id) })
		if i < 0 {
			return errors.Join(lastFailure, errors.New("the NameNode has no other DataNode to offer"))
		}
		source := try % len(b.Nodes)
		// The answer comes only when the copy is done, so allow for its size.
		timeout := s.f.pipelineTimeout(2 + int(s.sentBytes/(12<<20)))
		copied, failure := s.f.request(s.ctx, b.Nodes[source:source+1], timeout, opTransferBlock, &hdfspb.OpTransferBlock{
			Header:             s.header(b.Block, wider.Token),
			Targets:            wider.Nodes[i : i+1],
			TargetStorageTypes: wider.StorageTypes[i : i+1],
			TargetStorageIds:   wider.StorageIds[i : i+1],
		})
		if failure == nil {
			copied.close()
			b.Nodes, b.StorageTypes, b.StorageIds = wider.Nodes, wider.StorageTypes, wider.StorageIds
			return nil
		}
		lastFailure, s.excluded[wider.Nodes[i]] = failure, time.Now()
	}
	return lastFailure
}
