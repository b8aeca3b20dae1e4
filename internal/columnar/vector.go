package columnar

import (
	"cmp"
	"strings"

	"github.com/tezling/tezling/internal/columnar/decimal"
)

// BatchSize is the most rows in a batch, and the length of a vector's slices.
const BatchSize = 1024

// Row is a position in a batch.
type Row = uint16

var everyRow = func() (rows [BatchSize]Row) {
	for i := range rows {
		rows[i] = Row(i)
	}
	return rows
}()

// FirstRows returns the rows from 0 to n-1. The slice is shared and must not be changed.
func FirstRows(n int) []Row { return everyRow[:n:n] }

// Vector is one column of a batch. It belongs to whoever filled it, and others only read it. It
// and the bytes of its strings are borrowed until the next batch: copy what you keep.
//
// It is filled for some rows only. What the slices hold at other rows, and at NULLs, is arbitrary:
// a number there may be computed with, but a string must not be looked at.
type Vector struct {
	Type Type

	// The slices of the type's layout have [BatchSize] elements, and the others are nil.
	Ints    []int64
	Floats  []float64
	Strings []string

	// Wide says that High holds the upper 64 bits of each value, and Ints the lower.
	Wide bool
	High []int64

	// HasNulls says that Nulls is filled. It may be set although no row is NULL.
	HasNulls bool
	Nulls    []bool

	// Constant is a hint that all [BatchSize] rows are filled, with the same value.
	Constant bool

	// ASCII is a hint that no string has a byte above 127.
	ASCII bool

	// Dictionary, unless it is nil, is a hint that rows that are not NULL hold the
	// same string if they have the same code.
	Dictionary *Dictionary
	Codes      []uint32
}

// Dictionary numbers the strings of many batches from 0, though not all of them are different. What
// was learned about a code holds for as long as the pointer is the same.
type Dictionary struct{ Size int }

// Reset begins a new batch: no NULLs, no hints, and values that fit 64 bits.
func (v *Vector) Reset() {
	v.Wide, v.HasNulls, v.Constant, v.ASCII, v.Dictionary = false, false, false, false, nil
}

// IsNull reports whether a row is NULL.
func (v *Vector) IsNull(row Row) bool { return v.HasNulls && v.Nulls[row] }

// SetNull makes a row NULL. No other row becomes one.
func (v *Vector) SetNull(row Row) {
	if !v.HasNulls {
		clear(v.Nulls)
		v.HasNulls = true
	}
	v.Nulls[row] = true
}

// Int128 returns a row of a type whose values are in Ints.
func (v *Vector) Int128(row Row) decimal.Int128 {
	if v.Wide {
		return decimal.Int128{Hi: v.High[row], Lo: uint64(v.Ints[row])}
	}
	return decimal.From(v.Ints[row])
}

// SetInt128 sets a row, and makes the vector wide if the value needs that.
func (v *Vector) SetInt128(row Row, x decimal.Int128) {
	if !v.Wide && !x.IsInt64() {
		v.Widen()
	}
	v.Ints[row] = int64(x.Lo)
	if v.Wide {
		v.High[row] = x.Hi
	}
}

// Widen fills High for the values that a vector has so far.
func (v *Vector) Widen() {
	if v.Wide {
		return
	}
	for i, low := range v.Ints {
		v.High[i] = low >> 63
	}
	v.Wide = true
}

// Value is one value outside a vector. The field of its type's layout counts.
type Value struct {
	Null   bool
	Int    decimal.Int128
	Float  float64
	String string
}

// Compare orders two values of one type that are not NULL or NaN. Strings go by their bytes.
func (x Value) Compare(y Value) int {
	return cmp.Or(x.Int.Cmp(y.Int), cmp.Compare(x.Float, y.Float), strings.Compare(x.String, y.String))
}

// Value returns a row, whose string is still borrowed. It is too slow for a kernel.
func (v *Vector) Value(row Row) Value {
	switch {
	case v.IsNull(row):
		return Value{Null: true}
	case v.Floats != nil:
		return Value{Float: v.Floats[row]}
	case v.Strings != nil:
		return Value{String: v.Strings[row]}
	}
	return Value{Int: v.Int128(row)}
}

// Set fills a row that has not been filled since [Vector.Reset]. It does not copy a string's bytes.
func (v *Vector) Set(row Row, x Value) {
	switch {
	case x.Null:
		v.SetNull(row)
	case v.Floats != nil:
		v.Floats[row] = x.Float
	case v.Strings != nil:
		v.Strings[row] = x.String
	default:
		v.SetInt128(row, x.Int)
	}
}

// Fill makes the vector constant.
func (v *Vector) Fill(x Value) {
	v.Reset()
	for _, row := range everyRow {
		v.Set(row, x)
	}
	v.Constant = true
}

// Present returns the rows that are not NULL, in room if some are.
func (v *Vector) Present(room, rows []Row) []Row {
	if !v.HasNulls {
		return rows
	}
	// Each row is stored, and the count decides whether it stays. A branch would be mispredicted at each NULL.
	room, nulls, n := room[:len(rows)], v.Nulls, 0
	for _, row := range rows {
		room[n] = row
		n += OneIf(!nulls[row])
	}
	return room[:n]
}

// OneIf compiles to no branch. Go keeps one around an increment whose result picks an address.
func OneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
