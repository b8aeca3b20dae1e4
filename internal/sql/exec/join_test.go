package exec

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/sql/hold"
	"github.com/tezling/tezling/internal/sql/window"
)

// joinCase has two sides of the same types: the key, a string and a number. Its outputs are the build
// side's columns and then the probe side's. Its residual wants the build side's number to be the smaller,
// and a side's filter wants a number below 2.
type joinCase struct {
	Join
	width        int
	nullSafe     []bool
	types        []columnar.Type
	probe, build []row
	budget       Budget
}

var plenty = Budget{math.MaxInt64, math.MaxInt64, math.MaxInt64}

func randomJoin(random *rand.Rand) joinCase {
	c := joinCase{Join: Join{Kind: JoinKind(random.IntN(6))}, width: random.IntN(3)}
	for range c.width {
		c.types, c.nullSafe = append(c.types, keyTypes[random.IntN(len(keyTypes))]), append(c.nullSafe, random.IntN(4) == 0)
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
	c.filter(random)
	c.budget = []Budget{plenty, {}, {Tables: 20 << 10, Rows: 4 << 10}}[random.IntN(3)]
	return c
}

func less(a, b expr.Node) expr.Node {
	return expr.Node{Type: boolean, Function: generic + "GenericUDFOPLessThan", Args: []expr.Node{a, b}}
}

func (c *joinCase) describe(residual bool) {
	for _, ofBuild := range []bool{true, false} {
		for _, node := range columns(c.types) {
			c.Outputs = append(c.Outputs, JoinOutput{ofBuild, node})
		}
	}
	if n := len(c.types); residual {
		c.Residuals = []expr.Node{less(column(n-1, bigint), column(2*n-1, bigint))}
	}
}

func (c *joinCase) filter(random *rand.Rand) {
	two := integer(2)
	small := less(column(len(c.types)-1, bigint), expr.Node{Type: bigint, Constant: &two})
	if random.IntN(4) == 0 {
		c.ProbeFilter = &small
	}
	if random.IntN(4) == 0 {
		c.BuildFilter = &small
	}
}

func (c joinCase) matchesNothing(key string) bool {
	for i, field := range strings.Split(key, "|")[:c.width] {
		if field == "NULL" && (c.nullSafe == nil || !c.nullSafe[i]) {
			return true
		}
	}
	return false
}

func (c joinCase) pairs(b, p row) bool {
	last := len(c.types) - 1
	below := func(x, y columnar.Value) bool { return !x.Null && !y.Null && x.Compare(y) < 0 }
	return (c.Residuals == nil || below(b[last], p[last])) &&
		(c.ProbeFilter == nil || below(p[last], integer(2))) && (c.BuildFilter == nil || below(b[last], integer(2)))
}

// want joins the plain way.
func (c joinCase) want() (rows []row) {
	byKey, used := make(map[string][]int), make([]bool, len(c.build))
	for i, b := range c.build {
		if key := b[:c.width].String(); !c.matchesNothing(key) {
			byKey[key] = append(byKey[key], i)
		}
	}
	nulls := slices.Repeat(row{{Null: true}}, len(c.types))
	for _, p := range c.probe {
		matches := slices.DeleteFunc(slices.Clone(byKey[p[:c.width].String()]), func(i int) bool { return !c.pairs(c.build[i], p) })
		switch {
		case len(matches) == 0 && !c.dropsUnmatched():
			rows = append(rows, slices.Concat(nulls, p))
		case c.Kind == Anti:
			matches = nil
		case c.Kind == Semi:
			matches = matches[:min(len(matches), 1)]
		}
		for _, i := range matches {
			rows, used[i] = append(rows, slices.Concat(c.build[i], p)), true
		}
	}
	for i, b := range c.build {
		if c.keepsBuild() && !used[i] {
			rows = append(rows, slices.Concat(b, nulls))
		}
	}
	return rows
}

func (c joinCase) hashJoin(q *Query, random *rand.Rand, next Operator) (Operator, error) {
	keys := columns(c.types[:c.width])
	join := must(q.HashJoin(c.Join, Keys{keys, keys, c.nullSafe}, next))
	return join, Drain(newFeed(random, c.types, c.build), join.Builder(q.Store.Account()))
}

// keyed sorts rows, and returns them with their key's bytes in a further column.
func (c joinCase) keyed(random *rand.Rand, rows []row) Source {
	sortByKey(rows, c.width)
	var longer []row
	for _, r := range rows {
		longer = append(longer, slices.Concat(r, row{{String: r[:c.width].String()}}))
	}
	return newFeed(random, append(slices.Clip(c.types), text), longer)
}

// check returns what the two joins have spilled. Without that, they keep the probe side's order.
func (c joinCase) check(t *testing.T, random *rand.Rand) []string {
	q := newQuery(t, math.MaxInt64)
	q.Budget = c.budget
	spills := spillsOf(q)
	compare := func(got []row) {
		if len(*spills) > 0 || c.keepsBuild() {
			checkRowsInAnyOrder(t, got, c.want())
		} else {
			checkRows(t, got, c.want())
		}
	}
	compare(drained(t, newFeed(random, c.types, c.probe), func(next Operator) (Operator, error) { return c.hashJoin(q, random, next) }))
	merge := Merge{Build: c.keyed(random, c.build), ProbeKey: len(c.types), BuildKey: len(c.types), MatchesNothing: c.matchesNothing}
	compare(drained(t, c.keyed(random, c.probe), func(next Operator) (Operator, error) { return q.MergeJoin(c.Join, merge, next) }))
	return *spills
}

func TestJoinsAgreeWithNestedLoops(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 1))
		c := randomJoin(random)
		t.Run(fmt.Sprint(seed, c.Kind, c.types), func(t *testing.T) { c.check(t, random) })
	}
}

func largeGroups(random *rand.Rand, kind JoinKind, buildRows int) joinCase {
	c := joinCase{Join: Join{Name: "J", Kind: kind}, width: 1, types: []columnar.Type{bigint, text, bigint}, budget: plenty}
	c.probe, c.build = randomRows(random, c.types, 10, 6), randomRows(random, c.types, buildRows, 4)
	return c
}

// A merge join lets go of held rows in the middle of a probe batch here.
func TestJoinsOfLargeGroups(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	c := largeGroups(random, Semi, 3*mergeHeldRows)
	c.describe(true)
	c.check(t, random)
}

func TestJoinsOfGroupsThatDoNotFit(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 3))
		c := largeGroups(random, JoinKind(seed%6), 14000)
		c.describe(seed >= 6 || c.settledByOne())
		if seed%4 == 1 {
			c.filter(random)
		}
		c.budget = Budget{Tables: 50 << 10, Rows: 20 << 10}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			want := []string{"the table of the map join J", "the rows of one key in the merge join J"}
			if got := c.check(t, random); !slices.Equal(got, want) {
				t.Errorf("the spills are %q", got)
			}
		})
	}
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
		if diff := cmp.Diff(want, must(c.hashJoin(newQuery(t, math.MaxInt64), random, next)).Conditions()); diff != "" {
			t.Errorf("kind %d:\n%s", kind, diff)
		}
	}
}

// The room in the ledger changes while the build side is split, and with it the best number of partitions.
func TestHashJoinStaysWithinTheLedger(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	c := joinCase{width: 1, types: []columnar.Type{text, bigint}}
	c.describe(false)
	for i := range 100000 {
		c.build = append(c.build, row{{String: fmt.Sprintf("%060d", i)}, integer(int64(i))})
	}
	c.probe = c.build[:1000]
	for _, budget := range []int64{1 << 20, 6 << 20} {
		q := newQuery(t, 3*budget)
		q.Budget.Rows = budget
		got := drained(t, newFeed(random, c.types, c.probe), func(next Operator) (Operator, error) { return c.hashJoin(q, random, next) })
		checkRowsInAnyOrder(t, got, c.want())
	}
}

// longRows yields small batches of one key and one long string.
type longRows struct {
	batches int
	batch   columnar.Batch
}

func newLongRows(batches, size int) *longRows {
	l := &longRows{batches: batches, batch: columnar.Batch{Rows: columnar.FirstRows(size)}}
	for _, value := range []string{"key", strings.Repeat("x", 100<<10)} {
		v := columnar.NewStore(memory.Unlimited()).Vector(text)
		v.Fill(columnar.Value{String: value})
		l.batch.Columns = append(l.batch.Columns, &columnar.Lazy{Filled: v})
	}
	return l
}

func (l *longRows) Next() (*columnar.Batch, error) {
	l.batches--
	if l.batches < 0 {
		return nil, nil
	}
	batch := l.batch
	return &batch, nil
}

func TestLongRowsSpillToo(t *testing.T) {
	nodes := columns([]columnar.Type{text, text})
	join := Join{Outputs: []JoinOutput{{true, nodes[1]}}}
	for name, run := range map[string]func(*Query, Operator) error{
		"merge join": func(q *Query, next Operator) error {
			merge := Merge{Build: newLongRows(100, 2), MatchesNothing: func(string) bool { return false }}
			return Drain(newLongRows(1, 1), must(q.MergeJoin(join, merge, next)))
		},
		"hash join": func(q *Query, next Operator) error {
			operator := must(q.HashJoin(join, Keys{Probe: nodes[:1], Build: nodes[:1]}, next))
			return errors.Join(Drain(newLongRows(1, 200), operator.Builder(q.Store.Account())), Drain(newLongRows(1, 1), operator))
		},
		"window": func(q *Query, next Operator) error {
			whole := window.Frame{Start: window.Bound{Unbounded: true}, End: window.Bound{Unbounded: true}}
			calls := []WindowCall{{window.Call{Function: "max", Type: text, Frame: whole}, nodes[1:]}}
			return Drain(newLongRows(1, 200), must(q.Window(Window{Input: Types(nodes), Calls: calls}, next)))
		},
	} {
		q := newQuery(t, 10<<20)
		q.Budget = Budget{Tables: 4 << 20, Rows: 1 << 20}
		_, next := newSink()
		if err := run(q, next); err != nil || next.Rows != 200 {
			t.Errorf("%s: %d rows, and %v", name, next.Rows, err)
		}
	}
}

func TestSpillThatFailsIsAnErrorAndHoldsNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	c := largeGroups(random, Inner, 5000)
	c.describe(false)
	q, full := newQuery(t, math.MaxInt64), errors.New("no space")
	q.Budget, q.Spills.Create = Budget{}, func() (hold.File, error) { return nil, full }
	if _, err := c.hashJoin(q, random, new(Branches)); !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
}

// After a batch that has lost most of its rows, the next is sifted.
func TestSelectiveJoinsOnDenseKeys(t *testing.T) {
	for seed := range uint64(24) {
		random := rand.New(rand.NewPCG(seed, 4))
		c := joinCase{Join: Join{Kind: JoinKind(seed % 6)}, width: 1, types: []columnar.Type{bigint, text, bigint}, budget: plenty}
		c.nullSafe = []bool{seed >= 18}
		c.probe, c.build = randomRows(random, c.types, 4000, 4), randomRows(random, c.types, 40, 4)
		for i, r := range slices.Concat(c.probe, c.build) {
			r[0] = integer(int64(random.IntN(400) - 200))
			if i%50 == 0 {
				r[0] = columnar.Value{Null: true}
			}
		}
		c.describe(seed/6 == 1)
		t.Run(fmt.Sprint(seed), func(t *testing.T) { c.check(t, random) })
	}
}

func TestGuardDropsNullsOnlyBeforeAJoinThatMultiplies(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for different, want := range map[int]int{100: 2, 50: 1} {
		q, key := newQuery(t, math.MaxInt64), []expr.Node{column(0, bigint)}
		got, next := newSink()
		join := must(q.HashJoin(Join{}, Keys{Probe: key, Build: key}, next))
		must(0, Drain(counting(100, different), join.Builder(q.Store.Account())))
		must(0, Drain(newFeed(random, []columnar.Type{bigint}, []row{{{Null: true}}, {integer(1)}}), q.GuardJoin(join, 0, next)))
		if len(got.rows) != want {
			t.Errorf("with %d different keys in 100 rows, %d rows pass", different, len(got.rows))
		}
	}
}
