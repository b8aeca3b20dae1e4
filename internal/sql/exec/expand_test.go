package exec

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/packed"
)

// batchSizes counts the rows of each batch.
type batchSizes struct {
	sink
	sizes []int
}

func (b *batchSizes) Push(batch *columnar.Batch) error {
	b.sizes = append(b.sizes, len(batch.Rows))
	return nil
}

func TestLateralViewBoundsTheBytesThatItCarries(t *testing.T) {
	types := []columnar.Type{columnar.ArrayOf(columnar.Type{Kind: columnar.Int}), {Kind: columnar.String}}
	tenElements := strings.Repeat(string(packed.AppendInt(nil, 1)), 10)
	rows := []row{{{String: tenElements}, {String: strings.Repeat("x", batchText/4)}}}
	next := new(batchSizes)
	expand := must(newQuery(t, 64<<20).Expand(Expand{Value: column(0, types[0]), Carried: columns(types)[1:], Width: 1}, next))
	err := Drain(newFeed(rand.New(rand.NewPCG(1, 1)), types, rows), expand)
	if err != nil || !slices.Equal(next.sizes, []int{4, 4, 2}) {
		t.Errorf("batches of %v rows, and the error %v", next.sizes, err)
	}
}
