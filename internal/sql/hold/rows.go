package hold

import (
	"errors"
	"math"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

// None stands where the number of a row or a key would, if there were one.
const None int32 = -1

var errTooMany = errors.New("more than two billion rows or keys would be held in memory")

// Rows holds copies of rows, numbered from 0, by column.
type Rows struct {
	alloc   Alloc
	columns []column
	count   int
	// dictionary, once the rows no longer change, makes a row's number the code of its strings.
	dictionary *columnar.Dictionary
}

type column struct {
	words Array[int64] // numbers, the bits of floats, or where each string ends in text
	high  Array[int64] // empty until a value is wide
	nulls Array[bool]  // empty until a value is NULL
	text  Array[byte]
}

// NewRows returns room for rows of some columns. It must be freed.
func NewRows(alloc Alloc, columns int) *Rows {
	return &Rows{alloc: alloc, columns: make([]column, columns)}
}

// Len returns the number of rows.
func (r *Rows) Len() int { return r.count }

// Size returns the bytes that the rows fill.
func (r *Rows) Size() (size int64) {
	for i := range r.columns {
		c := &r.columns[i]
		size += int64(8*len(c.words.Items) + 8*len(c.high.Items) + len(c.nulls.Items) + len(c.text.Items))
	}
	return size
}

// TextSize returns the bytes of the rows' strings.
func (r *Rows) TextSize() (size int64) {
	for i := range r.columns {
		size += int64(len(r.columns[i].text.Items))
	}
	return size
}

// Value returns one value, whose string is borrowed until the rows next change.
func (r *Rows) Value(index, row int, layout columnar.Layout) columnar.Value {
	c := &r.columns[index]
	word := c.words.Items[row]
	switch {
	case len(c.nulls.Items) > 0 && c.nulls.Items[row]:
		return columnar.Value{Null: true}
	case layout == columnar.InStrings:
		return columnar.Value{String: cut(c.text.Items, c.words.Items, int32(row))}
	case layout == columnar.InFloats:
		return columnar.Value{Float: math.Float64frombits(uint64(word))}
	case len(c.high.Items) > 0:
		return columnar.Value{Int: decimal.Int128{Hi: c.high.Items[row], Lo: uint64(word)}}
	}
	return columnar.Value{Int: decimal.From(word)}
}

// Append copies some rows of a vector for each column. After an error, only Free may be called.
func (r *Rows) Append(vectors []*columnar.Vector, rows []columnar.Row) error {
	if r.count+len(rows) > math.MaxInt32 {
		return errTooMany
	}
	for i, v := range vectors {
		err := r.columns[i].append(r.alloc, v, rows)
		if err != nil {
			return err
		}
	}
	r.count += len(rows)
	return nil
}

func (c *column) append(alloc Alloc, v *columnar.Vector, rows []columnar.Row) error {
	start := len(c.words.Items)
	words, err := c.words.Extend(alloc, len(rows))
	if err != nil {
		return err
	}
	err = c.appendNulls(alloc, start, v, rows)
	if err != nil {
		return err
	}
	switch {
	case v.Strings != nil:
		return c.appendStrings(alloc, words, v, rows)
	case v.Floats != nil:
		for i, row := range rows {
			words[i] = int64(math.Float64bits(v.Floats[row]))
		}
		return nil
	}
	for i, row := range rows {
		words[i] = v.Ints[row]
	}
	return c.appendHigh(alloc, start, v, rows)
}

func (c *column) appendNulls(alloc Alloc, start int, v *columnar.Vector, rows []columnar.Row) error {
	if !v.HasNulls && len(c.nulls.Items) == 0 {
		return nil
	}
	err := c.nulls.Pad(alloc, start+len(rows))
	if err != nil {
		return err
	}
	for i, row := range rows {
		c.nulls.Items[start+i] = v.IsNull(row)
	}
	return nil
}

func (c *column) appendHigh(alloc Alloc, start int, v *columnar.Vector, rows []columnar.Row) error {
	known := len(c.high.Items)
	if !v.Wide && known == 0 {
		return nil
	}
	err := c.high.Pad(alloc, start+len(rows))
	if err != nil {
		return err
	}
	for i := known; i < start; i++ {
		c.high.Items[i] = c.words.Items[i] >> 63
	}
	for i, row := range rows {
		c.high.Items[start+i] = v.Int128(row).Hi
	}
	return nil
}

func (c *column) appendStrings(alloc Alloc, ends []int64, v *columnar.Vector, rows []columnar.Row) error {
	err := c.text.Reserve(alloc, TextSize(v, rows))
	if err != nil {
		return err
	}
	text := c.text.Items
	for i, row := range rows {
		if !v.IsNull(row) {
			text = append(text, v.Strings[row]...)
		}
		ends[i] = int64(len(text))
	}
	c.text.Items = text
	return nil
}

// TextSize returns how many bytes the strings of some rows have.
func TextSize(v *columnar.Vector, rows []columnar.Row) (size int) {
	for _, row := range rows {
		if !v.IsNull(row) {
			size += len(v.Strings[row])
		}
	}
	return size
}

// Gather fills each of some rows of a vector with a column's value in the held row at[row], or with
// NULL where that is [None]. Strings are borrowed until the rows next change.
func (r *Rows) Gather(index int, at []int32, rows []columnar.Row, into *columnar.Vector) {
	c := &r.columns[index]
	into.Reset()
	if r.count == 0 {
		for _, row := range rows {
			into.SetNull(row)
		}
		return
	}
	// None takes the first row's value, and is made NULL afterwards.
	var union int32
	switch words := c.words.Items; {
	case into.Strings != nil:
		union = c.gatherStrings(at, rows, into)
		into.Dictionary = r.dictionary
	case into.Floats != nil:
		union = gather(into.Floats, memory.View[float64](c.words.bytes()), at, rows)
	default:
		union = gather(into.Ints, words, at, rows)
	}
	if len(c.high.Items) > 0 {
		into.Wide = true
		gather(into.High, c.high.Items, at, rows)
	}
	c.gatherNulls(at, rows, into, union < 0)
}

// gather returns the union of the bits of at.
func gather[T any](into, from []T, at []int32, rows []columnar.Row) (union int32) {
	for _, row := range rows {
		held := at[row]
		into[row] = from[max(held, 0)]
		union |= held
	}
	return union
}

func (c *column) gatherStrings(at []int32, rows []columnar.Row, into *columnar.Vector) (union int32) {
	text, ends, strings, codes := c.text.Items, c.words.Items, into.Strings, into.Codes
	for _, row := range rows {
		held := max(at[row], 0)
		strings[row], codes[row] = cut(text, ends, held), uint32(held)
		union |= at[row]
	}
	return union
}

func (c *column) gatherNulls(at []int32, rows []columnar.Row, into *columnar.Vector, hasNone bool) {
	into.HasNulls = hasNone || len(c.nulls.Items) > 0
	if len(c.nulls.Items) > 0 {
		gather(into.Nulls, c.nulls.Items, at, rows)
	} else if hasNone {
		clear(into.Nulls)
	}
	if hasNone {
		for _, row := range rows {
			into.Nulls[row] = into.Nulls[row] || at[row] < 0
		}
	}
}

// cut returns one of the strings that lie end to end in text.
func cut(text []byte, ends []int64, i int32) string {
	var start int64
	if i > 0 {
		start = ends[i-1]
	}
	return columnar.Borrow(text[start:ends[i]])
}

// DropFirst forgets n rows, and numbers the rest from 0.
func (r *Rows) DropFirst(n int) {
	if n == 0 {
		return
	}
	for i := range r.columns {
		c := &r.columns[i]
		if len(c.text.Items) > 0 {
			dropped := c.words.Items[n-1]
			c.text.dropFirst(int(dropped))
			for j := n; j < r.count; j++ {
				c.words.Items[j] -= dropped
			}
		}
		c.words.dropFirst(n)
		c.high.dropFirst(n)
		c.nulls.dropFirst(n)
	}
	r.count -= n
}

// Free gives all memory back.
func (r *Rows) Free() {
	for i := range r.columns {
		c := &r.columns[i]
		c.words.Free()
		c.high.Free()
		c.nulls.Free()
		c.text.Free()
	}
	r.count = 0
}
