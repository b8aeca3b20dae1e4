// Package stock holds the twins of the processors that come with Tez and
// Hadoop, and the one table from Java class names to twins. A twin does what its
// class does, record for record.
package stock

import (
	"os"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/fs/filesys"
	"github.com/tezling/tezling/internal/hive"
	"github.com/tezling/tezling/internal/mrio"
	"github.com/tezling/tezling/internal/shuffle"
	"github.com/tezling/tezling/internal/shuffle/keyfield"
	"github.com/tezling/tezling/internal/twins/mapred"
	"github.com/tezling/tezling/internal/twins/mapred/streaming"
	"github.com/tezling/tezling/internal/twins/mapred/streaming/aggregate"
	"github.com/tezling/tezling/internal/twins/mapred/streaming/typedbytes"
)

const (
	hadoop   = "org.apache.hadoop."
	tez      = "org.apache.tez."
	examples = tez + "examples."
	library  = tez + "runtime.library."
)

// Catalog returns every stock twin, bound to a container's services.
func Catalog(systems *filesys.Set, service shuffle.Service) *ipo.Catalog {
	files := mrio.Files{Set: systems}
	commands := streaming.Host{Environ: os.Environ, Stderr: os.Stderr}
	table := map[string]ipo.Twin{
		examples + "WordCount$TokenProcessor":      Simple(tokenizeWords("Input", "Summation")),
		examples + "WordCount$SumProcessor":        writing(wordCounts, Committing(sumWords), "Output"),
		examples + "OrderedWordCount$SumProcessor": Simple(sumWordsToSort),
		examples + "OrderedWordCount$NoOpSorter":   passing(swapped, "Summation", "Output", Committing(writeSortedWords)),

		examples + "HashJoinExample$ForwardingProcessor":         reading(textLines, Simple(forwardValues)),
		examples + "HashJoinExample$HashJoinProcessor":           reading(textKeys, writing(bareKeys, withTables(hashJoin), "joinOutput")),
		examples + "SortMergeJoinExample$SortMergeJoinProcessor": reading(textKeys, writing(bareKeys, Committing(sortMergeJoin), "joinOutput")),
		examples + "JoinDataGen$GenDataProcessor":                writing(bareKeys, generating, "streamoutput", "hashoutput", "expectedoutput"),
		examples + "JoinValidate$JoinValidateProcessor":          reading(textKeys, validating),
		examples + "CartesianProduct$TokenProcessor":             Simple(tokenizeWords("Input1", "Vertex4")),
		examples + "CartesianProduct$JoinProcessor":              reading(textKeys, writing(wordPairs, withTables(pairWords), "Output")),
		examples + "CartesianProduct$CustomPartitioner":          shuffle.Partitioner(byFirstChar),

		tez + "mapreduce.processor.map.MapProcessor":       ipo.NewProcessor(mapred.MapProcessor),
		tez + "mapreduce.processor.reduce.ReduceProcessor": ipo.NewProcessor(mapred.ReduceProcessor),
		tez + "mapreduce.combine.MRCombiner":               mapred.Combiner,

		hadoop + "mapred.MapRunner":            mapred.MapRunner(mapred.RunMapper),
		hadoop + "mapred.lib.IdentityMapper":   mapred.Mapper{API: mapred.OldAPI, New: identityMap},
		hadoop + "mapred.lib.InverseMapper":    mapred.Mapper{API: mapred.OldAPI, New: inverseMap},
		hadoop + "mapred.lib.TokenCountMapper": TokenMapper(mapred.OldAPI),
		hadoop + "mapred.lib.IdentityReducer":  mapred.Reducer{API: mapred.OldAPI, New: identityReduce},
		hadoop + "mapred.lib.LongSumReducer":   mapred.Reducer{API: mapred.OldAPI, New: sumLongs},

		hadoop + "mapreduce.Mapper":                     mapred.Mapper{API: mapred.NewAPI, New: identityMap},
		hadoop + "mapreduce.lib.map.InverseMapper":      mapred.Mapper{API: mapred.NewAPI, New: inverseMap},
		hadoop + "mapreduce.lib.map.TokenCounterMapper": TokenMapper(mapred.NewAPI),
		hadoop + "examples.WordCount$TokenizerMapper":   TokenMapper(mapred.NewAPI),
		hadoop + "mapreduce.Reducer":                    mapred.Reducer{API: mapred.NewAPI, New: identityReduce},
		hadoop + "mapreduce.lib.reduce.IntSumReducer":   mapred.Reducer{API: mapred.NewAPI, New: sumInts("")},
		hadoop + "mapreduce.lib.reduce.LongSumReducer":  mapred.Reducer{API: mapred.NewAPI, New: sumLongs},
		hadoop + "examples.WordCount$IntSumReducer":     mapred.Reducer{API: mapred.NewAPI, New: sumInts(writable.Text.Class)},

		library + "processor.SleepProcessor":   ipo.NewProcessor(sleeping),
		library + "processor.PreWarmProcessor": Simple(preWarm),

		hadoop + "streaming.PipeMapRunner":                      mapred.MapRunner(streaming.MapRunner),
		hadoop + "streaming.PipeMapper":                         mapred.Mapper{API: mapred.OldAPI, New: commands.Mapper},
		hadoop + "streaming.PipeCombiner":                       mapred.Reducer{API: mapred.OldAPI, New: commands.Combiner},
		hadoop + "streaming.PipeReducer":                        mapred.Reducer{API: mapred.OldAPI, New: commands.Reducer},
		hadoop + "mapred.lib.aggregate.ValueAggregatorCombiner": mapred.Reducer{API: mapred.OldAPI, New: aggregate.Combiner},
		hadoop + "mapred.lib.aggregate.ValueAggregatorReducer":  mapred.Reducer{API: mapred.OldAPI, New: aggregate.Reducer},

		tez + "mapreduce.input.MRInput":             ipo.NewInput(files.Input),
		tez + "mapreduce.input.MRInputLegacy":       ipo.NewInput(files.Input),
		tez + "mapreduce.input.MultiMRInput":        ipo.NewInput(files.MultiInput),
		library + "input.OrderedGroupedKVInput":     ipo.NewInput(service.OrderedInput),
		library + "input.OrderedGroupedInputLegacy": ipo.NewInput(service.OrderedInput),
		library + "input.UnorderedKVInput":          ipo.NewInput(service.UnorderedInput),

		library + "input.ConcatenatedMergedKeyValueInput":  shuffle.ConcatenatedPairs,
		library + "input.ConcatenatedMergedKeyValuesInput": shuffle.ConcatenatedGroups,
		library + "input.OrderedGroupedMergedKVInput":      shuffle.MergedGroups,

		tez + "mapreduce.output.MROutput":               ipo.NewOutput(files.Output),
		tez + "mapreduce.output.MROutputLegacy":         ipo.NewOutput(files.Output),
		tez + "mapreduce.output.MultiMROutput":          ipo.NewOutput(files.MultiOutput),
		library + "output.OrderedPartitionedKVOutput":   ipo.NewOutput(service.OrderedOutput),
		library + "output.UnorderedPartitionedKVOutput": ipo.NewOutput(service.UnorderedPartitionedOutput),
		library + "output.UnorderedKVOutput":            ipo.NewOutput(service.UnorderedOutput),

		library + "partitioner.HashPartitioner":            shuffle.Hash,
		hadoop + "mapred.lib.HashPartitioner":              shuffle.Hash,
		hadoop + "mapreduce.lib.partition.HashPartitioner": shuffle.Hash,
		tez + "mapreduce.partition.MRPartitioner":          shuffle.MapReduce,
		library + "partitioner.RoundRobinPartitioner":      shuffle.RoundRobin,

		hadoop + "mapred.lib.TotalOrderPartitioner":                 shuffle.TotalOrder(files.ReadSequenceFile),
		hadoop + "mapreduce.lib.partition.TotalOrderPartitioner":    shuffle.TotalOrder(files.ReadSequenceFile),
		hadoop + "mapred.lib.KeyFieldBasedPartitioner":              shuffle.KeyFields,
		hadoop + "mapreduce.lib.partition.KeyFieldBasedPartitioner": shuffle.KeyFields,
		hadoop + "examples.terasort.TeraSort$TotalOrderPartitioner": shuffle.TeraTotalOrder,
		hadoop + "examples.terasort.TeraSort$SimplePartitioner":     shuffle.TeraSimple,

		hadoop + "mapred.lib.KeyFieldBasedComparator":               keyfield.Comparator,
		hadoop + "mapreduce.lib.partition.KeyFieldBasedComparator":  keyfield.Comparator,
		library + "common.comparator.TezBytesComparator":            writable.ByteOrder,
		library + "common.serializer.TezBytesWritableSerialization": shuffle.BareBytes,
	}
	catalog := new(ipo.Catalog)
	for class, twin := range table {
		catalog.Add(class, twin)
	}
	for class, twin := range mrio.Formats() {
		catalog.Add(class, twin)
	}
	for class, twin := range hive.Twins(systems) {
		catalog.Add(class, twin)
	}
	for _, t := range writable.Types {
		catalog.Add(t.Class, t)
	}
	catalog.Add(typedbytes.Type.Class, typedbytes.Type)
	for class, order := range writable.Comparators() {
		catalog.Add(class, order)
	}
	for _, c := range codec.All {
		catalog.Add(c.Class, c)
	}
	return catalog
}
