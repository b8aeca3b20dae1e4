package tez

import (
	"slices"

	"github.com/tezling/tezling/internal/submit/plan"
)

// A Branch lists, by name, vertices that run or are skipped together. The first
// one names the branch.
type Branch []string

type conditionalDecl struct {
	name     string
	control  Control
	branches []Branch
}

// Conditional makes a group of branches, of which exactly one runs. It adds a
// control vertex with the group's name, which chooses at run time, from what the
// upstream vertices have written: those outside the group with an edge into it.
// The vertices of the other branches get no tasks. [Result] tells the choice.
//
// An upstream vertex writes to all its edges, whichever branch runs. To read the
// output of the branch that ran, join the branches' outputs with [Union]. Sinks of
// different branches may also name the same directory.
//
// A vertex can be in only one branch, where it cannot have [AutoParallelism]. No
// edge may join two branches of a group, a [OneToOne] edge may not leave a branch,
// and an edge with [TotalOrder] may neither enter nor leave one.
func (d *DAG) Conditional(name string, control Control, branches ...Branch) {
	g := &conditionalDecl{name: name, control: control}
	for _, branch := range branches {
		g.branches = append(g.branches, slices.Clone(branch))
	}
	d.conditionals = append(d.conditionals, g)
}

// A Control is the logic that chooses a branch: [ByRule], [ByJavaClass] or [ByTask].
// If it fails, or names no branch of its group, the DAG fails.
type Control struct {
	kind controlKind
	spec plan.Conditional // with only the rule or the class
	task vertexDecl       // without its name
}

// controlKind is the name of the function that made a Control.
type controlKind string

const (
	byRule      controlKind = "ByRule"
	byJavaClass controlKind = "ByJavaClass"
	byTask      controlKind = "ByTask"
)

// ByRule chooses the branch of the first case that holds. It needs no task, and
// decides as soon as further output could not change the answer.
func ByRule(cases ...Case) Control {
	control := Control{kind: byRule}
	for _, c := range cases {
		control.spec.Rule = append(control.spec.Rule, c.spec)
	}
	return control
}

// ByJavaClass lets a class choose in the AM, with no task. The class implements
// io.github.tezling.conditional.Chooser, and is given the argument. The jars that
// hold it are files on the client. A [Local] run cannot use it.
func ByJavaClass(class, argument string, jars ...string) Control {
	return Control{kind: byJavaClass, spec: plan.Conditional{Class: class, Argument: argument, Jars: slices.Clone(jars)}}
}

// ByTask runs a chooser in one task, once all upstream vertices have finished.
// The options are those of its vertex.
func ByTask(c Chooser, options ...VertexOption) Control {
	control := Control{kind: byTask, task: vertexDecl{processor: c, parallelism: 1}}
	for _, option := range options {
		option.applyToVertex(&control.task)
	}
	return control
}

// A Case is one line of a rule.
type Case struct{ spec plan.Case }

// When returns a case that picks a branch if all the limits hold.
func When(branch string, limits ...Condition) Case {
	c := Case{plan.Case{Branch: branch}}
	for _, limit := range limits {
		c.spec.Limits = append(c.spec.Limits, limit.spec)
	}
	return c
}

// Otherwise returns a case that always holds, for the end of a rule.
func Otherwise(branch string) Case { return When(branch) }

// A Condition is a limit on the [Figures] of an upstream vertex.
type Condition struct{ spec plan.Limit }

// BytesBelow holds if an upstream vertex writes fewer than n bytes in all. If it has several
// outputs into the group, name the field too, as in "Small.Keys".
func BytesBelow(vertex string, n int64) Condition {
	return Condition{plan.Limit{Upstream: vertex, Below: n}}
}

// RecordsBelow holds if an upstream vertex writes fewer than n records in all. The name is as for [BytesBelow].
func RecordsBelow(vertex string, n int64) Condition {
	return Condition{plan.Limit{Upstream: vertex, Records: true, Below: n}}
}

// Figures measure what an upstream vertex has written to one edge: that of the output
// which a rule names, or that to the first vertex it feeds, in the order of the group's
// branches, or else that to the control vertex. Each task counts once, whatever its retries.
type Figures struct {
	Bytes    int64 // serialized, before compression
	Records  int64
	Complete bool // false if some of its tasks had not finished
}

// Statistics holds figures by the name of the upstream vertex.
type Statistics map[string]Figures

func statisticsOf(all plan.Statistics) Statistics {
	s := make(Statistics)
	for _, f := range all {
		s[f.Vertex] = Figures{Bytes: f.Bytes, Records: f.Records, Complete: f.Complete}
	}
	return s
}

// Choice is the decision of a conditional group.
type Choice struct {
	Branch     string
	Statistics Statistics // at that moment; for a rule, of the vertices that it names
}
