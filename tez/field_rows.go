package tez

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/mrio"
	"github.com/tezling/tezling/tez/internal/table"
)

// This file connects fields to tables, whose rows are structs all the way and are never serialized.

// bindRows returns the reader of the field's rows, or nil if its records are bytes.
func (in *In[K, V]) bindRows() *table.Reader {
	if in.files == nil {
		return nil
	}
	rows, ok := in.files.Format().(*table.Reader)
	if !ok {
		return nil
	}
	var reject func(table.BadRow)
	if name := rows.Spec().BadRows; name != "" {
		out, count := in.task.fields[name].(*Out[Nothing, BadRow]), in.task.Counter(ipo.TezlingCounters, "BAD_ROWS")
		reject = func(row table.BadRow) {
			count.Add(1)
			out.Write(Nothing{}, BadRow(row))
		}
	}
	if !in.check(rows.Bind(reflect.TypeFor[V](), reject)) {
		in.reader = nil
	}
	return rows
}

func (in *In[K, V]) nextRow() (row V, ok bool) {
	if _, _, ok := in.reader.Next(); !ok {
		in.check(in.reader.Err())
		return row, false
	}
	return *(*V)(in.rows.Row()), in.sound()
}

// openTable returns nil for a writer that takes bytes.
func (o *Out[K, V]) openTable(w ipo.Writer) (*table.Sink, error) {
	files, ok := w.(mrio.OwnFiles)
	if !ok {
		return nil, nil
	}
	spec, found, err := table.SpecOf(files.Job().Conf)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", table.SpecKey, err)
	}
	if !found {
		return nil, nil
	}
	return table.NewSink(o.task.part.Task, files, spec, reflect.TypeFor[V]())
}

func (o *Out[K, V]) writeRow(row V) {
	o.row = row // so that it need not go to the heap
	for _, sink := range o.tables {
		if o.sound() {
			o.check(sink.Write(unsafe.Pointer(&o.row)))
		}
	}
}

func (o *Out[K, V]) finish(succeeded bool) {
	for _, sink := range o.tables {
		if succeeded && o.sound() {
			o.check(sink.Close())
		}
		sink.Abort()
	}
	o.tables = nil
}
