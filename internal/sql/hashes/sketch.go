package hashes

import (
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"math/bits"
	"slices"
)

const (
	sketchMagic = "HLL"
	// The low bits of a hash name a register, or in more detail an entry of the sparse form.
	registerBits, entryBits = 10, 25
	registers               = 1 << registerBits
	rankBits                = 6
	maxEntries              = registers * rankBits / 8 / 5
	// MaxSketchSize is the most bytes that [Sketch.Append] appends.
	MaxSketchSize = len(sketchMagic) + 1 + binary.MaxVarintLen64 + registers
)

var errSketch = errors.New("a sketch of distinct values is damaged, or not of the size that Hive makes")

// Sketch is Hive's HyperLogLog. Each register has the highest rank of its hashes, which is one more than the
// zeros that follow its own bits. While the hashes are few, they are also listed. The zero value is empty.
//
//	"HLL" | registerBits<<4 | width, or 0 if sparse | estimate, a varint | entries or registers
//	entries:    their number, and then differences of entry<<6|rank, as varints
//	registers:  each in width bits, the highest first
type Sketch struct {
	count   int32           // of the entries; beyond maxEntries only the ranks hold
	entries [256]uint32     // a hash table of entry<<6|rank, with 0 for none
	ranks   [registers]byte // filled once the entries are too many
}

// Add adds a value's hash.
func (s *Sketch) Add(hash uint64) {
	s.add(uint32(hash)%(1<<entryBits), byte(bits.TrailingZeros64(hash>>registerBits)+1)%(1<<rankBits))
}

// Has tells from one look that adding a hash would change nothing. It misses some such hashes.
func (s *Sketch) Has(hash uint64) bool {
	if s.count > maxEntries {
		return lowBits(hash, s.ranks[hash%registers]) != 0
	}
	known := s.entries[byte(hash)]
	if uint64(known>>rankBits) != hash%(1<<entryBits) {
		known = 0
	}
	return lowBits(hash, byte(known)) != 0
}

// lowBits is not zero if a hash has at most some rank. A mask costs less than counting zeros.
func lowBits(hash uint64, rank byte) uint64 { return hash >> registerBits & (1<<(rank%64) - 1) }

func (s *Sketch) add(entry uint32, rank byte) {
	if s.count > maxEntries {
		s.raise(entry, rank)
		return
	}
	at := byte(entry)
	for s.entries[at] != 0 && s.entries[at]>>rankBits != entry {
		at++
	}
	was := s.entries[at]
	s.entries[at] = max(was, entry<<rankBits|uint32(rank))
	if was != 0 {
		return
	}
	s.count++
	if s.count > maxEntries {
		s.fillRanks()
	}
}

func (s *Sketch) raise(entry uint32, rank byte) {
	s.ranks[entry%registers] = max(s.ranks[entry%registers], rank)
}

func (s *Sketch) fillRanks() {
	for _, entry := range &s.entries {
		s.raise(entry>>rankBits, byte(entry%(1<<rankBits)))
	}
	s.count = maxEntries + 1
}

// CheckSketch returns the error that [Sketch.Merge] would.
func CheckSketch(stored []byte) error {
	width, body, err := sketchBody(stored)
	if err != nil || width > 0 {
		return err
	}
	return eachEntry(body, func(uint32, byte) {})
}

func sketchBody(stored []byte) (width int, body []byte, err error) {
	const head = len(sketchMagic) + 1
	if len(stored) <= head || string(stored[:head-1]) != sketchMagic || stored[head-1]>>4 != registerBits {
		return 0, nil, errSketch
	}
	_, size := binary.Uvarint(stored[head:])
	width, body = int(stored[head-1]&7), stored[head+max(size, 0):]
	if width == 7 {
		width = 8
	}
	if size <= 0 || len(body) < registers*width/8 {
		return 0, nil, errSketch
	}
	return width, body, nil
}

// Merge adds the values of a sketch that [Sketch.Append], or Hive, has written.
func (s *Sketch) Merge(stored []byte) error {
	width, body, err := sketchBody(stored)
	if err != nil {
		return err
	}
	if width == 0 {
		return eachEntry(body, s.add)
	}
	s.fillRanks()
	for i := range registers {
		at := i * width
		pair := int(body[at/8])<<8 | int(body[min(at/8+1, len(body)-1)])
		s.ranks[i] = max(s.ranks[i], byte(pair>>(16-at%8-width)&(1<<width-1)))
	}
	return nil
}

func eachEntry(stored []byte, use func(entry uint32, rank byte)) error {
	count, size := binary.Uvarint(stored)
	var entry uint32
	for ; count > 0 && size > 0; count-- {
		stored = stored[size:]
		var step uint64
		step, size = binary.Uvarint(stored)
		entry += uint32(step)
		use(entry>>rankBits, byte(entry%(1<<rankBits)))
	}
	if size <= 0 {
		return errSketch
	}
	return nil
}

// Append appends the sketch. Its estimate is not corrected for bias, since Hive computes its own.
func (s *Sketch) Append(dst []byte) []byte {
	width := 0
	if s.count > maxEntries {
		width = bits.Len8(slices.Max(s.ranks[:]))
	}
	dst = append(append(dst, sketchMagic...), byte(registerBits<<4|min(width, 7)))
	dst = binary.AppendUvarint(dst, uint64(s.Estimate(Bias{})))
	if width == 0 {
		return s.appendEntries(dst)
	}
	if width == 7 {
		return append(dst, s.ranks[:]...)
	}
	word, used := 0, 0
	for _, rank := range s.ranks {
		word, used = word<<width|int(rank), used+width
		if used >= 8 {
			used -= 8
			dst = append(dst, byte(word>>used))
		}
	}
	return dst
}

func (s *Sketch) appendEntries(dst []byte) []byte {
	sorted := s.entries
	slices.Sort(sorted[:])
	first, _ := slices.BinarySearch(sorted[:], 1)
	dst = binary.AppendUvarint(dst, uint64(len(sorted)-first))
	var last uint32
	for _, entry := range sorted[first:] {
		dst, last = binary.AppendUvarint(dst, uint64(entry-last)), entry
	}
	return dst
}

// Bias is a table of how far some estimates are off.
type Bias struct{ Estimates, Errors []float64 }

// near returns the mean error of the six estimates that are nearest to one.
func (b Bias) near(estimate int64) int64 {
	const neighbours = 6
	errorAt := make(map[float64]float64)
	for i, known := range b.Estimates {
		errorAt[(float64(estimate)-known)*(float64(estimate)-known)] = b.Errors[i]
	}
	var sum float64
	for _, distance := range slices.Sorted(maps.Keys(errorAt))[:min(neighbours, len(errorAt))] {
		sum += errorAt[distance]
	}
	return int64(sum/neighbours + 0.5)
}

// Estimate returns the number of distinct values, and at least 1.
func (s *Sketch) Estimate(bias Bias) int64 {
	if s.count <= maxEntries {
		return max(byEmptyShare(1<<entryBits, 1<<entryBits-int(s.count)), 1)
	}
	sum, empty := 0.0, 0
	for _, rank := range s.ranks {
		sum += math.Ldexp(1, -int(rank))
		if rank == 0 {
			empty++
		}
	}
	size := float32(registers)
	estimate := int64(float64(float32(0.7213/(1+1.079/size))*size*size) * (1 / sum))
	if estimate <= 5*registers {
		estimate -= bias.near(estimate)
	}
	const sparseEnough = 900
	if empty > 0 && byEmptyShare(registers, empty) < sparseEnough {
		estimate = byEmptyShare(registers, empty)
	}
	return max(estimate, 1)
}

func byEmptyShare(places, empty int) int64 {
	return int64(math.Round(float64(places) * math.Log(float64(places)/float64(empty))))
}
