// Broadcastjoin joins a big table with one that fits in memory, with no shuffle of
// the big one. Both have lines of a key, a tab and the rest. For each pair of lines
// with equal keys it writes the big line, a tab and the rest of the small one.
//
//	broadcastjoin [--local] BIG SMALL OUT
package main

import (
	"bytes"
	"context"
	"flag"
	"log"

	"github.com/tezling/tezling/tez"
)

var tab = []byte{'\t'}

// Load cuts the lines of the small table at their first tab.
type Load struct {
	Lines tez.In[int64, tez.Text]
	Rows  tez.Out[tez.Text, tez.Text]
}

// Run is called once for each split of the small table.
func (p *Load) Run(*tez.Task) error {
	for _, line := range p.Lines.All() {
		key, rest, _ := bytes.Cut(line, tab)
		p.Rows.Write(key, rest)
	}
	return nil
}

// Join looks the big table's keys up in the small one.
type Join struct {
	Big    tez.In[int64, tez.Text]
	Small  tez.Table[tez.Text, tez.Text] // hashed once for each container
	Joined tez.Out[tez.Text, tez.Text]
}

// Run is called once for each split of the big table.
func (p *Join) Run(t *tez.Task) error {
	unmatched := t.Counter("join", "UNMATCHED")
	for _, line := range p.Big.All() {
		key, _, _ := bytes.Cut(line, tab)
		matched := false
		for rest := range p.Small.Lookup(key) {
			p.Joined.Write(line, rest)
			matched = true
		}
		if !matched {
			unmatched.Add(1)
		}
	}
	return nil
}

func register() { tez.Init(new(Load), new(Join)) }

func newDAG(big, small, out string) *tez.DAG {
	load, join := new(Load), new(Join)
	dag := tez.NewDAG("broadcastjoin")
	dag.Vertex("Load", load)
	dag.Vertex("Join", join)
	tez.ReadText(dag, &load.Lines, small)
	tez.ReadText(dag, &join.Big, big)
	tez.Broadcast(dag, &load.Rows, &join.Small)
	tez.WriteText(dag, &join.Joined, out)
	return dag
}

func main() {
	register()
	local := flag.Bool("local", false, "run in this process, on local files")
	flag.Parse()
	if flag.NArg() != 3 {
		log.Fatal("usage: broadcastjoin [--local] BIG SMALL OUT")
	}
	if _, err := tez.Run(context.Background(), newDAG(flag.Arg(0), flag.Arg(1), flag.Arg(2)), tez.Local(*local)); err != nil {
		log.Fatal(err)
	}
}
