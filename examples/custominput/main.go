// Custominput writes the primes below a limit. It reads no file: its numbers come
// from a source of its own.
//
//	custominput [--local] [--below=1000000] OUT
package main

import (
	"context"
	"flag"
	"log"
	"math/big"

	"github.com/tezling/tezling/tez"
)

// Numbers is a source of the integers from 0 up to Below.
type Numbers struct{ Below int64 }

// Stretch is the numbers of one task.
type Stretch struct{ First, End int64 }

// Splits runs on the client, and so decides how many tasks there are.
func (n *Numbers) Splits(context.Context) (all []Stretch, _ error) {
	share := n.Below/4 + 1
	for first := int64(0); first < n.Below; first += share {
		all = append(all, Stretch{first, min(first+share, n.Below)})
	}
	return all, nil
}

// Read runs in a task.
func (*Numbers) Read(_ *tez.Task, s Stretch, yield func(int64, tez.Nothing) bool) error {
	for n := s.First; n < s.End; n++ {
		if !yield(n, tez.Nothing{}) {
			break
		}
	}
	return nil
}

// Sift passes on the primes.
type Sift struct {
	Numbers tez.In[int64, tez.Nothing]
	Primes  tez.Out[int64, tez.Nothing]
}

// Run is called once for each stretch.
func (p *Sift) Run(*tez.Task) error {
	var candidate big.Int
	for n := range p.Numbers.All() {
		if candidate.SetInt64(n).ProbablyPrime(0) { // which is exact for 64 bits
			p.Primes.Write(n, tez.Nothing{})
		}
	}
	return nil
}

func register() { tez.Init(new(Numbers), new(Sift)) }

func newDAG(below int64, out string) *tez.DAG {
	sift := new(Sift)
	dag := tez.NewDAG("primes")
	dag.Vertex("Sift", sift)
	tez.ReadSplits(dag, &sift.Numbers, &Numbers{Below: below})
	tez.WriteText(dag, &sift.Primes, out)
	return dag
}

func main() {
	register()
	below := flag.Int64("below", 1_000_000, "the end of the search")
	flags, paths := tez.ParseFlags("OUT")
	if _, err := tez.Run(context.Background(), newDAG(*below, paths[0]), flags); err != nil {
		log.Fatal(err)
	}
}
