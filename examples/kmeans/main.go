// Kmeans clusters points, given as lines "X,Y" of integers. It runs one DAG for each
// round, all in one session: the centres go to the tasks as a parameter, and their
// sums come back as counters. Then it writes each point with its cluster's number.
//
//	kmeans [--local] IN OUT X,Y...
//
// The last arguments are the first guesses at the centres.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"slices"
	"strconv"

	"github.com/tezling/tezling/tez"
)

const maxRounds = 50

// Point is a place in the plane.
type Point struct{ X, Y float64 }

func parse(line []byte) (Point, error) {
	left, right, _ := bytes.Cut(line, []byte{','})
	x, badX := strconv.ParseInt(string(bytes.TrimSpace(left)), 10, 32)
	y, badY := strconv.ParseInt(string(bytes.TrimSpace(right)), 10, 32)
	if badX != nil || badY != nil {
		return Point{}, fmt.Errorf("%q is not two integers X,Y", line)
	}
	return Point{float64(x), float64(y)}, nil
}

func (p Point) nearest(centres []Point) (index int) {
	best := math.Inf(1)
	for i, c := range centres {
		if distance := math.Hypot(p.X-c.X, p.Y-c.Y); distance < best {
			index, best = i, distance
		}
	}
	return index
}

// Measure sums the points that are nearest to each centre.
type Measure struct {
	Centres []Point
	Lines   tez.In[int64, tez.Text]
}

// Run is called once for each split, in every round.
func (m *Measure) Run(t *tez.Task) error {
	sums := make([]struct{ x, y, n int64 }, len(m.Centres))
	for _, line := range m.Lines.All() {
		p, err := parse(line)
		if err != nil {
			return err
		}
		sum := &sums[p.nearest(m.Centres)]
		sum.x, sum.y, sum.n = sum.x+int64(p.X), sum.y+int64(p.Y), sum.n+1
	}
	for i, sum := range sums {
		cluster := strconv.Itoa(i)
		t.Counter("x", cluster).Add(sum.x)
		t.Counter("y", cluster).Add(sum.y)
		t.Counter("points", cluster).Add(sum.n)
	}
	return nil
}

// Label writes each point with the number of its centre.
type Label struct {
	Centres []Point
	Lines   tez.In[int64, tez.Text]
	Labels  tez.Out[tez.Text, int]
}

// Run is called once for each split, after the last round.
func (l *Label) Run(*tez.Task) error {
	for _, line := range l.Lines.All() {
		p, err := parse(line)
		if err != nil {
			return err
		}
		l.Labels.Write(line, p.nearest(l.Centres))
	}
	return nil
}

func register() { tez.Init(new(Measure), new(Label)) }

// improve moves each centre to the mean of its points.
func improve(ctx context.Context, session *tez.Session, round int, in string, centres []Point) ([]Point, error) {
	measure := &Measure{Centres: centres}
	dag := tez.NewDAG(fmt.Sprint("round ", round))
	dag.Vertex("Measure", measure)
	tez.ReadText(dag, &measure.Lines, in)
	result, err := session.Run(ctx, dag)

	moved := slices.Clone(centres)
	for i := range moved {
		total := func(group string) float64 { return float64(result.Counters[group][strconv.Itoa(i)]) }
		if n := total("points"); n > 0 {
			moved[i] = Point{total("x") / n, total("y") / n}
		}
	}
	return moved, err
}

// cluster returns the final centres.
func cluster(ctx context.Context, in, out string, centres []Point, options ...tez.RunOption) (_ []Point, err error) {
	session, err := tez.NewSession("kmeans", options...)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, session.Close()) }()

	var before []Point
	for round := 1; round <= maxRounds && !slices.Equal(before, centres); round++ {
		before = centres
		if centres, err = improve(ctx, session, round, in, before); err != nil {
			return nil, err
		}
	}
	label := &Label{Centres: centres}
	dag := tez.NewDAG("label")
	dag.Vertex("Label", label)
	tez.ReadText(dag, &label.Lines, in)
	tez.WriteText(dag, &label.Labels, out)
	_, err = session.Run(ctx, dag)
	return centres, err
}

func main() {
	register()
	local := flag.Bool("local", false, "run in this process, on local files")
	flag.Parse()
	if flag.NArg() < 3 {
		log.Fatal("usage: kmeans [--local] IN OUT X,Y...")
	}
	var guesses []Point
	for _, arg := range flag.Args()[2:] {
		p, err := parse([]byte(arg))
		if err != nil {
			log.Fatal(err)
		}
		guesses = append(guesses, p)
	}
	centres, err := cluster(context.Background(), flag.Arg(0), flag.Arg(1), guesses, tez.Local(*local))
	if err != nil {
		log.Fatal(err)
	}
	for i, c := range centres {
		fmt.Printf("%d\t%g,%g\n", i, c.X, c.Y)
	}
}
