package exec

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/expr"
)

func TestStrandsGroupAsOneThreadDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for width := range 3 {
		c := groupCase{width: width, types: append(slices.Clone(keyTypes[:width]), bigint, long, text)}
		c.rows = randomRows(random, c.types, 9000, 300)
		partials, next := newSink()
		funnel := &Funnel{Operator: next}
		var strands []Strand
		for rows := range slices.Chunk(c.rows, 3000) {
			q, out := newQuery(t, math.MaxInt64), funnel.Inlet()
			q.Budget.Groups = 0 // so that each batch is passed on
			if strands == nil {
				out = funnel
			}
			strands = append(strands, Strand{newFeed(rand.New(rand.NewPCG(3, 4)), c.types, rows), must(q.GroupBy(c.spec(true, false), out))})
		}
		if err := DrainTogether(strands); err != nil || partials.finished != 1 {
			t.Fatalf("%v, finished %d times", err, partials.finished)
		}
		sortByKey(partials.rows, width)
		sortByKey(c.rows, width)
		merged := group(t, newQuery(t, math.MaxInt64), c.spec(false, true), newFeed(random, c.spec(true, false).Types(), partials.rows))
		checkRows(t, merged, c.want())
	}
}

func TestStrandsShareAJoinsTable(t *testing.T) {
	const keys, rowsEach = 40_000, 50_000
	got, next := newSink()
	funnel := &Funnel{Operator: next}
	// Two columns make the table hashed.
	key := []expr.Node{column(0, bigint), column(0, bigint)}
	join := func(next Operator) *HashJoin {
		spec := Join{Outputs: []JoinOutput{{OfBuild: true, Value: key[0]}}}
		return must(newQuery(t, math.MaxInt64).HashJoin(spec, Keys{Probe: key, Build: key}, next))
	}
	owner, copied := join(funnel), join(funnel.Inlet())
	if err := Drain(counting(keys, keys), owner.Builder(owner.query.Store.Account())); err != nil || !owner.CanShare() {
		t.Fatal(err)
	}
	copied.Share(owner)
	err := DrainTogether([]Strand{{counting(rowsEach, rowsEach), owner}, {counting(rowsEach, rowsEach), copied}})
	if err != nil || len(got.rows) != 2*keys {
		t.Errorf("got %d rows, %v", len(got.rows), err)
	}
}

type sourceFunc func() (*columnar.Batch, error)

func (f sourceFunc) Next() (*columnar.Batch, error) { return f() }

func TestOneStrandsFailureStopsTheOthers(t *testing.T) {
	broken := errors.New("broken")
	endless := sourceFunc(func() (*columnar.Batch, error) { return &columnar.Batch{}, nil })
	failing := sourceFunc(func() (*columnar.Batch, error) { return nil, broken })
	got, next := newSink()
	funnel := &Funnel{Operator: next}
	err := DrainTogether([]Strand{{endless, funnel}, {failing, funnel.Inlet()}})
	if !errors.Is(err, broken) || got.finished != 0 {
		t.Errorf("%v, finished %d times", err, got.finished)
	}
}
