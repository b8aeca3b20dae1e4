package exec

import (
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/sql/hold"
)

// flags is a stretch of bits, whose rows are numbered from 0.
type flags struct {
	*hold.Bits
	base int64
}

func (f flags) set(row int) { f.Set(f.base + int64(row)) }

func (f flags) has(row int) bool { return f.Has(f.base + int64(row)) }

// joinPart is [joiner.join] for one part of a build side that is too large to hold. Matched says which
// probe rows have had a match so far. Those that have none get their results with the last part.
func (j *joiner) joinPart(batch *columnar.Batch, chains []int32, matched flags, last bool) error {
	fillAll(batch)
	columns, err := j.probe.lazy(batch)
	if err != nil {
		return err
	}
	j.in = columnar.Batch{Rows: j.rows[:0], Columns: columns}
	for _, row := range batch.Rows {
		if j.first[row] != hold.None && (!j.settledByOne() || !matched.has(int(row))) {
			j.in.Rows = append(j.in.Rows, row)
		}
	}
	err = j.pushMatches(chains, matched)
	if err != nil || !last || j.dropsUnmatched() {
		return err
	}
	j.in.Rows = j.rows[:0]
	for _, row := range batch.Rows {
		if !matched.has(int(row)) {
			j.in.Rows = append(j.in.Rows, row)
			j.matches[row] = hold.None
		}
	}
	return j.pushInPlace(j.matches)
}

func (j *joiner) pushMatches(chains []int32, matched flags) error {
	if !j.needsOneMatch() {
		err := j.pairUp(chains, false)
		if err != nil {
			return err
		}
	}
	matches := j.first
	if len(j.residuals) > 0 {
		matches = j.matches
	}
	j.in.Rows = j.having(true, matches, j.in.Rows)
	for _, row := range j.in.Rows {
		matched.set(int(row))
	}
	if j.Kind != Semi {
		return nil
	}
	return j.pushInPlace(matches)
}

// pushBuildOnly yields, with NULLs for the probe side, the first n held rows, less those that are flagged as used.
func (j *joiner) pushBuildOnly(held *hold.Rows, n int, used flags) error {
	usual := j.held
	j.held = held
	defer func() { j.held = usual }()
	for row := 0; row < n; {
		count := 0
		for ; row < n && count < columnar.BatchSize; row++ {
			if used.Bits == nil || !used.has(row) {
				j.buildAt[count] = int32(row)
				count++
			}
		}
		j.resetOutputs()
		for i, null := range j.nulls {
			j.gathered[i].Filled = null
		}
		j.out.Rows = columnar.FirstRows(count)
		err := j.next.Push(&j.out)
		if err != nil {
			return err
		}
	}
	return nil
}

// sideFilter picks the rows of one side that may have a match at all.
type sideFilter struct {
	test       expr.Filter // nil if all may
	kept, rest []columnar.Row
}

func (q *Query) sideFilter(node *expr.Node) (f sideFilter, err error) {
	f.kept, f.rest = columnar.Slice[columnar.Row](q.Store), columnar.Slice[columnar.Row](q.Store)
	if node != nil {
		f.test, err = expr.CompileFilter(*node, q.Mode, q.Store)
	}
	return f, err
}

// pick returns the rows that pass, and that have no NULL in some vectors. It leaves the batch as it is.
func (f sideFilter) pick(batch *columnar.Batch, notNull ...*columnar.Vector) ([]columnar.Row, error) {
	if f.test == nil {
		return withoutNulls(batch.Rows, f.kept, notNull...), nil
	}
	passing := *batch
	fillAll(batch)
	err := f.test.Apply(&passing)
	if err != nil {
		return nil, err
	}
	return withoutNulls(passing.Rows, f.kept, notNull...), nil
}

// others returns those of all rows that were not picked.
func (f sideFilter) others(all, picked []columnar.Row) []columnar.Row {
	rest := f.rest[:0]
	for _, row := range all {
		if len(picked) > 0 && picked[0] == row {
			picked = picked[1:]
		} else {
			rest = append(rest, row)
		}
	}
	return rest
}
