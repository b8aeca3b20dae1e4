package tez

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"sync"

	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle"
	"github.com/tezling/tezling/tez/internal/format"
)

// Partitioner chooses the task that gets a key, in place of the key's hash. It is
// a struct whose exported fields are its parameters, registered with [Init].
type Partitioner[K any] interface {
	// Partition returns a number from 0 to partitions-1, always the same for the
	// same arguments. It need not be called for every record of a key.
	Partition(key K, partitions int) int
}

const (
	partitionerKey           = "tez.runtime.partitioner.class"
	partitionerParametersKey = "tezling.partitioner.parameters"

	groupPartitioner = "tezling.GroupPartitioner"
	shapeKey         = "tezling.partitioner.shape"
)

// partitionerSettings returns what an edge needs to run a [Partitioner].
func partitionerSettings(p any) (map[string]string, error) {
	payload, err := payloadOf(p, nil)
	return map[string]string{partitionerKey: className(p), partitionerParametersKey: string(payload)}, err
}

func (*port[K, V]) partitionerTwin(t reflect.Type) shuffle.Partitioner {
	if !reflect.PointerTo(t).Implements(reflect.TypeFor[Partitioner[K]]()) {
		return nil
	}
	return func(p shuffle.Partitioning) (shuffle.PartitionRule, error) {
		user, _, err := instantiate(t, []byte(p.Conf.Get(partitionerParametersKey, "")))
		keys, badKey := format.For[K]()
		if err = cmp.Or(err, badKey); err == nil && keys.Class != p.Key.Class {
			err = fmt.Errorf("it takes keys of %s, but the edge has %s", keys.Class, p.Key.Class)
		}
		if err != nil {
			return shuffle.PartitionRule{}, fmt.Errorf("the partitioner %v: %w", t, err)
		}
		partitioner := user.(Partitioner[K])
		var oneAtATime sync.Mutex // a sorter may ask beside the processor
		return shuffle.PartitionRule{ByKey: true, Of: func(serialized, _ []byte) int {
			oneAtATime.Lock()
			defer oneAtATime.Unlock()
			key := keys.Decode(serialized)
			if err := keys.Err(); err != nil {
				panic(err)
			}
			return partitioner.Partition(key, p.Partitions)
		}}, nil
	}
}

// byGroup hashes the leading elements of a tuple.
func byGroup(p shuffle.Partitioning) (shuffle.PartitionRule, error) {
	shape := format.Shape(p.Conf.Get(shapeKey, ""))
	return shuffle.PartitionRule{ByKey: true, Of: func(key, _ []byte) int {
		return int(writable.HashBytes(shape.Head(key))&math.MaxInt32) % p.Partitions
	}}, nil
}
