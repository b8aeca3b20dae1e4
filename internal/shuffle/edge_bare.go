package shuffle

import (
	"errors"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/internal/shuffle/sorter"
)

// This file lets a processor use an edge's records as they are stored, which spares it
// a copy of each key and value to add or strip a length.

var (
	errNotBare     = errors.New("the edge does not store both keys and values as bare bytes")
	errNoPartition = errors.New("the edge's partitioner needs the processor to name each record's partition")
)

var allBare = framing{key: true, value: true}

// framedOutput is what an output hands to the processor, where [WriteBare] may apply.
type framedOutput struct {
	to  ipo.Writer
	out *output
}

func (w framedOutput) Write(key, value []byte) error {
	if w.out.rule.Given {
		return errNoPartition
	}
	return w.to.Write(key, value)
}

// A BareWriter takes keys and values with no length before them.
type BareWriter struct{ out *output }

// WriteBare returns the bare side of a writer that an edge's output has opened.
func WriteBare(w ipo.Writer) (BareWriter, error) {
	framed, ok := w.(framedOutput)
	if !ok || framed.out.edge.bare != allBare {
		return BareWriter{}, errNotBare
	}
	return BareWriter{framed.out}, nil
}

// Partitions returns how many partitions the processor has to choose from. It is 1
// if the edge has one, or a partitioner that chooses by itself.
func (w BareWriter) Partitions() int {
	if !w.out.rule.Given {
		return 1
	}
	return w.out.announcer.partitions
}

// Write adds a record. Its partition is below [BareWriter.Partitions].
func (w BareWriter) Write(partition int, key, value []byte) error {
	w.out.given = partition
	return w.out.collector.Write(key, value)
}

// WriteBatch adds many records, which costs less than adding each.
func (w BareWriter) WriteBatch(batch *ifile.Batch) error {
	if sorting, ok := w.out.collector.(*sorter.Sorter); ok && w.out.takesBatches() {
		return sorting.WriteBatch(batch)
	}
	for i, partition := range batch.Partitions {
		key, value := batch.At(i)
		err := w.Write(int(partition), key, value)
		if err != nil {
			return err
		}
	}
	return nil
}

// takesBatches reports whether a sorter neither chooses partitions nor groups keys.
func (o *output) takesBatches() bool {
	return (o.rule.Given || o.rule.constant) && o.edge.combiner == nil && o.edge.key.Class == writable.HiveKey.Class
}

// A Copier is a reader from [BareGroups] that can also yield its records in batches.
type Copier interface{ CopyTo(batch *ifile.Copies) }

// BareGroups returns a reader of an ordered input's records with no length before them.
// It takes the place of the given one, which may be a vertex group's.
func BareGroups(r ipo.GroupReader) (ipo.GroupReader, error) {
	if merged, ok := r.(*mergedGroups); ok {
		return merged, merged.bare()
	}
	framed, ok := r.(*framedGroups)
	if !ok || !framed.keyFramer.bare || !framed.valueFramer.bare {
		return nil, errNotBare
	}
	return framed.GroupReader, nil
}

func (m *mergedGroups) bare() error {
	for _, h := range m.heads {
		groups, err := BareGroups(h.groups)
		if err != nil {
			return err
		}
		h.groups = groups.(sortedGroups)
	}
	m.first = m.heads[0].groups
	return nil
}

func (c *concatenatedPairs) bare() (err error) {
	c.open = func(member *ipo.Source) (ipo.Reader, error) {
		pairs, err := member.Pairs()
		if err != nil {
			return nil, err
		}
		return BarePairs(pairs)
	}
	if c.reading {
		c.current, err = BarePairs(c.current)
	}
	return err
}

// BarePairs is [BareGroups] for an unordered input.
func BarePairs(r ipo.Reader) (ipo.Reader, error) {
	if concatenated, ok := r.(*concatenatedPairs); ok {
		return concatenated, concatenated.bare()
	}
	pairs, ok := r.(*inputPairs)
	if !ok || pairs.in.edge.bare != allBare {
		return nil, errNotBare
	}
	pairs.keyFramer, pairs.valueFramer = framer{}, framer{}
	return pairs, nil
}
