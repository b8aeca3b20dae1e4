package expr_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/literal"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/testkit/hivecases"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newStore() *columnar.Store { return columnar.NewStore(memory.Unlimited()) }

// source makes batches of the table's rows, in random shapes.
type source struct {
	table        hivecases.Table
	mode         expr.Mode
	random       *rand.Rand
	vectors      []*columnar.Vector
	dictionaries []*columnar.Dictionary
	picks        []int // the table's row at each position
}

func newSource(table hivecases.Table, mode expr.Mode) *source {
	s := &source{table: table, mode: mode, random: rand.New(rand.NewPCG(1, 2))}
	for _, column := range table {
		v := newStore().Vector(column.Type)
		dictionary := &columnar.Dictionary{Size: len(column.Fields)}
		s.vectors, s.dictionaries = append(s.vectors, v), append(s.dictionaries, dictionary)
	}
	return s
}

// batch draws on some of the table's rows. With few of them, vectors are narrow and free of NULLs.
func (s *source) batch(from []int, hints bool) *columnar.Batch {
	batch := &columnar.Batch{}
	s.picks = s.picks[:0]
	for position := range 4 * len(from) {
		s.picks = append(s.picks, from[position%len(from)])
		if position < len(from) || s.random.IntN(2) == 0 {
			batch.Rows = append(batch.Rows, columnar.Row(position))
		}
	}
	for i := range s.table {
		batch.Columns = append(batch.Columns, &columnar.Lazy{Fill: func(rows []columnar.Row) *columnar.Vector {
			return s.fill(i, rows, hints, len(from) == 1)
		}})
	}
	return batch
}

func (s *source) fill(column int, rows []columnar.Row, hints, uniform bool) *columnar.Vector {
	v := s.vectors[column]
	v.Reset()
	for _, row := range rows {
		field := s.table[column].Fields[s.picks[row]]
		hivecases.Store(v, row, field, s.mode.Vectorized)
		if v.Codes != nil {
			v.Codes[row] = uint32(s.picks[row])
		}
	}
	switch {
	case hints && uniform && len(rows) > 0:
		v.Fill(v.Value(rows[0]))
	case hints && v.Codes != nil && literal.CanParse(v.Type.Kind):
		v.Dictionary = s.dictionaries[column]
	}
	return v
}

// batches yields the whole table, each row alone, and random parts, each with and without hints.
func (s *source) batches(yield func(*columnar.Batch) bool) {
	all := s.random.Perm(s.table.Rows())
	parts := [][]int{all}
	for _, row := range all {
		parts = append(parts, []int{row}, s.random.Perm(len(all))[:1+s.random.IntN(4)])
	}
	for i, part := range parts {
		// Filling a constant vector is slow.
		hinted := len(part) > 1 || i%8 == 1
		if !yield(s.batch(part, false)) || hinted && !yield(s.batch(part, true)) {
			return
		}
	}
}

func (s *source) checkProjection(node expr.Node, want []string) error {
	compiled, err := expr.Compile(node, s.mode, newStore())
	if err != nil {
		return err
	}
	got := slices.Clone(want)
	for batch := range s.batches {
		rows := batch.Rows[s.random.IntN(len(batch.Rows))/4:]
		v := must(compiled.Eval(batch, rows))
		for _, row := range rows {
			field := hivecases.Field(v, row)
			if field != want[s.picks[row]] {
				got[s.picks[row]] = field
			}
		}
	}
	for row := range want {
		if got[row] != want[row] {
			return fmt.Errorf("row %d is %q, not %q", row, got[row], want[row])
		}
	}
	return nil
}

// checkFilter also applies the filter's conditions to each row, as a scanner might.
func (s *source) checkFilter(node expr.Node, passes func(row int) bool) error {
	compiled, err := expr.CompileFilter(node, s.mode, newStore())
	if err != nil {
		return err
	}
	conditions := expr.Conditions(node, s.mode)
	for batch := range s.batches {
		given := slices.Clone(batch.Rows)
		err = compiled.Apply(batch)
		if err != nil || !slices.IsSorted(batch.Rows) {
			return fmt.Errorf("the rows are %v: %w", batch.Rows, err)
		}
		for _, row := range given {
			if slices.Contains(batch.Rows, row) != passes(s.picks[row]) {
				return fmt.Errorf("row %d should pass: %v", s.picks[row], passes(s.picks[row]))
			}
		}
		for _, c := range conditions {
			for _, row := range batch.Rows {
				if !admits(c, batch.Vector(c.Field).Value(row)) {
					return fmt.Errorf("row %d passes, but fails %+v", s.picks[row], c)
				}
			}
		}
	}
	return nil
}

func admits(c columnar.Condition, x columnar.Value) bool {
	isNaN := x.Float != x.Float
	return isNaN || c.Admits(columnar.Summary{NoNulls: !x.Null, OnlyNulls: x.Null, Span: columnar.Span{Low: x, High: x}})
}

func (s *source) check(c *hivecases.Case, tree, answers string) error {
	node := must(s.table.ParseTree(tree))
	if c.IsFilter() {
		return s.checkFilter(node, func(row int) bool { return answers[row] == '+' })
	}
	want := hivecases.Answers(answers)
	err := s.checkProjection(node, want)
	// A vectorized BETWEEN treats NaN in one way as a filter, and in another as a projection.
	twoFaced := s.mode.Vectorized && strings.Contains(tree, "Between")
	if err == nil && node.Type.Kind == columnar.Boolean && !twoFaced {
		return s.checkFilter(node, func(row int) bool { return want[row] == "true" })
	}
	return err
}

func TestScripts(t *testing.T) {
	table := must(hivecases.ReadTable("testdata"))
	byRows, vectorized := newSource(table, hivecases.Mode(false)), newSource(table, hivecases.Mode(true))
	// These have no answer to record, or are no expression. test/hive has them.
	used := map[string]bool{expr.JSONTuple: true, expr.URLTuple: true, "org.apache.hadoop.hive.ql.udf.UDFUUID": true}
	// Only whole statements reach these, and test/hive has such.
	for _, name := range []string{"ToTimestampLocalTZ", "NDVComputeBitVector", "EnforceConstraint", "CardinalityViolation"} {
		used["org.apache.hadoop.hive.ql.udf.generic.GenericUDF"+name] = true
	}
	for _, file := range must(filepath.Glob("testdata/*.txt")) {
		if filepath.Base(file) == hivecases.TableFile {
			continue
		}
		for _, c := range must(hivecases.ReadScript(file)) {
			if !c.IsComment() && len(c.Plans)+len(c.Notes) == 0 {
				t.Errorf("%s: %s is not recorded", file, c.SQL)
			}
			for _, plan := range c.Plans {
				noteFunctions(must(table.ParseTree(plan.Tree)), used)
				for s, answers := range map[*source]string{byRows: plan.Row, vectorized: plan.Vectorized} {
					if answers == "" {
						continue
					}
					err := s.check(c, plan.Tree, answers)
					if err != nil {
						t.Errorf("%s: %s, as %s, %+v: %v", file, c.SQL, plan.Tree, s.mode, err)
					}
				}
			}
		}
	}
	for _, f := range expr.Functions() {
		if !used[f.Class] {
			t.Errorf("no script has %s", f.Name)
		}
	}
}

func noteFunctions(node expr.Node, used map[string]bool) {
	used[node.Function] = true
	for _, arg := range node.Args {
		noteFunctions(arg, used)
	}
}
