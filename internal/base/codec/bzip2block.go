package codec

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math/bits"
)

const (
	maxBlockSize = 900_000
	maxTables    = 6
	groupSize    = 50 // symbols between choices of a table
)

var (
	errTables    = errors.New("invalid Huffman tables")
	errBlockSize = errors.New("it is longer than a block may be")
	errChecksum  = errors.New("checksum mismatch")
)

// bzip2Block decodes one block after another. It holds no pointers, so that it
// can lie in the ledger's memory.
type bzip2Block struct {
	// links has a byte of the sorted block's last column, and above it the row that follows.
	links     [maxBlockSize]uint32
	tables    [maxTables]huffman
	selectors [1 << 15]uint8
	mirrored  [4 << 10]byte

	row, left     uint32 // the next link, and how many remain
	previous      byte
	run, repeats  int // equal bytes in a row so far; copies of previous still owed
	crc, expected uint32
	flip, flips   uint32 // the value of left at the next flipped byte; how many came before
}

// load reads the block whose marker was just taken.
func (b *bzip2Block) load(r *bitReader) error {
	b.expected = uint32(r.take(32))
	randomised := r.take(1) == 1
	origin := uint32(r.take(24))

	var alphabet [256]byte
	used := 0
	for high, present := 0, r.take(16); high < 16; high++ {
		if present&(0x8000>>high) == 0 {
			continue
		}
		for low := range 16 {
			if r.take(1) == 1 {
				alphabet[used] = byte(high<<4 | low)
				used++
			}
		}
	}
	selectors, err := b.readTables(r, used+2)
	if err != nil {
		return err
	}
	var counts [256]uint32
	size, err := b.readColumn(r, selectors, &alphabet, used, &counts)
	if err != nil {
		return err
	}
	if origin >= size {
		return errors.New("its start lies outside it")
	}

	var sum uint32
	for c, n := range counts {
		counts[c], sum = sum, sum+n
	}
	for i := range size {
		c := byte(b.links[i])
		b.links[counts[c]] |= i << 8
		counts[c]++
	}
	b.row, b.left, b.run, b.repeats, b.crc = b.links[origin]>>8, size, 0, 0, 0
	b.flip, b.flips = size, 0 // never reached
	if randomised {
		b.flip = size + 1 - uint32(flipGaps[0])
	}
	return nil
}

// readTables returns which table serves each group of symbols.
func (b *bzip2Block) readTables(r *bitReader, symbols int) ([]uint8, error) {
	tables := int(r.take(3))
	selectors := b.selectors[:r.take(15)]
	if symbols == 2 || tables < 2 || tables > maxTables {
		return nil, errTables
	}
	recent := [maxTables]uint8{0, 1, 2, 3, 4, 5}
	for i := range selectors {
		at := 0
		for r.take(1) == 1 {
			at++
			if at == tables {
				return nil, errTables
			}
		}
		selectors[i] = recent[at]
		copy(recent[1:], recent[:at])
		recent[0] = selectors[i]
	}
	var lengths [maxSymbols]uint8
	for t := range tables {
		length := uint8(r.take(5))
		for i := 0; i < symbols; {
			switch {
			case length < 1 || length > maxCodeLength:
				return nil, errTables
			case r.take(1) == 0:
				lengths[i] = length
				i++
			case r.take(1) == 0:
				length++
			default:
				length--
			}
		}
		if err := b.tables[t].build(lengths[:symbols]); err != nil {
			return nil, err
		}
	}
	return selectors, nil
}

// readColumn undoes the Huffman and move-to-front coding, into links.
func (b *bzip2Block) readColumn(r *bitReader, selectors []uint8, recent *[256]byte, used int, counts *[256]uint32) (size uint32, err error) {
	run, weight := uint32(0), uint32(1)
	for _, selector := range selectors {
		table := &b.tables[selector]
		for range groupSize {
			if r.count < maxCodeLength {
				r.fill()
			}
			entry := table.quick[r.bits>>(64-quickBits)]
			if entry == 0 {
				entry = table.long(r.bits)
				if entry == 0 {
					return 0, errHuffman
				}
			}
			r.bits <<= entry & 31
			r.count -= uint(entry & 31)

			symbol := int(entry >> 5)
			if symbol < 2 { // a digit of the number of repeats
				run, weight = run+weight<<symbol, weight*2
				if run > maxBlockSize-size {
					return 0, errBlockSize
				}
				continue
			}
			if run > 0 {
				c, repeated := recent[0], b.links[size:size+run]
				for i := range repeated {
					repeated[i] = uint32(c)
				}
				counts[c] += run
				size, run, weight = size+run, 0, 1
			}
			if symbol > used {
				return size, nil
			}
			if size == maxBlockSize {
				return 0, errBlockSize
			}
			at := byte(symbol - 1)
			c := recent[at]
			if at < 8 {
				front, moved := binary.LittleEndian.Uint64(recent[:]), ^uint64(0)>>(56-8*at)
				binary.LittleEndian.PutUint64(recent[:], front&^moved|front<<8&moved|uint64(c))
			} else {
				copy(recent[1:], recent[:at])
				recent[0] = c
			}
			b.links[size] = uint32(c)
			counts[c]++
			size++
		}
	}
	return 0, errBlockSize
}

func (b *bzip2Block) done() bool { return b.left == 0 && b.repeats == 0 }

// read follows the links, and expands runs: four equal bytes, then a count of more.
func (b *bzip2Block) read(p []byte) (n int, err error) {
	row, left, previous, run, repeats := b.row, b.left, b.previous, b.run, b.repeats
	for n < len(p) {
		if repeats > 0 {
			p[n] = previous
			n, repeats = n+1, repeats-1
			continue
		}
		if left == 0 {
			break
		}
		link := b.links[row]
		c := byte(link)
		row, left = link>>8, left-1
		if left == b.flip {
			c ^= 1
			b.flips++
			b.flip -= uint32(flipGaps[b.flips%uint32(len(flipGaps))])
		}
		if run == 4 {
			run, repeats = 0, int(c)
			continue
		}
		if c != previous {
			run = 0
		}
		p[n], previous = c, c
		n, run = n+1, run+1
	}
	b.row, b.left, b.previous, b.run, b.repeats = row, left, previous, run, repeats
	b.sum(p[:n])
	if b.done() && bits.Reverse32(b.crc) != b.expected {
		return 0, errChecksum
	}
	return n, nil
}

// sum adds p to the checksum. That of bzip2 is the mirror image of the usual
// one, which the processor has instructions for.
func (b *bzip2Block) sum(p []byte) {
	for len(p) > 0 {
		n := copy(b.mirrored[:], p)
		for i := 0; i < n; i += 8 {
			word := b.mirrored[i : i+8]
			binary.LittleEndian.PutUint64(word, bits.Reverse64(binary.BigEndian.Uint64(word)))
		}
		b.crc, p = crc32.Update(b.crc, crc32.IEEETable, b.mirrored[:n]), p[n:]
	}
}
