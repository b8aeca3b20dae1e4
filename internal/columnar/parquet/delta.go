package parquet

import "math"

// deltas decodes DELTA_BINARY_PACKED. Its data must have slack.
//
//	header:  values in a block | miniblocks in a block | values in all | the first value
//	block:   the least difference | each miniblock's width, 1 byte | miniblocks of packed differences
type deltas struct {
	input
	miniblocks, perMiniblock uint64
	left                     uint64 // values in all
	last, least              int64
	started                  bool

	widths      []byte // of the block's later miniblocks
	packed      []byte
	width, at   uint // in bits
	inMiniblock uint64
}

func newDeltas(data []byte) deltas {
	d := deltas{input: input{data: data}}
	perBlock := d.varint()
	d.miniblocks = d.varint()
	d.left = d.varint()
	d.last = d.zigzag()
	d.perMiniblock = perBlock / max(d.miniblocks, 1)
	if perBlock > math.MaxInt32 || d.perMiniblock == 0 || d.perMiniblock%8 != 0 || d.perMiniblock*d.miniblocks != perBlock {
		d.fail(damaged("a block of differences has %d values in %d parts", perBlock, d.miniblocks))
	}
	return d
}

func (d *deltas) nextMiniblock() bool {
	if len(d.widths) == 0 {
		d.least = d.zigzag()
		d.widths = d.take(d.miniblocks)
	}
	if d.err != nil {
		return false
	}
	d.width, d.widths = uint(d.widths[0]), d.widths[1:]
	count := min(d.perMiniblock, d.left)
	if d.width > 64 || count*uint64(d.width) > 8*uint64(len(d.data)) {
		d.fail(errEnded)
		return false
	}
	packed := d.take(min(d.perMiniblock/8*uint64(d.width), uint64(len(d.data))))
	d.packed, d.at, d.inMiniblock = packed[:len(packed)+slack], 0, count
	return true
}

// next returns a value, of which only the lower half counts if the integers have 32 bits.
func (d *deltas) next() int64 {
	if d.left == 0 {
		d.fail(errEnded)
		return 0
	}
	if !d.started {
		d.started = true
		d.left--
		return d.last
	}
	if d.inMiniblock == 0 && !d.nextMiniblock() {
		return 0
	}
	difference := bitsAt(d.packed, d.at, min(d.width, 32))
	if d.width > 32 {
		difference |= bitsAt(d.packed, d.at+32, d.width-32) << 32
	}
	d.at += d.width
	d.inMiniblock--
	d.left--
	d.last += d.least + int64(difference)
	return d.last
}

// nextLength returns a huge number for a negative one.
func (d *deltas) nextLength() uint64 { return uint64(uint32(d.next())) }

// following returns what comes after the values, none of which may have been read.
func (d deltas) following() input {
	d.left -= min(d.left, 1)
	for d.left > 0 && d.nextMiniblock() {
		d.left -= d.inMiniblock
	}
	return d.input
}
