// Faulty has one task, which panics, exits or waits to be killed.
//
//	faulty panic|exit|wait IN OUT
package main

import (
	"context"
	"log"
	"os"

	"github.com/tezling/tezling/tez"
)

type Misbehave struct {
	How   string
	Lines tez.In[int64, tez.Text]
	Copy  tez.Out[int64, tez.Text]
}

func (p *Misbehave) Run(t *tez.Task) error {
	for offset, line := range p.Lines.All() {
		p.Copy.Write(offset, line)
	}
	switch p.How {
	case "panic":
		panic("no [such] luck")
	case "exit":
		os.Exit(7)
	}
	<-t.Context().Done()
	return t.Context().Err()
}

func main() {
	p := new(Misbehave)
	tez.Init(p)
	p.How = os.Args[1]
	dag := tez.NewDAG("faulty")
	dag.Vertex("Misbehave", p, tez.Attempts(2))
	tez.ReadText(dag, &p.Lines, os.Args[2])
	tez.WriteText(dag, &p.Copy, os.Args[3])
	if _, err := tez.Run(context.Background(), dag); err != nil {
		log.Fatal(err)
	}
}
