package dfs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"

	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

// blocksPerLookup bounds an answer of the NameNode, and the age of its tokens.
const blocksPerLookup = 10

// blockMap says where a file's bytes are. It asks the NameNode about a range at a
// time, and holds the file to the length that it had at first.
type blockMap struct {
	f    *fileSystem
	path vfs.Path

	size  int64                // as the NameNode knows it
	end   int64                // with what a writer has flushed since
	last  *hdfspb.LocatedBlock // at first, by which the file is recognized
	known *hdfspb.LocatedBlocks
	// scattered says that the reader moves about, and so may come back to any block.
	scattered bool
}

// mapBlocks opens a file of which the bytes from from to to are needed first.
func (f *fileSystem) mapBlocks(ctx context.Context, p vfs.Path, from, to int64) (m *blockMap, err error) {
	m = &blockMap{f: f, path: p}
	for retries := f.lastBlockRetries; ; retries-- {
		if m.known, err = m.lookUp(ctx, from, to); err != nil {
			return nil, err
		}
		m.last, m.size, m.end = m.known.Last, int64(m.known.GetLength()), int64(m.known.GetLength())
		if m.last == nil || m.known.GetLastComplete() {
			return m, nil
		}
		m.size += int64(m.last.Block.GetNumBytes())
		switch {
		case m.known.Coding != nil && len(m.last.Nodes) > 0: // the layout of a group follows from its length
			return nil, errors.New("the file is erasure-coded, and its writer has not closed it; see hdfs debug recoverLease")
		case len(m.last.Nodes) > 0:
			flushed, err := f.visibleLength(ctx, m.last)
			m.end += flushed
			return m, err
		case m.size == m.end: // nothing was written to the block yet
			return m, nil
		case retries <= 0:
			return nil, errors.New("the file is still being written, and no DataNode has reported its last block")
		}
		// After a restart, the NameNode waits for the DataNodes' reports.
		if err := pauseFor(ctx, f.lastBlockInterval); err != nil {
			return nil, err
		}
	}
}

func (m *blockMap) lookUp(ctx context.Context, from, to int64) (*hdfspb.LocatedBlocks, error) {
	var response hdfspb.GetBlockLocationsResponse
	err := m.f.call(ctx, "getBlockLocations", &hdfspb.GetBlockLocationsRequest{
		Src: &m.path.Path, Offset: new(uint64(from)), Length: new(uint64(max(1, min(to-from, blocksPerLookup*m.f.blockSize)))),
	}, &response)
	switch blocks := response.Blocks; {
	case errors.Is(err, fs.ErrNotExist) && strings.Contains(err.Error(), "Path is not a file: "):
		return nil, syscall.EISDIR
	case err != nil:
		return nil, err
	case blocks == nil:
		return nil, fs.ErrNotExist
	default:
		return blocks, nil
	}
}

// find returns the block that holds a byte, or nil.
func find(blocks *hdfspb.LocatedBlocks, offset int64) *hdfspb.LocatedBlock {
	if last := blocks.GetLast(); last != nil && !blocks.GetLastComplete() && offset >= int64(last.GetOffset()) {
		return last
	}
	for _, b := range blocks.GetBlocks() {
		if start := int64(b.GetOffset()); start <= offset && offset-start < int64(b.Block.GetNumBytes()) {
			return b
		}
	}
	return nil
}

// locate returns the block that holds the byte from, and the offset in the file
// at which it ends.
func (m *blockMap) locate(ctx context.Context, from, to int64) (b *hdfspb.LocatedBlock, end int64, err error) {
	b = find(m.known, from)
	if b == nil {
		if err := m.refresh(ctx, from, to); err != nil {
			return nil, 0, err
		}
		b = find(m.known, from)
		if b == nil {
			return nil, 0, fmt.Errorf("the NameNode knows no block for byte %d of %d", from, m.end)
		}
	}
	if b == m.known.Last {
		return b, m.end, nil
	}
	return b, min(m.end, int64(b.GetOffset()+b.Block.GetNumBytes())), nil
}

// forget has the next use ask for fresh locations and tokens.
func (m *blockMap) forget() { m.known = nil }

func (m *blockMap) refresh(ctx context.Context, from, to int64) error {
	if m.scattered {
		to = vfs.Far
	}
	fresh, err := m.lookUp(ctx, from, to)
	if err != nil {
		return err
	}
	if !sameBlock(fresh.Last, m.last) { // the file may just have grown
		start := int64(m.last.GetOffset())
		tail, err := m.lookUp(ctx, start, start)
		if err != nil {
			return err
		}
		if !sameBlock(find(tail, start), m.last) {
			return errors.New("the file was replaced or truncated while it was being read")
		}
	}
	if m.scattered {
		fresh.Blocks = append(fresh.Blocks, m.known.GetBlocks()...)
	}
	m.known = fresh
	return nil
}

func sameBlock(a, b *hdfspb.LocatedBlock) bool {
	return a.GetBlock().GetBlockId() == b.GetBlock().GetBlockId() && a.GetBlock().GetPoolId() == b.GetBlock().GetPoolId()
}

// replicaAt narrows a block to one of its locations.
func replicaAt(b *hdfspb.LocatedBlock, i int) *hdfspb.LocatedBlock {
	return &hdfspb.LocatedBlock{
		Block: b.Block, Offset: b.Offset, Corrupt: new(false), Token: b.Token,
		Nodes: b.Nodes[i : i+1], StorageTypes: b.StorageTypes[i : i+1], StorageIds: b.StorageIds[i : i+1],
	}
}
