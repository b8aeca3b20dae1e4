package hive

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/hive/plan"
	"github.com/tezling/tezling/internal/hive/serde"
	"github.com/tezling/tezling/internal/shuffle"
	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/internal/sql/exec"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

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
	copies       ifile.Copies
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
	r.copies = ifile.Copies{Keys: r.keys, Values: r.values, Take: r.scratch.Take}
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
	r.copyRecords(&r.copies)
	keys := r.keys[:r.copies.Len()]
	if len(r.tag) > 0 {
		for i, key := range keys {
			keys[i] = key[:max(len(key)-len(r.tag), 0)]
		}
	}
	return len(keys), cmp.Or(r.copies.Err(), r.inputError())
}

// copyRecords begins a batch, and fills it unless the input ends first.
func (r *receiver) copyRecords(batch *ifile.Copies) {
	batch.Reset()
	switch copier, ok := r.groups.(shuffle.Copier); {
	case r.ended:
		return
	case ok:
		copier.CopyTo(batch)
	case r.groups != nil:
		r.copyGroups(batch)
	default:
		r.copyPairs(batch)
	}
	r.ended = !batch.Full()
}

func (r *receiver) copyPairs(batch *ifile.Copies) {
	for !batch.Full() {
		key, value, ok := r.pairs.Next()
		if !ok {
			return
		}
		batch.Add(key, value)
	}
}

func (r *receiver) copyGroups(batch *ifile.Copies) {
	for !batch.Full() {
		if !r.inGroup {
			r.group, r.inGroup = r.groups.NextKey()
		}
		if !r.inGroup {
			return
		}
		var value []byte
		value, r.inGroup = r.groups.NextValue()
		if r.inGroup {
			batch.Add(r.group, value)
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
