package window

import (
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

func count(r *Reader, call Call, args []Column) Function {
	if len(args) == 0 {
		frames := r.frames(call.Frame)
		return func(p Span, row int64) columnar.Value {
			frame := frames(p, row)
			return integer(max(frame.End-frame.Start, 0))
		}
	}
	return r.slide(call.Frame, &counter{entering: r.values(args[0]), leaving: r.values(args[0])})
}

type counter struct {
	entering, leaving values
	start, count      int64
}

func (c *counter) restart(start int64) { c.start, c.count = start, 0 }

func (c *counter) add(row int64) {
	if !c.entering(row).Null {
		c.count++
	}
}

func (c *counter) dropBefore(start int64) {
	for ; c.start < start; c.start++ {
		if !c.leaving(c.start).Null {
			c.count--
		}
	}
}

func (c *counter) result(Span) columnar.Value { return integer(c.count) }

// total is a sum, both exact and as a double.
type total struct {
	exact decimal.Int128
	float float64
	count int64
	// seen says that a value has gone into it, though that may have left again.
	seen bool
}

// plus adds the values of some rows, one by one.
func (t total) plus(terms values, from, to int64) total {
	for row := from; row < to; row++ {
		if x := terms(row); !x.Null {
			t = t.with(total{x.Int, x.Float + float64(int64(x.Int.Lo)), 1, true})
		}
	}
	return t
}

func (t total) with(other total) total {
	exact, _ := t.exact.Add(other.exact)
	return total{exact, t.float + other.float, t.count + other.count, t.seen || other.seen}
}

func (t total) less(other total) total {
	return t.with(total{other.exact.Neg(), -other.float, -other.count, other.seen})
}

// totals returns the total of each row's frame in turn. It adds and subtracts in Hive's order, which
// decides how doubles round, and whether a frame of NULLs has a sum.
func (r *Reader) totals(call Call, arg Column) func(Span, int64) total {
	frames, entering, leaving := r.frames(call.Frame), r.values(arg), r.values(arg)
	// Hive's vectorized engine slides a sum of decimals on from zero, so there a frame of NULLs may have one.
	slidesFromZero := r.Vectorized && arg.Type.Kind == columnar.Decimal && !call.Frame.isRowsSoFar()
	var last Span
	var running, before total
	return func(p Span, row int64) total {
		frame := frames(p, row)
		moved := frame.Start - last.Start + frame.End - last.End
		switch {
		case call.Streams:
			if row == p.Start {
				last, running, before = Span{p.Start, p.Start}, total{}, total{}
			}
			frame.End = max(frame.End, p.Start)
			running, before = running.plus(entering, last.End, frame.End), before.plus(leaving, last.Start, frame.Start)
			last = frame
			return running.less(before)
		case row == p.Start || frame.End-frame.Start <= moved:
			running = total{}.plus(entering, frame.Start, frame.End)
		default:
			running = running.less(total{}.plus(leaving, last.Start, frame.Start)).with(total{}.plus(entering, last.End, frame.End))
			running.seen = running.seen || slidesFromZero && moved > 0
		}
		last = frame
		return running
	}
}

func sum(r *Reader, call Call, args []Column) Function {
	totals := r.totals(call, args[0])
	return func(p Span, row int64) columnar.Value {
		switch t := totals(p, row); {
		case !t.seen || call.Streams && t.count == 0:
			return null
		case call.Type.Kind == columnar.Double:
			return columnar.Value{Float: t.float}
		case call.Type.Kind == columnar.BigInt:
			return integer(int64(t.exact.Lo))
		default:
			return columnar.Value{Int: t.exact, Null: !t.exact.Fits(call.Type.Precision)}
		}
	}
}

func average(r *Reader, call Call, args []Column) Function {
	totals, from := r.totals(call, args[0]), args[0].Type
	return func(p Span, row int64) columnar.Value {
		switch t := totals(p, row); {
		case call.Type.Kind == columnar.Decimal:
			return decimalAverage(t, call.Type.Scale-from.Scale, call.Type.Precision)
		case !t.seen || t.count == 0 && !call.Streams:
			return null
		case r.Vectorized && from.Kind.IsInteger():
			return columnar.Value{Float: float64(int64(t.exact.Lo)) / float64(t.count)}
		default:
			return columnar.Value{Float: t.float / float64(t.count)}
		}
	}
}

// decimalAverage has up to four more digits after the point than the sum, and rounds half away from zero.
func decimalAverage(t total, moreDigits, precision int) columnar.Value {
	if t.count <= 0 {
		return null
	}
	count, factor := uint64(t.count), decimal.Pow10[moreDigits]
	whole, rest := t.exact.Abs().QuoRem(count)
	digits, fits := whole.Mul(factor)
	digits, _ = digits.Add(decimal.From(int64((2*rest*factor.Lo + count) / (2 * count))))
	if t.exact.Hi < 0 {
		digits = digits.Neg()
	}
	return columnar.Value{Int: digits, Null: !fits || !digits.Fits(precision)}
}
