package orc

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/tezling/tezling/internal/columnar"
)

// encoder writes one stream. It ends its run at each entry of the index, which then needs no offset in it.
type encoder interface {
	appendPosition(dst []uint64) []uint64
	held() int
	take() (chunks [][]byte, size int)
}

const (
	minRepeats                   = 3
	maxByteRepeats, maxByteRun   = 130, 128
	maxShortRepeats, maxValueRun = 10, 512
)

// repeatsAt returns how many values at the start are equal.
func repeatsAt[T comparable](values []T) int {
	n := 1
	for n < len(values) && values[n] == values[0] {
		n++
	}
	return n
}

// byteEncoder writes bytes in runs.
type byteEncoder struct {
	outStream
	values []byte
}

func (e *byteEncoder) add(b byte) {
	e.values = append(e.values, b)
	if len(e.values) == 8*maxByteRepeats {
		e.endRun()
	}
}

func (e *byteEncoder) endRun() {
	for rest := e.values; len(rest) > 0; {
		n := min(repeatsAt(rest), maxByteRepeats)
		if n >= minRepeats {
			e.pending = append(e.pending, byte(n-minRepeats), rest[0])
		} else {
			for n < min(len(rest), maxByteRun) && repeatsAt(rest[n:min(n+minRepeats, len(rest))]) < minRepeats {
				n++
			}
			e.pending = append(append(e.pending, byte(-n)), rest[:n]...)
		}
		rest = rest[n:]
	}
	e.values = e.values[:0]
	e.packFull()
}

func (e *byteEncoder) appendPosition(dst []uint64) []uint64 {
	e.endRun()
	return append(e.outStream.appendPosition(dst), 0)
}

func (e *byteEncoder) take() ([][]byte, int) {
	e.endRun()
	return e.outStream.take()
}

// bitEncoder writes bits, the highest of a byte first.
type bitEncoder struct {
	byteEncoder
	last byte
	used int // bits of it
}

func (e *bitEncoder) addBit(set bool) {
	if set {
		e.last |= 0x80 >> e.used
	}
	e.used++
	if e.used == 8 {
		e.add(e.last)
		e.last, e.used = 0, 0
	}
}

func (e *bitEncoder) addOnes(n int) {
	for ; n > 0 && e.used > 0; n-- {
		e.addBit(true)
	}
	for range n / 8 {
		e.add(0xff)
	}
	for range n % 8 {
		e.addBit(true)
	}
}

func (e *bitEncoder) appendPosition(dst []uint64) []uint64 {
	return append(e.byteEncoder.appendPosition(dst), uint64(e.used))
}

func (e *bitEncoder) take() ([][]byte, int) {
	for e.used > 0 {
		e.addBit(false)
	}
	return e.byteEncoder.take()
}

// intEncoder writes integers in the runs of version 2. It does without patched runs, which seldom pay.
type intEncoder struct {
	outStream
	signed   bool
	values   []int64
	repeated int64
	repeats  int
}

func (e *intEncoder) add(n int64) {
	if len(e.values) == maxValueRun {
		e.endRun()
	}
	e.values = append(e.values, n)
}

func (e *intEncoder) addRows(values []int64, rows []columnar.Row) {
	for len(rows) > 0 {
		room := e.extend(len(rows))
		for i := range room {
			room[i] = values[rows[i]]
		}
		rows = rows[len(room):]
	}
}

// addRepeats only counts, since a column that uses it has one value throughout.
func (e *intEncoder) addRepeats(n int64, count int) {
	e.repeated, e.repeats = n, e.repeats+count
	for ; e.repeats >= maxValueRun; e.repeats -= maxValueRun {
		e.writeRepeats(n, maxValueRun)
	}
}

// extend returns room for up to so many values, within one run.
func (e *intEncoder) extend(count int) []int64 {
	if len(e.values) == maxValueRun {
		e.endRun()
	}
	start := len(e.values)
	end := min(start+count, maxValueRun)
	e.values = slices.Grow(e.values, end-start)[:end]
	return e.values[start:]
}

func (e *intEncoder) held() int { return e.outStream.held() + 8*cap(e.values) }

func (e *intEncoder) appendPosition(dst []uint64) []uint64 {
	e.endRun()
	return append(e.outStream.appendPosition(dst), 0)
}

func (e *intEncoder) take() ([][]byte, int) {
	e.endRun()
	e.values = nil
	return e.outStream.take()
}

func zigzag(n int64) uint64 { return uint64(n<<1 ^ n>>63) }

func (e *intEncoder) stored(n int64) uint64 {
	if e.signed {
		return zigzag(n)
	}
	return uint64(n)
}

// endRun cuts out the repeats that are worth the headers which they cost.
func (e *intEncoder) endRun() {
	for ; e.repeats > 0; e.repeats-- {
		e.values = append(e.values, e.repeated)
	}
	values := e.values
	e.values = e.values[:0]
	if len(values) == 0 || e.tryDeltas(values) {
		e.packFull()
		return
	}
	const headersInBits = 48
	worthwhile := max(headersInBits/e.widthOf(values), minRepeats)
	for len(values) > 0 {
		at := firstRepeats(values, worthwhile)
		e.writeVarious(values[:at])
		values = values[at:]
		if len(values) > 0 {
			n := repeatsAt(values)
			e.writeRepeats(values[0], n)
			values = values[n:]
		}
	}
	e.packFull()
}

// firstRepeats returns where so many equal values start, or the end. Its only branch is seldom taken.
func firstRepeats(values []int64, count int) int {
	run := 1
	for i := 1; i < len(values); i++ {
		run = run*columnar.OneIf(values[i] == values[i-1]) + 1
		if run == count {
			return i + 1 - count
		}
	}
	return len(values)
}

// alignedWidths are those that divide a byte or are made of bytes, which leaves a codec more to find.
var alignedWidths = []int{1, 2, 4, 8, 16, 24, 32, 40, 48, 56, 64}

// widthCodes has the number by which a header names each of them.
var widthCodes = []byte{0, 1, 3, 7, 15, 23, 27, 28, 29, 30, 31}

func alignedWidth(allBits uint64) int {
	i, _ := slices.BinarySearch(alignedWidths, bits.Len64(allBits))
	return alignedWidths[i]
}

func (e *intEncoder) widthOf(values []int64) int {
	var allBits uint64
	for _, n := range values {
		allBits |= e.stored(n)
	}
	return alignedWidth(allBits)
}

// header begins a direct run, of kind 1, or one of deltas, of kind 3. Equal deltas have the width 0.
func (e *intEncoder) header(kind byte, width, count int) {
	code := widthCodes[max(slices.Index(alignedWidths, width), 0)]
	e.pending = append(e.pending, kind<<6|code<<1|byte((count-1)>>8), byte(count-1))
}

func (e *intEncoder) writeRepeats(n int64, count int) {
	if count > maxShortRepeats {
		e.header(3, 0, count)
		e.pending = append(binary.AppendUvarint(e.pending, e.stored(n)), 0)
		return
	}
	size := max((bits.Len64(e.stored(n))+7)/8, 1)
	e.pending = append(e.pending, byte((size-1)<<3|(count-minRepeats)))
	e.pending = appendPacked(e.pending, []int64{int64(e.stored(n))}, 8*size)
}

// writeVarious overwrites the values.
func (e *intEncoder) writeVarious(values []int64) {
	if len(values) == 0 {
		return
	}
	width := e.widthOf(values)
	e.header(1, width, len(values))
	for i, n := range values {
		values[i] = int64(e.stored(n))
	}
	e.pending = appendPacked(e.pending, values, width)
}

// tryDeltas writes values that only rise or only fall, unless they repeat much. It then overwrites them.
func (e *intEncoder) tryDeltas(values []int64) bool {
	if len(values) <= minRepeats {
		return false
	}
	first, sign := values[1]-values[0], int64(1)
	if values[1] < values[0] {
		sign = -1
	}
	var allBits uint64
	even, changes := true, 0
	for i := 1; i < len(values); i++ {
		step := (values[i] - values[i-1]) * sign
		if step < 0 || step > 0 && (values[i] < values[i-1]) != (sign < 0) {
			return false
		}
		allBits, even, changes = allBits|uint64(step), even && step == first*sign, changes+int(min(step, 1))
	}
	// The number for a width of 1 stands for equal deltas here.
	width := max(alignedWidth(allBits), 2)
	const repeatsInBits = 32
	if even {
		width = 0
	} else if changes*repeatsInBits < len(values)*width {
		return false
	}
	e.header(3, width, len(values))
	e.pending = binary.AppendVarint(binary.AppendUvarint(e.pending, e.stored(values[0])), first)
	if !even {
		for i := range len(values) - 1 {
			values[i] = (values[i+1] - values[i]) * sign
		}
		e.pending = appendPacked(e.pending, values[1:len(values)-1], width)
	}
	return true
}

// appendPacked appends the low bits of values, the highest first.
func appendPacked(dst []byte, values []int64, width int) []byte {
	if width >= 8 {
		size := width / 8
		at := len(dst)
		dst = slices.Grow(dst, size*len(values)+8)
		for _, n := range values {
			binary.BigEndian.PutUint64(dst[at:at+8], uint64(n)<<(64-width))
			at += size
		}
		return dst[:at]
	}
	for some := range slices.Chunk(values, 64/width) {
		var word uint64
		for _, n := range some {
			word = word<<(width&63) | uint64(n)
		}
		used := width * len(some)
		dst = binary.BigEndian.AppendUint64(dst, word<<(64-used))[:len(dst)+(used+7)/8]
	}
	return dst
}
