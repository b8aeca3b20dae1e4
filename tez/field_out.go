package tez

import (
	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/tez/internal/format"
	"github.com/tezling/tezling/tez/internal/table"
)

// Out is a processor's field for an output: a sink, or the start of any edge.
type Out[K, V any] struct {
	port[K, V]
	writer ipo.Writer // nil if it feeds only tables
	tables []*table.Sink
	row    V
}

func (*Out[K, V]) kind() fieldKind { return outField }

func (o *Out[K, V]) bind(l binding) error {
	if err := o.port.bind(l); err != nil {
		return err
	}
	var all fanOut
	for _, sink := range l.sinks {
		w, err := sink.Open(o.classes())
		if err != nil {
			return err
		}
		switch rows, err := o.openTable(w); {
		case err != nil:
			return err
		case rows != nil:
			o.tables = append(o.tables, rows)
		default:
			all = append(all, w)
		}
	}
	switch {
	case len(all) == 1:
		o.writer = all[0]
	case len(all) > 1 || o.tables == nil:
		o.writer = all
	}
	return nil
}

// Write writes a record, and keeps nothing of its arguments. An error fails the
// task and ends the loops over its inputs. A processor that writes in a loop of
// its own should watch [Task.Err].
func (o *Out[K, V]) Write(key K, value V) {
	o.mustBeBound()
	if o.tables != nil {
		o.writeRow(value)
	}
	if o.writer == nil {
		return
	}
	if k, v := format.Record(o.key, o.value, key, value); o.sound() {
		if err := o.writer.Write(k, v); err != nil {
			o.check(err)
		}
	}
}

// fanOut writes each record to several outputs.
type fanOut []ipo.Writer

func (f fanOut) Write(key, value []byte) error {
	for _, w := range f {
		if err := w.Write(key, value); err != nil {
			return err
		}
	}
	return nil
}
