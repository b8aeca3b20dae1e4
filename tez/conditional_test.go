package tez_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/tez"
)

// Fixed gives the same answer whatever the figures.
type Fixed struct{ Branch, Error, Panic string }

func (c *Fixed) Choose(*tez.Task, tez.Statistics) (string, error) {
	if c.Panic != "" {
		panic(c.Panic)
	}
	if c.Error != "" {
		return c.Branch, errors.New(c.Error)
	}
	return c.Branch, nil
}

// Meddler has the fields that a chooser may not.
type Meddler struct {
	Lines tez.In[int64, tez.Text]
	Out   tez.Out[int, tez.Nothing]
}

func (*Meddler) Choose(*tez.Task, tez.Statistics) (string, error) { return "", nil }

// Shift adds to each number, which shows the vertices that it went through.
type Shift struct {
	By  int
	In  tez.In[int, tez.Nothing]
	Out tez.Out[int, tez.Nothing]
}

func (p *Shift) Run(*tez.Task) error {
	for n := range p.In.All() {
		p.Out.Write(n+p.By, tez.Nothing{})
	}
	return nil
}

func registerConditional() {
	tez.Init(new(Squares), new(Distinct), new(Shift), new(Fixed), new(Meddler))
}

func addShift(dag *tez.DAG, name string, by int, options ...tez.VertexOption) *Shift {
	p := &Shift{By: by}
	dag.Vertex(name, p, options...)
	return p
}

func TestTwoGroupsInARow(t *testing.T) {
	registerConditional()
	for limit, first := range map[int]struct {
		branch string
		shift  int
	}{0: {"A", 100}, 2: {"A", 100}, 3: {"B", 230}, 5: {"C", 340}} {
		for second, shift := range map[string]int{"X": 1000, "Y": 2000} {
			dag, squares, out := tez.NewDAG("two groups"), &Squares{Limit: limit}, filepath.Join(t.TempDir(), "out")
			dag.Vertex("Squares", squares, tez.Parallelism(2))
			a, b, b2 := addShift(dag, "A", 100), addShift(dag, "B", 200, tez.Parallelism(2)), addShift(dag, "B2", 30)
			c, c2 := addShift(dag, "C", 300), addShift(dag, "C2", 40, tez.Parallelism(2))
			tez.Broadcast(dag, &squares.Out, &a.In)
			tez.Unordered(dag, &squares.Out, &b.In)
			tez.OneToOne(dag, &b.Out, &b2.In)
			tez.Ordered(dag, &squares.Out, &c.In)
			tez.Ordered(dag, &c.Out, &c2.In, tez.TotalOrder())
			dag.Conditional("First", tez.ByRule(
				tez.When("A", tez.RecordsBelow("Squares", 3), tez.BytesBelow("Squares", 1000)),
				tez.When("B", tez.RecordsBelow("Squares", 5)),
				tez.Otherwise("C"),
			), tez.Branch{"A"}, tez.Branch{"B", "B2"}, tez.Branch{"C", "C2"})

			x, y, either := addShift(dag, "X", 1000), addShift(dag, "Y", 2000), tez.Union("Either", &a.Out, &b2.Out, &c2.Out)
			tez.Ordered(dag, either, &x.In)
			tez.Unordered(dag, either, &y.In)
			dag.Conditional("Second", tez.ByTask(&Fixed{Branch: second}), tez.Branch{"X"}, tez.Branch{"Y"})
			tez.WriteText(dag, &x.Out, out)
			tez.WriteText(dag, &y.Out, out+"/")

			result, err := tez.Run(t.Context(), dag, tez.Local(true), tez.ReportTo(t.Output()))
			if err != nil {
				t.Fatal(err)
			}
			if result.Choices["First"].Branch != first.branch || result.Choices["Second"].Branch != second {
				t.Errorf("%d records chose %+v, want %s and %s", limit, result.Choices, first.branch, second)
			}
			var want []string
			for n := range limit {
				want = append(want, fmt.Sprint(n*n+first.shift+shift))
			}
			if got := sortedWords(t, out); !slices.Equal(got, want) {
				t.Errorf("%s and %s wrote %q, want %q", first.branch, second, got, want)
			}
		}
	}
}

func sortedWords(t *testing.T, dir string) (words []string) {
	t.Helper()
	if _, err := os.Stat(filepath.Join(dir, "_SUCCESS")); err != nil {
		t.Error(err)
	}
	paths, _ := filepath.Glob(filepath.Join(dir, "part-*"))
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		words = append(words, strings.Fields(string(content))...)
	}
	slices.Sort(words)
	return words
}

func TestFailedChoice(t *testing.T) {
	registerConditional()
	for want, control := range map[string]tez.Control{
		`"Two" is not one of the branches One, Three`: tez.ByTask(&Fixed{Branch: "Two"}),
		"no idea":                   tez.ByTask(&Fixed{Branch: "One", Error: "no idea"}, tez.Attempts(2)),
		"conditional_test.go":       tez.ByTask(&Fixed{Panic: "lost"}, tez.Attempts(1)),
		"no case of the rule holds": tez.ByRule(tez.When("One", tez.RecordsBelow("Squares", 2))),
	} {
		out := filepath.Join(t.TempDir(), "out")
		result, err := tez.Run(t.Context(), twoWays(&Squares{Limit: 2}, control, out), tez.Local(true), tez.ReportTo(t.Output()))
		if f, ok := errors.AsType[*tez.Failure](err); !ok || f.Vertex != "Width" || !strings.Contains(f.Message, want) {
			t.Errorf("the error is %v, want a failure of Width with %q", err, want)
		}
		if parts, _ := filepath.Glob(filepath.Join(out, "part-*")); len(parts)+len(result.Choices) > 0 {
			t.Errorf("after %q there are the files %q and the choices %v", want, parts, result.Choices)
		}
	}
}

func TestConditionalMistakes(t *testing.T) {
	registerConditional()
	always, apart := tez.ByRule(tez.Otherwise("A")), []tez.Branch{{"A"}, {"B"}}
	// The DAG is Squares -> A -> Next -> Last, and Squares -> B.
	type shape struct {
		control  tez.Control
		branches []tez.Branch
		toNext   func(*tez.DAG, *Shift, *Shift)
		next     []tez.VertexOption
		more     func(*tez.DAG)
	}
	meddler, reader := new(Meddler), new(ByLargest)
	for want, s := range map[string]shape{
		"the group G has no branch":                      {control: always},
		"the group G has a branch with no vertex":        {control: always, branches: []tez.Branch{{"A"}, {}}},
		`has "Z" in a branch, but there is no such`:      {control: always, branches: []tez.Branch{{"A"}, {"Z"}}},
		"A is listed in the group G and again in G":      {control: always, branches: []tez.Branch{{"A"}, {"B", "A"}}},
		"A feeds Next, but they are in different":        {control: always, branches: []tez.Branch{{"A"}, {"Next"}}},
		"the group G needs a control":                    {branches: apart},
		"the rule of G has no case":                      {control: tez.ByRule(), branches: apart},
		`the rule of G picks "Next"`:                     {control: tez.ByRule(tez.Otherwise("Next")), branches: []tez.Branch{{"A", "Next"}, {"B"}}},
		"the rule of G always picks A":                   {control: tez.ByRule(tez.Otherwise("A"), tez.Otherwise("B")), branches: apart},
		`the rule of G measures "Next"`:                  {control: tez.ByRule(tez.When("A", tez.BytesBelow("Next", 1))), branches: apart},
		`the rule of G measures "Z"`:                     {control: tez.ByRule(tez.When("A", tez.BytesBelow("Z", 1))), branches: apart},
		"the negative limit -1 for Squares":              {control: tez.ByRule(tez.When("A", tez.BytesBelow("Squares", -1))), branches: apart},
		"G: ByJavaClass needs the name of a class":       {control: tez.ByJavaClass("", ""), branches: apart},
		"G: the path of a jar is empty":                  {control: tez.ByJavaClass("a.B", "", ""), branches: apart},
		"G: the processor must point to a struct":        {control: tez.ByTask(nil), branches: apart},
		"G is a control vertex, so it has exactly one":   {control: tez.ByTask(new(Fixed), tez.Parallelism(2)), branches: apart},
		"G is a control vertex, so it cannot tolerate":   {control: tez.ByTask(new(Fixed), tez.TolerateFailures(100)), branches: apart},
		"G.Out is an output":                             {control: tez.ByTask(new(Meddler)), branches: apart},
		"it has a cycle: A -> Next -> G -> A":            {control: tez.ByTask(new(Fixed)), branches: []tez.Branch{{"A", "Last"}, {"B"}}},
		"Next is in a branch of G, so it cannot have Au": {control: always, branches: []tez.Branch{{"A", "Next"}}, next: []tez.VertexOption{tez.AutoParallelism(2, 1)}},
		"G is a control vertex, so it cannot have a task for each split": {
			control: tez.ByTask(meddler), branches: apart, more: func(d *tez.DAG) { tez.ReadText(d, &meddler.Lines, "/in") },
		},
		"its edge from A needs no TotalOrder": {
			control: tez.ByTask(reader), branches: []tez.Branch{{"Next"}, {"B"}},
			toNext: func(d *tez.DAG, a, _ *Shift) { tez.Ordered(d, &a.Out, &reader.Numbers, tez.TotalOrder()) },
		},
		"A may be skipped, so its OneToOne edge needs Next": {
			control: always, branches: apart, toNext: func(d *tez.DAG, a, next *Shift) { tez.OneToOne(d, &a.Out, &next.In) },
		},
		"the edge from A to Next has TotalOrder": {
			control: always, branches: apart, toNext: func(d *tez.DAG, a, next *Shift) { tez.Ordered(d, &a.Out, &next.In, tez.TotalOrder()) },
		},
		"the group H has the control vertex G in a branch": {
			control: always, branches: apart, more: func(d *tez.DAG) { d.Conditional("H", tez.ByRule(tez.Otherwise("Last")), tez.Branch{"Last", "G"}) },
		},
		"the name Last is given twice": {
			control: always, branches: apart, more: func(d *tez.DAG) { d.Conditional("Last", tez.ByRule(tez.Otherwise("Next")), tez.Branch{"Next"}) },
		},
		"B.Out and A.Out share the directory /b": {
			control: always, branches: apart, toNext: func(d *tez.DAG, a, next *Shift) {
				tez.Ordered(d, &a.Out, &next.In)
				tez.WriteSequenceFiles(d, &a.Out, "/b")
			},
		},
		"B.Out writes to /b and Next.Out to /b": {
			control: always, branches: apart, toNext: func(d *tez.DAG, a, next *Shift) {
				tez.Ordered(d, &a.Out, &next.In)
				tez.WriteText(d, &next.Out, "/b")
			},
		},
	} {
		dag, squares := tez.NewDAG("mistaken"), new(Squares)
		dag.Vertex("Squares", squares)
		a, b, next, last := addShift(dag, "A", 0), addShift(dag, "B", 0), addShift(dag, "Next", 0, s.next...), addShift(dag, "Last", 0)
		tez.Ordered(dag, &squares.Out, &a.In)
		tez.Ordered(dag, &squares.Out, &b.In)
		tez.Ordered(dag, &next.Out, &last.In)
		tez.WriteText(dag, &b.Out, "/b")
		tez.WriteText(dag, &last.Out, "/last")
		dag.Conditional("G", s.control, s.branches...)
		if s.toNext == nil {
			tez.Ordered(dag, &a.Out, &next.In)
		} else {
			s.toNext(dag, a, next)
		}
		if s.more != nil {
			s.more(dag)
		}
		if err := dag.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
		if !strings.Contains(dag.Graphviz(), "diamond") {
			t.Errorf("with the mistake %q, the control vertex is not drawn", want)
		}
	}
}

func TestPicturesMarkGroups(t *testing.T) {
	dag := twoWays(new(Squares), tez.ByRule(tez.When("One", tez.BytesBelow("Squares", 9)), tez.Otherwise("Three")), "/out")
	for picture, parts := range map[string][]string{
		dag.Graphviz(): {
			`n3 [shape=diamond, label="Width\nOne if Squares is below 9 bytes\nelse Three"];`,
			"  subgraph cluster_1 {\n    label=\"if Width chooses Three\"; style=dashed;\n    n2;\n  }\n  n3 -> n2 [style=dashed];\n",
		},
		dag.Mermaid(): {
			`n3{"Width<br>One if Squares is below 9 bytes<br>else Three"}`,
			"  subgraph b0 [\"if Width chooses One\"]\n    n1\n  end\n  n3 -.-> n1\n",
		},
	} {
		for _, part := range parts {
			if !strings.Contains(picture, part) {
				t.Errorf("the picture lacks\n%s\nin\n%s", part, picture)
			}
		}
	}
}

// Lookup reads files beside a broadcast.
type Lookup struct {
	Lines tez.In[int64, tez.Text]
	Side  tez.In[int, tez.Nothing]
	Out   tez.Out[int, tez.Nothing]
}

func (*Lookup) Run(*tez.Task) error { return nil }

func TestReadersOfTwoGroupsInARowAreRefused(t *testing.T) {
	tez.Init(new(Squares), new(Lookup), new(Fixed))
	dag, squares, first, second := tez.NewDAG("readers"), new(Squares), new(Lookup), new(Lookup)
	dag.Vertex("Squares", squares)
	for name, p := range map[string]*Lookup{"First": first, "Second": second} {
		dag.Vertex(name, p)
		tez.ReadText(dag, &p.Lines, "in")
		dag.Conditional("Choose"+name, tez.ByTask(&Fixed{Branch: name}), tez.Branch{name})
	}
	tez.Broadcast(dag, &squares.Out, &first.Side)
	tez.Broadcast(dag, &first.Out, &second.Side)
	tez.WriteText(dag, &second.Out, "out")
	if err := dag.Validate(); err == nil || !strings.Contains(err.Error(), "Second reads files in a branch of ChooseSecond, and comes after First") {
		t.Errorf("got %v", err)
	}
}
