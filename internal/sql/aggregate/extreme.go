package aggregate

import (
	"math"
	"strings"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/packed"
	"github.com/tezling/tezling/internal/sql/hold"
)

// newExtreme makes max with a sign of 1, and min with -1.
func newExtreme(sign int) func(setup) States {
	return func(s setup) States {
		switch s.Type.Kind.Layout() {
		case columnar.InStrings:
			e := &stringExtreme{cells: cells[stringCell]{alloc: s.alloc}, sign: sign, compare: strings.Compare}
			if s.Type.Kind.IsNested() {
				// A NULL within a value loses, both in min and in max.
				order := packed.Order{NullsLast: sign < 0}
				e.compare = func(x, y string) int { return order.Compare(s.Type, packed.Item{Body: x}, packed.Item{Body: y}) }
			}
			return e
		case columnar.InFloats:
			return &floatExtreme{cells[float64]{alloc: s.alloc}, float64(sign), !s.mode.Vectorized}
		}
		return &numberExtreme{cells[decimal.Int128]{alloc: s.alloc}, sign, false}
	}
}

type numberExtreme struct {
	cells[decimal.Int128]
	sign    int
	hasWide bool
}

func (e *numberExtreme) Add(ids []int32, v *columnar.Vector, rows []columnar.Row) {
	best, seen := e.values.Items, e.seen.Items
	flip := int64(e.sign >> 1) // inverting the bits reverses the order
	e.hasWide = e.hasWide || v.Wide
	for at := 0; at < len(rows); at++ {
		if !e.hasWide {
			at += losers(ids, v.Ints, rows[at:], best, seen, flip)
		}
		if at == len(rows) {
			return
		}
		id, x := ids[rows[at]], v.Int128(rows[at])
		if !seen[id] || x.Cmp(best[id]) == e.sign {
			best[id], seen[id] = x, true
		}
	}
}

// losers returns how many rows at the start change nothing. All values fit 64 bits.
func losers(ids []int32, values []int64, rows []columnar.Row, best []decimal.Int128, seen []bool, flip int64) int {
	groups, numbers := (*[columnar.BatchSize]int32)(ids), (*[columnar.BatchSize]int64)(values)
	seen = seen[:len(best)]
	for i, row := range rows {
		row %= columnar.BatchSize // which spares the checks of bounds
		if id := groups[row]; numbers[row]^flip > int64(best[id].Lo)^flip || !seen[id] {
			return i
		}
	}
	return len(rows)
}

func (e *numberExtreme) Results(first, n int, into *columnar.Vector) {
	e.results(first, n, into, into.SetInt128)
}

type floatExtreme struct {
	cells[float64]
	sign float64
	// Hive's row engine puts NaN above all numbers. In its vectorized one, a NaN stays if it came first
	// and is ignored otherwise.
	nanIsLargest bool
}

func (e *floatExtreme) Add(ids []int32, v *columnar.Vector, rows []columnar.Row) {
	best, seen := e.values.Items, e.seen.Items
	for _, row := range rows {
		id, x := ids[row], v.Floats[row]
		if !seen[id] || e.beats(x, best[id]) {
			best[id], seen[id] = x, true
		}
	}
}

func (e *floatExtreme) beats(x, best float64) bool {
	if e.nanIsLargest && math.IsNaN(x) != math.IsNaN(best) {
		return math.IsNaN(x) == (e.sign > 0)
	}
	return x*e.sign > best*e.sign
}

func (e *floatExtreme) Results(first, n int, into *columnar.Vector) {
	e.results(first, n, into, func(row columnar.Row, x float64) { into.Floats[row] = x })
}

// stringCell is a place in the text of a stringExtreme.
type stringCell struct{ start, length, room int }

type stringExtreme struct {
	cells[stringCell]
	sign    int
	compare func(x, y string) int
	text    hold.Array[byte]
}

func (e *stringExtreme) Reserve(groups int, v *columnar.Vector, rows []columnar.Row) error {
	err := e.cells.Reserve(groups, v, rows)
	if err != nil {
		return err
	}
	return e.text.Reserve(e.alloc, 2*hold.TextSize(v, rows))
}

func (e *stringExtreme) Add(ids []int32, v *columnar.Vector, rows []columnar.Row) {
	for _, row := range rows {
		id, x := ids[row], v.Strings[row]
		cell := &e.values.Items[id]
		if e.seen.Items[id] && e.compare(x, e.at(*cell)) != e.sign {
			continue
		}
		if len(x) > cell.room {
			// Doubling bounds the places that a group leaves behind.
			cell.start, cell.room = len(e.text.Items), max(len(x), 2*cell.room)
			e.text.Items = e.text.Items[:cell.start+cell.room]
		}
		cell.length = copy(e.text.Items[cell.start:], x)
		e.seen.Items[id] = true
	}
}

func (e *stringExtreme) at(cell stringCell) string {
	return columnar.Borrow(e.text.Items[cell.start:][:cell.length])
}

func (e *stringExtreme) Results(first, n int, into *columnar.Vector) {
	e.results(first, n, into, func(row columnar.Row, cell stringCell) { into.Strings[row] = e.at(cell) })
}

func (e *stringExtreme) Reset() {
	e.cells.Reset()
	e.text.Reset()
}

func (e *stringExtreme) Free() {
	e.cells.Free()
	e.text.Free()
}
