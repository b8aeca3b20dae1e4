package inflate

import (
	"encoding/binary"
	"unsafe"
)

// One turn of the fast loop touches fewer bytes than these, so it checks its bounds only once.
const (
	inputMargin  = 32
	outputMargin = 3 + 258 + 32
)

// limits are kept in memory, since the fast loop has a use for every register.
type limits struct{ lastIn, firstOut, lastOut unsafe.Pointer }

// repeats says, for each distance below 8, how to fill a word with that many bytes.
var repeats = func() (table [8]struct{ mask, spread, step, _ uint64 }) {
	for distance := uint64(1); distance < 8; distance++ {
		table[distance].mask = 1<<(8*distance) - 1
		table[distance].step = 8 - 8%distance
		for at := uint64(0); at < 8; at += distance {
			table[distance].spread |= 1 << (8 * at)
		}
	}
	return table
}()

func load(p unsafe.Pointer) uint64 { return binary.LittleEndian.Uint64((*[8]byte)(p)[:]) }

func copyWord(to, from unsafe.Pointer) { *(*[8]byte)(to) = *(*[8]byte)(from) }

// topUp makes at least 56 bits ready with no branch. It loads a whole word, and steps over only
// the bytes that fitted entirely; the next call adds the same bits of the others again.
// Only the low six bits of count mean anything, so that whole entries can be subtracted from it.
func topUp(in unsafe.Pointer, held uint64, count uint32) (unsafe.Pointer, uint64, uint32) {
	return unsafe.Add(in, ^count>>3&7), held | load(in)<<(count&63), count | 56
}

// emit writes a literal and consumes its code.
func emit(entry uint32, out unsafe.Pointer, held uint64, count uint32) (unsafe.Pointer, uint64, uint32) {
	*(*byte)(out) = byte(entry >> 16)
	return unsafe.Add(out, 1), held >> (entry & 63), count - entry
}

// decodeFast decodes while both buffers are far from their ends. It reports whether it came to the
// end of the block.
func (z *Inflater) decodeFast() (ended bool, err error) {
	if len(z.src)-z.in <= inputMargin || len(z.dst)-z.out <= outputMargin {
		return false, nil
	}
	z.limits = limits{
		lastIn:   unsafe.Pointer(&z.src[len(z.src)-inputMargin]),
		firstOut: unsafe.Pointer(&z.dst[0]),
		lastOut:  unsafe.Pointer(&z.dst[len(z.dst)-outputMargin]),
	}
	last := z.run(unsafe.Pointer(&z.src[z.in]), unsafe.Pointer(&z.dst[z.out]))
	z.limits = limits{}
	if last&isInvalid != 0 {
		return false, ErrCorrupt
	}
	return last&isEnd != 0, nil
}

// run returns isEnd, isInvalid, or 0 if it came to a limit. It calls nothing that is not inlined,
// which would cost it its registers. Each turn begins with 56 bits and their entry at hand.
func (z *Inflater) run(in, out unsafe.Pointer) (last uint32) {
	const mask = 1<<literalBits - 1
	in, held, count := topUp(in, z.held, uint32(z.count))
	entry := z.literals[held&mask]
	for uintptr(in) < uintptr(z.lastIn) && uintptr(out) < uintptr(z.lastOut) {
		if entry&isLiteral != 0 {
			out, held, count = emit(entry, out, held, count)
			entry = z.literals[held&mask]
			if entry&isLiteral != 0 {
				out, held, count = emit(entry, out, held, count)
				entry = z.literals[held&mask]
				if entry&isLiteral != 0 {
					out, held, count = emit(entry, out, held, count)
					entry = z.literals[held&mask]
					in, held, count = topUp(in, held, count)
					continue
				}
			}
			in, held, count = topUp(in, held, count)
		}
		if entry&(isLink|isEnd|isInvalid) != 0 {
			if entry&isLink != 0 {
				held, count = held>>literalBits, count-literalBits
				entry = z.literals[linked(entry, held)%literalEntries]
			}
			if entry&isLiteral != 0 {
				out, held, count = emit(entry, out, held, count)
				in, held, count = topUp(in, held, count)
				entry = z.literals[held&mask]
				continue
			}
			if entry&(isEnd|isInvalid) != 0 {
				held, count = held>>(entry&63), count-entry
				last = entry
				break
			}
		}
		length := valueOf(entry, held)
		held, count = held>>(entry&63), count-entry

		entry = z.distances[held&(1<<distanceBits-1)]
		if entry&(isLink|isInvalid) != 0 {
			if entry&isLink != 0 {
				held, count = held>>distanceBits, count-distanceBits
				entry = z.distances[linked(entry, held)%distanceEntries]
			}
			if entry&isInvalid != 0 {
				return isInvalid
			}
		}
		distance := valueOf(entry, held)
		held, count = held>>(entry&63), count-entry
		if distance > uintptr(out)-uintptr(z.firstOut) {
			return isInvalid
		}
		// A refill leaves 64 true bits, of which a match took at most 48. So the next entry
		// can be looked up without waiting for this refill or for the copy.
		entry = z.literals[held&mask]
		in, held, count = topUp(in, held, count)

		to, from := out, unsafe.Add(out, -distance)
		out = unsafe.Add(out, length)
		if distance < 8 {
			// The match repeats a few bytes. A product spreads them over a word, which is
			// then stored at steps of a whole number of repetitions.
			repeat := &repeats[distance]
			word := load(from) & repeat.mask * repeat.spread
			for uintptr(to) < uintptr(out) {
				binary.LittleEndian.PutUint64((*[8]byte)(to)[:], word)
				to = unsafe.Add(to, repeat.step)
			}
			continue
		}
		for {
			copyWord(to, from)
			copyWord(unsafe.Add(to, 8), unsafe.Add(from, 8))
			to, from = unsafe.Add(to, 16), unsafe.Add(from, 16)
			if uintptr(to) >= uintptr(out) {
				break
			}
		}
	}
	z.in = int(uintptr(in) - uintptr(unsafe.Pointer(unsafe.SliceData(z.src))))
	z.out = int(uintptr(out) - uintptr(z.firstOut))
	z.held, z.count = held, uint(count&63)
	return last
}
