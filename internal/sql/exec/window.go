package exec

import (
	"slices"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/sql/hold"
	"github.com/tezling/tezling/internal/sql/window"
)

// Window describes functions over the partitions of rows that come in order. Its rows are the
// functions' results, and then its input's columns.
type Window struct {
	Name             string // for messages
	Input            []columnar.Type
	Partition, Order []expr.Node
	Calls            []WindowCall
}

// WindowCall is a function with its arguments.
type WindowCall struct {
	window.Call
	Args []expr.Node
}

// Types returns the types of the result.
func (w Window) Types() (types []columnar.Type) {
	for _, call := range w.Calls {
		types = append(types, call.Type)
	}
	return append(types, w.Input...)
}

// windows puts its rows on a tape, and computes the results of partitions once they are whole. A row
// there has the input's columns, the first of the order, all arguments, and whether it starts a group of peers.
type windows struct {
	next                     Operator
	partition, order, stored *Projection
	partitions, peers        *changes
	starts                   []bool
	peerFlags                *columnar.Vector
	vectors                  []*columnar.Vector

	tape      *hold.Tape
	reader    *window.Reader
	cursor    *hold.Cursor
	functions []window.Function
	done      int64   // the rows that have been passed on, which end a partition
	ends      []int64 // of the whole partitions after those
	sated     bool    // the next operator wants no more

	block   *hold.Rows
	at      []int32
	scratch *columnar.Scratch
	copied  int // the bytes in it
	results []*columnar.Vector
	inputs  []columnar.Lazy
	out     columnar.Batch
}

// Window returns the operator.
func (q *Query) Window(spec Window, next Operator) (_ Operator, err error) {
	// Both of Hive's engines put 0.0 and -0.0 into one partition.
	w := &windows{next: next, partitions: &changes{zerosEqual: true}, peers: q.changes(), scratch: q.Store.Scratch()}
	stored := slices.Concat(Columns(0, spec.Input), spec.Order[:min(len(spec.Order), 1)])
	args := make([][]window.Column, len(spec.Calls))
	for i, call := range spec.Calls {
		for _, arg := range call.Args {
			args[i] = append(args[i], window.Column{Index: len(stored), Type: arg.Type})
			stored = append(stored, arg)
		}
	}
	for projection, nodes := range map[**Projection][]expr.Node{&w.partition: spec.Partition, &w.order: spec.Order, &w.stored: stored} {
		*projection, err = q.Project(nodes)
		if err != nil {
			return nil, err
		}
	}
	w.tape = q.tape(len(stored)+1, q.Budget.Rows)
	w.tape.Spilled = q.reporter("a partition of the window " + spec.Name)
	w.cursor, w.reader = w.tape.Cursor(), &window.Reader{Tape: w.tape, PeerFlags: len(stored), Vectorized: q.Mode.Vectorized}
	q.AtClose(w.cursor.Free)
	q.AtClose(w.reader.Free)
	if len(spec.Order) > 0 {
		w.reader.Order = &window.Column{Index: len(spec.Input), Type: spec.Order[0].Type}
	}
	for i, call := range spec.Calls {
		function, err := w.reader.Function(call.Call, args[i])
		if err != nil {
			return nil, err
		}
		w.functions = append(w.functions, function)
	}
	w.makeColumns(q.Store, spec)
	return w, nil
}

func (w *windows) makeColumns(store *columnar.Store, spec Window) {
	w.starts, w.at = columnar.Slice[bool](store), columnar.Slice[int32](store)
	w.peerFlags = store.Vector(columnar.Type{Kind: columnar.Boolean})
	for i, call := range spec.Calls {
		w.results = append(w.results, store.Vector(call.Type))
		w.out.Columns = append(w.out.Columns, &columnar.Lazy{Filled: w.results[i]})
	}
	w.inputs = make([]columnar.Lazy, len(spec.Input))
	for i, t := range spec.Input {
		v := store.Vector(t)
		w.inputs[i].Fill = func(rows []columnar.Row) *columnar.Vector {
			w.block.Gather(i, w.at, rows, v)
			return v
		}
		w.out.Columns = append(w.out.Columns, &w.inputs[i])
	}
}

// Conditions has none: a row that a later filter drops still counts for the others.
func (*windows) Conditions() []columnar.Condition { return nil }

func (w *windows) Push(batch *columnar.Batch) error {
	err := w.markStarts(batch)
	if err != nil {
		return err
	}
	stored, err := w.stored.Vectors(batch)
	if err != nil {
		return err
	}
	w.vectors = append(append(w.vectors[:0], stored...), w.peerFlags)
	err = w.tape.Append(w.vectors, batch.Rows)
	if err != nil || len(w.ends) == 0 || w.ends[len(w.ends)-1]-w.done < columnar.BatchSize {
		return err
	}
	err = w.emit()
	w.sated = err != nil
	return err
}

// markStarts finds where partitions end, and fills the flags of peers.
func (w *windows) markStarts(batch *columnar.Batch) error {
	starts := w.starts[:len(batch.Rows)]
	clear(starts)
	keys, err := w.partition.Vectors(batch)
	if err != nil {
		return err
	}
	w.partitions.mark(keys, batch.Rows, starts)
	for i, start := range starts {
		if end := w.tape.Len() + int64(i); start && end > 0 {
			w.ends = append(w.ends, end)
		}
	}
	keys, err = w.order.Vectors(batch)
	if err != nil {
		return err
	}
	w.peers.mark(keys, batch.Rows, starts)
	for i, row := range batch.Rows {
		w.peerFlags.Ints[row] = 0
		if starts[i] {
			w.peerFlags.Ints[row] = 1
		}
	}
	return nil
}

// emit passes the whole partitions on, a block of the tape at a time.
func (w *windows) emit() (err error) {
	end := w.ends[len(w.ends)-1]
	p := window.Span{Start: w.done, End: w.ends[0]}
	ends := w.ends[1:]
	for w.done < end {
		var first int
		w.block, first, err = w.cursor.At(w.done)
		if err != nil {
			return err
		}
		w.out.Rows = columnar.FirstRows(int(min(int64(w.block.Len()-first), end-w.done)))
		w.beginBatch()
		for _, row := range w.out.Rows {
			if w.done == p.End {
				p, ends = window.Span{Start: p.End, End: ends[0]}, ends[1:]
			}
			w.at[row] = int32(first) + int32(row)
			err = w.compute(p, row)
			if err != nil {
				return err
			}
			w.done++
			if w.copied >= batchText {
				w.out.Rows = w.out.Rows[:row+1]
				break
			}
		}
		err = w.next.Push(&w.out)
		if err != nil {
			return err
		}
	}
	w.ends = w.ends[:0]
	w.tape.DropBefore(end)
	return nil
}

func (w *windows) beginBatch() {
	w.scratch.Reset()
	w.copied = 0
	for _, v := range w.results {
		v.Reset()
	}
	for i := range w.inputs {
		w.inputs[i].Filled = nil
	}
}

func (w *windows) compute(p window.Span, row columnar.Row) (err error) {
	for i, function := range w.functions {
		result := function(p, w.done)
		if result.String != "" {
			w.copied += len(result.String)
			result.String, err = w.scratch.Copy(result.String)
			if err != nil {
				return err
			}
		}
		w.results[i].Set(row, result)
	}
	return w.reader.Err()
}

func (w *windows) Finish() error {
	if w.done == w.tape.Len() || w.sated {
		return w.next.Finish()
	}
	w.ends = append(w.ends, w.tape.Len())
	err := w.emit()
	w.tape.Free()
	return finishAfter(err, w.next)
}
