package window

import "github.com/tezling/tezling/internal/columnar"

// neighbour makes lead with a direction of 1, and lag with -1.
func neighbour(direction int64) func(*Reader, Call, []Column) Function {
	return func(r *Reader, call Call, args []Column) Function {
		value, otherwise := r.values(args[0]), func(int64) columnar.Value { return null }
		if len(args) > 1 {
			otherwise = r.values(args[1])
		}
		return func(p Span, row int64) columnar.Value {
			if other := row + direction*call.Count; p.Start <= other && other < p.End {
				return value(other)
			}
			return otherwise(row)
		}
	}
}

func firstValue(r *Reader, call Call, args []Column) Function {
	return r.slide(call.Frame, &first{values: r.values(args[0]), skipNulls: call.SkipNulls})
}

type first struct {
	values    values
	skipNulls bool
	at        int64 // no row of the frame before it counts
}

func (f *first) restart(start int64) { f.at = start }

func (*first) add(int64) {}

func (f *first) dropBefore(start int64) { f.at = max(f.at, start) }

func (f *first) result(frame Span) columnar.Value {
	for ; f.at < frame.End; f.at++ {
		if value := f.values(f.at); !value.Null || !f.skipNulls {
			return value
		}
	}
	return null
}

func lastValue(r *Reader, call Call, args []Column) Function {
	return r.slide(call.Frame, &last{ahead: r.values(args[0]), values: r.values(args[0]), skipNulls: call.SkipNulls})
}

type last struct {
	ahead, values values
	skipNulls     bool
	at            int64 // the last row that counts, which may lie before the frame
}

func (l *last) restart(start int64) { l.at = start - 1 }

func (l *last) add(row int64) {
	if !l.skipNulls || !l.ahead(row).Null {
		l.at = row
	}
}

func (*last) dropBefore(int64) {}

func (l *last) result(frame Span) columnar.Value {
	if l.at < frame.Start {
		return null
	}
	return l.values(l.at)
}
