// Package window holds Hive's window functions. Each reads a partition from a tape, through cursors
// that only go forward, so that its time is linear and its memory small whatever the frame.
package window

import (
	"fmt"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/sql/hold"
)

// Call is a window function as Hive planned it.
type Call struct {
	Function  string // its name in SQL
	Type      columnar.Type
	Frame     Frame
	Count     int64 // the distance of lead and lag, or the tiles of ntile
	SkipNulls bool
	// Streams says that Hive's row engine would take a sum as the difference of two running totals.
	Streams bool
}

// Span is the rows of a tape from Start up to End.
type Span struct{ Start, End int64 }

// Function returns the result for a row of a partition. It must be called for every row in turn. A
// string is borrowed until the next call.
type Function func(partition Span, row int64) columnar.Value

// Column is a column of the tape.
type Column struct {
	Index int
	Type  columnar.Type
}

// Reader makes the functions of one tape. It must be freed.
type Reader struct {
	Tape       *hold.Tape
	Order      *Column // the first that the rows are sorted by, if any
	PeerFlags  int     // the column that is true where a row's order differs from the last one's
	Vectorized bool

	cursors []*hold.Cursor
	err     error
}

// Err returns the first error in reading the tape, after which results are of no use.
func (r *Reader) Err() error { return r.err }

// Free gives the cursors' memory back.
func (r *Reader) Free() {
	for _, cursor := range r.cursors {
		cursor.Free()
	}
}

// values reads a column with a cursor of its own. A string is borrowed until the next call.
type values func(row int64) columnar.Value

var null = columnar.Value{Null: true}

func integer(n int64) columnar.Value { return columnar.Value{Int: decimal.From(n)} }

func (r *Reader) values(column Column) values {
	cursor, layout := r.Tape.Cursor(), column.Type.Kind.Layout()
	r.cursors = append(r.cursors, cursor)
	return func(row int64) columnar.Value {
		if r.err != nil {
			return null
		}
		block, at, err := cursor.At(row)
		if err != nil {
			r.err = err
			return null
		}
		return block.Value(column.Index, at, layout)
	}
}

type maker struct {
	least, most int // arguments
	make        func(r *Reader, call Call, args []Column) Function
}

var makers = map[string]maker{
	"row_number":   {0, 0, rowNumber},
	"rank":         {0, 0, rank},
	"dense_rank":   {0, 0, denseRank},
	"percent_rank": {0, 0, percentRank},
	"cume_dist":    {0, 0, cumeDist},
	"ntile":        {0, 0, ntile},
	"lead":         {1, 2, neighbour(1)},
	"lag":          {1, 2, neighbour(-1)},
	"first_value":  {1, 1, firstValue},
	"last_value":   {1, 1, lastValue},
	"count":        {0, 1, count},
	"sum":          {1, 1, sum},
	"avg":          {1, 1, average},
	"min":          {1, 1, extreme(-1)},
	"max":          {1, 1, extreme(1)},
}

// Function returns a call's function, or an error if it has no twin.
func (r *Reader) Function(call Call, args []Column) (Function, error) {
	m, known := makers[call.Function]
	fits := known && m.least <= len(args) && len(args) <= m.most && (call.Function != "ntile" || call.Count > 0)
	for _, arg := range args {
		fits = fits && suits(call, arg.Type)
	}
	if !fits || call.Frame.needsDistances() && (r.Order == nil || !hasDistances(r.Order.Type)) {
		return nil, fmt.Errorf("the window function %s of %v, as %v, has no Go twin", call.Function, args, call.Type)
	}
	return m.make(r, call, args), nil
}

func suits(call Call, arg columnar.Type) bool {
	switch result := call.Type; {
	case call.Function == "count":
		return result.Kind == columnar.BigInt
	case call.Function != "sum" && call.Function != "avg":
		return arg == result
	case arg.Kind == columnar.Decimal:
		return result.Kind == columnar.Decimal && (result.Scale == arg.Scale || call.Function == "avg" && uint(result.Scale-arg.Scale) <= 4)
	case arg.Kind.IsInteger() && call.Function == "sum":
		return result.Kind == columnar.BigInt
	default:
		return result.Kind == columnar.Double && (arg.Kind.IsInteger() || arg.Kind.Layout() == columnar.InFloats)
	}
}
