package dfs

import (
	"slices"

	"github.com/klauspost/reedsolomon"
)

// field is the arithmetic of GF(256) on whole slices. The library's own coders would add over 2 MB to the binary.
var field reedsolomon.LowLevel

// factor returns how a data block counts in a parity block: Hadoop's Cauchy matrix, or ones for XOR.
func (c coding) factor(parity, data int) byte {
	if c.codec == "xor" {
		return 1
	}
	return reedsolomon.Inv(byte(c.data+parity) ^ byte(data))
}

// addTo adds bytes of a data block to those of a parity block. Adding them again takes them out.
func (c coding) addTo(sums []byte, parity int, cell []byte, data int) {
	field.GalMulSliceXor(c.factor(parity, data), cell, sums)
}

// loss is a data block in whose place a parity block was read.
type loss struct{ data, parity int }

// solve turns such parity into the lost data. The shards are those of the data blocks and a spare, and may trade their memory.
func (c coding) solve(shards [][]byte, losses []loss) {
	// Without the known data, each parity is one equation for the lost.
	equations := make([][]byte, len(losses))
	for i, l := range losses {
		for data := range c.data {
			if slices.ContainsFunc(losses, func(other loss) bool { return other.data == data }) {
				equations[i] = append(equations[i], c.factor(l.parity, data))
			} else {
				c.addTo(shards[l.data], l.parity, shards[data], data)
			}
		}
	}
	// Gauss and Jordan. No pivot is zero, since every square part of a Cauchy matrix can be inverted.
	spare := len(shards) - 1
	for i, l := range losses {
		scale, pivot := reedsolomon.Inv(equations[i][i]), make([]byte, len(losses))
		field.GalMulSlice(scale, equations[i], pivot)
		field.GalMulSlice(scale, shards[l.data], shards[spare])
		equations[i], shards[l.data], shards[spare] = pivot, shards[spare], shards[l.data]
		for j, other := range losses {
			if times := equations[j][i]; j != i {
				field.GalMulSliceXor(times, pivot, equations[j])
				field.GalMulSliceXor(times, shards[l.data], shards[other.data])
			}
		}
	}
}
