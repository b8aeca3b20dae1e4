package tez

import (
	"fmt"
	"iter"

	"github.com/tezling/tezling/child/ipo"
)

// In is a processor's field for an input whose records come one by one: a
// source, or any edge. Like every field, it belongs to one goroutine at a time.
type In[K, V any] struct {
	port[K, V]
	reader ipo.Reader
}

func (*In[K, V]) kind() fieldKind { return inField }

// All yields the records, and may be ranged over once. Slices in a record are
// borrowed until the next step. The loop ends early if the task fails or is
// stopped; Run need not check for that.
func (in *In[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for in.reader = in.openPairs(); ; {
			key, value, ok := in.next()
			if !ok || !yield(key, value) {
				return
			}
		}
	}
}

func (in *In[K, V]) next() (key K, value V, ok bool) {
	if in.reader == nil {
		return key, value, false
	}
	k, v, ok := in.reader.Next()
	if !ok {
		in.check(in.reader.Err())
		return key, value, false
	}
	key, value = in.key.Decode(k), in.value.Decode(v)
	return key, value, in.sound()
}

// openPairs is open for a field that takes records one by one.
func (p *port[K, V]) openPairs() ipo.Reader {
	switch records := p.open().(type) {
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
