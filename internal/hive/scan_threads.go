package hive

import (
	"slices"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/aggregate"
	"github.com/tezling/tezling/internal/sql/exec"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

const (
	maxScanThreads = 8
	// threadBytes is how much of a split makes a further thread worth its footers and dictionaries.
	threadBytes = 2 << 20
	// A thread's reader cannot spill. It takes about so much for itself and for each column, and the
	// further readers together get this part of the task's memory.
	readerBytes, columnBytes, readerShare = 8 << 20, 1 << 20, 4
)

// crew is what the threads of a scan share. Each runs its own copy of the operators from the scan to a
// partial GROUP BY, as if it were a task of its own, and a later vertex merges their groups.
type crew struct {
	threads int
	lead    *task
	last    *hivepb.Operator // the GROUP BY
	out     *exec.Funnel
	joins   []*hivepb.Operator // on the way to last
}

// newCrew returns nil unless the rows of a scan can be shared among threads.
func (t *task) newCrew(scan *hivepb.Operator) *crew {
	if t.Threads < 2 || scan.GetScan() == nil || scan.GetScan().GetStatistics() != nil {
		return nil
	}
	c := &crew{threads: min(t.Threads, maxScanThreads), lead: t}
	for at := scan; len(at.GetChildren()) == 1; {
		at = at.GetChildren()[0]
		switch kind := at.GetKind().(type) {
		case *hivepb.Operator_Filter, *hivepb.Operator_Select, *hivepb.Operator_Expand, *hivepb.Operator_TopN:
		case *hivepb.Operator_HashJoin:
			c.joins = append(c.joins, at)
		case *hivepb.Operator_GroupBy:
			if !kind.GroupBy.GetPartial() || slices.ContainsFunc(kind.GroupBy.GetAggregates(), needsOneThread) {
				return nil
			}
			c.last = at
			return c
		default:
			return nil
		}
	}
	return nil
}

// needsOneThread is true of a collection, which shows the order of its rows, and of a Bloom filter, which is large.
func needsOneThread(call *hivepb.Aggregate) bool {
	return aggregate.Collects(call.GetFunction()) || call.GetEntries() > 0
}

func (t *task) helps() bool { return t.crew != nil && t.crew.lead != t }

// afterGroups is [task.children] for a GROUP BY, at which threads may meet.
func (t *task) afterGroups(operator *hivepb.Operator, types []columnar.Type) (exec.Operator, error) {
	if t.crew == nil || t.crew.last != operator {
		return t.children(operator, types)
	}
	if t.helps() {
		return t.crew.out.Inlet(), nil
	}
	next, err := t.children(operator, types)
	t.crew.out = &exec.Funnel{Operator: next}
	return t.crew.out, err
}

// size returns how many threads are to read a source, once the tables of the joins are built.
func (c *crew) size(source *scanSource, types []columnar.Type) int {
	if len(source.splits) != 1 {
		return 1
	}
	for _, join := range c.joins {
		if !c.lead.joins[join].CanShare() {
			return 1
		}
	}
	wanted := min(source.splits[0].records.Length()/threadBytes, int64(c.threads))
	return 1 + int(c.lead.roomForReaders(wanted-1, types))
}

// roomForReaders returns how many of some further readers of these columns fit.
func (t *task) roomForReaders(count int64, types []columnar.Type) int64 {
	account, each := t.Store.Account(), readerBytes+columnBytes*countColumns(types)
	count = min(count, t.Memory/readerShare/each)
	for count > 0 && (account.Pressed() || account.Fits(memory.Scan, (count+1)*each) != nil) {
		count--
	}
	return max(count, 0)
}

// countColumns counts the parts of nested columns too.
func countColumns(types []columnar.Type) (count int64) {
	for _, t := range types {
		count += 1 + countColumns(t.Parts())
	}
	return count
}

// hire returns a further thread's copy of the operators below a scan, and its own reader of a split.
func (c *crew) hire(scan *hivepb.Operator, types []columnar.Type, split splitRows, share columnar.Share) (exec.Strand, error) {
	lead := c.lead
	helper := &task{processor: lead.processor, ctx: lead.ctx, awaited: lead.awaited, crew: c}
	helper.Query = exec.Query{Store: columnar.NewStore(lead.Store.Account()), Mode: lead.Mode, Budget: lead.Budget, Spills: lead.Spills, Check: lead.tick}
	lead.AtClose(helper.Close)
	next, err := helper.children(scan, types)
	if err != nil {
		return exec.Strand{}, err
	}
	helper.countOfVertex("RECORDS_IN", &next.Rows)
	lead.tallies = append(lead.tallies, helper.tallies...)
	records, err := split.records.Again()
	if err != nil {
		return exec.Strand{}, err
	}
	own, err := rowsOf(records)
	if err != nil {
		return exec.Strand{}, err
	}
	own.table.share = share
	own.table.skipBy(next.Conditions())
	lead.verdicts = append(lead.verdicts, own.table.Err)
	return exec.Strand{Source: lead.batches(&scanSource{[]splitRows{own}}), Next: next}, nil
}

// drain is [exec.Drain] for a scan, on as many threads as suit it.
func (t *task) drain(scan *hivepb.Operator, types []columnar.Type, source *scanSource, next exec.Operator) error {
	threads := 1
	if t.crew != nil && scan == t.vertex.GetRoot() {
		threads = t.crew.size(source, types)
	}
	if threads == 1 {
		return exec.Drain(t.batches(source), next)
	}
	t.Log.Info("sharing the scan", "dag", t.Attempt.DAG, "threads", threads)
	t.Budget.Groups /= int64(threads)
	split := source.splits[0]
	split.table.share = columnar.Share{Count: threads}
	strands := []exec.Strand{{Source: t.batches(source), Next: next}}
	for i := 1; i < threads; i++ {
		strand, err := t.crew.hire(scan, types, split, columnar.Share{Index: i, Count: threads})
		if err != nil {
			return err
		}
		strands = append(strands, strand)
	}
	return exec.DrainTogether(strands)
}
