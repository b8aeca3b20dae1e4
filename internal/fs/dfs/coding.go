package dfs

import (
	"fmt"
	"strings"

	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

// Limits that the NameNode's own keep every policy below.
const (
	maxInnerBlocks = 16
	maxCellSize    = 1 << 30
)

// coding is a policy of erasure coding.
type coding struct {
	codec        string
	data, parity int // blocks in a group
	cell         int64
}

// builtInCodings has the policies that every client knows by their ids.
var builtInCodings = map[uint32]coding{
	1: {"rs", 6, 3, 1 << 20},
	2: {"rs", 3, 2, 1 << 20},
	3: {"rs-legacy", 6, 3, 1 << 20},
	4: {"xor", 2, 1, 1 << 20},
	5: {"rs", 10, 4, 1 << 20},
}

func codingOf(policy *hdfspb.CodingPolicy) (coding, error) {
	c, ok := builtInCodings[policy.GetId()]
	if !ok {
		schema := policy.GetSchema()
		c = coding{schema.GetCodec(), int(schema.GetDataUnits()), int(schema.GetParityUnits()), int64(policy.GetCellSize())}
	}
	known := c.codec == "rs" || c.codec == "xor" && c.parity == 1
	if !known || min(c.data, c.parity) < 1 || c.data+c.parity > maxInnerBlocks || c.cell < 1 || c.cell > maxCellSize {
		return c, vfs.Unsupportedf("the erasure coding %s has no Go twin", c)
	}
	return c, nil
}

func (c coding) String() string {
	return fmt.Sprintf("%s-%d-%d-%dk", strings.ToUpper(c.codec), c.data, c.parity, c.cell>>10)
}

func (c coding) stripe() int64 { return int64(c.data) * c.cell }

// place returns the inner block that has a byte of a group, and where.
func (c coding) place(offset int64) (index int, inner int64) {
	return int(offset % c.stripe() / c.cell), offset/c.stripe()*c.cell + offset%c.cell
}

// innerSize returns the length of an inner block, in a group of some size.
func (c coding) innerSize(size int64, index int) int64 {
	if index >= c.data {
		index = 0
	}
	inLastStripe := size%c.stripe() - int64(index)*c.cell
	return size/c.stripe()*c.cell + min(max(inLastStripe, 0), c.cell)
}

// checkGroup makes sure of what innerBlock counts on.
func checkGroup(group *hdfspb.LocatedBlock) error {
	n := len(group.Nodes)
	if len(group.Indexes) != n || len(group.InnerTokens) != n || len(group.StorageIds) != n || len(group.StorageTypes) != n {
		return fmt.Errorf("the NameNode offered %d DataNodes with %d indexes and %d tokens", n, len(group.Indexes), len(group.InnerTokens))
	}
	return nil
}

// innerBlock returns the block at one of a group's locations.
func (c coding) innerBlock(group *hdfspb.LocatedBlock, location int) *hdfspb.LocatedBlock {
	index := int(group.Indexes[location])
	size := c.innerSize(int64(group.Block.GetNumBytes()), index)
	inner := replicaAt(group, location)
	inner.Token = group.InnerTokens[location]
	inner.Block = revised(group.Block, group.Block.GetGenerationStamp(), uint64(size))
	inner.Block.BlockId = new(group.Block.GetBlockId() + uint64(index))
	return inner
}
