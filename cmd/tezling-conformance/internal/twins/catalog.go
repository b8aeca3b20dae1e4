// Package twins stands in for the task-side classes of Tez's test suites. The
// suites' assertions rest on what these classes do, so each twin keeps its
// class's behaviour, quirks included.
package twins

import (
	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/stock"
)

const (
	tests     = "org.apache.tez.test."
	pipelined = tests + "TestPipelinedShuffle$PipelinedShuffleJob$"
	examples  = "org.apache.tez.mapreduce.examples."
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
	}
	catalog := new(ipo.Catalog)
	for class, twin := range table {
		catalog.Add(class, twin)
	}
	return catalog
}
