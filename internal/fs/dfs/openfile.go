package dfs

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

// openFile is a file that is being written, as the NameNode knows it.
type openFile struct {
	ctx    context.Context
	f      *fileSystem
	src    string
	fileID uint64
	client string // the name of the file's lease
	window *window
	sync   bool // the nodes are to force the block that ends next to disk

	excluded map[*hdfspb.Datanode]time.Time // with the time of each one's failure
	previous *hdfspb.Block                  // the last finished block
}

// create has the NameNode make the file.
func (o *openFile) create(overwrite bool) (*hdfspb.CreateResponse_Status, error) {
	const mode, zoneRetries = 0o666, 10
	flags := hdfspb.CreateRequest_CREATE
	if overwrite {
		flags |= hdfspb.CreateRequest_OVERWRITE
	}
	request := &hdfspb.CreateRequest{
		Src:                &o.src,
		ClientName:         &o.client,
		Masked:             permission(mode &^ o.f.umask),
		Unmasked:           permission(mode),
		Flags:              new(uint32(flags)),
		CreateParent:       new(true),
		Replication:        new(uint32(o.f.replication)),
		BlockSize:          new(uint64(o.f.blockSize)),
		EncryptionVersions: []uint32{zoneVersion},
	}
	for retries := 0; ; retries++ {
		var response hdfspb.CreateResponse
		err := o.f.call(o.ctx, "create", request, &response)
		if !errors.Is(err, errZoneChanged) || retries == zoneRetries {
			o.fileID = response.GetStatus().GetFileId()
			return response.GetStatus(), err
		}
	}
}

// addBlock returns an empty block, on nodes that have not failed lately.
func (o *openFile) addBlock() (*hdfspb.LocatedBlock, error) {
	var response hdfspb.BlockResponse
	err := o.f.call(o.ctx, "addBlock", &hdfspb.AddBlockRequest{
		Src: &o.src, ClientName: &o.client, FileId: &o.fileID, Previous: o.previous, Excluded: o.excludedNodes(),
	}, &response)
	if err != nil {
		return nil, err
	}
	response.Block.Block.NumBytes = new(uint64(0))
	return response.Block, checkReplicas(response.Block)
}

func checkReplicas(b *hdfspb.LocatedBlock) error {
	if n := len(b.Nodes); n == 0 || len(b.StorageIds) != n || len(b.StorageTypes) != n {
		return fmt.Errorf("the NameNode offered %d DataNodes with %d storages", n, len(b.StorageIds))
	}
	return nil
}

func (o *openFile) excludedNodes() (nodes []*hdfspb.Datanode) {
	maps.DeleteFunc(o.excluded, func(_ *hdfspb.Datanode, failed time.Time) bool { return time.Since(failed) > o.f.excludeFor })
	for node := range o.excluded {
		nodes = append(nodes, node)
	}
	return nodes
}

// revised returns a block under another generation stamp or size.
func revised(b *hdfspb.Block, stamp, size uint64) *hdfspb.Block {
	return &hdfspb.Block{PoolId: b.PoolId, BlockId: b.BlockId, GenerationStamp: &stamp, NumBytes: &size}
}

func (o *openFile) header(block *hdfspb.Block, token []byte) *hdfspb.OpHeader {
	return &hdfspb.OpHeader{Base: &hdfspb.OpHeader_Base{Block: block, Token: token}, ClientName: &o.client}
}

// openPipeline reaches a block's nodes, which have been sent so many of its bytes.
func (o *openFile) openPipeline(b *hdfspb.LocatedBlock, stage hdfspb.OpWriteBlock_Stage, sent int64, newStamp uint64) (*pipeline, *nodeError) {
	return o.f.request(o.ctx, b.Nodes, o.f.pipelineTimeout(len(b.Nodes)), opWriteBlock, &hdfspb.OpWriteBlock{
		// The full size tells the nodes how much space to reserve.
		Header:             o.header(revised(b.Block, b.Block.GetGenerationStamp(), uint64(o.f.blockSize)), b.Token),
		Stage:              &stage,
		PipelineSize:       new(uint32(len(b.Nodes))),
		MinBytesReceived:   b.Block.NumBytes,
		MaxBytesReceived:   new(uint64(sent)),
		NewGenerationStamp: &newStamp,
		Checksum:           &hdfspb.Checksum{Type: &o.f.checksum, ChunkSize: new(uint32(o.f.chunkSize))},
		StorageType:        &b.StorageTypes[0],
		StorageId:          &b.StorageIds[0],
		Targets:            b.Nodes[1:],
		TargetStorageTypes: b.StorageTypes[1:],
		TargetStorageIds:   b.StorageIds[1:],
	})
}

// complete returns once the NameNode has closed the file, which it does when the
// DataNodes have reported its blocks.
func (o *openFile) complete() error {
	request := &hdfspb.CompleteRequest{Src: &o.src, ClientName: &o.client, FileId: &o.fileID, Last: o.previous}
	for start, polls := time.Now(), 0; ; polls++ {
		var response hdfspb.ResultResponse
		if err := o.f.call(o.ctx, "complete", request, &response); err != nil || response.GetResult() {
			return err
		}
		left := o.f.reportPatience() - time.Since(start)
		if left <= 0 {
			return fmt.Errorf("the NameNode did not hear of enough replicas within %v", o.f.reportPatience())
		}
		if err := pauseFor(o.ctx, min(o.f.pollPause(polls), left)); err != nil {
			return err
		}
	}
}
