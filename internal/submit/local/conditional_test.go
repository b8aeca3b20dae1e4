package local

import (
	"errors"
	"testing"

	"github.com/tezling/tezling/internal/submit/plan"
)

// choice adds a group that measures two letters, whose branches write their names.
func (r *rig) choice(c plan.Conditional, control func(task) error) {
	r.vertex("first", 2, letter)
	if c.Virtual() {
		r.dag.Vertices = append(r.dag.Vertices, &plan.Vertex{Name: "choose"})
	} else {
		r.vertex("choose", 1, control)
	}
	for _, name := range []string{"left", "right"} {
		r.vertex(name, 1, func(t task) error { t.write(name); return nil })
		r.dag.Edges = append(r.dag.Edges, edge.Ordered("first", name), edge.Ordered(name, "last"))
	}
	r.last(1, nil)
	c.Control, c.Branches, c.Upstreams = "choose", [][]string{{"left"}, {"right"}}, []string{"first"}
	r.dag.Conditionals = []plan.Conditional{c}
}

func leftBelow(records int64) plan.Case {
	return plan.Case{Branch: "left", Limits: []plan.Limit{{Upstream: "first", Records: true, Below: records}}}
}

func TestRuleChooses(t *testing.T) {
	for limit, want := range map[int64]string{3: "left", 2: "right"} {
		r := newRig(t, 1)
		r.choice(plan.Conditional{Rule: plan.Rule{leftBelow(limit), {Branch: "right"}}}, nil)
		expect(t, r.parts(), []string{want})
	}
}

func TestNoChoice(t *testing.T) {
	for message, c := range map[string]plan.Conditional{
		"no case of the rule holds":                                                            {Rule: plan.Rule{leftBelow(1)}},
		`the choice "up" is not one of the branches left, right`:                               {Rule: plan.Rule{{Branch: "up"}}},
		"the control task ended without a choice":                                              {},
		"the class org.example.Pick needs a Tez AM; a local run can choose by a rule or in Go": {Class: "org.example.Pick"},
	} {
		r := newRig(t, 1)
		r.choice(c, func(task) error { return nil })
		_, err := r.run()
		var failure *plan.Failure
		if !errors.As(err, &failure) {
			t.Fatalf("%s: the error is %v", message, err)
		}
		expect(t, *failure, plan.Failure{Vertex: "choose", Message: message})
		expect(t, r.names(), nil)
	}
}
