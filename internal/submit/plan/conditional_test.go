package plan

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestRuleAnswersOnceCertain(t *testing.T) {
	rule := Rule{
		{Branch: "Both", Limits: []Limit{{Upstream: "A", Below: 10}, {Upstream: "B", Records: true, Below: 2}}},
		{Branch: "One", Limits: []Limit{{Upstream: "A", Below: 100}}},
	}
	for _, c := range []struct {
		a, b    Figures
		branch  string
		certain bool
	}{
		{a: Figures{Bytes: 9, Complete: true}},
		{a: Figures{Bytes: 99}},
		{Figures{Bytes: 9, Complete: true}, Figures{Bytes: 50, Records: 1, Complete: true}, "Both", true},
		{Figures{Bytes: 9, Complete: true}, Figures{Records: 2}, "One", true},
		{Figures{Bytes: 10, Complete: true}, Figures{}, "One", true},
		{Figures{Bytes: 100}, Figures{}, "", true},
	} {
		c.a.Vertex, c.b.Vertex = "A", "B"
		if branch, certain := rule.Choose(Statistics{c.a, c.b}); branch != c.branch || certain != c.certain {
			t.Errorf("%+v: got %q, %v", c, branch, certain)
		}
	}
}

func TestManaged(t *testing.T) {
	dag := &DAG{
		Vertices:     []*Vertex{{Name: "In", Parallelism: 3}, {Name: "Pick"}, {Name: "A", Parallelism: 1}, {Name: "B", Parallelism: 2}},
		Edges:        []Edge{Shuffle{}.Ordered("In", "B"), Shuffle{}.Broadcast("In", "A")},
		Conditionals: []Conditional{{Control: "Pick", Branches: [][]string{{"A"}, {"B"}}, Upstreams: []string{"In"}, Rule: Rule{{Branch: "A"}}}},
	}
	if meter := dag.Meter(&dag.Conditionals[0], "In"); meter != "A" {
		t.Errorf("the meter is %s", meter)
	}
	managed, err := dag.Managed([]string{"file:/choice"})
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range managed.Vertices {
		if inGroup := v.Name != "In"; inGroup != (v.Parallelism == Undecided) || inGroup != (v.Manager.Class != "") {
			t.Errorf("%s has %d tasks and the manager %q", v.Name, v.Parallelism, v.Manager.Class)
		}
	}
	if managed.Edges[0].Movement != Custom || managed.Edges[1].Movement != Broadcast {
		t.Errorf("the edges are %v and %v", managed.Edges[0].Movement, managed.Edges[1].Movement)
	}
	if dag.Edges[0].Movement != ScatterGather || dag.Vertex("B").Parallelism != 2 {
		t.Error("the original changed")
	}
	dag.Vertex("B").Parallelism = Undecided
	if _, err := dag.Managed([]string{"file:/choice"}); err == nil || !strings.Contains(err.Error(), "fixed parallelism") {
		t.Errorf("without a partition count: %v", err)
	}
}

func TestDecodeChoice(t *testing.T) {
	got, err := DecodeChoice([]byte("branch=Hash join\n12 3 1 -1 false малая side\n"))
	want := Choice{"Hash join", Statistics{{Vertex: "малая side", Bytes: 12, Records: 3, Finished: 1, Tasks: Undecided}}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
	for _, bad := range []string{"", "branch=A\n1 2\n", "branch=A\nx 2 3 4 true B\n"} {
		if _, err := DecodeChoice([]byte(bad)); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func FuzzDecodeChoice(f *testing.F) {
	f.Add([]byte("branch=A\n12 3 1 1 true B\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		choice, err := DecodeChoice(text)
		if err != nil {
			return
		}
		question := Question{choice.Branch, choice.Statistics}
		if again, err := DecodeQuestion(question.Encode()); err != nil || !cmp.Equal(again, question) {
			t.Errorf("%v became %v, %v", question, again, err)
		}
	})
}
