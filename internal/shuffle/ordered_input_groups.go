package shuffle

import (
	"context"

	"github.com/tezling/tezling/internal/shuffle/merge"
)

// inputGroups is the ordered input's final merge, which the processor reads. It
// keeps the counters, and frees the segments as soon as the records end.
type inputGroups struct {
	*merge.Groups
	inputMerge

	size                int64 // of all bodies
	keys, values, taken int64 // as far as the counters know
	err                 error
}

func (g *inputGroups) start(ctx context.Context) error {
	if err := g.open(); err != nil {
		return err
	}
	for _, r := range g.readers {
		g.size += r.Left()
	}
	g.Groups = merge.NewGroups(ctx, g.in.edge.schema(), g.in.edge.order, g.readers, g.report)
	return nil
}

// Err implements [ipo.Records].
func (g *inputGroups) Err() error {
	if err := g.Groups.Err(); err != nil && g.err == nil {
		g.err = g.blame(err)
	}
	return g.err
}

func (g *inputGroups) report(ended bool) {
	if g.Groups == nil || g.closed {
		return
	}
	var taken, left int64
	for _, r := range g.readers {
		taken, left = taken+r.Records(), left+r.Left()
	}
	keys, values := g.Counts()
	g.in.counter("REDUCE_INPUT_GROUPS").Add(keys - g.keys)
	g.in.counter("REDUCE_INPUT_RECORDS").Add(values - g.values)
	// Java puts all data on disk before its final merge, and counts it as it reads.
	g.in.counter("SPILLED_RECORDS").Add(taken - g.taken)
	g.keys, g.values, g.taken = keys, values, taken

	progress := g.in.part.Progress
	bytes, _ := progress.Size()
	progress.SetSize(bytes, values)
	progress.SetFraction(1 - float64(left)/float64(max(2*g.size, 1)))
	progress.Tick()
	if ended {
		_ = g.Err() // blames the producer while the readers are still there
		g.close()
	}
}

func (g *inputGroups) finish() {
	g.report(true)
	g.close()
}
