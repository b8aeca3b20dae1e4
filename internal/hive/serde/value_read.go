package serde

import (
	"math"
	"strings"

	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/convert"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

// ReadValues fills some rows of a vector for each column from values[row], which it uses up. Strings
// are borrowed from the values, and nested values from scratch.
func ReadValues(values []string, rows []columnar.Row, into []*columnar.Vector, scratch *columnar.Scratch) (err error) {
	var presence [columnar.BatchSize]byte
	var room [columnar.BatchSize]columnar.Row
	var inAll byte // the bits that are set in each row's presence
	for i, v := range into {
		v.Reset()
		if i%8 == 0 {
			inAll = 0xff
			for _, row := range rows {
				if values[row] == "" {
					return errDamaged
				}
				presence[row], values[row] = values[row][0], values[row][1:]
				inAll &= presence[row]
			}
		}
		present := rows
		if bit := byte(1) << (i % 8); inAll&bit == 0 {
			v.HasNulls = true
			for _, row := range rows {
				v.Nulls[row] = presence[row]&bit == 0
			}
			present = v.Present(room[:], rows)
		}
		if v.Type.Kind.IsNested() {
			err = readNestedColumn(values, present, v, scratch)
		} else {
			err = readColumn(values, present, v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// cursor reads one value. Once it has run out of bytes it is damaged, and yields zeros.
type cursor struct {
	rest    string
	damaged bool
}

func (c *cursor) take(n int64) string {
	if uint64(n) > uint64(len(c.rest)) {
		c.damaged = true
		return ""
	}
	taken := c.rest[:n]
	c.rest = c.rest[n:]
	return taken
}

func (c *cursor) vint() int64 {
	n, size := writable.VInt(columnar.Bytes(c.rest))
	c.damaged = c.damaged || size == 0
	c.rest = c.rest[size:]
	return n
}

func readIntegers(values []string, rows []columnar.Row, into []int64) error {
	for _, row := range rows {
		n, size := writable.VInt(columnar.Bytes(values[row]))
		if size == 0 {
			return errDamaged
		}
		into[row], values[row] = n, values[row][size:]
	}
	return nil
}

func readColumn(values []string, rows []columnar.Row, v *columnar.Vector) error {
	switch v.Type.Kind {
	case columnar.Int, columnar.BigInt, columnar.Date, columnar.YearMonth:
		return readIntegers(values, rows, v.Ints)
	}
	for _, row := range rows {
		c := cursor{rest: values[row]}
		switch v.Type.Kind {
		case columnar.Decimal:
			c.readDecimal(v, row)
		case columnar.String, columnar.Varchar, columnar.Binary:
			v.Strings[row] = c.take(c.vint())
		case columnar.Char:
			// Hive's row engine sends the padding.
			v.Strings[row] = strings.TrimRight(c.take(c.vint()), " ")
		case columnar.Boolean:
			v.Ints[row] = int64(writable.BigEndian(c.take(1)) & 1)
		case columnar.TinyInt:
			v.Ints[row] = int64(int8(writable.BigEndian(c.take(1))))
		case columnar.SmallInt:
			v.Ints[row] = int64(int16(writable.BigEndian(c.take(2))))
		case columnar.Float:
			v.Floats[row] = float64(math.Float32frombits(uint32(writable.BigEndian(c.take(4)))))
		case columnar.Double:
			v.Floats[row] = math.Float64frombits(writable.BigEndian(c.take(8)))
		case columnar.Timestamp, columnar.Instant:
			v.SetInt128(row, c.timestamp())
		case columnar.DayTime:
			v.SetInt128(row, convert.Timestamp(c.vint(), c.vint()))
		case columnar.Void:
			v.SetNull(row)
		}
		if c.damaged {
			return errDamaged
		}
		values[row] = c.rest
	}
	return nil
}

func (c *cursor) readDecimal(v *columnar.Vector, row columnar.Row) {
	if c.readShortDecimal(v, row) {
		return
	}
	scale := c.vint()
	x, ok := decimal.FromBytes(columnar.Bytes(c.take(c.vint())))
	err := setDecimal(v, row, x, scale)
	c.damaged = c.damaged || !ok || err != nil
}

// readShortDecimal is the quick way for digits that fit the vector's type and 64 bits.
func (c *cursor) readShortDecimal(v *columnar.Vector, row columnar.Row) bool {
	if len(c.rest) < 3 || v.Wide {
		return false
	}
	lacking, size := v.Type.Scale-int(c.rest[0]), int(c.rest[1])
	room := min(v.Type.Precision, decimal.NarrowPrecision) - lacking
	if lacking < 0 || room < 0 || size < 1 || size > 8 || 2+size > len(c.rest) {
		return false
	}
	unused := uint(64-8*size) % 64
	digits, limit := int64(writable.BigEndian(c.rest[2:2+size])<<unused)>>unused, int64(decimal.Pow10[room].Lo)
	if digits >= limit || digits <= -limit {
		return false
	}
	v.Ints[row], c.rest = digits*int64(decimal.Pow10[lacking].Lo), c.rest[2+size:]
	return true
}

func (c *cursor) timestamp() decimal.Int128 {
	first := int64(writable.BigEndian(c.take(4)))
	seconds := first & math.MaxInt32
	if first == seconds {
		return convert.Timestamp(seconds, 0)
	}
	reversed := c.vint()
	if reversed < 0 {
		reversed = ^reversed
		seconds |= c.vint() << 31
	}
	return convert.Timestamp(seconds, reverseNanos(reversed))
}
