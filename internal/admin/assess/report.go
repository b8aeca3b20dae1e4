package assess

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/tezling/tezling/internal/site/findings"
)

// Share is a total, and the part of it that would run in Go.
type Share struct {
	All    int64 `json:"all"`
	Native int64 `json:"native"`
}

func (s *Share) add(amount int64, isNative bool) {
	s.All += amount
	if isNative {
		s.Native += amount
	}
}

// Obstacle is a reason for which vertices would stay on the JVM.
type Obstacle struct {
	Code    string `json:"code"`
	Reason  string `json:"reason"`
	Queries int    `json:"queries"`
	// CPU is that of the DAGs which have it, and AloneCPU that of those which have no other.
	CPU      int64 `json:"cpu_ms"`
	AloneCPU int64 `json:"alone_cpu_ms"`
	// The example is the costliest of its DAGs' queries.
	ExampleID   string `json:"example_query_id"`
	ExampleText string `json:"example_text,omitempty"`

	exampleCPU int64
	lastQuery  int64
}

// Report is what a site would gain. The zero value is empty, and [Report.Rank] completes it.
type Report struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
	// A query or a DAG's CPU is native only if all its vertices are. Hive tells a hook no vertex's CPU.
	Queries      Share       `json:"queries"`
	CPU          Share       `json:"cpu_ms"`
	Vertices     Share       `json:"vertices"`
	Obstacles    []*Obstacle `json:"obstacles"`
	DamagedLines int         `json:"damaged_lines"`

	byCause map[cause]*Obstacle
}

func (r *Report) add(query record) {
	if r.Queries.All == 0 || query.Time.Before(r.From) {
		r.From = query.Time
	}
	if query.Time.After(r.To) {
		r.To = query.Time
	}
	r.Queries.add(1, !slices.ContainsFunc(query.DAGs, func(d dag) bool { return len(d.Obstacles) > 0 }))
	for _, d := range query.DAGs {
		r.CPU.add(d.CPU, len(d.Obstacles) == 0)
		r.Vertices.add(int64(len(d.Obstacles)), false)
		r.Vertices.add(int64(d.Vertices-len(d.Obstacles)), true)
		slices.SortFunc(d.Obstacles, cause.compare)
		causes := slices.Compact(d.Obstacles)
		for _, c := range causes {
			r.blame(c, query, d.CPU, len(causes) == 1)
		}
	}
}

func (c cause) compare(other cause) int {
	return cmp.Or(cmp.Compare(c.Reason, other.Reason), cmp.Compare(c.Code, other.Code))
}

func (r *Report) blame(c cause, query record, cpu int64, isAlone bool) {
	if r.byCause == nil {
		r.byCause = make(map[cause]*Obstacle)
	}
	o := r.byCause[c]
	if o == nil {
		o = &Obstacle{Code: c.Code, Reason: c.Reason}
		r.byCause[c] = o
	}
	if o.lastQuery != r.Queries.All {
		o.lastQuery = r.Queries.All
		o.Queries++
	}
	o.CPU += cpu
	if isAlone {
		o.AloneCPU += cpu
	}
	if cpu >= o.exampleCPU {
		o.exampleCPU, o.ExampleID, o.ExampleText = cpu, query.QueryID, query.Text
	}
}

// Rank lists the obstacles, with the most CPU first.
func (r *Report) Rank() {
	r.Obstacles = make([]*Obstacle, 0, len(r.byCause))
	for _, o := range r.byCause {
		r.Obstacles = append(r.Obstacles, o)
	}
	slices.SortFunc(r.Obstacles, func(a, b *Obstacle) int {
		return cmp.Or(cmp.Compare(b.CPU, a.CPU), cmp.Compare(b.Queries, a.Queries), cause{a.Code, a.Reason}.compare(cause{b.Code, b.Reason}))
	})
}

func percent(part, all int64) float64 { return 100 * float64(part) / float64(max(all, 1)) }

func duration(millis int64) string {
	if millis >= 10*time.Hour.Milliseconds() {
		return fmt.Sprintf("%.1f h", float64(millis)/float64(time.Hour.Milliseconds()))
	}
	return fmt.Sprintf("%.1f s", float64(millis)/1000)
}

// total is a line of the summary.
type total struct {
	name, amounts string
	percent       float64
}

func (r *Report) totals() []total {
	count := func(name string, s Share) total {
		return total{name, fmt.Sprintf("%d of %d", s.Native, s.All), percent(s.Native, s.All)}
	}
	cpu := total{"Task CPU", duration(r.CPU.Native) + " of " + duration(r.CPU.All), percent(r.CPU.Native, r.CPU.All)}
	return []total{count("Queries", r.Queries), cpu, count("Vertices", r.Vertices)}
}

func (r *Report) period() string {
	const layout = "2006-01-02 15:04"
	text := fmt.Sprintf("Observed from %s to %s UTC.", r.From.UTC().Format(layout), r.To.UTC().Format(layout))
	if r.DamagedLines > 0 {
		text += fmt.Sprintf(" Lines that are no record, and were left out: %d.", r.DamagedLines)
	}
	return text
}

const legend = `CPU is that of all DAGs with the obstacle. "Alone" is the part in which the hook found no other.`

func (r *Report) String() string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s\n\nWould run wholly in Go:\n", r.period())
	for _, t := range r.totals() {
		fmt.Fprintf(table, "  %s\t%s\t%.0f%%\n", t.name, t.amounts, t.percent)
	}
	if len(r.Obstacles) > 0 {
		fmt.Fprintf(table, "\n%s\n\nCPU\tSHARE\tALONE\tQUERIES\tOBSTACLE\n", legend)
	}
	for _, o := range r.Obstacles {
		fmt.Fprintf(table, "%s\t%.0f%%\t%s\t%d\t%s\n", duration(o.CPU), percent(o.CPU, r.CPU.All), duration(o.AloneCPU), o.Queries, findings.Printable(o.Reason))
	}
	_ = table.Flush() // a Builder cannot fail
	return out.String()
}
