package tez_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/tezling/tezling/tez"
)

// Squares writes its share of the squares of the numbers below Limit.
type Squares struct {
	Limit int
	Out   tez.Out[int, tez.Nothing]
}

func (p *Squares) Run(t *tez.Task) error {
	for n := t.Index(); n < p.Limit; n += t.Parallelism() {
		p.Out.Write(n*n, tez.Nothing{})
	}
	return nil
}

// Distinct writes each key once, and counts the keys.
type Distinct struct {
	In  tez.Groups[int, tez.Nothing]
	Out tez.Out[int, tez.Nothing]
}

func (p *Distinct) Run(t *tez.Task) error {
	keys := t.Counter("distinct", "KEYS")
	for key := range p.In.All() {
		p.Out.Write(key, tez.Nothing{})
		keys.Add(1)
	}
	return nil
}

// scratchDir returns a new directory, and the function that removes it.
func scratchDir() (string, func()) {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	return dir, func() { _ = os.RemoveAll(dir) }
}

func printParts(dir string) {
	paths, _ := filepath.Glob(filepath.Join(dir, "part-*"))
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		fmt.Printf("%q\n", content)
	}
}

func ExampleRun() {
	tez.Init(new(Squares), new(Distinct))
	dir, remove := scratchDir()
	defer remove()

	squares, distinct := &Squares{Limit: 4}, new(Distinct)
	dag := tez.NewDAG("squares")
	dag.Vertex("Squares", squares, tez.Parallelism(2))
	dag.Vertex("Distinct", distinct)
	tez.Ordered(dag, &squares.Out, &distinct.In)
	tez.WriteText(dag, &distinct.Out, dir+"/out")
	result, err := tez.Run(context.Background(), dag, tez.Local(true), tez.ReportTo(io.Discard))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Counters["distinct"]["KEYS"], "keys")
	printParts(dir + "/out")
	// Output:
	// 4 keys
	// "0\n1\n4\n9\n"
}

func ExampleTotalOrder() {
	tez.Init(new(Squares), new(Distinct))
	dir, remove := scratchDir()
	defer remove()

	squares, distinct := &Squares{Limit: 9}, new(Distinct)
	dag := tez.NewDAG("sort")
	dag.Vertex("Squares", squares, tez.Parallelism(2))
	dag.Vertex("Distinct", distinct, tez.Parallelism(3))
	tez.Ordered(dag, &squares.Out, &distinct.In, tez.TotalOrder())
	tez.WriteText(dag, &distinct.Out, dir+"/out")
	if _, err := tez.Run(context.Background(), dag, tez.Local(true), tez.ReportTo(io.Discard)); err != nil {
		log.Fatal(err)
	}
	printParts(dir + "/out")
	// Output:
	// "0\n1\n4\n"
	// "9\n16\n25\n"
	// "36\n49\n64\n"
}

func ExampleSession() {
	tez.Init(new(Squares))
	dir, remove := scratchDir()
	defer remove()

	session, err := tez.NewSession("rounds", tez.Local(true), tez.ReportTo(io.Discard))
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	for round := 1; round <= 2; round++ {
		squares, out := &Squares{Limit: 2 * round}, fmt.Sprint(dir, "/round", round)
		dag := tez.NewDAG(fmt.Sprint("round ", round))
		dag.Vertex("Squares", squares)
		tez.WriteText(dag, &squares.Out, out)
		if _, err := session.Run(context.Background(), dag); err != nil {
			fmt.Println(err)
			return
		}
		printParts(out)
	}
	// Output:
	// "0\n1\n"
	// "0\n1\n4\n9\n"
}

func ExampleUnion() {
	few, many, distinct := &Squares{Limit: 3}, &Squares{Limit: 1000}, new(Distinct)
	dag := tez.NewDAG("union")
	dag.Vertex("Few", few)
	dag.Vertex("Many", many, tez.Parallelism(8))
	dag.Vertex("Distinct", distinct)
	tez.Ordered(dag, tez.Union("All", &few.Out, &many.Out), &distinct.In)
	tez.WriteText(dag, &distinct.Out, "/out")
	fmt.Print(dag.Mermaid())
	// Output:
	// flowchart TD
	//   n0["Few"]
	//   n1["Many<br>8 tasks"]
	//   n2["Distinct"]
	//   n3(["All"])
	//   n4[("/out")]
	//   n0 -->|"Out"| n3
	//   n1 -->|"Out"| n3
	//   n3 -->|"In: Ordered"| n2
	//   n2 -->|"Out"| n4
}

func ExampleDAG_Validate() {
	tez.Init(new(Squares), new(Distinct))
	squares, distinct := new(Squares), new(Distinct)
	dag := tez.NewDAG("unfinished")
	dag.Vertex("Squares", squares)
	dag.Vertex("Distinct", distinct, tez.Parallelism(0))
	tez.Ordered(dag, &squares.Out, &distinct.In)
	fmt.Println(dag.Validate())
	// Output:
	// the DAG unfinished is not valid:
	// 	Distinct: Parallelism must be from 1 to 2147483647, not 0
	// 	Distinct.Out is not connected
}
