package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
)

var (
	errDamaged = errors.New("the Parquet file is damaged")
	errEnded   = damaged("some data ends too early")
	errThrift  = damaged("some metadata is not well formed")
)

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", errDamaged, fmt.Sprintf(format, args...))
}

// The types of Thrift's compact protocol.
const (
	wireTrue = 1 + iota
	wireFalse
	wireByte
	wireI16
	wireI32
	wireI64
	wireDouble
	wireBytes
	wireList
	wireSet
	wireMap
	wireStruct

	maxNesting = 32
)

// input is bytes that are not trusted. Its first error sticks, and after that it yields zeros.
type input struct {
	data []byte
	err  error
}

func (in *input) fail(err error) {
	if in.err == nil {
		in.err = err
	}
	in.data = nil
}

func (in *input) take(n uint64) []byte {
	if n > uint64(len(in.data)) {
		in.fail(errEnded)
		return nil
	}
	taken := in.data[:n]
	in.data = in.data[n:]
	return taken
}

func (in *input) byte() byte {
	if b := in.take(1); b != nil {
		return b[0]
	}
	return 0
}

func (in *input) varint() uint64 {
	value, n := binary.Uvarint(in.data)
	if n <= 0 {
		in.fail(errEnded)
		return 0
	}
	in.data = in.data[n:]
	return value
}

func (in *input) zigzag() int64 {
	n := in.varint()
	return int64(n>>1) ^ -int64(n&1)
}

func (in *input) bytes() []byte { return in.take(in.varint()) }

// sized reads bytes that follow their length of four bytes.
func (in *input) sized() []byte {
	length := in.take(4)
	if length == nil {
		return nil
	}
	return in.take(uint64(binary.LittleEndian.Uint32(length)))
}

// listHeader returns a count that is no larger than the input, as each element takes a byte.
func (in *input) listHeader() (count int, wire byte) {
	header := in.byte()
	n := uint64(header >> 4)
	if n == 15 {
		n = in.varint()
	}
	if n > uint64(len(in.data)) {
		in.fail(errEnded)
		return 0, 0
	}
	return int(n), header & 15
}

// skip passes a value as it is stored in a list.
func (in *input) skip(wire byte, depth int) {
	if depth > maxNesting {
		in.fail(errThrift)
		return
	}
	switch wire {
	case wireTrue, wireFalse, wireByte:
		in.take(1)
	case wireI16, wireI32, wireI64:
		in.varint()
	case wireDouble:
		in.take(8)
	case wireBytes:
		in.bytes()
	case wireList, wireSet:
		count, element := in.listHeader()
		for ; count > 0 && in.err == nil; count-- {
			in.skip(element, depth+1)
		}
	case wireMap:
		in.skipMap(depth)
	case wireStruct:
		inner := fields{in: in, depth: depth + 1}
		for inner.next() {
			continue
		}
	default:
		in.fail(errThrift)
	}
}

func (in *input) skipMap(depth int) {
	count := in.varint()
	if count == 0 {
		return
	}
	wires := in.byte()
	for ; count > 0 && in.err == nil; count-- {
		in.skip(wires>>4, depth+1)
		in.skip(wires&15, depth+1)
	}
}

// fields walks through a struct, and passes the fields that are not read.
type fields struct {
	in     *input
	id     int64
	wire   byte
	unread bool
	depth  int
}

func (in *input) fields() fields { return fields{in: in} }

func (f *fields) next() bool {
	if f.unread {
		f.in.skip(f.wire, f.depth)
	}
	header := f.in.byte()
	if header == 0 {
		return false
	}
	f.wire = header & 15
	f.unread = f.wire != wireTrue && f.wire != wireFalse // these are their own values
	f.id += int64(header >> 4)
	if header>>4 == 0 {
		f.id = f.in.zigzag()
	}
	return true
}

// value returns the input, which stands at a field that must have one of some types.
func (f *fields) value(least, most byte) *input {
	f.unread = false
	if f.wire < least || f.wire > most {
		f.in.fail(errThrift)
	}
	return f.in
}

func (f *fields) bool() bool    { return f.wire == wireTrue }
func (f *fields) int64() int64  { return f.value(wireI16, wireI64).zigzag() }
func (f *fields) int() int      { return int(int32(f.int64())) }
func (f *fields) bytes() []byte { return f.value(wireBytes, wireBytes).bytes() }
func (f *fields) inner() fields { return f.value(wireStruct, wireStruct).fields() }

// list returns how many elements follow, all of which the caller must read.
func (f *fields) list(element byte) int {
	count, wire := f.value(wireList, wireList).listHeader()
	if count > 0 && wire != element && (element != wireTrue || wire != wireFalse) {
		f.in.fail(errThrift)
		return 0
	}
	return count
}

// readList stops at the first error, so that its result grows only with what was really stored.
func readList[T any](f *fields, element byte, read func(*input) T) (list []T) {
	for count := f.list(element); count > 0 && f.in.err == nil; count-- {
		list = append(list, read(f.in))
	}
	return list
}
