package columnar

import "slices"

// Field is a column that a scan wants from a file.
type Field struct {
	Name     string
	Position int  // among the table's columns, for files that are read by position
	Type     Type // the table's, to which the file's values are converted
}

// Scanner yields the rows of a part of a file. It belongs to one goroutine.
type Scanner interface {
	// Next moves to the next batch, and returns how many rows it has. That is 0 at the end.
	Next() (int, error)
	// Column decodes a field of the present batch, at least for some rows, which are in rising
	// order. It is called at most once for a field and a batch. A field that is not asked for is
	// skipped, as cheaply as the format allows.
	Column(field int, rows []Row) (*Vector, error)
	// Close frees what the scanner holds, and leaves the file open.
	Close()
}

// Condition says which values of a field a query can use. A scanner may leave out rows that fail
// any of its conditions, and need not. The field is not nested.
type Condition struct {
	Field int
	Null  bool   // NULL passes
	Spans []Span // the other values that pass; a NaN always may
}

// Span is the values from Low to High, both included. A bound that is NULL is open.
type Span struct{ Low, High Value }

// Summary is what a file says of a field in some of its rows, in the field's type.
type Summary struct {
	NoNulls, OnlyNulls bool
	Span               // holds every other value; leave a bound open unless it can be trusted
}

// Unbounded is the span of all values.
var Unbounded = Span{Value{Null: true}, Value{Null: true}}

// Admits reports whether any of the summarized rows may pass.
func (c Condition) Admits(s Summary) bool {
	if c.Null && !s.NoNulls {
		return true
	}
	return !s.OnlyNulls && slices.ContainsFunc(c.Spans, s.overlaps)
}

func (s Span) overlaps(other Span) bool { return !s.endsBefore(other) && !other.endsBefore(s) }

func (s Span) endsBefore(other Span) bool {
	return !s.High.Null && !other.Low.Null && s.High.Compare(other.Low) < 0
}

// Share is one of several readers' part of the same rows. The zero value is all of them.
type Share struct{ Index, Count int }

// Of returns the share's rows of a stripe or a row group, which is cut only at multiples of a step. The
// parts go round from one turn to the next, so that stripes too small to cut are spread evenly.
func (s Share) Of(turn int, rows, step int64) (start, end int64) {
	if s.Count <= 1 {
		return 0, rows
	}
	part, count := int64((s.Index+turn)%s.Count), int64(s.Count)
	steps := (rows + step - 1) / step
	cut := func(part int64) int64 { return min((steps/count*part+steps%count*part/count)*step, rows) }
	return cut(part), cut(part + 1)
}
