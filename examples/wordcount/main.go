// Wordcount writes each word of its input, a tab and the word's count.
//
//	wordcount [--local] IN OUT
package main

import (
	"context"
	"log"

	"github.com/tezling/tezling/tez"
)

// Tokenize cuts lines into words.
type Tokenize struct {
	Lines tez.In[int64, tez.Text]
	Words tez.Out[tez.Text, int32]
}

// Run is called once for each split of the input.
func (p *Tokenize) Run(*tez.Task) error {
	for _, line := range p.Lines.All() {
		for word := range line.Words() {
			p.Words.Write(word, 1)
		}
	}
	return nil
}

// Sum adds up the counts of each word.
type Sum struct {
	Words  tez.Groups[tez.Text, int32]
	Totals tez.Out[tez.Text, int64]
}

// Run is called once for each partition of the words.
func (p *Sum) Run(*tez.Task) error {
	for word, counts := range p.Words.All() {
		var total int64
		for n := range counts.All() {
			total += int64(n)
		}
		p.Totals.Write(word, total)
	}
	return nil
}

func main() {
	tokenize, sum := new(Tokenize), new(Sum)
	tez.Init(tokenize, sum)
	flags, paths := tez.ParseFlags("IN", "OUT")

	dag := tez.NewDAG("wordcount")
	dag.Vertex("Tokenize", tokenize)
	dag.Vertex("Sum", sum, tez.Parallelism(2))
	tez.ReadText(dag, &tokenize.Lines, paths[0])
	tez.Ordered(dag, &tokenize.Words, &sum.Words)
	tez.WriteText(dag, &sum.Totals, paths[1])
	if _, err := tez.Run(context.Background(), dag, flags); err != nil {
		log.Fatal(err)
	}
}
