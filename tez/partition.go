package tez

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"math"
	"reflect"
	"sort"
	"strings"
	"sync"

	"github.com/tezling/tezling/internal/shuffle"
	"github.com/tezling/tezling/internal/writable"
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

	rangePartitioner = "tezling.RangePartitioner"
	pointsKey        = "tezling.partitioner.points"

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

// rangeSettings returns what an edge needs to give each task a range of keys. The
// points are serialized keys in order: the first of each partition but the first.
func rangeSettings(points [][]byte) map[string]string {
	var list []byte
	for _, point := range points {
		list = append(base64.StdEncoding.AppendEncode(list, point), ',')
	}
	return map[string]string{partitionerKey: rangePartitioner, pointsKey: string(list)}
}

func byRange(p shuffle.Partitioning) (shuffle.PartitionRule, error) {
	var points [][]byte
	for encoded := range strings.FieldsFuncSeq(p.Conf.Get(pointsKey, ""), func(r rune) bool { return r == ',' }) {
		point, err := base64.StdEncoding.DecodeString(encoded)
		if err != nil {
			return shuffle.PartitionRule{}, fmt.Errorf("%s: %w", pointsKey, err)
		}
		points = append(points, point)
	}
	n, compare := min(len(points), p.Partitions-1), p.Key.Order.Compare
	return shuffle.PartitionRule{ByKey: true, Of: func(key, _ []byte) int {
		return sort.Search(n, func(i int) bool { return compare(key, points[i]) < 0 })
	}}, nil
}

// byGroup hashes the leading elements of a tuple.
func byGroup(p shuffle.Partitioning) (shuffle.PartitionRule, error) {
	shape := format.Shape(p.Conf.Get(shapeKey, ""))
	return shuffle.PartitionRule{ByKey: true, Of: func(key, _ []byte) int {
		return int(writable.HashBytes(shape.Head(key))&math.MaxInt32) % p.Partitions
	}}, nil
}
