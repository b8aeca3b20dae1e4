package tez_test

import (
	"context"
	"fmt"
	"io"
	"log"

	"github.com/tezling/tezling/tez"
)

// twoWays returns a DAG that copies squares to dir with one task or with three.
func twoWays(squares *Squares, control tez.Control, dir string) *tez.DAG {
	one, three := new(Distinct), new(Distinct)
	dag := tez.NewDAG("two ways")
	dag.Vertex("Squares", squares)
	dag.Vertex("One", one)
	dag.Vertex("Three", three, tez.Parallelism(3))
	tez.Ordered(dag, &squares.Out, &one.In)
	tez.Ordered(dag, &squares.Out, &three.In)
	dag.Conditional("Width", control, tez.Branch{"One"}, tez.Branch{"Three"})
	tez.WriteText(dag, &one.Out, dir)
	tez.WriteText(dag, &three.Out, dir)
	return dag
}

func ExampleDAG_Conditional() {
	tez.Init(new(Squares), new(Distinct))
	dir, remove := scratchDir()
	defer remove()

	squares, one, three := &Squares{Limit: 4}, new(Distinct), new(Distinct)
	dag := tez.NewDAG("squares")
	dag.Vertex("Squares", squares)
	dag.Vertex("One", one)
	dag.Vertex("Three", three, tez.Parallelism(3))
	tez.Ordered(dag, &squares.Out, &one.In)
	tez.Ordered(dag, &squares.Out, &three.In)
	rule := tez.ByRule(tez.When("One", tez.RecordsBelow("Squares", 1000)), tez.Otherwise("Three"))
	dag.Conditional("Width", rule, tez.Branch{"One"}, tez.Branch{"Three"})
	tez.WriteText(dag, tez.Union("Either", &one.Out, &three.Out), dir+"/out")

	result, err := tez.Run(context.Background(), dag, tez.Local(true), tez.ReportTo(io.Discard))
	if err != nil {
		log.Fatal(err)
	}
	choice := result.Choices["Width"]
	fmt.Println(choice.Branch, "for", choice.Statistics["Squares"].Records, "records")
	printParts(dir + "/out")
	// Output:
	// One for 4 records
	// "0\n1\n4\n9\n"
}

// ByLargest looks at the numbers themselves.
type ByLargest struct {
	Limit   int
	Numbers tez.In[int, tez.Nothing]
}

func (c *ByLargest) Choose(_ *tez.Task, upstream tez.Statistics) (string, error) {
	for n := range c.Numbers.All() {
		if n > c.Limit && upstream["Squares"].Records >= 3 {
			return "Three", nil
		}
	}
	return "One", nil
}

func ExampleByTask() {
	tez.Init(new(Squares), new(Distinct), new(ByLargest))
	dir, remove := scratchDir()
	defer remove()

	squares, chooser := &Squares{Limit: 20}, &ByLargest{Limit: 100}
	dag := twoWays(squares, tez.ByTask(chooser), dir+"/out")
	tez.Broadcast(dag, &squares.Out, &chooser.Numbers)
	result, err := tez.Run(context.Background(), dag, tez.Local(true), tez.ReportTo(io.Discard))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Choices["Width"].Branch, result.Counters["distinct"]["KEYS"])
	// Output: Three 20
}
