// Package inflate decompresses raw DEFLATE (RFC 1951) from one buffer into another. With all input
// and output at hand it needs no window and no state to resume from, and so can move whole words.
package inflate

import (
	"encoding/binary"
	"errors"
)

// The ways in which inflating fails.
var (
	ErrCorrupt = errors.New("the deflated data is damaged or cut short")
	ErrNoRoom  = errors.New("the deflated data is larger than expected")
)

// Inflater holds decoding tables. Its zero value is ready, and it belongs to one goroutine.
type Inflater struct {
	literals  [literalEntries]uint32
	distances [distanceEntries]uint32

	src, dst []byte
	in, out  int    // in passes the end of src when zeros stand in for missing bytes
	held     uint64 // the next bits of input, the first lowest
	count    uint   // how many of them lie before in
	limits
}

// Inflate decompresses the stream at the start of src, and returns how many bytes it wrote
// and read. It may change dst beyond what it wrote.
func (z *Inflater) Inflate(dst, src []byte) (written, read int, err error) {
	z.src, z.dst = src, dst
	z.in, z.out, z.held, z.count = 0, 0, 0, 0
	for last := false; !last && err == nil; {
		last = z.take(1) == 1
		err = z.block()
		if z.overran() {
			err = ErrCorrupt
		}
	}
	z.src, z.dst = nil, nil
	if err != nil {
		return 0, 0, err
	}
	return z.out, z.position(), nil
}

// position returns the offset of the first byte of which no bit was consumed.
func (z *Inflater) position() int { return z.in - int(z.count/8) }

func (z *Inflater) overran() bool { return z.position() > len(z.src) }

// refill makes at least 56 bits ready.
func (z *Inflater) refill() {
	for ; z.count < 56; z.count += 8 {
		if z.in < len(z.src) {
			z.held |= uint64(z.src[z.in]) << z.count
		}
		z.in++
	}
}

func (z *Inflater) drop(n uint) {
	z.held >>= n
	z.count -= n
}

func (z *Inflater) take(n uint) int {
	if z.count < n {
		z.refill()
	}
	value := z.held & (1<<n - 1)
	z.drop(n)
	return int(value)
}

func (z *Inflater) block() error {
	switch z.take(2) {
	case 0:
		return z.stored()
	case 1:
		z.fixedCodes()
	case 2:
		if !z.dynamicCodes() {
			return ErrCorrupt
		}
	default:
		return ErrCorrupt
	}
	ended, err := z.decodeFast()
	if ended || err != nil {
		return err
	}
	return z.decodeRest()
}

func (z *Inflater) stored() error {
	start := z.position() + 4
	if start > len(z.src) {
		return ErrCorrupt
	}
	size := binary.LittleEndian.Uint16(z.src[start-4:])
	if size != ^binary.LittleEndian.Uint16(z.src[start-2:]) || int(size) > len(z.src)-start {
		return ErrCorrupt
	}
	if int(size) > len(z.dst)-z.out {
		return ErrNoRoom
	}
	z.in, z.held, z.count = start+int(size), 0, 0
	z.out += copy(z.dst[z.out:], z.src[start:z.in])
	return nil
}

func (z *Inflater) fixedCodes() {
	var lengths [literalSymbols + distanceSymbols]uint8
	for symbol := range lengths {
		switch {
		case symbol >= literalSymbols:
			lengths[symbol] = 5
		case symbol < 144 || symbol >= 280:
			lengths[symbol] = 8
		case symbol < endOfBlock:
			lengths[symbol] = 9
		default:
			lengths[symbol] = 7
		}
	}
	z.useCodes(lengths[:literalSymbols], lengths[literalSymbols:])
}

func (z *Inflater) useCodes(literals, distances []uint8) bool {
	return build(z.literals[:], literalBits, literals, literalMeanings[:]) &&
		build(z.distances[:], distanceBits, distances, distanceMeanings[:])
}

var lengthOrder = [19]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}

// dynamicCodes reads a block's two codes, whose lengths are themselves written in a third.
func (z *Inflater) dynamicCodes() bool {
	literals := z.take(5) + 257
	distances := z.take(5) + 1
	var third [len(lengthOrder)]uint8
	for _, symbol := range lengthOrder[:z.take(4)+4] {
		third[symbol] = uint8(z.take(3))
	}
	var table [1 << lengthsBits]uint32
	if literals > 286 || distances > 30 || !build(table[:], lengthsBits, third[:], lengthMeanings[:]) {
		return false
	}
	var room [literalSymbols + distanceSymbols]uint8
	lengths := room[:0]
	for len(lengths) < literals+distances {
		if z.count < lengthsBits {
			z.refill()
		}
		entry := table[z.held%(1<<lengthsBits)]
		z.drop(uint(entry & 63))
		length, times := uint8(entry>>16), 1
		switch {
		case entry&isInvalid != 0 || length == 16 && len(lengths) == 0:
			return false
		case length == 16:
			length, times = lengths[len(lengths)-1], 3+z.take(2)
		case length == 17:
			length, times = 0, 3+z.take(3)
		case length == 18:
			length, times = 0, 11+z.take(7)
		}
		if len(lengths)+times > literals+distances {
			return false
		}
		for range times {
			lengths = append(lengths, length)
		}
	}
	return z.useCodes(lengths[:literals], lengths[literals:])
}

// symbol consumes a code with its extra bits.
func (z *Inflater) symbol(table []uint32, width uint) (entry uint32, value int) {
	entry = table[z.held&(1<<width-1)]
	if entry&isLink != 0 {
		z.drop(width)
		entry = table[linked(entry, z.held)]
	}
	value = int(valueOf(entry, z.held))
	z.drop(uint(entry & 63))
	return entry, value
}

// decodeRest finishes a block, and checks every step.
func (z *Inflater) decodeRest() error {
	for !z.overran() {
		z.refill()
		entry, value := z.symbol(z.literals[:], literalBits)
		switch {
		case entry&isEnd != 0:
			return nil
		case entry&isInvalid != 0:
			return ErrCorrupt
		case z.out == len(z.dst):
			return ErrNoRoom
		case entry&isLiteral != 0:
			z.dst[z.out] = byte(value)
			z.out++
			continue
		}
		entry, distance := z.symbol(z.distances[:], distanceBits)
		if entry&isInvalid != 0 || distance > z.out {
			return ErrCorrupt
		}
		if value > len(z.dst)-z.out {
			return ErrNoRoom
		}
		for range value {
			z.dst[z.out] = z.dst[z.out-distance]
			z.out++
		}
	}
	return ErrCorrupt
}
