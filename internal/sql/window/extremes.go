package window

import (
	"math"
	"strings"

	"github.com/tezling/tezling/internal/columnar"
)

// extreme makes max with a sign of 1, and min with -1.
func extreme(sign int) func(*Reader, Call, []Column) Function {
	return func(r *Reader, call Call, args []Column) Function {
		e := &extremes{entering: r.values(args[0]), leaving: r.values(args[0]), sign: sign}
		e.nanIsLargest, e.drops = !r.Vectorized, !call.Frame.Start.Unbounded
		return r.slide(call.Frame, e)
	}
}

// extremes keeps only the best value of each stretch of rows. When the frame's start enters a stretch, its
// rows are read again, and the best from each of them on is kept. So a frame of any size takes little memory.
type extremes struct {
	entering, leaving values
	sign              int
	nanIsLargest      bool
	drops             bool // the frame's start moves

	front      []columnar.Value // from frontStart on; the best of each row and those after it in the stretch
	frontStart int64
	sealed     []stretch // those that no later one beats
	open       stretch
	openText   int
}

// stretchText ends a stretch of long strings early.
const stretchText = 4 << 20

type stretch struct {
	Span
	best columnar.Value
}

func (e *extremes) beats(x, best columnar.Value) bool {
	switch {
	case x.Null || best.Null:
		return !x.Null
	case math.IsNaN(x.Float) || math.IsNaN(best.Float):
		return e.nanIsLargest && math.IsNaN(x.Float) != math.IsNaN(best.Float) && math.IsNaN(x.Float) == (e.sign > 0)
	}
	return x.Compare(best) == e.sign
}

// better prefers the earlier of two equal values.
func (e *extremes) better(earlier, later columnar.Value) columnar.Value {
	if e.beats(later, earlier) {
		return later
	}
	return earlier
}

func owned(x columnar.Value) columnar.Value {
	x.String = strings.Clone(x.String)
	return x
}

func (e *extremes) restart(start int64) {
	e.front, e.sealed, e.open = e.front[:0], e.sealed[:0], stretch{Span{start, start}, null}
	e.frontStart, e.openText = start, 0
}

func (e *extremes) add(row int64) {
	x := e.entering(row)
	if e.beats(x, e.open.best) {
		e.open.best = owned(x)
	}
	e.open.End++
	e.openText += len(x.String)
	if e.drops && (e.open.End-e.open.Start == columnar.BatchSize || e.openText >= stretchText) {
		e.seal()
	}
}

func (e *extremes) seal() {
	for len(e.sealed) > 0 && e.beats(e.open.best, e.sealed[len(e.sealed)-1].best) {
		e.sealed = e.sealed[:len(e.sealed)-1]
	}
	e.sealed = append(e.sealed, e.open)
	e.open, e.openText = stretch{Span{e.open.End, e.open.End}, null}, 0
}

func (e *extremes) dropBefore(start int64) {
	if start > e.open.Start {
		e.seal()
	}
	for len(e.sealed) > 0 && e.sealed[0].Start < start {
		if end := e.sealed[0].End; end > start {
			e.unfold(Span{start, end})
		}
		e.sealed = e.sealed[1:]
	}
}

func (e *extremes) unfold(rows Span) {
	e.front, e.frontStart = e.front[:0], rows.Start
	for row := rows.Start; row < rows.End; row++ {
		e.front = append(e.front, owned(e.leaving(row)))
	}
	for i := len(e.front) - 2; i >= 0; i-- {
		e.front[i] = e.better(e.front[i], e.front[i+1])
	}
}

func (e *extremes) result(frame Span) columnar.Value {
	best := null
	if at := frame.Start - e.frontStart; at < int64(len(e.front)) {
		best = e.front[at]
	}
	if len(e.sealed) > 0 {
		best = e.better(best, e.sealed[0].best)
	}
	return e.better(best, e.open.best)
}
