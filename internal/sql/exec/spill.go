package exec

import (
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/sql/hold"
)

// Budget says how many bytes the operators of a task may hold.
type Budget struct {
	Groups int64 // for each GROUP BY, before it passes partial results on
	Tables int64 // for all tables of hash joins together
	Rows   int64 // for each operator that keeps rows in order, before they go to disk
}

// Spills is where operators put the rows that do not fit in memory.
type Spills struct {
	Create func() (hold.File, error)
	// Report is told, once for an operator, what it is that did not fit.
	Report func(what string)
}

// tape returns a tape that is freed with the query at the latest.
func (q *Query) tape(columns int, budget int64) *hold.Tape {
	if q.disk == nil {
		q.disk = &hold.Disk{Alloc: hold.From(q.Store.Account(), memory.Table), Create: q.Spills.Create, Check: q.check}
		q.AtClose(q.disk.Free)
	}
	tape := q.disk.NewTape(columns, budget)
	q.AtClose(tape.Free)
	return tape
}

// reporter returns a function that reports a spill the first time that it is called.
func (q *Query) reporter(what string) func() {
	reported := false
	return func() {
		if !reported {
			reported = true
			q.Spills.Report(what)
		}
	}
}

// replay is the [Source] of a tape's rows, a block at a time.
type replay struct {
	tape    *hold.Tape
	cursor  *hold.Cursor
	at      int64 // the first row after the present batch
	consume bool  // rows are dropped once they have been read

	block   *hold.Rows
	columns []columnar.Lazy
	batch   columnar.Batch
}

// replay returns a source that needs a tape.
func (q *Query) replay(types []columnar.Type) *replay {
	r := &replay{columns: make([]columnar.Lazy, len(types))}
	for i, t := range types {
		var v *columnar.Vector
		r.columns[i].Fill = func(rows []columnar.Row) *columnar.Vector {
			if v == nil {
				v = q.Store.Vector(t)
			}
			r.block.Gather(i, inOrder[:], rows, v)
			return v
		}
		r.batch.Columns = append(r.batch.Columns, &r.columns[i])
	}
	q.AtClose(r.free)
	return r
}

// inOrder has each number at its own index.
var inOrder = func() (numbers [columnar.BatchSize + 1]int32) {
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}()

// from starts on a tape, and returns the source.
func (r *replay) from(tape *hold.Tape, consume bool) *replay {
	r.free()
	r.tape, r.cursor, r.at, r.consume = tape, tape.Cursor(), 0, consume
	return r
}

func (r *replay) ended() bool { return r.at == r.tape.Len() }

func (r *replay) Next() (_ *columnar.Batch, err error) {
	if r.ended() {
		return nil, nil
	}
	if r.consume {
		r.tape.DropBefore(r.at)
	}
	r.block, _, err = r.cursor.At(r.at)
	if err != nil {
		return nil, err
	}
	r.at += int64(r.block.Len())
	for i := range r.columns {
		r.columns[i].Filled = nil
	}
	r.batch.Rows = columnar.FirstRows(r.block.Len())
	return &r.batch, nil
}

func (r *replay) free() {
	if r.cursor != nil {
		r.cursor.Free()
	}
}

// each calls a function for every batch that is left.
func (r *replay) each(do func(*columnar.Batch) error) error {
	for {
		batch, err := r.Next()
		if batch == nil || err != nil {
			return err
		}
		err = do(batch)
		if err != nil {
			return err
		}
	}
}

// vectorsOf fills all columns of a batch.
func vectorsOf(batch *columnar.Batch, into []*columnar.Vector) []*columnar.Vector {
	into = into[:0]
	for i := range batch.Columns {
		into = append(into, batch.Vector(i))
	}
	return into
}

// Columns returns an expression for each of some columns, of which the first has the given position.
func Columns(first int, types []columnar.Type) (nodes []expr.Node) {
	for i, t := range types {
		nodes = append(nodes, expr.Node{Type: t, Column: first + i})
	}
	return nodes
}
