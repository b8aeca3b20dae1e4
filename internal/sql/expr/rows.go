package expr

import "github.com/tezling/tezling/internal/columnar"

// A loop that selects rows writes every row to its output, and advances only past those that pass.
// That has no branch to mispredict. The output has [columnar.BatchSize] elements, and may be the input.

func whereFlag(out []columnar.Row, flags []bool, want bool, rows []columnar.Row) []columnar.Row {
	n := 0
	for _, row := range rows {
		out[n] = row
		n += columnar.OneIf(flags[row] == want)
	}
	return out[:n]
}

// splitter subtracts lists of rows.
type splitter struct {
	marked []bool // all false between calls
	out    []columnar.Row
}

func (c compiler) splitter() splitter {
	return splitter{columnar.Slice[bool](c.store), columnar.Slice[columnar.Row](c.store)}
}

// without returns the rows that are not in some. The result lasts until the next call, which may take it.
func (s splitter) without(rows, some []columnar.Row) []columnar.Row {
	if len(some) == 0 {
		return rows
	}
	for _, row := range some {
		s.marked[row] = true
	}
	rest := whereFlag(s.out, s.marked, false, rows)
	clear(s.marked)
	return rest
}

func fill[T any](values []T, rows []columnar.Row, x T) {
	for _, row := range rows {
		values[row] = x
	}
}

func copyAt[T any](to, from []T, rows []columnar.Row) {
	for _, row := range rows {
		to[row] = from[row]
	}
}

// copyRows copies values that are not NULL.
func copyRows(out, from *columnar.Vector, rows []columnar.Row) {
	switch {
	case len(rows) == 0:
	case out.Strings != nil:
		copyAt(out.Strings, from.Strings, rows)
	case out.Floats != nil:
		copyAt(out.Floats, from.Floats, rows)
	case out.Wide || from.Wide:
		for _, row := range rows {
			out.SetInt128(row, from.Int128(row))
		}
	default:
		copyAt(out.Ints, from.Ints, rows)
	}
}

func copyKernel(out *columnar.Vector, in []*columnar.Vector, rows []columnar.Row) error {
	copyRows(out, in[0], rows)
	return nil
}
