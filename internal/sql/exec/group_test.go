package exec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/sql/aggregate"
	"github.com/tezling/tezling/internal/sql/expr"
)

// groupCase has rows of a key, then a bigint, a decimal and a string.
type groupCase struct {
	width int
	types []columnar.Type
	rows  []row
}

// spec has count(*), count, sum and max of the bigint, sum of the decimal, and min and max of the string.
func (c groupCase) spec(partial, merges bool) GroupBy {
	spec := GroupBy{Partial: partial, Keys: columns(c.types[:c.width])}
	for i, f := range []struct {
		class  string
		column int
	}{
		{"Count$GenericUDAFCountEvaluator", -1}, {"Count$GenericUDAFCountEvaluator", 0}, {"Sum$GenericUDAFSumLong", 0},
		{"Max$GenericUDAFMaxEvaluator", 0}, {"Sum$GenericUDAFSumHiveDecimal", 1},
		{"Min$GenericUDAFMinEvaluator", 2}, {"Max$GenericUDAFMaxEvaluator", 2},
	} {
		call := aggregate.Call{Function: generic + "GenericUDAF" + f.class, Merges: merges, Type: c.types[c.width+max(f.column, 0)]}
		if merges {
			call.Args = []expr.Node{column(c.width+i, call.Type)}
		} else if f.column >= 0 {
			call.Args = []expr.Node{column(c.width+f.column, call.Type)}
		}
		spec.Aggregates = append(spec.Aggregates, call)
	}
	return spec
}

// want groups sorted rows the plain way.
func (c groupCase) want() (groups []row) {
	null := columnar.Value{Null: true}
	empty := row{integer(0), integer(0), null, null, null, null, null}
	if c.width == 0 {
		groups = append(groups, slices.Clone(empty))
	}
	fold := func(state *columnar.Value, x columnar.Value, combine func(a, b columnar.Value) columnar.Value) {
		if state.Null {
			*state = x
		} else if !x.Null {
			*state = combine(*state, x)
		}
	}
	wrapping := func(a, b columnar.Value) columnar.Value { return integer(int64(a.Int.Lo + b.Int.Lo)) }
	exact := func(a, b columnar.Value) columnar.Value { a.Int, _ = a.Int.Add(b.Int); return a }
	least := func(a, b columnar.Value) columnar.Value { return slices.MinFunc(row{a, b}, columnar.Value.Compare) }
	most := func(a, b columnar.Value) columnar.Value { return slices.MaxFunc(row{a, b}, columnar.Value.Compare) }
	for _, r := range c.rows {
		if len(groups) == 0 || groups[len(groups)-1][:c.width].String() != r[:c.width].String() {
			groups = append(groups, slices.Concat(r[:c.width], empty))
		}
		states, args := groups[len(groups)-1][c.width:], r[c.width:]
		fold(&states[0], integer(1), wrapping)
		if !args[0].Null {
			fold(&states[1], integer(1), wrapping)
		}
		fold(&states[2], args[0], wrapping)
		fold(&states[3], args[0], most)
		fold(&states[4], args[1], exact)
		fold(&states[5], args[2], least)
		fold(&states[6], args[2], most)
	}
	return groups
}

func group(t *testing.T, q *Query, spec GroupBy, source Source) []row {
	return drained(t, source, func(next Operator) (Operator, error) { return q.GroupBy(spec, next) })
}

func TestGroupsAgreeWithAPlainLoop(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 5))
		c := groupCase{width: random.IntN(4)}
		for range c.width {
			c.types = append(c.types, keyTypes[random.IntN(len(keyTypes))])
		}
		c.types = append(c.types, bigint, long, text)
		c.rows = randomRows(random, c.types, []int{0, 9, 2000, 4000}[random.IntN(4)], []int{4, 30, 2000}[random.IntN(3)])
		t.Run(fmt.Sprint(seed, c.types), func(t *testing.T) {
			q := newQuery(t, math.MaxInt64)
			q.Budget.Groups = []int64{0, 400 << 10, math.MaxInt64}[random.IntN(3)]
			partials := group(t, q, c.spec(true, false), newFeed(random, c.types, c.rows))
			sortByKey(partials, c.width)
			sortByKey(c.rows, c.width)
			checkRows(t, group(t, q, c.spec(false, true), newFeed(random, c.spec(true, false).Types(), partials)), c.want())
			checkRows(t, group(t, q, c.spec(false, false), newFeed(random, c.types, c.rows)), c.want())
		})
	}
}

// counting returns rows of one bigint that run from 0 to different-1, again and again.
func counting(count, different int) Source {
	rows := make([]row, count)
	for i := range rows {
		rows[i] = row{integer(int64(i % different))}
	}
	return newFeed(rand.New(rand.NewPCG(6, 6)), []columnar.Type{bigint}, rows)
}

var distinct = GroupBy{Partial: true, Keys: []expr.Node{column(0, bigint)}}

func TestHashGroupsHoldEachKeyOnceWhileTheyFit(t *testing.T) {
	if got := len(group(t, newQuery(t, math.MaxInt64), distinct, counting(30000, 10000))); got != 10000 {
		t.Errorf("got %d groups", got)
	}
}

func TestHashGroupsFlushWhenTheLedgerIsFull(t *testing.T) {
	rows := group(t, newQuery(t, 300<<10), distinct, counting(40000, 20000))
	partials := len(rows)
	sortByKey(rows, 1)
	if keys := len(slices.CompactFunc(rows, slices.Equal)); keys != 20000 || partials == keys {
		t.Errorf("got %d different keys in %d rows", keys, partials)
	}
}

func TestHashGroupsFlushUnderPressure(t *testing.T) {
	ledger := memory.NewLedger(math.MaxInt64)
	q := &Query{Store: columnar.NewStore(ledger.Open()), Budget: plenty}
	defer q.Close()
	got, next := newSink()
	operator := must(q.GroupBy(GroupBy{Partial: true, Keys: []expr.Node{column(0, text)}}, next))
	v := q.Store.Vector(text)
	push := func(key string) {
		v.Fill(columnar.Value{String: key})
		if err := operator.Push(&columnar.Batch{Rows: columnar.FirstRows(1), Columns: []*columnar.Lazy{{Filled: v}}}); err != nil {
			t.Fatal(err)
		}
	}
	push(string(make([]byte, 2*memory.MinShrunk)))
	ledger.SetShortage(memory.MinShrunk)
	push("small")
	if held := ledger.Holdings()[memory.Groups]; len(got.rows) != 2 || held != 0 || q.Store.Account().ForcedSpills() != 1 {
		t.Errorf("%d groups were passed on, and %d bytes are held", len(got.rows), held)
	}
}

func TestDecimalSumBeyondItsTypeIsNull(t *testing.T) {
	largest, _ := decimal.Pow10[38].Add(decimal.From(-1))
	big, small := columnar.Value{Int: largest}, columnar.Value{Int: largest.Neg()}
	spec := GroupBy{Aggregates: []aggregate.Call{{Function: generic + "GenericUDAFSum$GenericUDAFSumHiveDecimal", Args: []expr.Node{column(0, long)}, Type: long}}}
	for _, test := range []struct {
		terms []row
		want  columnar.Value
	}{
		{[]row{{big}, {small}, {big}}, big},
		{[]row{{big}, {integer(1)}}, columnar.Value{Null: true}},
		{[]row{{small}, {small}, {small}, {small}, {integer(1)}}, columnar.Value{Null: true}}, // 128 bits would wrap to a fitting number
	} {
		source := newFeed(rand.New(rand.NewPCG(7, 7)), []columnar.Type{long}, test.terms)
		checkRows(t, group(t, newQuery(t, math.MaxInt64), spec, source), []row{{test.want}})
	}
}

var countRows = aggregate.Call{Function: generic + "GenericUDAFCount$GenericUDAFCountEvaluator", Type: bigint}

func TestGroupingSets(t *testing.T) {
	types, null := []columnar.Type{bigint, text, bigint}, columnar.Value{Null: true}
	spec := GroupBy{Partial: true, Keys: columns(types), Aggregates: []aggregate.Call{countRows}, Sets: Sets{At: 2, IDs: []int64{1, 3}, TotalOfNothing: true}}
	rows := []row{{integer(5), {String: "a"}, integer(0)}, {integer(5), {String: "b"}, integer(0)}, {null, null, integer(0)}}
	random := rand.New(rand.NewPCG(9, 9))
	checkRowsInAnyOrder(t, group(t, newQuery(t, math.MaxInt64), spec, newFeed(random, types, rows)), []row{
		{integer(5), null, integer(1), integer(2)}, {null, null, integer(1), integer(1)}, {null, null, integer(3), integer(3)},
	})
	checkRows(t, group(t, newQuery(t, math.MaxInt64), spec, newFeed(random, types, nil)), []row{{null, null, integer(3), integer(0)}})
}

func TestTotalThatNeedsInput(t *testing.T) {
	types, random := []columnar.Type{bigint}, rand.New(rand.NewPCG(11, 11))
	spec := GroupBy{Aggregates: []aggregate.Call{countRows}, NeedsInput: true}
	checkRows(t, group(t, newQuery(t, math.MaxInt64), spec, newFeed(random, types, nil)), nil)
	rows := slices.Repeat([]row{{integer(5)}}, 3000)
	checkRows(t, group(t, newQuery(t, math.MaxInt64), spec, newFeed(random, types, rows)), []row{{integer(3000)}})
}

func TestDistinctAndConditionalAggregates(t *testing.T) {
	random := rand.New(rand.NewPCG(10, 10))
	types := []columnar.Type{bigint, text}
	rows := randomRows(random, types, 5000, 40)
	sortByKey(rows, 2)
	different, present := countRows, countRows
	different.Distinct, different.Args = true, columns(types)[1:]
	present.When = &different.Args[0]
	var want []row
	for i, r := range rows {
		if i == 0 || r[0] != rows[i-1][0] {
			want = append(want, row{r[0], integer(0), integer(0)})
		}
		if last := want[len(want)-1]; !r[1].Null {
			last[2].Int.Lo++
			if i == 0 || !slices.Equal(r, rows[i-1]) {
				last[1].Int.Lo++
			}
		}
	}
	spec := GroupBy{Keys: columns(types[:1]), Aggregates: []aggregate.Call{different, present}}
	checkRows(t, group(t, newQuery(t, math.MaxInt64), spec, newFeed(random, types, rows)), want)
}
