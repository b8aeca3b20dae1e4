package inflate

import "math/bits"

// An entry of a decoding table is indexed by the next bits of input, and says what they mean:
//
//	31..16 value | 15 literal | 14 link | 13 end | 12 invalid | 11..8 code's bits | 7..0 bits to drop
//
// The value is a byte, the least length or distance of its symbol, or for a link the start of the
// subtable for longer codes. The bits to drop include a length's or distance's extra bits, so one
// shift consumes both. In a link, the code's bits are those that index the subtable.
const (
	isLiteral = 1 << 15
	isLink    = 1 << 14
	isEnd     = 1 << 13
	isInvalid = 1 << 12

	maxCodeBits  = 15
	literalBits  = 11
	distanceBits = 8
	lengthsBits  = 7

	// These leave room for the subtables of any complete code, and let a mask stand for a bounds check.
	literalEntries  = 8192
	distanceEntries = 4096

	literalSymbols  = 288
	distanceSymbols = 32
	endOfBlock      = 256
)

// The meanings are each symbol's entry, less the length of its code.
var literalMeanings, distanceMeanings, lengthMeanings = meanings()

func meanings() (literals [literalSymbols]uint32, distances [distanceSymbols]uint32, lengths [19]uint32) {
	for b := range uint32(256) {
		literals[b] = b<<16 | isLiteral
	}
	literals[endOfBlock] = isEnd
	least := uint32(3)
	for i := range 28 {
		extra := uint32(max(i/4-1, 0))
		literals[257+i] = least<<16 | extra
		least += 1 << extra
	}
	literals[285], literals[286], literals[287] = 258<<16, isInvalid, isInvalid
	least = 1
	for i := range 30 {
		extra := uint32(max(i/2-1, 0))
		distances[i] = least<<16 | extra
		least += 1 << extra
	}
	distances[30], distances[31] = isInvalid, isInvalid
	for i := range lengths {
		lengths[i] = uint32(i) << 16
	}
	return literals, distances, lengths
}

// build fills a table from the lengths of its codes, and reports whether they make a valid code.
func build(table []uint32, width int, lengths []uint8, meanings []uint32) bool {
	var count, next [maxCodeBits + 1]int
	for _, length := range lengths {
		count[length&maxCodeBits]++
	}
	longest, used, space := 0, 0, 0
	for length := 1; length <= maxCodeBits; length++ {
		next[length] = used
		used += count[length]
		space += count[length] << (maxCodeBits - length)
		if count[length] > 0 {
			longest = length
		}
	}
	// As for zlib, only a code of one bit, or none, may leave space unused.
	if space != 1<<maxCodeBits && (longest > 1 || used > 1) {
		return false
	}
	var sorted [literalSymbols]uint16
	for symbol, length := range lengths {
		if length != 0 {
			sorted[next[length]] = uint16(symbol)
			next[length]++
		}
	}

	// Codes arrive with their first bit lowest, so a table one bit wider is the same table twice.
	table[0] = isInvalid
	symbols, code := sorted[:used], uint16(0)
	for length := 1; length <= width; length++ {
		half := 1 << (length - 1)
		copy(table[half:2*half], table[:half])
		for _, symbol := range symbols[:count[length]] {
			table[bits.Reverse16(code)] = meanings[symbol] + uint32(length<<8|length)
			code += 1 << (16 - length)
		}
		symbols = symbols[count[length]:]
	}

	free, subWidth := 1<<width, max(longest-width, 0)
	lastPrefix := -1
	var subtable []uint32
	for _, symbol := range symbols {
		length, reversed := int(lengths[symbol]), int(bits.Reverse16(code))
		if prefix := reversed & (1<<width - 1); prefix != lastPrefix {
			table[prefix] = uint32(free<<16 | isLink | subWidth<<8 | width)
			subtable = table[free : free+1<<subWidth]
			free += len(subtable)
			lastPrefix = prefix
		}
		rest := length - width
		for i := reversed >> width; i < len(subtable); i += 1 << rest {
			subtable[i] = meanings[symbol] + uint32(rest<<8|rest)
		}
		code += 1 << (16 - length)
	}
	return true
}

// linked returns where a link leads, given the bits that follow it.
func linked(entry uint32, held uint64) uint32 {
	return entry>>16 + uint32(held)&(1<<(entry>>8&15)-1)
}

// valueOf returns a length or a distance, given the bits that begin with its code.
func valueOf(entry uint32, held uint64) uintptr {
	return uintptr(entry>>16) + uintptr(held&(1<<(entry&63)-1)>>(entry>>8&15))
}
