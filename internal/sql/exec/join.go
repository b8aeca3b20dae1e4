package exec

import (
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/sql/hold"
)

// JoinKind says what becomes of a row of the probe side.
type JoinKind int

// The kinds of join.
const (
	Inner JoinKind = iota // it is paired with each match
	Outer                 // the same, or with NULLs if there is no match
	Semi                  // it is kept once if it has a match
	Anti                  // it is kept if it has none
	Right                 // as Inner, and a build row with no match is kept with NULLs
	Full                  // as Outer and Right together
)

// Join describes how the rows of a probe side are paired with those of a build side that have the
// same key.
type Join struct {
	Name      string // for messages
	Kind      JoinKind
	Outputs   []JoinOutput
	Residuals []expr.Node // on the outputs; a pair matches only if all are true
	// A row that fails its side's filter matches nothing. Each may be nil.
	ProbeFilter, BuildFilter *expr.Node
}

// JoinOutput is a column of a join's result.
type JoinOutput struct {
	OfBuild bool
	Value   expr.Node // on a row of that side
}

// Types returns the types of the result.
func (j Join) Types() (types []columnar.Type) {
	for _, output := range j.Outputs {
		types = append(types, output.Value.Type)
	}
	return types
}

func (j Join) side(build bool) (nodes []expr.Node) {
	for _, output := range j.Outputs {
		if output.OfBuild == build {
			nodes = append(nodes, output.Value)
		}
	}
	return nodes
}

// joiner makes a join's results, once each probe row has been given its chain of held rows.
type joiner struct {
	Join
	query        *Query
	next         Operator
	probe, build *Projection
	residuals    []expr.Filter
	sources      []int // each output's place among those of its side

	probeFilter, buildFilter sideFilter
	alloc                    hold.Alloc

	held  *hold.Rows
	used  flags   // the held rows that have matched, if the others are kept
	first []int32 // for each probe row, the start of its chain

	// The batch that is being joined, with the probe side's outputs as its columns.
	in   columnar.Batch
	rows []columnar.Row

	// A row of out is the probe row probeAt[row] with the held row buildAt[row].
	out      columnar.Batch
	gathered []columnar.Lazy
	vectors  []*columnar.Vector // that the outputs are gathered in
	nulls    []*columnar.Vector // for the probe side's outputs, if build rows are kept without a match
	probeAt  []columnar.Row
	buildAt  []int32
	pairs    int
	matches  []int32 // for each probe row, the first held row that has passed the residuals
	real     []columnar.Row
}

func (q *Query) newJoiner(spec Join, next Operator) (*joiner, error) {
	j := &joiner{Join: spec, query: q, next: next, gathered: make([]columnar.Lazy, len(spec.Outputs)), alloc: hold.From(q.Store.Account(), memory.Table)}
	var err error
	j.probeFilter, err = q.sideFilter(spec.ProbeFilter)
	if err != nil {
		return nil, err
	}
	j.buildFilter, err = q.sideFilter(spec.BuildFilter)
	if err != nil {
		return nil, err
	}
	j.probe, err = q.Project(spec.side(false))
	if err != nil {
		return nil, err
	}
	j.build, err = q.Project(spec.side(true))
	if err != nil {
		return nil, err
	}
	for _, node := range spec.Residuals {
		residual, err := expr.CompileFilter(node, q.Mode, q.Store)
		if err != nil {
			return nil, err
		}
		j.residuals = append(j.residuals, residual)
	}
	j.first, j.buildAt, j.matches = columnar.Slice[int32](q.Store), columnar.Slice[int32](q.Store), columnar.Slice[int32](q.Store)
	j.rows, j.probeAt, j.real = columnar.Slice[columnar.Row](q.Store), columnar.Slice[columnar.Row](q.Store), columnar.Slice[columnar.Row](q.Store)
	j.out.Columns = make([]*columnar.Lazy, len(spec.Outputs))
	counts := make(map[bool]int)
	for i, output := range spec.Outputs {
		j.sources = append(j.sources, counts[output.OfBuild])
		counts[output.OfBuild]++
		j.vectors, j.nulls = append(j.vectors, q.Store.Vector(output.Value.Type)), append(j.nulls, nil)
		j.gathered[i].Fill = j.gatherer(output.OfBuild, j.sources[i], j.vectors[i])
		if spec.keepsBuild() && !output.OfBuild {
			j.nulls[i] = q.nulls(output.Value.Type)
		}
	}
	return j, nil
}

func (j *joiner) gatherer(ofBuild bool, source int, into *columnar.Vector) func([]columnar.Row) *columnar.Vector {
	return func(rows []columnar.Row) *columnar.Vector {
		if ofBuild {
			j.held.Gather(source, j.buildAt, rows, into)
		} else {
			gather(j.in.Vector(source), j.probeAt, rows, into)
		}
		return into
	}
}

func (j Join) keepsBuild() bool { return j.Kind == Right || j.Kind == Full }

func (j Join) dropsUnmatched() bool { return j.Kind == Inner || j.Kind == Semi || j.Kind == Right }

func (j Join) settledByOne() bool { return j.Kind == Semi || j.Kind == Anti }

// needsOneMatch reports whether a key's first held row settles the result.
func (j Join) needsOneMatch() bool { return j.settledByOne() && len(j.Residuals) == 0 }

func (j *joiner) matchNothing(rows []columnar.Row) {
	for _, row := range rows {
		j.first[row] = hold.None
	}
}

func (j *joiner) markUsed(rows []columnar.Row) {
	if !j.keepsBuild() {
		return
	}
	for _, row := range rows {
		if held := j.buildAt[row]; held != hold.None {
			j.used.set(int(held))
		}
	}
}

// join pushes the results for a batch whose chains start at j.first. Chains is nil if none has two rows.
func (j *joiner) join(batch *columnar.Batch, chains []int32) error {
	if j.dropsUnmatched() {
		batch.Rows = j.having(true, j.first, batch.Rows)
	}
	if len(batch.Rows) == 0 {
		return nil
	}
	columns, err := j.probe.lazy(batch)
	if err != nil {
		return err
	}
	j.in = columnar.Batch{Rows: batch.Rows, Columns: columns}
	if j.needsOneMatch() || chains == nil && len(j.residuals) == 0 {
		return j.pushInPlace(j.first)
	}
	err = j.pairUp(chains, j.Kind == Outer || j.Kind == Full)
	if err != nil || !j.settledByOne() {
		return err
	}
	if j.Kind == Semi {
		j.in.Rows = j.having(true, j.matches, j.in.Rows)
	}
	return j.pushInPlace(j.matches)
}

// having returns the rows that have a match, or those that have none.
func (j *joiner) having(match bool, matches []int32, rows []columnar.Row) []columnar.Row {
	var flip uint32
	if match {
		flip = 1
	}
	kept, n := j.rows, 0
	for _, row := range rows {
		// Every row is written, and the sign bit of None decides whether it stays, with no branch.
		kept[n] = row
		n += int(uint32(matches[row])>>31 ^ flip)
	}
	return kept[:n]
}

// pushInPlace serves when each probe row has one result at most, so its columns need no copy.
func (j *joiner) pushInPlace(matches []int32) error {
	j.out.Rows = j.in.Rows
	if j.Kind == Anti {
		j.out.Rows = j.having(false, matches, j.in.Rows)
	}
	copy(j.buildAt, matches)
	j.markUsed(j.out.Rows)
	j.resetOutputs()
	for i, output := range j.Outputs {
		if !output.OfBuild {
			j.out.Columns[i] = j.in.Columns[j.sources[i]]
		}
	}
	return j.next.Push(&j.out)
}

func (j *joiner) resetOutputs() {
	for i := range j.gathered {
		j.gathered[i].Filled = nil
		j.out.Columns[i] = &j.gathered[i]
	}
}

// onProbe turns conditions on the results into conditions on the probe side's rows.
func (j *joiner) onProbe(conditions []columnar.Condition) []columnar.Condition {
	var passed []columnar.Condition
	for _, c := range conditions {
		if !j.Outputs[c.Field].OfBuild {
			c.Field = j.sources[c.Field]
			passed = append(passed, c)
		}
	}
	return j.probe.onInput(passed)
}
