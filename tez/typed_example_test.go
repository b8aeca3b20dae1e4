package tez_test

import (
	"context"
	"fmt"
	"regexp"

	"github.com/tezling/tezling/tez"
	"github.com/tezling/tezling/tez/teztest"
)

func ExampleText_Words() {
	for word := range tez.Text(" to be,\tor not ").Words() {
		fmt.Printf("[%s]", word)
	}
	// Output: [to][be,][or][not]
}

type KeepMatches struct {
	Pattern string
	Lines   tez.In[int64, tez.Text]
	Matches tez.Out[int64, tez.Text]
}

func (p *KeepMatches) Run(t *tez.Task) error {
	pattern, err := tez.Cached(t, tez.VertexScope, "pattern", func() (*regexp.Regexp, error) {
		return regexp.Compile(p.Pattern)
	})
	if err != nil {
		return err
	}
	for offset, line := range p.Lines.All() {
		if pattern.Match(line) {
			p.Matches.Write(offset, line)
		}
	}
	return nil
}

// A container compiles the pattern once for all its tasks of the vertex.
func ExampleCached() {
	p := &KeepMatches{Pattern: "^b"}
	task := teztest.New(p)
	teztest.In(task, &p.Lines).Add(0, tez.Text("ab")).Add(3, tez.Text("ba"))

	fmt.Println(task.Run(context.Background()))
	fmt.Println(teztest.Written(task, &p.Matches))
	// Output:
	// <nil>
	// [{3 ba}]
}
