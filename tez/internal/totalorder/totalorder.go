// Package totalorder partitions an ordered edge by ranges of keys, which it finds
// while the DAG runs. Two vertices take the edge's place:
//
//	producer ──────one to one──────▶ route ──ordered──▶ consumer
//	    └──samples──▶ split ──points───┘
//
// The producer writes its records to both of its edges, and the second keeps only
// a sample. The one task of split sorts the samples and broadcasts the points that
// part them evenly. Route then sends each record to its range.
package totalorder

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"slices"
	"sort"
	"sync"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle"
	"github.com/tezling/tezling/internal/submit/plan"
)

// Partitioner is the class that partitions the edge from route to the consumer.
const Partitioner = "tezling.totalorder.Partitioner"

const (
	samplerClass = "tezling.totalorder.Sampler"
	splitClass   = "tezling.totalorder.Split"
	routeClass   = "tezling.totalorder.Route"

	// pointsKey is where route leaves the points for its output's partitioner.
	pointsKey = "totalorder points"
)

// Register adds the package's parts to a catalog.
func Register(catalog *ipo.Catalog) {
	catalog.Add(samplerClass, ipo.NewOutput(newSampler))
	catalog.Add(splitClass, processor(Sort.split))
	catalog.Add(routeClass, processor(Sort.route))
	catalog.Add(Partitioner, shuffle.Partitioner(byRange))
}

// Sort describes one edge in total order.
type Sort struct {
	Key        string // the keys' class
	Partitions int
	Splitter   string // the name of the vertex split
}

// Split returns the processor of the vertex split.
func (s Sort) Split() plan.Descriptor { return describe(splitClass, s) }

// Route returns the processor of a vertex route.
func (s Sort) Route() plan.Descriptor { return describe(routeClass, s) }

// Samples describes the records from a producer to split: keys with their ranks.
func (s Sort) Samples() plan.Shuffle { return plan.Shuffle{Key: s.Key, Value: writable.Long.Class} }

// Points describes the records from split to route.
func (s Sort) Points() plan.Shuffle { return plan.Shuffle{Key: s.Key, Value: writable.Null.Class} }

// Sample makes an edge of [Sort.Samples] take all records, and send a sample.
func (s Sort) Sample(e *plan.Edge) { e.Output = describe(samplerClass, samplerPayload{s, e.Output}) }

func describe(class string, payload any) plan.Descriptor {
	encoded, _ := json.Marshal(payload) // plain data cannot fail
	return plan.Descriptor{Class: class, Payload: encoded}
}

func processor(run func(Sort, context.Context, *ipo.Context, *ipo.Edges) error) ipo.NewProcessor {
	return func(c *ipo.Context) (ipo.Processor, error) {
		var s Sort
		err := json.Unmarshal(c.Payload, &s)
		return ipo.ProcessorFunc(func(ctx context.Context, edges *ipo.Edges) error { return run(s, ctx, c, edges) }), err
	}
}

func (s Sort) split(_ context.Context, c *ipo.Context, edges *ipo.Edges) error {
	keyType, err := ipo.Find[writable.Type](c.Catalog, s.Key)
	if err != nil {
		return err
	}
	all := s.newSample()
	for _, in := range edges.Inputs {
		err := each(in, func(key, rank []byte) error {
			all.add(binary.BigEndian.Uint64(rank), key)
			return nil
		})
		if err != nil {
			return err
		}
	}
	var keys [][]byte
	for _, rank := range all.trim() {
		keys = append(keys, all.keys[rank])
	}
	slices.SortFunc(keys, keyType.Order.Compare)
	for _, out := range edges.Outputs {
		w, err := out.Open(ipo.Schema{Key: s.Key, Value: writable.Null.Class})
		for i := 1; err == nil && i < s.Partitions && len(keys) > 0; i++ {
			err = w.Write(keys[i*len(keys)/s.Partitions], nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s Sort) route(_ context.Context, c *ipo.Context, edges *ipo.Edges) error {
	splitter, records := edges.Inputs[0], edges.Inputs[1]
	if records.Name == s.Splitter {
		splitter, records = records, splitter
	}
	var points [][]byte
	err := each(splitter, func(key, _ []byte) error {
		points = append(points, bytes.Clone(key))
		return nil
	})
	if err != nil {
		return err
	}
	if err := c.Objects.Put(ipo.VertexScope, pointsKey, points); err != nil {
		return err
	}
	reader, err := records.Pairs()
	if err != nil {
		return err
	}
	w, err := edges.Outputs[0].Open(reader.Schema())
	if err != nil {
		return err
	}
	return each(records, w.Write)
}

func each(in *ipo.Source, visit func(key, value []byte) error) error {
	reader, err := in.Pairs()
	if err != nil {
		return err
	}
	for key, value, ok := reader.Next(); ok; key, value, ok = reader.Next() {
		if err := visit(key, value); err != nil {
			return err
		}
	}
	return reader.Err()
}

func byRange(p shuffle.Partitioning) (shuffle.PartitionRule, error) {
	compare := p.Key.Order.Compare
	// The output is made before its processor has the points, but used after.
	load := sync.OnceValue(func() [][]byte {
		return slices.SortedFunc(slices.Values(p.Objects.Get(pointsKey).([][]byte)), compare)
	})
	return shuffle.PartitionRule{ByKey: true, Of: func(key, _ []byte) int {
		points := load()
		return sort.Search(len(points), func(i int) bool { return compare(key, points[i]) < 0 })
	}}, nil
}
