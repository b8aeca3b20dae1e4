package exec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/expr"
)

// joinCase has two sides of the same types: the key, a string and a number. Its outputs are the build
// side's columns and then the probe side's. Its residual wants the build side's number to be the smaller.
type joinCase struct {
	Join
	width        int
	types        []columnar.Type
	probe, build []row
}

func randomJoin(random *rand.Rand) joinCase {
	c := joinCase{Join: Join{Kind: JoinKind(random.IntN(4))}, width: random.IntN(3)}
	for range c.width {
		c.types = append(c.types, keyTypes[random.IntN(len(keyTypes))])
	}
	c.types = append(c.types, text, bigint)
	different := []int{4, 60, 100000}[random.IntN(3)]
	sizes := []int{0, 1, 12, 1500}
	if c.width == 0 || different == 4 {
		sizes = []int{0, 1, 12, 70}
	}
	c.probe = randomRows(random, c.types, sizes[1+random.IntN(3)], different)
	c.build = randomRows(random, c.types, sizes[random.IntN(4)], different)
	c.describe(random.IntN(2) == 0)
	return c
}

func (c *joinCase) describe(residual bool) {
	for _, ofBuild := range []bool{true, false} {
		for _, node := range columns(c.types) {
			c.Outputs = append(c.Outputs, JoinOutput{ofBuild, node})
		}
	}
	if n := len(c.types); residual {
		args := []expr.Node{column(n-1, bigint), column(2*n-1, bigint)}
		c.Residuals = []expr.Node{{Type: boolean, Function: generic + "GenericUDFOPLessThan", Args: args}}
	}
}

// want joins the plain way.
func (c joinCase) want() (rows []row) {
	byKey := make(map[string][]row)
	for _, b := range c.build {
		if key := b[:c.width].String(); !strings.Contains(key, "NULL") {
			byKey[key] = append(byKey[key], b)
		}
	}
	last := len(c.types) - 1
	for _, p := range c.probe {
		matches := slices.DeleteFunc(slices.Clone(byKey[p[:c.width].String()]), func(b row) bool {
			return c.Residuals != nil && (b[last].Null || p[last].Null || b[last].Compare(p[last]) >= 0)
		})
		switch {
		case len(matches) == 0 && (c.Kind == Outer || c.Kind == Anti):
			matches = []row{slices.Repeat(row{{Null: true}}, len(c.types))}
		case c.Kind == Anti:
			matches = nil
		case c.Kind == Semi:
			matches = matches[:min(len(matches), 1)]
		}
		for _, b := range matches {
			rows = append(rows, slices.Concat(b, p))
		}
	}
	return rows
}

func (c joinCase) hashJoin(t *testing.T, random *rand.Rand, next Operator) *HashJoin {
	q := newQuery(t, math.MaxInt64)
	join := must(q.HashJoin(c.Join, columns(c.types[:c.width]), next))
	table := must(join.NewTable(q.Store.Account(), c.types[:c.width], newFeed(random, c.types, c.build)))
	q.AtClose(func() { _ = table.Close() })
	join.Use(table)
	return join
}

func (c joinCase) check(t *testing.T, random *rand.Rand) {
	got, next := newSink()
	if err := Drain(newFeed(random, c.types, c.probe), c.hashJoin(t, random, next)); err != nil || got.finished != 1 {
		t.Fatalf("%v, finished %d times", err, got.finished)
	}
	checkRows(t, got.rows, c.want())

	sortByKey(c.probe, c.width)
	sortByKey(c.build, c.width)
	probe, build := newFeed(random, c.types, c.probe), newFeed(random, c.types, c.build)
	probe.width, build.width = c.width, c.width
	got, next = newSink()
	if err := must(newQuery(t, math.MaxInt64).MergeJoin(c.Join, next)).Run(probe, build); err != nil || got.finished != 1 {
		t.Fatalf("%v, finished %d times", err, got.finished)
	}
	checkRows(t, got.rows, c.want())
}

func TestJoinsAgreeWithNestedLoops(t *testing.T) {
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 1))
		c := randomJoin(random)
		t.Run(fmt.Sprint(seed, c.Kind, c.types), func(t *testing.T) { c.check(t, random) })
	}
}

// A merge join lets go of held rows in the middle of a probe batch here.
func TestJoinsOfLargeGroups(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	c := joinCase{Join: Join{Kind: Semi}, width: 1, types: []columnar.Type{bigint, text, bigint}}
	c.probe, c.build = randomRows(random, c.types, 40, 12), randomRows(random, c.types, 3*mergeHeldRows, 12)
	c.describe(true)
	c.check(t, random)
}

func TestHashJoinTellsTheScanItsBounds(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	wide := columnar.Condition{Field: 3, Spans: []columnar.Span{{Low: integer(0), High: integer(1)}}}
	bounds := columnar.Condition{Spans: []columnar.Span{{Low: integer(-3), High: integer(7)}}}
	for kind, want := range map[JoinKind][]columnar.Condition{
		Inner: {{Field: 1, Spans: wide.Spans}, bounds},
		Outer: {{Field: 1, Spans: wide.Spans}},
	} {
		c := joinCase{Join: Join{Kind: kind}, width: 1, types: []columnar.Type{bigint, bigint}}
		c.build = []row{{integer(7), integer(0)}, {{Null: true}, integer(0)}, {integer(-3), integer(0)}}
		c.describe(false)
		got, next := newSink()
		got.conditions = []columnar.Condition{wide, {Field: 1}} // the second is on the build side
		if diff := cmp.Diff(want, c.hashJoin(t, random, next).Conditions()); diff != "" {
			t.Errorf("kind %d:\n%s", kind, diff)
		}
	}
}

func TestTableThatDoesNotFitIsAnErrorAndHoldsNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	c := joinCase{width: 1, types: []columnar.Type{text, bigint}}
	c.describe(false)
	q := newQuery(t, 400<<10)
	join := must(q.HashJoin(c.Join, columns(c.types[:1]), new(Branches)))
	_, err := join.NewTable(q.Store.Account(), c.types[:1], newFeed(random, c.types, randomRows(random, c.types, 20000, 1e6)))
	if err == nil || !strings.Contains(err.Error(), "no room for a join table") {
		t.Errorf("got %v", err)
	}
}
