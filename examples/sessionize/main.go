// Sessionize cuts each user's clicks into visits, wherever the user paused. It reads
// lines such as "2024-05-01T09:00:00Z ann /home", in any order, and writes for each
// visit the user, the start, the length in seconds and the number of clicks. A
// secondary sort brings each user's clicks in order, so that none is held in memory.
//
//	sessionize [--local] [--pause=30m] IN OUT
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/tezling/tezling/tez"
)

// Click is a user and a time in Unix seconds.
type Click = tez.Pair[tez.Text, int64]

// Parse reads the log, and counts the lines that it cannot understand.
type Parse struct {
	Lines  tez.In[int64, tez.Text]
	Clicks tez.Out[Click, tez.Nothing]
}

// Run is called once for each split of the log.
func (p *Parse) Run(t *tez.Task) error {
	malformed, space := t.Counter("log", "MALFORMED"), []byte{' '}
	for _, line := range p.Lines.All() {
		stamp, rest, _ := bytes.Cut(line, space)
		user, _, _ := bytes.Cut(rest, space)
		var at time.Time
		if at.UnmarshalText(stamp) != nil || len(user) == 0 {
			malformed.Add(1)
			continue
		}
		p.Clicks.Write(Click{First: user, Second: at.Unix()}, tez.Nothing{})
	}
	return nil
}

// Cut ends a visit at each gap that is longer than Pause.
type Cut struct {
	Pause  time.Duration
	Clicks tez.SortedGroups[tez.Text, int64, tez.Nothing] // by user, then by time
	Visits tez.Out[tez.Text, tez.Text]
}

// Run is called once for each partition of the users.
func (p *Cut) Run(*tez.Task) error {
	for user, clicks := range p.Clicks.All() {
		var v visit
		for at := range clicks.All() {
			if v.clicks > 0 && at-v.last > int64(p.Pause/time.Second) {
				p.Visits.Write(user, v.text())
				v.clicks = 0
			}
			if v.clicks == 0 {
				v.first = at
			}
			v.last, v.clicks = at, v.clicks+1
		}
		p.Visits.Write(user, v.text())
	}
	return nil
}

type visit struct{ first, last, clicks int64 }

func (v visit) text() tez.Text {
	return fmt.Appendf(nil, "%s\t%d\t%d", time.Unix(v.first, 0).UTC().Format(time.RFC3339), v.last-v.first, v.clicks)
}

func register() { tez.Init(new(Parse), new(Cut)) }

func newDAG(in, out string, pause time.Duration) *tez.DAG {
	parse, cut := new(Parse), &Cut{Pause: pause}
	dag := tez.NewDAG("sessionize")
	dag.Vertex("Parse", parse)
	dag.Vertex("Cut", cut, tez.AutoParallelism(8, 256<<20))
	tez.ReadText(dag, &parse.Lines, in)
	tez.Ordered(dag, &parse.Clicks, &cut.Clicks)
	tez.WriteText(dag, &cut.Visits, out)
	return dag
}

func main() {
	register()
	local := flag.Bool("local", false, "run in this process, on local files")
	pause := flag.Duration("pause", 30*time.Minute, "the longest gap within a visit")
	flag.Parse()
	if flag.NArg() != 2 {
		log.Fatal("usage: sessionize [--local] [--pause=30m] IN OUT")
	}
	if _, err := tez.Run(context.Background(), newDAG(flag.Arg(0), flag.Arg(1), *pause), tez.Local(*local)); err != nil {
		log.Fatal(err)
	}
}
