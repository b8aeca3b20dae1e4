// Custominput writes the primes below a limit. It reads no file: its numbers come
// from an input of its own, written against package ipo.
//
//	custominput [--local] [--below=1000000] OUT
package main

import (
	"context"
	"encoding/binary"
	"flag"
	"log"
	"math/big"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/tez"
)

// Numbers is a source of the integers from 0 up to Below.
type Numbers struct{ Below int64 }

// NewInput gives each task one stretch of the numbers.
func (n *Numbers) NewInput(c *ipo.Context) (ipo.Input, error) {
	share, ready := n.Below/int64(c.Parallelism)+1, make(chan struct{})
	close(ready) // there is nothing to wait for
	first := share * int64(c.Attempt.Task)
	return &stretch{next: first, end: min(first+share, n.Below), ready: ready, progress: c.Progress}, nil
}

// A stretch is one task's [ipo.Input], and its own [ipo.Reader].
type stretch struct {
	next, end int64
	key       []byte
	ready     chan struct{}
	progress  *ipo.Progress
}

func (s *stretch) Init(context.Context) (ipo.MemoryRequest, error) { return ipo.MemoryRequest{}, nil }
func (s *stretch) Start(context.Context, int64) error              { return nil }
func (s *stretch) Handle(ipo.Event) error                          { return nil }
func (s *stretch) Ready() <-chan struct{}                          { return s.ready }
func (s *stretch) Open(context.Context) (ipo.Records, error)       { return s, nil }
func (s *stretch) Close() error                                    { return nil }
func (s *stretch) Err() error                                      { return nil }

func (s *stretch) Schema() ipo.Schema {
	return ipo.Schema{Key: "org.apache.hadoop.io.LongWritable", Value: "org.apache.hadoop.io.NullWritable"}
}

// Next returns a record in the form that Hadoop gives to its classes.
func (s *stretch) Next() (key, value []byte, ok bool) {
	if s.next >= s.end {
		return nil, nil, false
	}
	s.key = binary.BigEndian.AppendUint64(s.key[:0], uint64(s.next))
	s.next++
	s.progress.Tick()
	return s.key, nil, true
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
	dag.Vertex("Sift", sift, tez.Parallelism(4))
	tez.ReadFrom(dag, &sift.Numbers, &Numbers{Below: below})
	tez.WriteText(dag, &sift.Primes, out)
	return dag
}

func main() {
	register()
	local := flag.Bool("local", false, "run in this process, on local files")
	below := flag.Int64("below", 1_000_000, "the end of the search")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: custominput [--local] [--below=1000000] OUT")
	}
	if _, err := tez.Run(context.Background(), newDAG(*below, flag.Arg(0)), tez.Local(*local)); err != nil {
		log.Fatal(err)
	}
}
