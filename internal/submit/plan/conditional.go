package plan

// A Conditional is a group of branches, of which one runs. The vertices of the
// others get no tasks. Its vertices and edges are in the DAG as if all of them
// ran; [DAG.Managed] puts them in the AM's terms.
//
// With a Rule or a Class, the control vertex is virtual: it has no processor, no
// edges and no tasks. Otherwise it has one task, which starts when all Upstreams
// are complete, and answers a [Question]. It may have sources, and edges from
// other vertices.
type Conditional struct {
	Control   string            // a vertex of the DAG, which names the group
	Branches  [][]string        // their vertices; a branch is named by its first
	Upstreams []string          // the measured vertices; see [DAG.Meter]
	Meters    map[string]string // for some of them, the vertex whose edge is measured
	Rule      Rule
	Class     string   // a Java class that implements io.github.tezling.conditional.Chooser
	Argument  string   // for the Class
	Jars      []string // on the client's disk, for the AM to find the Class in
}

// Virtual reports whether the choice is made without a task.
func (c *Conditional) Virtual() bool { return len(c.Rule) > 0 || c.Class != "" }

// Meter returns the vertex whose edge from an upstream vertex is measured. Unless it is named, that
// is the first of the group that has one, with the control vertex last. It is empty if none has.
func (d *DAG) Meter(c *Conditional, upstream string) string {
	if named, ok := c.Meters[upstream]; ok {
		return named
	}
	for _, name := range c.vertices() {
		for _, e := range d.Edges {
			if e.From == upstream && e.To == name {
				return name
			}
		}
	}
	return ""
}

func (c *Conditional) vertices() (names []string) {
	for _, branch := range c.Branches {
		names = append(names, branch...)
	}
	return append(names, c.Control)
}

// A Rule picks the branch of its first case that holds.
type Rule []Case

// A Case holds if all its limits do, so always if it has none.
type Case struct {
	Branch string
	Limits []Limit
}

// A Limit holds if an upstream vertex writes less than Below.
type Limit struct {
	Upstream string
	Records  bool // rather than bytes
	Below    int64
}

// Choose reports whether further output could no longer change the answer. The
// branch is then empty if no case holds.
func (r Rule) Choose(s Statistics) (branch string, certain bool) {
	for _, c := range r {
		broken, complete := false, true
		for _, limit := range c.Limits {
			f := s.of(limit.Upstream)
			amount := f.Bytes
			if limit.Records {
				amount = f.Records
			}
			broken, complete = broken || amount >= limit.Below, complete && f.Complete
		}
		switch {
		case broken:
		case complete:
			return c.Branch, true
		default:
			return "", false
		}
	}
	return "", true
}
