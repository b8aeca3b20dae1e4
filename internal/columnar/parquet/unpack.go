package parquet

import "encoding/binary"

type bit struct{}

// bitWidth carries a width in the length of an array. Go compiles a generic function once for each
// such type, and so its shifts and offsets are constants.
type bitWidth interface {
	[1]bit | [2]bit | [3]bit | [4]bit | [5]bit | [6]bit | [7]bit | [8]bit |
		[9]bit | [10]bit | [11]bit | [12]bit | [13]bit | [14]bit | [15]bit | [16]bit |
		[17]bit | [18]bit | [19]bit | [20]bit | [21]bit | [22]bit | [23]bit | [24]bit
}

// unpackers has a function for each width from 1 on. Wider codes need a dictionary of 16 million entries.
var unpackers = [...]func(dst []uint32, src []byte){
	unpackEights[[1]bit], unpackEights[[2]bit], unpackEights[[3]bit], unpackEights[[4]bit],
	unpackEights[[5]bit], unpackEights[[6]bit], unpackEights[[7]bit], unpackEights[[8]bit],
	unpackEights[[9]bit], unpackEights[[10]bit], unpackEights[[11]bit], unpackEights[[12]bit],
	unpackEights[[13]bit], unpackEights[[14]bit], unpackEights[[15]bit], unpackEights[[16]bit],
	unpackEights[[17]bit], unpackEights[[18]bit], unpackEights[[19]bit], unpackEights[[20]bit],
	unpackEights[[21]bit], unpackEights[[22]bit], unpackEights[[23]bit], unpackEights[[24]bit],
}

// unpackEights fills dst, whose length is a multiple of eight. Src includes its slack.
func unpackEights[W bitWidth](dst []uint32, src []byte) {
	var carrier W
	width := uint(len(carrier))
	for ; len(dst) >= 8; dst, src = dst[8:], src[width:] {
		group := (*[32]byte)(src)
		dst[0], dst[1] = twoAt(group, 0, width)
		dst[2], dst[3] = twoAt(group, 2*width, width)
		dst[4], dst[5] = twoAt(group, 4*width, width)
		dst[6], dst[7] = twoAt(group, 6*width, width)
	}
}

func twoAt(group *[32]byte, at, width uint) (first, second uint32) {
	word := binary.LittleEndian.Uint64(group[at/8:]) >> (at % 8)
	return uint32(word) & (1<<width - 1), uint32(word>>width) & (1<<width - 1)
}

// bitsAt returns up to 57 bits from a position in src, which includes its slack.
func bitsAt(src []byte, at, width uint) uint64 {
	return binary.LittleEndian.Uint64(src[at/8:]) >> (at % 8) & (1<<(width&63) - 1)
}

// unpack fills dst with the numbers from an index on. Src includes its slack.
func unpack(dst []uint32, src []byte, index, width uint) {
	for len(dst) > 0 {
		if index%8 == 0 && len(dst) >= 8 && width-1 < uint(len(unpackers)) {
			whole := uint(len(dst)) &^ 7
			unpackers[width-1](dst[:whole], src[index/8*width:])
			dst, index = dst[whole:], index+whole
			continue
		}
		dst[0] = uint32(bitsAt(src, index*width, width))
		dst, index = dst[1:], index+1
	}
}
