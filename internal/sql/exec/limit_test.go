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

func TestTopNKeepsAllRowsOfTheFirstKeysOfEachPartition(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	first := func(n int) SortKey {
		return func(dst []byte, vectors []*columnar.Vector, position columnar.Row) []byte {
			for _, v := range vectors[:n] {
				dst = binary.BigEndian.AppendUint64(dst, uint64(v.Ints[position]))
			}
			return dst
		}
	}
	types := []columnar.Type{bigint, bigint}
	for partitions, partition := range map[int64]SortKey{1: nil, 3: first(1)} {
		var rows []row
		for range 5000 {
			rows = append(rows, row{integer(random.Int64N(partitions)), integer(random.Int64N(100))})
		}
		spec := TopN{N: 5, Keys: columns(types), SortKey: first(2), Partition: partition}
		got := drained(t, newFeed(random, types, rows), func(next Operator) (Operator, error) { return newQuery(t, math.MaxInt64).TopN(spec, next) })
		if len(got) > 500 {
			t.Errorf("%d rows passed", len(got))
		}
		beyond := func(r row) bool { return r[1].Int.Lo >= 5 }
		checkRows(t, slices.DeleteFunc(got, beyond), slices.DeleteFunc(rows, beyond))
	}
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
