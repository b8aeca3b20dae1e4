package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/convert"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/literal"
)

// selection says which of some stored values go to which rows of a vector.
type selection struct {
	count int            // of the values
	rows  []columnar.Row // none of them is NULL in the file
	from  []columnar.Row // for each row, base plus the index of its value
	base  columnar.Row
}

// everyValue sends count values to the rows from first on.
func everyValue(first columnar.Row, count int) selection {
	rows := columnar.FirstRows(int(first) + count)[first:]
	return selection{count: count, rows: rows, from: rows, base: first}
}

// isDense reports whether all values go to the rows from base on.
func (s *selection) isDense() bool {
	return len(s.rows) == s.count && s.rows[0] == s.base && int(s.rows[s.count-1]-s.base) == s.count-1
}

func (s *selection) index(i int) int { return int(s.from[i] - s.base) }

// conversion turns a column's plain values into those of a table's type.
type conversion struct {
	nested *nestedPlan // if it is not nil, only the column and the type count
	*Column
	to          columnar.Type
	storedScale int
	zone        convert.Zone

	vectorized, asStored, wholeUnsigned bool
	hybrid                              bool // dates are in the hybrid calendar
	legacy                              bool // INT96 goes by java.util.TimeZone
}

// fromFixed takes plain values of one width, with slack.
func (c *conversion) fromFixed(v *columnar.Vector, data []byte, s *selection) error {
	width := c.width()
	switch {
	case c.to.Kind == columnar.Timestamp:
		return c.timestamps(v, data, s)
	case v.Floats != nil:
		c.floats(v, data, s)
	case c.physical == boolean:
		for i, row := range s.rows {
			v.Ints[row] = int64(data[s.index(i)])
		}
	case c.isInteger():
		loadIntegers(v.Ints, data, width, s)
		if c.wholeUnsigned && c.meaning == asUnsigned {
			return c.keepUnsigned(v, s.rows)
		}
		c.fitIntegers(v, s.rows)
	case c.to.Kind == columnar.Decimal && width <= 8:
		c.fitDecimals(v, s.rows, loadBigEndian(v.Ints, data, width, s))
	default:
		for i, row := range s.rows {
			c.setBytes(v, row, data[s.index(i)*width:][:width])
		}
	}
	return nil
}

// fromStrings takes byte arrays. If the selection is dense, they may be in their places already.
func (c *conversion) fromStrings(v *columnar.Vector, texts []string, s *selection) {
	if c.to.Kind == columnar.Decimal {
		for i, row := range s.rows {
			c.setBytes(v, row, columnar.Bytes(texts[s.index(i)]))
		}
		return
	}
	if &texts[0] != &v.Strings[s.base] {
		for i, row := range s.rows {
			v.Strings[row] = texts[s.index(i)]
		}
	}
	if c.to.Kind == columnar.Char || c.to.Kind == columnar.Varchar {
		c.fitTexts(v, s.rows)
	}
}

func (c *conversion) fitTexts(v *columnar.Vector, rows []columnar.Row) {
	to := c.to
	if c.vectorized {
		to.Kind = columnar.Varchar
	}
	for _, row := range rows {
		text := v.Strings[row]
		if len(text) <= to.Length && to.Kind == columnar.Varchar {
			continue
		}
		if !c.vectorized && !utf8.ValidString(text) && needsFitting(text, to) {
			text = string(literal.AppendRepaired(nil, text))
		}
		v.Strings[row] = convert.Text(text, to)
	}
}

// needsFitting reports whether the row reader cuts or pads a text, which it does in a Java string.
func needsFitting(text string, to columnar.Type) bool {
	if to.Kind == columnar.Char {
		return literal.Length(strings.TrimRight(text, " ")) != to.Length
	}
	return literal.Length(text) > to.Length
}

func (c *conversion) setBytes(v *columnar.Vector, row columnar.Row, stored []byte) {
	if c.to.Kind != columnar.Decimal {
		v.Strings[row] = columnar.Borrow(stored)
		return
	}
	x, ok := decimal.FromBytes(stored)
	if !ok {
		v.SetNull(row)
		return
	}
	c.setDecimal(v, row, x)
}

func (c *conversion) setDecimal(v *columnar.Vector, row columnar.Row, x decimal.Int128) {
	x, ok := convert.Decimal(x, c.storedScale, c.to)
	if ok {
		v.SetInt128(row, x)
	} else {
		v.SetNull(row)
	}
}

func loadInteger(data []byte, width, index int) int64 {
	if width == 4 {
		return int64(int32(binary.LittleEndian.Uint32(data[4*index:])))
	}
	return int64(binary.LittleEndian.Uint64(data[8*index:]))
}

func loadIntegers(dst []int64, data []byte, width int, s *selection) {
	if !s.isDense() {
		for i, row := range s.rows {
			dst[row] = loadInteger(data, width, s.index(i))
		}
		return
	}
	dst = dst[s.base:][:s.count]
	if width == 8 {
		for i := range dst {
			dst[i] = int64(binary.LittleEndian.Uint64(data[8*i : 8*i+8 : 8*i+8]))
		}
		return
	}
	for i := range dst {
		dst[i] = int64(int32(binary.LittleEndian.Uint32(data[4*i : 4*i+4 : 4*i+4])))
	}
}

// magnitude is one too small for a negative number. That spares a branch.
func magnitude(n int64) int64 { return n ^ n>>63 }

// loadBigEndian loads signed numbers of up to 8 bytes, and returns the OR of their magnitudes.
func loadBigEndian(dst []int64, data []byte, width int, s *selection) (magnitudes int64) {
	spare := uint(64-8*width) & 63
	data = data[:len(data)+slack]
	if !s.isDense() {
		for i, row := range s.rows {
			dst[row] = int64(binary.BigEndian.Uint64(data[s.index(i)*width:])) >> spare
			magnitudes |= magnitude(dst[row])
		}
		return magnitudes
	}
	dst = dst[s.base:][:s.count]
	at := 0
	for i := range dst {
		n := int64(binary.BigEndian.Uint64(data[at:at+8:at+8])) >> spare
		dst[i] = n
		magnitudes |= magnitude(n)
		at += width
	}
	return magnitudes
}

// fitDecimals brings rows of 64 bits to the table's type. Mostly they have it already.
func (c *conversion) fitDecimals(v *columnar.Vector, rows []columnar.Row, magnitudes int64) {
	limit := int64(decimal.Pow10[min(c.to.Precision, decimal.NarrowPrecision)].Lo)
	if c.storedScale == c.to.Scale && magnitudes < limit-1 && !v.Wide {
		return
	}
	for _, row := range rows {
		c.setDecimal(v, row, decimal.From(v.Ints[row]))
	}
}

func (c *conversion) keepUnsigned(v *columnar.Vector, rows []columnar.Row) error {
	for _, row := range rows {
		if c.physical == int32s {
			v.Ints[row] = int64(uint32(v.Ints[row]))
		} else if v.Ints[row] < 0 {
			return fmt.Errorf("the unsigned number %d does not fit a BIGINT", uint64(v.Ints[row]))
		}
	}
	return nil
}

func (c *conversion) fitIntegers(v *columnar.Vector, rows []columnar.Row) {
	// Hive makes NULL of the upper half of an unsigned type, even if the table's type could hold it.
	if c.meaning == asUnsigned {
		for _, row := range rows {
			if v.Ints[row] < 0 {
				v.SetNull(row)
			}
		}
	}
	switch kind := c.to.Kind; {
	case kind == columnar.Decimal:
		var magnitudes int64
		for _, row := range rows {
			magnitudes |= magnitude(v.Ints[row])
		}
		c.fitDecimals(v, rows, magnitudes)
	case kind == columnar.Date && c.hybrid:
		for _, row := range rows {
			if v.Ints[row] < convert.FirstGregorianDay {
				v.Ints[row] = int64(int32(convert.ProlepticDay(v.Ints[row])))
			}
		}
	case kind.IsInteger() && kind < plainKinds[c.physical]:
		convert.NarrowIntegers(v, rows)
	}
}

func (c *conversion) floats(v *columnar.Vector, data []byte, s *selection) {
	switch c.physical {
	case floats:
		for i, row := range s.rows {
			v.Floats[row] = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4*s.index(i):])))
		}
	case doubles:
		for i, row := range s.rows {
			v.Floats[row] = math.Float64frombits(binary.LittleEndian.Uint64(data[8*s.index(i):]))
		}
		if c.to.Kind == columnar.Float {
			narrowDoubles(v, s.rows)
		}
	default:
		c.floatsOfIntegers(v, data, s)
	}
}

// narrowDoubles keeps only what is a normal float. So Hive makes NULL even of zero.
func narrowDoubles(v *columnar.Vector, rows []columnar.Row) {
	for _, row := range rows {
		size := math.Abs(v.Floats[row])
		if math.IsNaN(size) || size < 0x1p-126 || size > math.MaxFloat32 {
			v.SetNull(row)
		}
	}
	convert.NarrowFloats(v, rows)
}

func (c *conversion) floatsOfIntegers(v *columnar.Vector, data []byte, s *selection) {
	// The row reader takes 32 bits to a double by way of a float.
	single := c.to.Kind == columnar.Float || c.physical == int32s && !c.vectorized
	width := c.width()
	for i, row := range s.rows {
		switch n := loadInteger(data, width, s.index(i)); {
		case n < 0 && c.meaning == asUnsigned:
			v.SetNull(row)
		case single:
			v.Floats[row] = float64(float32(n))
		default:
			v.Floats[row] = float64(n)
		}
	}
}
