package child

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/umbilical"
)

func TestGrantsAgreeWithJava(t *testing.T) {
	const library = "org.apache.tez.runtime.library."
	kinds := []struct {
		role umbilical.Role
		use  ipo.MemoryUse
		java string
	}{
		{umbilical.Input, ipo.SortedInput, "INPUT/" + library + "input.OrderedGroupedKVInput"},
		{umbilical.Input, ipo.UnsortedInput, "INPUT/" + library + "input.UnorderedKVInput"},
		{umbilical.Output, ipo.SortedOutput, "OUTPUT/" + library + "output.OrderedPartitionedKVOutput"},
		{umbilical.Output, ipo.PartitionedOutput, "OUTPUT/" + library + "output.UnorderedPartitionedKVOutput"},
		{umbilical.Output, "", "OUTPUT/Other"},
	}
	choices := []string{
		"input-output-concurrent=false", "non-concurrent-inputs.enabled=true", "reserve-fraction=0.1",
		"ratios=" + strings.ReplaceAll(defaultWeights, ":12", ":0"),
	}
	r := rand.New(rand.NewPCG(3, 4))
	var questions bytes.Buffer
	var all []*part
	for range 300 {
		budget, settings := r.Int64N(4<<30), conf.New(nil)
		fmt.Fprint(&questions, budget)
		for _, choice := range choices {
			if key, value, _ := strings.Cut(choice, "="); r.IntN(3) == 0 {
				settings.Set(scaleKey+key, value)
				fmt.Fprint(&questions, " ", scaleKey+choice)
			}
		}
		claims := make([]*part, 1+r.IntN(9))
		for i := range claims {
			kind, size := kinds[r.IntN(len(kinds))], max(0, r.Int64N(1<<30)-200<<20)
			claims[i] = &part{id: umbilical.Part{Role: kind.role}, request: ipo.MemoryRequest{Bytes: size, Use: kind.use}}
			fmt.Fprintf(&questions, " %s/%d", kind.java, size)
		}
		fmt.Fprintln(&questions)
		if err := distribute(budget, claims, settings); err != nil {
			t.Fatal(err)
		}
		all = append(all, claims...)
	}
	java := strings.Fields(string(minicluster.Java(t, questions.Bytes(), "tezling.grants.Grants")))
	for i, p := range all {
		// The two round their doubles in a different order.
		if want, err := strconv.ParseInt(java[i], 10, 64); err != nil || max(want-p.grant, p.grant-want) > 8 {
			t.Errorf("request %d, %+v: granted %d, Java %s", i, p.request, p.grant, java[i])
		}
	}
}
