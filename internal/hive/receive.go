package hive

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/hive/plan"
	"github.com/tezling/tezling/internal/hive/serde"
	"github.com/tezling/tezling/internal/shuffle"
	"github.com/tezling/tezling/internal/sql/exec"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

// batchBytes ends a batch of long records early.
const batchBytes = 256 << 10

// edge is the layout of the records between two vertices.
type edge struct {
	name     string
	key      serde.Key
	tag      []byte
	keyTypes []columnar.Type
	types    []columnar.Type // of the key's columns, then the value's
}

func (t *task) edge(exported *hivepb.Edge) (edge, error) {
	types, err := plan.Types(slices.Concat(exported.GetKeyTypes(), exported.GetValueTypes()))
	if err != nil {
		return edge{}, err
	}
	e := edge{name: exported.GetVertex(), tag: exported.GetTag(), keyTypes: types[:len(exported.GetKeyTypes())], types: types}
	e.key, err = t.keyLayout(e.keyTypes, exported.GetOrders())
	return e, err
}

func (t *task) receive(operator *hivepb.Operator, exported *hivepb.Edge) (pipeline, error) {
	source, err := t.receiver(exported)
	if err != nil {
		return pipeline{}, err
	}
	next, err := t.children(operator, source.row())
	return pipeline{source.start, func() error { return exec.Drain(t.batches(source), next) }}, err
}

// receiver is the [exec.Source] of an input. It copies a batch's records, and decodes their keys
// and their values when a column of each is first needed.
type receiver struct {
	edge
	task    *task
	input   *ipo.Source
	pairs   ipo.Reader // one of these is set once the input is open
	groups  ipo.GroupReader
	group   []byte // the present key of groups
	inGroup bool
	ended   bool

	scratch      *columnar.Scratch
	keys, values []string
	unread       []string // a copy of keys, for decoding to use up
	variants     []variant
	vectors      []*columnar.Vector
	columns      []columnar.Lazy // all but the key's bytes, which need no decoding
	batch        columnar.Batch
	err          error // of decoding
}

func (t *task) receiver(exported *hivepb.Edge) (*receiver, error) {
	e, err := t.edge(exported)
	if err != nil {
		return nil, err
	}
	r := &receiver{edge: e, task: t, scratch: t.Store.Scratch()}
	keyBytes := t.Store.Vector(columnar.Type{Kind: columnar.Binary})
	r.keys, r.values, r.unread = keyBytes.Strings, columnar.Slice[string](t.Store), columnar.Slice[string](t.Store)
	for _, columnType := range e.types {
		r.vectors = append(r.vectors, t.Store.Vector(columnType))
	}
	err = r.addVariants(exported)
	if err != nil {
		return nil, err
	}
	r.columns = make([]columnar.Lazy, len(r.vectors))
	for i := range r.columns {
		r.columns[i].Fill = func(rows []columnar.Row) *columnar.Vector { return r.decode(i, rows) }
		r.batch.Columns = append(r.batch.Columns, &r.columns[i])
	}
	if exported.GetKeyBytes() {
		r.vectors = append(r.vectors, keyBytes)
		r.batch.Columns = append(r.batch.Columns, &columnar.Lazy{Filled: keyBytes})
	}
	t.verdicts = append(t.verdicts, func() error { return r.err })
	return r, nil
}

// row returns the types of a batch's columns.
func (r *receiver) row() (types []columnar.Type) {
	for _, v := range r.vectors {
		types = append(types, v.Type)
	}
	return types
}

func (r *receiver) start() (err error) {
	r.input, err = r.task.edges.Input(r.name)
	if err != nil {
		return err
	}
	return r.input.Start()
}

func (r *receiver) open() error {
	records, err := r.input.Open()
	if err != nil {
		return err
	}
	switch records := records.(type) {
	case ipo.GroupReader:
		r.groups, err = shuffle.BareGroups(records)
	case ipo.Reader:
		r.pairs, err = shuffle.BarePairs(records)
	default:
		err = errors.New("it yields no records")
	}
	return err
}

func (r *receiver) Next() (*columnar.Batch, error) {
	if r.err != nil {
		return nil, r.err
	}
	n, err := r.fill()
	if err != nil {
		return nil, fmt.Errorf("reading the rows from %s: %w", r.name, err)
	}
	if n == 0 {
		return nil, nil
	}
	for i := range r.columns {
		r.columns[i].Filled = nil
	}
	r.batch.Rows = columnar.FirstRows(n)
	return &r.batch, r.task.tick()
}

func (r *receiver) fill() (n int, err error) {
	if r.pairs == nil && r.groups == nil {
		err = r.open()
		if err != nil {
			return 0, err
		}
	}
	r.scratch.Reset()
	for size := 0; n < columnar.BatchSize && size < batchBytes && !r.ended; n++ {
		key, value, sameKey, ok := r.nextRecord()
		if !ok {
			r.ended = true
			return n, r.inputError()
		}
		if sameKey && n > 0 {
			key = nil
		}
		room, err := r.scratch.Take(len(key) + len(value))
		if err != nil {
			return 0, err
		}
		copy(room[copy(room, key):], value)
		r.keys[n], r.values[n] = columnar.Borrow(room[:max(len(key)-len(r.tag), 0)]), columnar.Borrow(room[len(key):])
		if sameKey && n > 0 {
			r.keys[n] = r.keys[n-1]
		}
		size += len(room)
	}
	return n, nil
}

func (r *receiver) nextRecord() (key, value []byte, sameKey, ok bool) {
	if r.pairs != nil {
		key, value, ok = r.pairs.Next()
		return key, value, false, ok
	}
	for sameKey = r.inGroup; ; sameKey = false {
		if !r.inGroup {
			r.group, r.inGroup = r.groups.NextKey()
			if !r.inGroup {
				return nil, nil, false, false
			}
		}
		value, r.inGroup = r.groups.NextValue()
		if r.inGroup {
			return r.group, value, sameKey, true
		}
	}
}

func (r *receiver) inputError() error {
	if r.pairs != nil {
		return r.pairs.Err()
	}
	return r.groups.Err()
}

// decode fills the value's columns or all the others, whichever include the column. Damage makes them
// NULL, and fails the task before any result is published.
func (r *receiver) decode(column int, rows []columnar.Row) *columnar.Vector {
	inValue := func(i int) bool { return len(r.keyTypes) <= i && i < len(r.types) }
	var err error
	if inValue(column) {
		err = serde.ReadValues(r.values, rows, r.vectors[len(r.keyTypes):len(r.types)], r.scratch)
	} else {
		err = r.decodeKeys(rows)
	}
	for i := range r.columns {
		if inValue(i) != inValue(column) {
			continue
		}
		r.columns[i].Filled = r.vectors[i]
		if err != nil {
			r.vectors[i].Fill(columnar.Value{Null: true})
			r.err = fmt.Errorf("decoding the rows from %s: %w", r.name, err)
		}
	}
	return r.vectors[column]
}

func (r *receiver) decodeKeys(rows []columnar.Row) error {
	copy(r.unread, r.keys)
	err := r.key.Read(r.unread, rows, r.vectors[:len(r.keyTypes)], r.scratch)
	for i := 0; i < len(r.variants) && err == nil; i++ {
		err = r.decodeVariant(&r.variants[i], rows)
	}
	return err
}
