// Package explain tells from containers' logs where tasks ran, and why.
package explain

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tezling/tezling/internal/container/jvm"
	"github.com/tezling/tezling/internal/site/findings"
)

// maxReasons is how many of a vertex's reasons the table shows. Reasons that name
// a path can differ for every task.
const maxReasons = 5

// Explanation says what ran where.
type Explanation struct {
	DAGs []DAG `json:"dags"`
	// Containers counts those that were a JVM from the start, whose tasks tezling never saw.
	Containers []Reason `json:"jvm_containers"`
	Unreadable int      `json:"unreadable_lines"`
	// Unmatched holds the names in tezling.jvm.vertices that no vertex of any DAG has.
	Unmatched []string `json:"unmatched_jvm_vertices"`
}

// DAG lists its vertices in the order of their ids.
type DAG struct {
	ID       string   `json:"id"`
	Name     string   `json:"name"`
	Vertices []Vertex `json:"vertices"`
}

// Vertex counts attempts, whether or not they succeeded.
type Vertex struct {
	Name    string   `json:"name"`
	Native  int      `json:"native"`
	JVM     int      `json:"jvm"`
	Reasons []Reason `json:"reasons"`
}

// Reason is why a number of attempts or containers ran on the JVM.
type Reason struct {
	Code   string `json:"code"`
	Reason string `json:"reason"`
	Count  int    `json:"count"`
}

// Explain sums up the logs that were read.
func (l *Logs) Explain() *Explanation {
	e := &Explanation{DAGs: []DAG{}, Containers: tally(slices.Collect(maps.Values(l.containers))), Unreadable: l.unreadable}
	dags := make(map[string]map[string][]jvm.Decision)
	for id, d := range l.attempts {
		parts := attemptID.FindStringSubmatch(id)
		dag, vertex := parts[1], parts[2]
		if dags[dag] == nil {
			dags[dag] = make(map[string][]jvm.Decision)
		}
		dags[dag][vertex] = append(dags[dag][vertex], d)
	}
	for _, id := range slices.SortedFunc(maps.Keys(dags), compareIDs) {
		dag := DAG{ID: "dag_" + id}
		for _, number := range slices.SortedFunc(maps.Keys(dags[id]), compareIDs) {
			attempts := dags[id][number]
			vertex := Vertex{Reasons: tally(attempts)}
			for _, d := range attempts {
				dag.Name, vertex.Name = cmp.Or(dag.Name, d.DAG), cmp.Or(vertex.Name, d.Vertex)
				if d.Runtime == jvm.Native {
					vertex.Native++
				} else {
					vertex.JVM++
				}
			}
			dag.Vertices = append(dag.Vertices, vertex)
		}
		e.DAGs = append(e.DAGs, dag)
	}
	e.Unmatched = l.unmatched()
	return e
}

// unmatched looks across DAGs, since a session's list serves them all.
func (l *Logs) unmatched() []string {
	listed := make(map[string]bool)
	for _, d := range l.attempts {
		for _, name := range d.Listed {
			listed[name] = true
		}
	}
	for _, d := range l.attempts {
		delete(listed, d.Vertex)
	}
	delete(listed, "") // between two commas
	names := slices.AppendSeq([]string{}, maps.Keys(listed))
	slices.Sort(names)
	return names
}

// compareIDs orders numbers that are joined by underscores.
func compareIDs(a, b string) int {
	return slices.CompareFunc(strings.Split(a, "_"), strings.Split(b, "_"), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})
}

// tally counts the JVM's decisions by reason, the commonest first.
func tally(decisions []jvm.Decision) []Reason {
	counts := make(map[Reason]int)
	for _, d := range decisions {
		if d.Runtime == jvm.Java {
			counts[Reason{Code: d.Code, Reason: d.Reason}]++
		}
	}
	reasons := []Reason{}
	for reason, count := range counts {
		reason.Count = count
		reasons = append(reasons, reason)
	}
	slices.SortFunc(reasons, func(a, b Reason) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Code, b.Code), cmp.Compare(a.Reason, b.Reason))
	})
	return reasons
}

// Empty reports whether the logs held no decision.
func (e *Explanation) Empty() bool { return len(e.DAGs) == 0 && len(e.Containers) == 0 }

func (e *Explanation) String() string {
	var sections []string
	for _, dag := range e.DAGs {
		var out strings.Builder
		fmt.Fprintf(&out, "%s (%s)\n", findings.Printable(dag.Name), dag.ID)
		table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "  VERTEX\tNATIVE\tJVM\tWHY")
		for _, v := range dag.Vertices {
			fmt.Fprintf(table, "  %s\t%d\t%d\t%s\n", findings.Printable(v.Name), v.Native, v.JVM, joinReasons(v.Reasons, "\n\t\t\t"))
		}
		_ = table.Flush() // a Builder cannot fail
		sections = append(sections, padding.ReplaceAllString(out.String(), "\n"))
	}
	if len(e.Containers) > 0 {
		sections = append(sections, "Containers that were a JVM from the start, whose attempts are not counted:\n  "+joinReasons(e.Containers, "\n  ")+"\n")
	}
	if len(e.Unmatched) > 0 {
		sections = append(sections, fmt.Sprintf("Names in tezling.jvm.vertices that match no vertex in these logs: %q\n", e.Unmatched))
	}
	if e.Unreadable > 0 {
		sections = append(sections, fmt.Sprintf("Journal lines that are cut short, or from a newer tezling, and not counted: %d\n", e.Unreadable))
	}
	return strings.Join(sections, "\n")
}

var padding = regexp.MustCompile(` +\n`)

func joinReasons(reasons []Reason, separator string) string {
	var lines []string
	for _, r := range reasons[:min(len(reasons), maxReasons)] {
		lines = append(lines, findings.Printable(fmt.Sprintf("%s (%d): %s", r.Code, r.Count, r.Reason)))
	}
	if len(reasons) > maxReasons {
		lines = append(lines, fmt.Sprintf("and %d more, which --json lists", len(reasons)-maxReasons))
	}
	return strings.Join(lines, separator)
}
