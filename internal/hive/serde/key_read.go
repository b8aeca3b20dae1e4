package serde

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/convert"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

// decimalHead is the sign and the exponent before a decimal's digits.
const decimalHead = 5

// cut takes a column off the front of a key. Its value is empty if it is NULL.
func (c *keyColumn) cut(key string) (value, rest string, ok bool) {
	if key == "" {
		return "", "", false
	}
	if key[0]^c.invert == c.null {
		return "", key[1:], true
	}
	key = key[1:]
	size := c.size
	switch {
	case size > 0:
	case c.parts != nil:
		if rest, ok := c.cutParts(key, nil); ok {
			size = len(key) - len(rest)
		}
	case c.Kind.Layout() == columnar.InStrings:
		size = strings.IndexByte(key, c.invert) + 1
	case c.Kind == columnar.Decimal && len(key) > decimalHead:
		size = decimalHead + strings.IndexByte(key[decimalHead:], c.digitMask(key)) + 1
	}
	if size == 0 || size > len(key) {
		return "", "", false
	}
	return key[:size], key[size:], true
}

// digitMask returns what inverts the digits of a decimal, and so is also their end.
func (c *keyColumn) digitMask(value string) byte {
	if value[0]^c.invert == 0 {
		return ^c.invert
	}
	return c.invert
}

// HasNull reports whether a column of a key is NULL, or cannot be read. It passes over those that are flagged.
func (k Key) HasNull(key string, except []bool) bool {
	for i := range k.columns {
		var value string
		value, key, _ = k.columns[i].cut(key)
		if value == "" && (i >= len(except) || !except[i]) {
			return true
		}
	}
	return false
}

// Read fills some rows of a vector for each column from keys[row], which it uses up. Strings are
// borrowed from the keys, or from scratch.
func (k Key) Read(keys []string, rows []columnar.Row, into []*columnar.Vector, scratch *columnar.Scratch) error {
	for i := range k.columns {
		c, v := &k.columns[i], into[i]
		v.Reset()
		for _, row := range c.readIntegers(keys, rows, v) {
			value, rest, ok := c.cut(keys[row])
			if !ok {
				return errDamaged
			}
			keys[row] = rest
			err := c.read(value, v, row, scratch)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// readIntegers is the quick way for INT, DATE and BIGINT. It returns the rows from the first that it cannot read.
func (c *keyColumn) readIntegers(keys []string, rows []columnar.Row, v *columnar.Vector) []columnar.Row {
	if !c.isInteger() || c.size < 4 {
		return rows
	}
	null, flip := c.null^c.invert, int64(int8(c.invert))
	for i, row := range rows {
		key := columnar.Bytes(keys[row])
		if len(key) <= c.size || key[0] == null {
			return rows[i:]
		}
		if c.size == 8 {
			v.Ints[row] = int64(binary.BigEndian.Uint64(key[1:])^1<<63) ^ flip
		} else {
			v.Ints[row] = int64(int32(binary.BigEndian.Uint32(key[1:])^1<<31)) ^ flip
		}
		keys[row] = keys[row][1+c.size:]
	}
	return nil
}

func (c *keyColumn) read(value string, v *columnar.Vector, row columnar.Row, scratch *columnar.Scratch) (err error) {
	if value == "" {
		v.SetNull(row)
		return nil
	}
	switch c.Kind {
	case columnar.Boolean:
		v.Ints[row] = int64(value[0]^c.invert) >> 1 & 1
	case columnar.Float:
		v.Floats[row] = float64(math.Float32frombits(uint32(c.floatBits(value))))
	case columnar.Double:
		v.Floats[row] = math.Float64frombits(c.floatBits(value))
	case columnar.String, columnar.Varchar, columnar.Char, columnar.Binary:
		v.Strings[row], err = c.text(value[:len(value)-1], scratch)
	case columnar.Array, columnar.Map, columnar.Struct:
		v.Strings[row], err = c.readNested(value, scratch)
	case columnar.Decimal:
		return c.readDecimal(value, v, row)
	case columnar.Timestamp, columnar.Instant:
		v.SetInt128(row, convert.Timestamp(c.integer(value[:7]), c.integer(value[7:])&math.MaxInt32))
	case columnar.DayTime:
		v.SetInt128(row, convert.Timestamp(c.integer(value[:8]), c.integer(value[8:])))
	default:
		v.Ints[row] = c.integer(value)
	}
	return err
}

// integer undoes appendSortableInt.
func (c *keyColumn) integer(value string) int64 {
	unused := 64 - 8*len(value)
	return (int64(writable.BigEndian(value)<<unused^1<<63) >> unused) ^ int64(int8(c.invert))
}

func (c *keyColumn) floatBits(value string) uint64 {
	n := c.integer(value)
	if n < 0 {
		n ^= 1<<(8*len(value)-1) - 1
	}
	return uint64(n)
}

func (c *keyColumn) text(value string, scratch *columnar.Scratch) (string, error) {
	if c.invert == 0 && strings.IndexByte(value, 1) < 0 {
		return value, nil
	}
	room, err := scratch.Take(len(value))
	if err != nil {
		return "", err
	}
	text := room[:0]
	for i := 0; i < len(value); i++ {
		b := value[i] ^ c.invert
		if b == 1 && i+1 < len(value) {
			i++
			b = value[i] ^ c.invert - 1
		}
		text = append(text, b)
	}
	return columnar.Borrow(text), nil
}

func (c *keyColumn) readDecimal(value string, v *columnar.Vector, row columnar.Row) error {
	digits, mask := value[decimalHead:max(len(value)-1, decimalHead)], c.digitMask(value)
	if digits == "" || len(digits) > decimal.MaxPrecision {
		return errDamaged
	}
	var x decimal.Int128
	for rest := digits; rest != ""; {
		size, chunk := min(len(rest), decimal.NarrowPrecision), int64(0)
		for i := range size {
			chunk = chunk*10 + int64((rest[i]^mask)&0x0f)
		}
		x, _ = x.Mul(decimal.Pow10[size])
		x, _ = x.Add(decimal.From(chunk))
		rest = rest[size:]
	}
	exponent := c.integer(value[1:decimalHead])
	if value[0]^c.invert != 2 {
		x, exponent = x.Neg(), -exponent
	}
	return setDecimal(v, row, x, int64(len(digits))-exponent)
}

// setDecimal fits digits to the vector's type. Those that do not fit are NULL, as in Hive.
func setDecimal(v *columnar.Vector, row columnar.Row, x decimal.Int128, scale int64) error {
	if scale < 0 || scale > decimal.MaxPrecision {
		return errDamaged
	}
	x, ok := convert.Decimal(x, int(scale), v.Type)
	if ok {
		v.SetInt128(row, x)
	} else {
		v.SetNull(row)
	}
	return nil
}
