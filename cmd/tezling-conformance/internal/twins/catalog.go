// Package twins stands in for the task-side classes of Tez's test suites. The
// suites' assertions rest on what these classes do, so each twin keeps its
// class's behaviour, quirks included.
package twins

import (
	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/shuffle"
	"github.com/tezling/tezling/internal/twins/mapred"
	"github.com/tezling/tezling/internal/twins/stock"
)

const (
	tests     = "org.apache.tez.test."
	pipelined = tests + "TestPipelinedShuffle$PipelinedShuffleJob$"
	examples  = "org.apache.tez.mapreduce.examples."

	sleepJob     = examples + "MRRSleepJob$"
	orderedCount = examples + "TestOrderedWordCount$"
	randomWriter = "org.apache.hadoop.RandomTextWriterJob$"
)

// Catalog returns the twins, which complement the stock ones.
func Catalog() *ipo.Catalog {
	table := map[string]ipo.Twin{
		tests + "TestProcessor": ipo.NewProcessor(newFailingProcessor),
		tests + "TestInput":     ipo.NewInput(newFailingInput),
		tests + "TestOutput":    ipo.NewOutput(newSumOutput),

		tests + "TestTezJobs$InputInitializerEventGeneratingProcessor": ipo.NewProcessor(newInitializerNotifier),
		tests + "TestTezJobs$FailingAttemptProcessor":                  ipo.NewProcessor(newFirstTaskFailer),
		tests + "dag.MultiAttemptDAG$NoOpInput":                        ipo.NewInput(newNoInput),
		examples + "MultipleCommitsExample$MultipleOutputProcessor":    ipo.NewProcessor(newDummyWriter),

		examples + "CartesianProduct$FakeInput":      ipo.NewInput(newDigitInput),
		examples + "CartesianProduct$TokenProcessor": stock.Simple(countKeys),
		examples + "CartesianProduct$JoinProcessor":  stock.Committing(pairKeys),
		examples + "CartesianProduct$FakeOutput":     ipo.NewOutput(newPrintingOutput),

		pipelined + "DataGenerator":         stock.Committing(writeRandomPairs),
		pipelined + "SimpleReduceProcessor": stock.Committing(checkRecordCount),

		"org.apache.tez.mapreduce.input.MRInputLegacy": ipo.NewInput(newLegacyInput),

		sleepJob + "SleepInputFormat":       generator(sleepRecords),
		sleepJob + "SleepMapper":            mapred.Mapper{API: mapred.NewAPI, New: sleepMap},
		sleepJob + "ISleepReducer":          mapred.Reducer{API: mapred.NewAPI, New: sleepAndPass},
		sleepJob + "SleepReducer":           mapred.Reducer{API: mapred.NewAPI, New: sleepAndDrop},
		sleepJob + "MRRSleepJobPartitioner": shuffle.Partitioner(byRemainder),

		randomWriter + "RandomInputFormat": generator(splitName),
		randomWriter + "RandomTextMapper":  mapred.Mapper{API: mapred.NewAPI, New: writeRandomText},

		orderedCount + "TokenizerMapper":      stock.TokenMapper(mapred.NewAPI),
		orderedCount + "IntSumReducer":        mapred.Reducer{API: mapred.NewAPI, New: sumAndSwap},
		orderedCount + "MyOrderByNoOpReducer": mapred.Reducer{API: mapred.NewAPI, New: swapBack},
	}
	catalog := new(ipo.Catalog)
	for class, twin := range table {
		catalog.Add(class, twin)
	}
	return catalog
}
