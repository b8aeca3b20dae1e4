package hold

import (
	"math/bits"

	"github.com/tezling/tezling/internal/columnar"
)

// ranks numbers a fixed set of whole numbers that lie close together, as the keys of dimension
// tables do. It is a bitmap of their range, in which a key's number is the count of bits before its
// own. So a lookup is one load, and a range of millions still fits the cache.
type ranks struct {
	low    int64
	blocks Array[rankBlock]
	count  int
}

type rankBlock struct {
	bits   uint64
	before int64
}

// worthRanking reports whether the bitmap is small, or no larger than a hash table would be.
func worthRanking(low, high int64, keys int) bool {
	const alwaysBlocks, blocksPerKey = 128 << 10, 2
	return uint64(high-low)/64 < uint64(max(alwaysBlocks, blocksPerKey*keys))
}

func (r *ranks) fill(alloc Alloc, low, high int64, keys []int64) error {
	// An empty block at the end stands for all keys outside the range.
	err := r.blocks.Pad(alloc, int(uint64(high-low)/64)+2)
	if err != nil {
		return err
	}
	blocks := r.blocks.Items
	r.low = low
	for _, key := range keys {
		offset := uint64(key - low)
		blocks[offset/64].bits |= 1 << (offset % 64)
	}
	for i := range blocks {
		blocks[i].before = int64(r.count)
		r.count += bits.OnesCount64(blocks[i].bits)
	}
	return nil
}

// number is that of [wordTable], for keys of one word.
func (r *ranks) number(words []int64, rows []columnar.Row, ids []int32) {
	for i, row := range rows {
		ids[row] = rankIn(r.blocks.Items, uint64(words[i]-r.low))
	}
}

// numberAtRows takes the keys from a vector.
func (r *ranks) numberAtRows(keys []int64, rows []columnar.Row, ids []int32) {
	blocks, low := r.blocks.Items, r.low
	for _, row := range rows {
		ids[row] = rankIn(blocks, uint64(keys[row]-low))
	}
}

// sift returns the rows whose keys are there, in room.
func (r *ranks) sift(keys []int64, rows, room []columnar.Row) []columnar.Row {
	blocks, low, n := r.blocks.Items, r.low, 0
	last := uint64(len(blocks) - 1)
	for _, row := range rows {
		offset := uint64(keys[row] - low)
		room[n] = row
		n += int(blocks[min(offset/64, last)].bits >> (offset % 64) & 1)
	}
	return room[:n]
}

// rankIn has no branch, since it is hard to predict whether a key is there.
func rankIn(blocks []rankBlock, offset uint64) int32 {
	block := blocks[min(offset/64, uint64(len(blocks)-1))]
	// The key's own bit is now the highest, and only the earlier ones are left beside it.
	upTo := block.bits << (63 - offset%64)
	id := block.before + int64(bits.OnesCount64(upTo)) - 1
	// Without that bit, the mask is all ones, which is None.
	return int32(id | ^(int64(upTo) >> 63))
}
