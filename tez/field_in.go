package tez

import (
	"fmt"
	"iter"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/mrio"
	"github.com/tezling/tezling/tez/internal/table"
)

// In is a processor's field for an input whose records come one by one: a
// source, or any edge. Like every field, it belongs to one goroutine at a time.
type In[K, V any] struct {
	port[K, V]
	reader ipo.Reader
	files  mrio.FormatRecords // the reader, if it reads files
	rows   *table.Reader      // its format, if they are a table's
}

func (*In[K, V]) kind() fieldKind { return inField }

// All yields the records, and may be ranged over once. Slices in a record are
// borrowed until the next step. The loop ends early if the task fails or is
// stopped; Run need not check for that.
func (in *In[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		if split := in.start(); split != nil {
			in.readSplit(split, yield)
			return
		}
		for {
			key, value, ok := in.next()
			if !ok || !yield(key, value) {
				return
			}
		}
	}
}

// File returns the path of the file from which the latest record came. It is empty after the last
// record, and for an input that reads no files.
func (in *In[K, V]) File() string {
	if in.files == nil {
		return ""
	}
	return in.files.File()
}

// place says where the latest record lies, if that is known.
func (in *In[K, V]) place() string {
	if in.File() == "" {
		return ""
	}
	return in.files.Place()
}

// start opens the input. It returns a split if that is to be read, and else sets the reader.
func (in *In[K, V]) start() *splitInput {
	records := in.open()
	if split, ok := records.(*splitInput); ok {
		return split
	}
	in.reader = in.pairsOf(records)
	in.files, _ = records.(mrio.FormatRecords)
	in.rows = in.bindRows()
	return nil
}

func (in *In[K, V]) next() (key K, value V, ok bool) {
	if in.reader == nil {
		return key, value, false
	}
	if in.rows != nil {
		value, ok = in.nextRow()
		return key, value, ok
	}
	k, v, ok := in.reader.Next()
	if !ok {
		in.check(in.reader.Err())
		return key, value, false
	}
	key, value = in.key.Decode(k), in.value.Decode(v)
	return key, value, in.sound()
}

// pairsOf is for a field that takes records one by one.
func (p *port[K, V]) pairsOf(records ipo.Records) ipo.Reader {
	switch records := records.(type) {
	case nil:
	case ipo.Reader:
		return records
	case ipo.GroupReader:
		return &flattened{GroupReader: records}
	default:
		p.check(fmt.Errorf("the input %q yields a %T, which is no reader of records", p.source.Name, records))
	}
	return nil
}

// flattened repeats each key for each of its values.
type flattened struct {
	ipo.GroupReader
	key     []byte
	inGroup bool
}

func (f *flattened) Next() (key, value []byte, ok bool) {
	for {
		if f.inGroup {
			if value, ok = f.NextValue(); ok {
				return f.key, value, true
			}
		}
		f.key, f.inGroup = f.NextKey()
		if !f.inGroup {
			return nil, nil, false
		}
	}
}
