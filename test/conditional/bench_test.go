package conditional

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/tez"
)

// The processors follow those of examples/conditionaljoin, but rely on joindatagen
// to repeat no key.
type (
	scan struct {
		Lines tez.In[int64, tez.Text]
		Keys  tez.Out[tez.Text, tez.Nothing]
	}
	hashJoin struct {
		Big    tez.In[tez.Text, tez.Nothing]
		Small  tez.Table[tez.Text, tez.Nothing]
		Common tez.Out[tez.Text, tez.Nothing]
	}
	directJoin struct {
		Big    tez.In[int64, tez.Text]
		Small  tez.Table[tez.Text, tez.Nothing]
		Common tez.Out[tez.Text, tez.Nothing]
	}
	mergeJoin struct {
		Big, Small tez.Groups[tez.Text, tez.Nothing]
		Common     tez.Out[tez.Text, tez.Nothing]
	}
)

func (p *scan) Run(*tez.Task) error {
	for _, line := range p.Lines.All() {
		p.Keys.Write(line, tez.Nothing{})
	}
	return nil
}

func (p *directJoin) Run(*tez.Task) error {
	for _, key := range p.Big.All() {
		if p.Small.Has(key) {
			p.Common.Write(key, tez.Nothing{})
		}
	}
	return nil
}

func (p *hashJoin) Run(*tez.Task) error {
	for key := range p.Big.All() {
		if p.Small.Has(key) {
			p.Common.Write(key, tez.Nothing{})
		}
	}
	return nil
}

func (p *mergeJoin) Run(*tez.Task) error {
	next, stop := iter.Pull2(p.Small.All())
	defer stop()
	small, _, more := next()
	for key := range p.Big.All() {
		for more && bytes.Compare(small, key) < 0 {
			small, _, more = next()
		}
		if more && bytes.Equal(small, key) {
			p.Common.Write(key, tez.Nothing{})
		}
	}
	return nil
}

const (
	mib       = 1 << 20
	bigSide   = 64 * mib
	threshold = 16 * mib
	rounds    = 3
)

// joinPlan is fixed if it has only one way, and otherwise chooses by the rule.
type joinPlan struct {
	name        string
	hash, merge bool
	direct      bool // the hash join reads the big side's files, so only the merge join needs Big
}

var joinPlans = []joinPlan{
	{name: "conditional, shared scan", hash: true, merge: true},
	{name: "conditional, own scans", hash: true, merge: true, direct: true},
	{name: "hash, shuffled", hash: true},
	{name: "hash, direct", hash: true, direct: true},
	{name: "merge", merge: true},
}

func (p joinPlan) dag(data, out string) *tez.DAG {
	big, small, hash, direct, merge := new(scan), new(scan), new(hashJoin), new(directJoin), new(mergeJoin)
	dag, halves, merging := tez.NewDAG(p.name), tez.Set("tez.grouping.split-count", "2"), tez.Branch{"MergeJoin"}
	dag.Vertex("Small", small)
	tez.ReadText(dag, &small.Lines, "file:"+data+"/hash", halves)
	if p.merge || !p.direct {
		dag.Vertex("Big", big)
		tez.ReadText(dag, &big.Lines, "file:"+data+"/stream", halves)
	}
	if p.direct {
		dag.Vertex("HashJoin", direct)
		tez.ReadText(dag, &direct.Big, "file:"+data+"/stream", halves)
		tez.Broadcast(dag, &small.Keys, &direct.Small)
		tez.WriteText(dag, &direct.Common, "file:"+out)
		merging = append(merging, "Big")
	} else if p.hash {
		dag.Vertex("HashJoin", hash, tez.Parallelism(2))
		tez.Unordered(dag, &big.Keys, &hash.Big)
		tez.Broadcast(dag, &small.Keys, &hash.Small)
		tez.WriteText(dag, &hash.Common, "file:"+out)
	}
	if p.merge {
		dag.Vertex("MergeJoin", merge, tez.Parallelism(2))
		tez.Ordered(dag, &big.Keys, &merge.Big)
		tez.Ordered(dag, &small.Keys, &merge.Small)
		tez.WriteText(dag, &merge.Common, "file:"+out)
	}
	if p.hash && p.merge {
		rule := tez.ByRule(tez.When("HashJoin", tez.BytesBelow("Small", threshold)), tez.Otherwise("MergeJoin"))
		dag.Conditional("Join", rule, tez.Branch{"HashJoin"}, merging)
	}
	return dag
}

// BenchmarkJoinPlans runs the plans in turns, in one warm session. It prints a line
// for each, with the medians. Run it with -benchtime=1x.
func BenchmarkJoinPlans(b *testing.B) {
	const keepWarm = "tez.am.container.idle.release-timeout-"
	session := newSession(b, minicluster.Shared(b), io.Discard, tez.Set(keepWarm+"min.millis", "60000"), tez.Set(keepWarm+"max.millis", "60000"))
	out := filepath.Join(b.TempDir(), "out")
	for _, side := range []struct {
		bytes  int64
		choice string
	}{{mib, "HashJoin"}, {bigSide, "MergeJoin"}} {
		data := joinData(b, bigSide, side.bytes)
		want := lines(b, filepath.Join(data, "expected"))
		samples := make(map[string][]int64)
		measure := func(p joinPlan) {
			start := time.Now()
			result, err := session.Run(b.Context(), p.dag(data, out))
			elapsed := time.Since(start)
			must(b, err)
			if choice, made := result.Choices["Join"]; made && choice.Branch != side.choice || !slices.Equal(lines(b, out), want) {
				b.Fatalf("%s has a wrong output, or the wrong choice %+v", p.name, choice)
			}
			must(b, os.RemoveAll(out))
			counters := result.Counters[minicluster.TaskCounters]
			for unit, n := range map[string]int64{
				"ms": elapsed.Milliseconds(), "ms CPU": counters["CPU_MILLISECONDS"],
				"MiB written": counters["OUTPUT_BYTES_PHYSICAL"] / mib, "MiB fetched": counters["SHUFFLE_BYTES"] / mib,
			} {
				samples[p.name+unit] = append(samples[p.name+unit], n)
			}
		}
		measure(joinPlans[0]) // warms the AM, the containers and the page cache
		clear(samples)
		for round := range rounds {
			for i := range joinPlans {
				measure(joinPlans[(round+i)%len(joinPlans)])
			}
		}
		for _, p := range joinPlans {
			line := fmt.Sprintf("small side of %2d MiB, %-24s", side.bytes/mib, p.name)
			for _, unit := range []string{"ms", "ms CPU", "MiB written", "MiB fetched"} {
				line += fmt.Sprintf(" %5d %s,", slices.Sorted(slices.Values(samples[p.name+unit]))[rounds/2], unit)
			}
			fmt.Println(line, "all times:", samples[p.name+"ms"])
		}
	}
}
