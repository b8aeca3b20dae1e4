package writable

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"unicode/utf16"
)

// Decoder reads Writable fields from a byte slice. Its first error sticks, and
// every later read returns a zero value, so callers check Err once at the end.
// The slices it returns alias its input.
type Decoder struct {
	rest []byte
	err  error
}

// NewDecoder returns a decoder of b.
func NewDecoder(b []byte) *Decoder { return &Decoder{rest: b} }

// Err returns the first error.
func (d *Decoder) Err() error { return d.err }

// Fail records err, unless an error came before it.
func (d *Decoder) Fail(err error) {
	if d.err == nil {
		d.err, d.rest = err, nil
	}
}

// Rest returns the bytes not yet read.
func (d *Decoder) Rest() []byte { return d.rest }

// Raw reads n bytes.
func (d *Decoder) Raw(n int) []byte {
	if n < 0 || n > len(d.rest) {
		d.Fail(fmt.Errorf("a field of %d bytes where %d are left: %w", n, len(d.rest), io.ErrUnexpectedEOF))
		return nil
	}
	b := d.rest[:n:n]
	d.rest = d.rest[n:]
	return b
}

func (d *Decoder) fixed(n int) uint64 {
	var padded [8]byte
	copy(padded[8-n:], d.Raw(n))
	return binary.BigEndian.Uint64(padded[:])
}

// Byte reads one byte.
func (d *Decoder) Byte() byte { return byte(d.fixed(1)) }

// Bool reads one byte.
func (d *Decoder) Bool() bool { return d.fixed(1) != 0 }

// Int32 reads four bytes.
func (d *Decoder) Int32() int32 { return int32(d.fixed(4)) }

// Int64 reads eight bytes.
func (d *Decoder) Int64() int64 { return int64(d.fixed(8)) }

// Float32 reads four bytes.
func (d *Decoder) Float32() float32 { return math.Float32frombits(uint32(d.fixed(4))) }

// VInt reads a VInt or VLong.
func (d *Decoder) VInt() int64 {
	v, size := VInt(d.rest)
	if size == 0 {
		d.Fail(io.ErrUnexpectedEOF)
		return 0
	}
	d.rest = d.rest[size:]
	return v
}

// Count checks the length of a list whose elements take at least a byte each,
// so that a corrupt one cannot cause a long loop or a large allocation.
func (d *Decoder) Count(n int64) int {
	if n < 0 || n > int64(len(d.rest)) {
		d.Fail(fmt.Errorf("a list of %d elements in %d bytes: %w", n, len(d.rest), io.ErrUnexpectedEOF))
		return 0
	}
	return int(n)
}

// VBytes reads bytes that follow their length as a VInt.
func (d *Decoder) VBytes() []byte { return d.Raw(int(d.VInt())) }

// Text reads a Text.
func (d *Decoder) Text() string { return string(d.VBytes()) }

// Bytes reads bytes that follow their length as an int32.
func (d *Decoder) Bytes() []byte { return d.Raw(int(d.Int32())) }

var errModifiedUTF8 = errors.New("a string is not in modified UTF-8")

// UTF reads what Java's DataOutput.writeUTF wrote.
func (d *Decoder) UTF() string {
	b := d.Raw(int(d.fixed(2)))
	units := make([]uint16, 0, len(b))
	for len(b) > 0 {
		unit, size := uint16(b[0]), 1
		switch {
		case unit < 0x80:
		case unit&0xE0 == 0xC0 && len(b) >= 2:
			unit, size = unit&0x1F, 2
		case unit&0xF0 == 0xE0 && len(b) >= 3:
			unit, size = unit&0x0F, 3
		default:
			d.Fail(errModifiedUTF8)
			return ""
		}
		for _, c := range b[1:size] {
			unit = unit<<6 | uint16(c&0x3F)
		}
		units, b = append(units, unit), b[size:]
	}
	return string(utf16.Decode(units))
}

// BigEndian reads a number of up to eight bytes.
func BigEndian[Bytes string | []byte](b Bytes) (n uint64) {
	for i := range len(b) {
		n = n<<8 | uint64(b[i])
	}
	return n
}
