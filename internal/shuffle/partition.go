package shuffle

import (
	"context"
	"math"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
)

// Partitioner is the twin of a partitioner class. It prepares the rule for one
// output, with no side effect.
type Partitioner func(Partitioning) (PartitionRule, error)

// Kind names the role of a Partitioner in the catalog.
func (Partitioner) Kind() string { return "partitioner" }

// Partitioning describes the output that a [Partitioner] is asked about.
type Partitioning struct {
	Partitions int
	Key        writable.Type
	Conf       *conf.Conf
	Catalog    *ipo.Catalog
	Objects    *ipo.Registry
	Account    *memory.Account
	WorkDir    string // holds the job's localized files
}

// PartitionRule assigns records to partitions.
type PartitionRule struct {
	Of func(key, value []byte) int
	// ByKey says that Of depends on the key's bytes alone, so that one call can
	// serve all the records of a key.
	ByKey bool
	// Given says that the processor names each record's partition, and Of is unset.
	Given bool
	// Load, if set, reads the files that Of needs. It is part of the output's
	// inspection, so it may still ask for a hand-over.
	Load func(context.Context) error

	constant bool // Of does not look at the record
}

// Hash is the twin of the HashPartitioner classes of Tez and Hadoop.
var Hash Partitioner = func(p Partitioning) (PartitionRule, error) {
	if p.Partitions == 1 {
		return onePartition, nil
	}
	if p.Key.Class == writable.HiveKey.Class {
		return ByWriter(p)
	}
	if p.Key.Hash == nil {
		return PartitionRule{}, ipo.Unsupportedf(ipo.ReasonPartitioner, "the hash of %s is not in its bytes", p.Key.Class)
	}
	hash, n := p.Key.Hash, uint32(p.Partitions)
	of := func(key, _ []byte) int { return int(uint32(hash(key)&math.MaxInt32) % n) }
	return PartitionRule{Of: of, ByKey: true}, nil
}

// RoundRobin is the twin of RoundRobinPartitioner.
var RoundRobin Partitioner = func(p Partitioning) (PartitionRule, error) {
	last := -1
	return PartitionRule{Of: func(_, _ []byte) int {
		last++
		if last >= p.Partitions {
			last = 0
		}
		return last
	}}, nil
}

// MapReduce is the twin of MRPartitioner, which defers to the partitioner of a
// MapReduce job.
var MapReduce Partitioner = func(p Partitioning) (PartitionRule, error) {
	if p.Partitions <= 1 { // Java does not even load the job's class
		return onePartition, nil
	}
	setting := "mapred.partitioner.class"
	if p.Conf.Bool("mapred.mapper.new-api", false) {
		setting = "mapreduce.job.partitioner.class"
	}
	if class := p.Conf.Trimmed(setting, ""); class != "" {
		return p.rule(class)
	}
	return Hash(p)
}

// ByWriter is the twin of a partitioner that needs more than a record's bytes, such as
// a hash that Java keeps beside the key. The processor must use a [BareWriter].
var ByWriter Partitioner = func(Partitioning) (PartitionRule, error) { return PartitionRule{Given: true}, nil }

var onePartition = PartitionRule{Of: func(_, _ []byte) int { return 0 }, ByKey: true, constant: true}

// rule returns the rule of a partitioner class.
func (p Partitioning) rule(class string) (PartitionRule, error) {
	partitioner, err := ipo.Find[Partitioner](p.Catalog, class)
	if err != nil {
		return PartitionRule{}, err
	}
	return partitioner(p)
}
