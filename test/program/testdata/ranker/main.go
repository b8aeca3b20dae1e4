// Command ranker is the Go vertex of the DAG in Ranking.java.
package main

import "github.com/tezling/tezling/tez"

// Place sorts the commonest word first.
type Place struct {
	Count int64 `tez:"desc"`
	Word  tez.Text
}

// Rank writes the place of each word, with its count divided by a parameter.
type Rank struct {
	Divisor int64
	Words   tez.Groups[tez.Text, int32] `tez:"Tokenizer"`
	Places  tez.Out[Place, float64]     `tez:"Print"`
}

// Run panics if the divisor is zero.
func (p *Rank) Run(t *tez.Task) error {
	words := t.Counter("ranker", "WORDS")
	for word, counts := range p.Words.All() {
		var total int64
		for n := range counts.All() {
			total += int64(n)
		}
		p.Places.Write(Place{total, word}, float64(10*total/p.Divisor)/10)
		words.Add(1)
	}
	return nil
}

func main() { tez.Init(new(Rank)) }
