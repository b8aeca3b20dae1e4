package exec

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tezling/tezling/internal/columnar"
)

func TestLimitsOnBranchesStopTheSource(t *testing.T) {
	short, toShort := newSink()
	far, toFar := newSink()
	var both Branches
	both.Add(Limit(0, 2, toShort))
	both.Add(Limit(1500, 3, toFar))
	if err := Drain(counting(9000, 9000), &both); err != nil {
		t.Fatal(err)
	}
	checkRows(t, short.rows, []row{{integer(0)}, {integer(1)}})
	checkRows(t, far.rows, []row{{integer(1500)}, {integer(1501)}, {integer(1502)}})
	if both.Rows > 1503+columnar.BatchSize || short.finished != 1 || far.finished != 1 {
		t.Errorf("%d rows were read, and the branches finished %d and %d times", both.Rows, short.finished, far.finished)
	}
}

func TestTopNKeepsAllRowsOfTheFirstKeys(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	var rows []row
	for range 5000 {
		rows = append(rows, row{integer(random.Int64N(300))})
	}
	sortKey := func(dst []byte, vectors []*columnar.Vector, position columnar.Row) []byte {
		return binary.BigEndian.AppendUint64(dst, uint64(vectors[0].Ints[position]))
	}
	got, next := newSink()
	types := []columnar.Type{bigint}
	if err := Drain(newFeed(random, types, rows), must(newQuery(t, math.MaxInt64).TopN(5, columns(types), sortKey, next))); err != nil {
		t.Fatal(err)
	}
	if len(got.rows) > 300 {
		t.Errorf("%d rows passed", len(got.rows))
	}
	beyond := func(r row) bool { return r[0].Int.Lo >= 5 }
	checkRows(t, slices.DeleteFunc(got.rows, beyond), slices.DeleteFunc(rows, beyond))
}

func TestBranchesWantWhatAnyChildWants(t *testing.T) {
	low, high := columnar.Span{Low: integer(1), High: integer(2)}, columnar.Span{Low: integer(8), High: integer(9)}
	var both Branches
	both.Add(&sink{conditions: []columnar.Condition{{Field: 0, Spans: []columnar.Span{low}}, {Field: 1}}})
	both.Add(&sink{conditions: []columnar.Condition{{Field: 0, Null: true, Spans: []columnar.Span{high}}}})
	if diff := cmp.Diff([]columnar.Condition{{Field: 0, Null: true, Spans: []columnar.Span{low, high}}}, both.Conditions()); diff != "" {
		t.Error(diff)
	}
	both.Add(Limit(0, 1, &sink{conditions: []columnar.Condition{{Field: 0}}}))
	if got := both.Conditions(); got != nil {
		t.Errorf("a limit lets %v through", got)
	}
}
