package hive

import (
	"github.com/tezling/tezling/internal/mrio/splits"
)

// splitDetail is what Hive's splits add to a range.
type splitDetail struct {
	format string // the class of the file's input format
	// fileLength is where an ORC file ended when the split was made, or 0 if that is not known.
	fileLength int64
	events     splitEvents
}

// readHiveSplit reads a split between the names of its class and of its input format.
func readHiveSplit(r *splits.Reader) []splits.Range {
	ranges := r.Ranges(r.UTF())
	format := r.UTF()
	for i := range ranges {
		detail, _ := ranges[i].Detail.(splitDetail)
		detail.format = format
		ranges[i].Detail = detail
		// Hive adds such a split for a table without files, if its operators have a row to give even so.
		ranges[i].NoFile = format == ql+"io.ZeroRowsInputFormat"
	}
	return ranges
}

func readDummySplit(r *splits.Reader) []splits.Range { return r.Ranges(splits.OldFile) }

// readCombinedSplit reads the split of a query without a table, which is all that [container.noTableInput] takes.
func readCombinedSplit(r *splits.Reader) []splits.Range {
	ranges := r.Ranges(splits.OldCombined)
	if isShrunk := r.Byte() != 0; isShrunk {
		r.Int64()
	}
	r.UTF() // the input format
	for i := range ranges {
		ranges[i].NoFile = true
	}
	return ranges
}
