package exec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/window"
)

// A row of these tests has its partition, its order, a number and a string.
var windowTypes = []columnar.Type{bigint, bigint, bigint, text}

func windowRows(random *rand.Rand, count, partitionSize int) (rows []row) {
	var partition, order int64
	for range count {
		if random.IntN(partitionSize) == 0 {
			partition++
		}
		order += random.Int64N(3)
		rows = append(rows, row{integer(partition), integer(order), randomValue(random, bigint, 4), randomValue(random, text, 5000)})
	}
	return rows
}

// randomFrame always has its own row, since Hive is odd about the others.
func randomFrame(random *rand.Rand) window.Frame {
	bound := func(sign int64) window.Bound {
		return window.Bound{Unbounded: random.IntN(4) == 0, Offset: sign * []int64{0, 1, 5, 1200}[random.IntN(4)]}
	}
	return window.Frame{Range: random.IntN(2) == 0, Start: bound(-1), End: bound(1)}
}

func plainFrame(f window.Frame, partition []row, at int) []row {
	distance := func(i int) int64 {
		if f.Range {
			return int64(partition[i][1].Int.Lo - partition[at][1].Int.Lo)
		}
		return int64(i - at)
	}
	start, end := at, at
	for start > 0 && (f.Start.Unbounded || distance(start-1) >= f.Start.Offset) {
		start--
	}
	for end < len(partition) && (f.End.Unbounded || distance(end) <= f.End.Offset) {
		end++
	}
	return partition[start:end]
}

// plainResults are those of rank, lag by 3, and over the frame count, sum, max and first_value.
func plainResults(f window.Frame, partition []row, at int) row {
	null := columnar.Value{Null: true}
	rank := slices.IndexFunc(partition, func(r row) bool { return r[1] == partition[at][1] })
	lag, sum, greatest, count := null, null, null, int64(0)
	if at >= 3 {
		lag = partition[at-3][3]
	}
	frame := plainFrame(f, partition, at)
	for _, r := range frame {
		if !r[2].Null {
			sum, count = integer(int64(sum.Int.Lo+r[2].Int.Lo)), count+1
		}
		if !r[3].Null && (greatest.Null || r[3].String > greatest.String) {
			greatest = r[3]
		}
	}
	return row{integer(int64(rank + 1)), lag, integer(count), sum, greatest, frame[0][3]}
}

func TestWindowsAgreeWithPlainLoops(t *testing.T) {
	for seed := range uint64(24) {
		random := rand.New(rand.NewPCG(seed, 7))
		frame, nodes := randomFrame(random), columns(windowTypes)
		spec := Window{Name: "W", Input: windowTypes, Partition: nodes[:1], Order: nodes[1:2], Calls: []WindowCall{
			{window.Call{Function: "rank", Type: bigint}, nil},
			{window.Call{Function: "lag", Type: text, Count: 3}, nodes[3:]},
			{window.Call{Function: "count", Type: bigint, Frame: frame}, nodes[2:3]},
			{window.Call{Function: "sum", Type: bigint, Frame: frame, Streams: true}, nodes[2:3]},
			{window.Call{Function: "max", Type: text, Frame: frame}, nodes[3:]},
			{window.Call{Function: "first_value", Type: text, Frame: frame}, nodes[3:]},
		}}
		rows := windowRows(random, []int{0, 1, 2500, 2500}[random.IntN(4)], []int{2, 50, 5000}[random.IntN(3)])
		var want []row
		for rest := rows; len(rest) > 0; {
			size := slices.IndexFunc(append(slices.Clip(rest), row{{Null: true}}), func(r row) bool { return r[0] != rest[0][0] })
			for at, r := range rest[:size] {
				want = append(want, slices.Concat(plainResults(frame, rest[:size], at), r))
			}
			rest = rest[size:]
		}
		t.Run(fmt.Sprint(seed, frame), func(t *testing.T) {
			q := newQuery(t, math.MaxInt64)
			q.Budget.Rows = []int64{0, math.MaxInt64}[seed%2]
			spills := spillsOf(q)
			checkRows(t, drained(t, newFeed(random, windowTypes, rows), func(next Operator) (Operator, error) { return q.Window(spec, next) }), want)
			if spilled := len(*spills) == 1; spilled != (seed%2 == 0 && len(rows) > columnar.BatchSize) {
				t.Errorf("the spills are %q", *spills)
			}
		})
	}
}
