package dag

import (
	"math"
	"strings"
	"testing"

	"github.com/tezling/tezling/tez"
)

type unregistered struct{ Out tez.Out[[]byte, int64] }

func (*unregistered) Run(*tez.Task) error { return nil }

type addInts struct{}

func (addInts) Combine(string, *tez.Values[int32]) int32 { return 0 }

// pair declares A, which generates, and B, which relays to a sink, with no edge yet.
func pair(d *tez.DAG, options ...tez.VertexOption) (*generate, *relay) {
	a, b := new(generate), new(relay)
	d.Vertex("A", a)
	d.Vertex("B", b, options...)
	tez.WriteText(d, &b.Out, "out")
	return a, b
}

func TestMistakesAreNamed(t *testing.T) {
	for name, c := range map[string]struct {
		build func(*tez.DAG)
		want  []string // the start of each line of the error
	}{
		"empty":       {func(*tez.DAG) {}, []string{"it has no vertex"}},
		"unconnected": {func(d *tez.DAG) { pair(d) }, []string{"A.Out is not connected", "B.In is not connected"}},
		"cycle": {func(d *tez.DAG) {
			a, b, c := new(relay), new(relay), new(relay)
			d.Vertex("A", a)
			d.Vertex("B", b)
			d.Vertex("C", c)
			tez.Ordered(d, &a.Out, &b.In)
			tez.OneToOne(d, &b.Out, &c.In)
			tez.Broadcast(d, &c.Out, &a.In)
		}, []string{"it has a cycle: A -> B -> C -> A"}},
		"names": {func(d *tez.DAG) {
			a, b, c := new(generate), new(generate), new(generate)
			d.Vertex("A", a)
			d.Vertex("A", b)
			d.Vertex(" ", c)
			tez.WriteText(d, tez.Union("x\n", &a.Out, &b.Out, &c.Out), "out")
		}, []string{"the name A is given twice", `a vertex needs a name of printable characters, not " "`, "a union needs a name"}},
		"shared and nil processors": {func(d *tez.DAG) {
			a, b := pair(d)
			d.Vertex("C", a)
			d.Vertex("D", nil)
			tez.Ordered(d, &a.Out, &b.In)
		}, []string{"A and C share one processor", "D: the processor must point to a struct"}},
		"forgotten vertex": {func(d *tez.DAG) {
			a, b := pair(d)
			tez.Ordered(d, &a.Out, &new(total).In)
			tez.Unordered(d, &new(generate).Out, &b.In)
			tez.ReadText(d, &new(words).Lines, "in")
		}, []string{
			"the source in: its tez.In[int64,string] is a field of no vertex",
			"the Ordered edge from A.Out to ?: its tez.Groups[string,int64] is a field of no vertex",
			"the Unordered edge from ? to B.In: its tez.Out[string,int64] is a field of no vertex",
		}},
		"fed twice": {func(d *tez.DAG) {
			a, b := pair(d)
			tez.Ordered(d, &a.Out, &b.In)
			tez.Broadcast(d, &a.Out, &b.In)
		}, []string{"A has two edges to B", "B.In is fed 2 times"}},
		"unions": {func(d *tez.DAG) {
			a, b := pair(d)
			tez.Ordered(d, tez.Union("U", &a.Out, &a.Out), &b.In)
			tez.WriteText(d, tez.Union[string, int64]("V"), "other")
		}, []string{"the union U has the vertex A twice", "the union V has no member"}},
		"unregistered, and not text": {func(d *tez.DAG) {
			u := new(unregistered)
			d.Vertex("U", u)
			tez.WriteText(d, &u.Out, "")
		}, []string{"U.Out: WriteText would print bytes", "U.Out: the output directory is empty", "U: dag.unregistered is not registered"}},
		"combiner of other types": {func(d *tez.DAG) {
			a, b := pair(d)
			tez.Unordered(d, &a.Out, &b.In, tez.CombineWith(addInts{}))
		}, []string{
			"the Unordered edge from A.Out to B.In: dag.addInts is no Combiner[string, int64]",
			"the Unordered edge from A.Out to B.In: CombineWith and TotalOrder need an Ordered edge",
			"the Unordered edge from A.Out to B.In: dag.addInts is not registered",
		}},
		"two partitioners": {func(d *tez.DAG) {
			a, b := pair(d)
			tez.Ordered(d, &a.Out, &b.In, tez.TotalOrder(), tez.PartitionWith(new(byLength)))
		}, []string{"the Ordered edge from A.Out to B.In: TotalOrder and PartitionWith exclude each other"}},
		"numbers": {func(d *tez.DAG) {
			a, b := pair(d, tez.Parallelism(0), tez.MemoryMB(-1), tez.Attempts(0), tez.TolerateFailures(math.NaN()))
			tez.Ordered(d, &a.Out, &b.In)
		}, []string{"B: Parallelism must be", "B: MemoryMB must be", "B: Attempts must be", "B: TolerateFailures needs"}},
		"compression of one end": {func(d *tez.DAG) {
			a, b := pair(d, tez.Set("tez.runtime.compress", "true"))
			tez.Ordered(d, &a.Out, &b.In)
		}, []string{"B: tez.runtime.compress must be the same at both ends"}},
		"lost samples": {func(d *tez.DAG) {
			a, b := new(generate), new(relay)
			d.Vertex("A", a, tez.TolerateFailures(5))
			d.Vertex("B", b)
			tez.Ordered(d, &a.Out, &b.In, tez.TotalOrder())
			tez.WriteText(d, &b.Out, "out")
		}, []string{"A cannot tolerate failures"}},
		"unequal twins": {func(d *tez.DAG) {
			a, b := pair(d, tez.Parallelism(2))
			tez.OneToOne(d, &a.Out, &b.In)
		}, []string{"A has parallelism 1 and B has parallelism 2, but a OneToOne edge"}},
		"nothing to measure": {func(d *tez.DAG) {
			a, b := pair(d, tez.AutoParallelism(2, 1))
			tez.Broadcast(d, &a.Out, &b.In)
		}, []string{"B: AutoParallelism needs an Ordered or Unordered edge"}},
		"files decide": {func(d *tez.DAG) {
			a, b := pair(d, tez.Parallelism(2))
			tez.ReadSequenceFiles(d, &b.In, "")
			tez.WriteText(d, &a.Out, "./out/inner")
		}, []string{"B.In: the input path is empty", "B.Out writes to out and A.Out to ./out/inner", "B has a task for each split of its files"}},
	} {
		t.Run(name, func(t *testing.T) {
			d := tez.NewDAG("job")
			c.build(d)
			_, err := tez.Run(t.Context(), d, tez.Local(true))
			if err == nil {
				t.Fatal("the DAG ran")
			}
			lines := strings.Split(err.Error(), "\n\t")[1:]
			if len(lines) != len(c.want) {
				t.Fatalf("want %d mistakes, got %v", len(c.want), err)
			}
			for i, line := range lines {
				if !strings.HasPrefix(line, c.want[i]) {
					t.Errorf("got  %s\nwant %s", line, c.want[i])
				}
			}
			if !strings.HasPrefix(d.Graphviz(), "digraph") || !strings.HasPrefix(d.Mermaid(), "flowchart") {
				t.Error("a DAG with mistakes is not drawn")
			}
		})
	}
}

func TestPicturesKeepNamesAsText(t *testing.T) {
	d := tez.NewDAG(`"job"`)
	a, b := new(generate), new(generate)
	d.Vertex(`a "b" \N <i>#`, a)
	d.Vertex("B", b, tez.AutoParallelism(9, 1))
	tez.WriteText(d, tez.Union("U", &a.Out, &b.Out), "100%d")
	for got, want := range map[string]string{
		d.Graphviz(): `digraph "\"job\"" {
  n0 [shape=box, label="a \"b\" \\N <i>#"];
  n1 [shape=box, label="B\nup to 9 tasks"];
  n2 [shape=ellipse, label="U"];
  n3 [shape=cylinder, label="100%d"];
  n0 -> n2 [label="Out"];
  n1 -> n2 [label="Out"];
  n2 -> n3 [label="U"];
}
`,
		d.Mermaid(): `flowchart TD
  n0["a #34;b#34; \N #60;i#62;#35;"]
  n1["B<br>up to 9 tasks"]
  n2(["U"])
  n3[("100#37;d")]
  n0 -->|"Out"| n2
  n1 -->|"Out"| n2
  n2 -->|"U"| n3
`} {
		if got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
}
