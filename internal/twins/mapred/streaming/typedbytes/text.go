package typedbytes

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/base/writable"
)

var errMapKeys = errors.New("the keys of a map must be of one type, and no vectors, lists or maps")

// appendText panics where Java's toString throws, as a [writable.Type] may.
func appendText(dst, serialized []byte) []byte {
	dst, err := appendString(dst, serialized[4:])
	if err != nil {
		panic(fmt.Errorf("a typedbytes value cannot be written as text: %w", err))
	}
	return dst
}

// appendString appends what Java prints for the object that a value stands for.
func appendString(dst, value []byte) ([]byte, error) {
	if _, _, err := Measure(value, true); err != nil {
		return dst, err
	}
	p := printer{text: dst}
	p.print(value)
	return p.text, p.err
}

type printer struct {
	text []byte
	err  error
}

// print takes a well-formed value off b, and returns the rest.
func (p *printer) print(b []byte) []byte {
	code, body := b[0], b[1:]
	switch code {
	case Vector, List:
		return p.printSequence(code, body)
	case Map:
		return p.printMap(body)
	case Byte, Int, Long:
		p.text = strconv.AppendInt(p.text, integer(b), 10)
	case Bool:
		p.text = strconv.AppendBool(p.text, body[0] != 0)
	case Float:
		p.text = javalang.AppendFloat(p.text, float32(float(b)))
	case Double:
		p.text = javalang.AppendDouble(p.text, float(b))
	case String:
		p.text = writable.AppendDecoded(p.text, content(b))
	default:
		p.text = hex.AppendEncode(p.text, content(b))
	}
	return after(b)
}

func (p *printer) printSequence(code byte, b []byte) []byte {
	n := math.MaxInt
	if code == Vector {
		n, b = count(b), b[4:]
		if n < 0 {
			p.err = fmt.Errorf("a vector has the length %d", n)
		}
	}
	p.text = append(p.text, '[')
	for i := 0; i < n && len(b) > 0; i++ {
		if b[0] == Marker {
			b = b[1:]
			break
		}
		if i > 0 {
			p.text = append(p.text, ", "...)
		}
		b = p.print(b)
	}
	p.text = append(p.text, ']')
	return b
}

// printMap prints a TreeMap: in the order of the keys, each with its last value.
func (p *printer) printMap(b []byte) []byte {
	entries := make([][]byte, 0, 16)
	n, b := count(b), b[4:]
	for range n {
		entries = append(entries, b)
		if kind := class(b); kind != class(entries[0]) || kind >= Vector {
			p.err = errMapKeys
		}
		b = after(after(b))
	}
	if p.err != nil {
		return b
	}
	slices.SortStableFunc(entries, compare)
	p.text = append(p.text, '{')
	for i, entry := range entries {
		last := i == len(entries)-1
		if !last && compare(entry, entries[i+1]) == 0 {
			continue
		}
		value := p.print(entry)
		p.text = append(p.text, '=')
		p.print(value)
		if !last {
			p.text = append(p.text, ", "...)
		}
	}
	p.text = append(p.text, '}')
	return b
}

// compare is compareTo on two values of one class.
func compare(a, b []byte) int {
	switch class(a) {
	case Bytes:
		return bytes.Compare(content(a), content(b))
	case String:
		var x, y [64]byte
		return javalang.CompareStrings(writable.AppendDecoded(x[:0], content(a)), writable.AppendDecoded(y[:0], content(b)))
	case Bool:
		return cmp.Compare(min(a[1], 1), min(b[1], 1))
	case Float, Double:
		return cmp.Compare(rank(float(a)), rank(float(b)))
	default:
		return cmp.Compare(integer(a), integer(b))
	}
}

// rank puts -0 below 0, and NaN above all else.
func rank(f float64) int64 {
	if math.IsNaN(f) {
		return math.MaxInt64
	}
	n := int64(math.Float64bits(f))
	return n ^ (n >> 63 & math.MaxInt64)
}

func class(b []byte) byte {
	if b[0] >= Writable {
		return Bytes
	}
	return b[0]
}

func after(b []byte) []byte {
	size, _, _ := Measure(b, true)
	return b[size:]
}

func count(b []byte) int { return int(int32(binary.BigEndian.Uint32(b))) }

func content(b []byte) []byte { return b[5:][:count(b[1:])] }

func integer(b []byte) int64 {
	switch b[0] {
	case Byte:
		return int64(int8(b[1]))
	case Int:
		return int64(count(b[1:]))
	default:
		return int64(binary.BigEndian.Uint64(b[1:]))
	}
}

func float(b []byte) float64 {
	if b[0] == Float {
		return float64(math.Float32frombits(binary.BigEndian.Uint32(b[1:])))
	}
	return math.Float64frombits(binary.BigEndian.Uint64(b[1:]))
}
