package hold

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/base/memory"
)

func TestChainsKeepEachGroupsOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	alloc := From(memory.Unlimited(), memory.Vectors)
	var c Chains
	defer c.Free()
	for _, groups := range []int{1, 3, 200} {
		c.Reset()
		want := make([]string, groups)
		for range 2000 {
			group, text := random.IntN(groups), strings.Repeat(string(rune('a'+random.IntN(26))), random.IntN(4))
			if err := c.Reserve(alloc, groups, 1, len(text)); err != nil {
				t.Fatal(err)
			}
			c.Add(int32(group), text)
			want[group] += text
		}
		for group := range groups {
			if got := string(c.Append(nil, group)); got != want[group] {
				t.Fatalf("group %d of %d is %q, want %q", group, groups, got, want[group])
			}
		}
		if spare := len(c.pieces.Items) - c.Size(); groups == 1 && spare != pieceHead {
			t.Errorf("one group takes %d bytes beside its own", spare)
		}
	}
}
