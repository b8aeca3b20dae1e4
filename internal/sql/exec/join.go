package exec

import (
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
)

// Join describes how the rows of a probe side are paired with those of a build side that have the
// same key. A key with a NULL matches nothing. Results come in the order of the probe side.
type Join struct {
	Kind      JoinKind
	Outputs   []JoinOutput
	Residuals []expr.Node // on the outputs; a pair matches only if all are true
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
	next         Operator
	probe, build *Projection
	residuals    []expr.Filter
	sources      []int // each output's place among those of its side

	held  *hold.Rows
	first []int32 // for each probe row, the start of its chain

	// The batch that is being joined, with the probe side's outputs as its columns.
	in   columnar.Batch
	rows []columnar.Row

	// A row of out is the probe row probeAt[row] with the held row buildAt[row].
	out      columnar.Batch
	gathered []columnar.Lazy
	probeAt  []columnar.Row
	buildAt  []int32
	pairs    int
	matches  []int32 // for each probe row, the first held row that has passed the residuals
	real     []columnar.Row
}

func (q *Query) newJoiner(spec Join, next Operator) (*joiner, error) {
	j := &joiner{Join: spec, next: next, gathered: make([]columnar.Lazy, len(spec.Outputs))}
	var err error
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
		j.gathered[i].Fill = j.gatherer(output.OfBuild, j.sources[i], q.Store.Vector(output.Value.Type))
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

// needsOneMatch reports whether a key's first held row settles the result.
func (j *joiner) needsOneMatch() bool {
	return (j.Kind == Semi || j.Kind == Anti) && len(j.residuals) == 0
}

// join pushes the results for a batch whose chains start at j.first. Chains is nil if none has two rows.
func (j *joiner) join(batch *columnar.Batch, chains []int32) error {
	if j.Kind == Inner || j.Kind == Semi {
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
	err = j.pairUp(chains)
	if err != nil || j.Kind == Inner || j.Kind == Outer {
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
