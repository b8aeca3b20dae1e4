// Package aggregate holds the twins of the reducer and the combiner behind
// Streaming's "-reducer aggregate". A key such as LongValueSum:apples names the
// aggregator of its values.
package aggregate

import (
	"bytes"
	"context"
	"fmt"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/twins/mapred"
)

var texts = ipo.Schema{Key: writable.Text.Class, Value: writable.Text.Class}

// Reducer is the twin of ValueAggregatorReducer.
func Reducer(t *mapred.Task, in ipo.Schema) (mapred.Reduce, error) {
	if t.Conf.Int("aggregator.descriptor.num", 0) != 0 {
		return mapred.Reduce{}, ipo.Unsupportedf(ipo.ReasonSetting, "aggregator.descriptor.num announces Java classes")
	}
	var key, value, report []byte
	return step(in, t.Conf.Int64("aggregate.max.num.unique.values", 0), func(_, id []byte, a aggregator, out ipo.Writer) error {
		report = a.report(report[:0])
		key, value = writable.AppendText(key[:0], id), writable.AppendText(value[:0], report)
		return out.Write(key, value)
	})
}

// Combiner is the twin of ValueAggregatorCombiner.
func Combiner(_ *mapred.Task, in ipo.Schema) (mapred.Reduce, error) {
	var partial partials
	return step(in, 0, func(key, _ []byte, a aggregator, out ipo.Writer) error {
		partial.key, partial.out = key, out
		if set, ok := a.(collection); ok {
			return set.writePartials(&partial)
		}
		return partial.write(a.report(partial.text[:0]))
	})
}

// partials writes a combiner's values for one key.
type partials struct {
	key, text, value []byte
	out              ipo.Writer
}

// write takes a text that was appended to p.text[:0].
func (p *partials) write(text []byte) error {
	p.text, p.value = text, writable.AppendText(p.value[:0], text)
	return p.out.Write(p.key, p.value)
}

// step aggregates each key's values, and leaves the result to finish.
func step(schema ipo.Schema, maxUnique int64, finish func(key, id []byte, a aggregator, out ipo.Writer) error) (mapred.Reduce, error) {
	if schema != texts {
		return mapred.Reduce{}, ipo.Unsupportedf(ipo.ReasonReducer, "aggregate takes Text, not %s and %s", schema.Key, schema.Value)
	}
	all := newAggregators(maxUnique)
	var name []byte
	return mapred.Reduce{Writes: texts, Run: func(_ context.Context, in ipo.GroupReader, out ipo.Writer) error {
		for key, ok := in.NextKey(); ok; key, ok = in.NextKey() {
			name = writable.AppendDecoded(name[:0], writable.TextContent(key))
			kind, id, found := bytes.Cut(name, []byte(":"))
			a := all.find(kind)
			if !found || a == nil {
				return fmt.Errorf("aggregate: the key %.100q must start with one of %s, and a colon", name, all)
			}
			a.reset()
			for value, ok := in.NextValue(); ok; value, ok = in.NextValue() {
				if text := writable.TextContent(value); !a.add(text) {
					return fmt.Errorf("aggregate: the key %.100q needs a number that Java can read, but has the value %.100q", name, text)
				}
			}
			if err := in.Err(); err != nil {
				return err
			}
			if err := finish(key, id, a, out); err != nil {
				return err
			}
		}
		return nil
	}}, nil
}
