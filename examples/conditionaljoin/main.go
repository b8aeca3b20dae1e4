// Conditionaljoin writes the keys that two sets have in common, and chooses how at
// run time: by a hash join if the small side turns out to be below a threshold, and
// else by a sort-merge join. Both sets have a key on each line, as Tez's
// joindatagen writes them.
//
//	conditionaljoin [--local] --threshold=BYTES BIG SMALL OUT
package main

import (
	"bytes"
	"context"
	"flag"
	"iter"
	"log"

	"github.com/tezling/tezling/tez"
)

// Scan makes a key of each line.
type Scan struct {
	Lines tez.In[int64, tez.Text]
	Keys  tez.Out[tez.Text, tez.Nothing]
}

// Run is called once for each split of a side.
func (p *Scan) Run(*tez.Task) error {
	for _, line := range p.Lines.All() {
		p.Keys.Write(line, tez.Nothing{})
	}
	return nil
}

// HashJoin holds the whole small side in memory, and needs nothing sorted.
type HashJoin struct {
	Big    tez.In[tez.Text, tez.Nothing]
	Small  tez.Table[tez.Text, tez.Nothing]
	Common tez.Out[tez.Text, tez.Nothing]
}

// Run is called once for each partition of the big side.
func (p *HashJoin) Run(*tez.Task) error {
	written := make(map[string]bool) // so that a repeated key comes out once, as from MergeJoin
	for key := range p.Big.All() {
		if p.Small.Has(key) && !written[string(key)] {
			written[string(key)] = true
			p.Common.Write(key, tez.Nothing{})
		}
	}
	return nil
}

// MergeJoin walks both sides in order, so either may have any size.
type MergeJoin struct {
	Big, Small tez.Groups[tez.Text, tez.Nothing]
	Common     tez.Out[tez.Text, tez.Nothing]
}

// Run is called once for each partition of both sides.
func (p *MergeJoin) Run(*tez.Task) error {
	next, stop := iter.Pull2(p.Small.All())
	defer stop()
	small, _, more := next()
	for key := range p.Big.All() {
		for more && bytes.Compare(small, key) < 0 {
			small, _, more = next()
		}
		if !more {
			break
		}
		if bytes.Equal(small, key) {
			p.Common.Write(key, tez.Nothing{})
		}
	}
	return nil
}

func register() { tez.Init(new(Scan), new(HashJoin), new(MergeJoin)) }

func newDAG(threshold int64, bigPath, smallPath, out string) *tez.DAG {
	big, small, hash, merge := new(Scan), new(Scan), new(HashJoin), new(MergeJoin)
	dag := tez.NewDAG("conditionaljoin")
	dag.Vertex("Big", big)
	dag.Vertex("Small", small)
	tez.ReadText(dag, &big.Lines, bigPath)
	tez.ReadText(dag, &small.Lines, smallPath)

	dag.Vertex("HashJoin", hash, tez.Parallelism(2))
	tez.Unordered(dag, &big.Keys, &hash.Big)
	tez.Broadcast(dag, &small.Keys, &hash.Small)

	dag.Vertex("MergeJoin", merge, tez.Parallelism(2))
	tez.Ordered(dag, &big.Keys, &merge.Big)
	tez.Ordered(dag, &small.Keys, &merge.Small)

	rule := tez.ByRule(tez.When("HashJoin", tez.BytesBelow("Small", threshold)), tez.Otherwise("MergeJoin"))
	dag.Conditional("Join", rule, tez.Branch{"HashJoin"}, tez.Branch{"MergeJoin"})
	tez.WriteText(dag, tez.Union("Common", &hash.Common, &merge.Common), out)
	return dag
}

func main() {
	register()
	local := flag.Bool("local", false, "run in this process, on local files")
	threshold := flag.Int64("threshold", 64<<20, "join by hash if the small side's output is below this many `bytes`")
	flag.Parse()
	if flag.NArg() != 3 {
		log.Fatal("usage: conditionaljoin [--local] --threshold=BYTES BIG SMALL OUT")
	}
	if _, err := tez.Run(context.Background(), newDAG(*threshold, flag.Arg(0), flag.Arg(1), flag.Arg(2)), tez.Local(*local)); err != nil {
		log.Fatal(err)
	}
}
