package tez

import (
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/submit/plan"
)

// A conditional is a group on its way into the plan.
type conditional struct {
	plan.Conditional
	kind     controlKind
	control  *node
	branches []*branch
}

type branch struct {
	group *conditional
	nodes []*node
}

// addControl adds a group's control vertex.
func (c *compiler) addControl(decl *conditionalDecl) *conditional {
	g := &conditional{Conditional: decl.control.spec, kind: decl.control.kind}
	g.Control, g.Meters = decl.name, make(map[string]string)
	v := decl.control.task
	v.name, v.virtual = decl.name, g.kind != byTask
	g.control = c.addVertex(&v)
	g.control.controls = g
	return g
}

// addBranches puts vertices into a group's branches, once all are known.
func (c *compiler) addBranches(g *conditional, branches []Branch) {
	if len(branches) == 0 {
		c.reject("the group %s has no branch", g.Control)
	}
	for _, names := range branches {
		if len(names) == 0 {
			c.reject("the group %s has a branch with no vertex", g.Control)
		}
		b := &branch{group: g}
		for _, name := range names {
			switch n := c.nodeNamed(name); {
			case n == nil:
				c.reject("the group %s has %q in a branch, but there is no such vertex", g.Control, name)
			case n.controls != nil:
				c.reject("the group %s has the control vertex %s in a branch, but groups cannot be nested", g.Control, name)
			case n.branch != nil:
				c.reject("%s is listed in the group %s and again in %s; a vertex can be in only one branch", name, n.branch.group.Control, g.Control)
			default:
				b.add(n)
			}
		}
		if len(b.nodes) > 0 {
			g.branches = append(g.branches, b)
		}
	}
}

func (b *branch) add(n *node) {
	n.branch, n.awaits, b.nodes = b, append(n.awaits, b.group.control), append(b.nodes, n)
}

func (b *branch) name() string { return b.nodes[0].Name }

// excludes reports whether two branches, which may be nil, never both run.
func (b *branch) excludes(other *branch) bool {
	return b != nil && other != nil && b != other && b.group == other.group
}

func (c *compiler) nodeNamed(name string) *node {
	if i := slices.IndexFunc(c.nodes, func(n *node) bool { return n.Name == name }); i >= 0 {
		return c.nodes[i]
	}
	return nil
}

// checkCrossing refuses an edge that could not work with one of its ends skipped.
func (c *compiler) checkCrossing(e *edgeDecl, from, to *node) {
	switch {
	case e.totalOrder && to.controls != nil:
		c.reject("%s is a control vertex with one task, so its edge from %s needs no TotalOrder", to.Name, from.Name)
	case from.branch == to.branch:
	case from.branch.excludes(to.branch):
		c.reject("%s feeds %s, but they are in different branches of %s, and never both run", from.Name, to.Name, to.branch.group.Control)
	case e.totalOrder:
		c.reject("the edge from %s to %s has TotalOrder, so it cannot enter or leave a branch; put a vertex in between", from.Name, to.Name)
	case e.kind == oneToOneEdge && from.branch != nil:
		c.reject("%s may be skipped, so its OneToOne edge needs %s in the same branch of %s", from.Name, to.Name, from.branch.group.Control)
	}
}

// addConditional checks a group and adds it to the plan, once the edges are known.
func (c *compiler) addConditional(g *conditional) {
	var fed []*node
	for _, b := range g.branches {
		var names []string
		for _, n := range b.nodes {
			names = append(names, n.Name)
			if n.decl.bytesPerTask > 0 {
				c.reject("%s is in a branch of %s, so it cannot have AutoParallelism", n.Name, g.Control)
			}
			// A restarted AM would give it neither its old splits nor new ones.
			if earlier := n.skippableReader(g, map[*node]bool{}); n.hasFile && earlier != nil {
				c.reject("%s reads files in a branch of %s, and comes after %s, which does so in another group; "+
					"read the files of %[1]s in a vertex that has no incoming edge", n.Name, g.Control, earlier.Name)
			}
		}
		g.Branches, fed = append(g.Branches, names), append(fed, b.nodes...)
	}
	upstreams := g.upstreams(append(fed, g.control))
	switch g.kind {
	case byRule:
		upstreams = c.checkRule(g, upstreams)
	case byJavaClass:
		if !printable(g.Class) || strings.Contains(g.Class, " ") {
			c.reject("%s: ByJavaClass needs the name of a class, not %q", g.Control, g.Class)
		}
		if slices.Contains(g.Jars, "") {
			c.reject("%s: the path of a jar is empty", g.Control)
		}
	case byTask:
		c.checkControlTask(g.control)
	default:
		c.reject("the group %s needs a control: ByRule, ByJavaClass or ByTask", g.Control)
	}
	g.control.awaits = upstreams
	for _, n := range upstreams {
		g.Upstreams = append(g.Upstreams, n.Name)
	}
	c.plan.Conditionals = append(c.plan.Conditionals, g.Conditional)
}

// skippableReader returns an ancestor that reads files in a branch of another group than g.
func (n *node) skippableReader(g *conditional, seen map[*node]bool) *node {
	for _, f := range n.feeds {
		if seen[f.from] {
			continue
		}
		seen[f.from] = true
		if f.from.hasFile && f.from.branch != nil && f.from.branch.group != g {
			return f.from
		}
		if found := f.from.skippableReader(g, seen); found != nil {
			return found
		}
	}
	return nil
}

// upstreams returns the vertices outside the group that feed some of its own.
func (g *conditional) upstreams(own []*node) (found []*node) {
	for _, n := range own {
		for _, f := range n.feeds {
			if !slices.Contains(own, f.from) && !slices.Contains(found, f.from) {
				found = append(found, f.from)
			}
		}
	}
	return found
}

// checkRule returns the upstream vertices that a group's rule measures.
func (c *compiler) checkRule(g *conditional, upstreams []*node) (measured []*node) {
	if len(g.Rule) == 0 {
		c.reject("the rule of %s has no case", g.Control)
	}
	g.Rule = slices.Clone(g.Rule) // the user may run the DAG again
	for i, option := range g.Rule {
		g.Rule[i].Limits = slices.Clone(option.Limits)
		if !slices.ContainsFunc(g.branches, func(b *branch) bool { return b.name() == option.Branch }) {
			c.reject("the rule of %s picks %q, which is not the first vertex of one of its branches", g.Control, option.Branch)
		}
		if len(option.Limits) == 0 && i < len(g.Rule)-1 {
			c.reject("the rule of %s always picks %s, so the cases after that are never reached", g.Control, option.Branch)
		}
		for j, limit := range option.Limits {
			if limit.Below < 0 {
				c.reject("the rule of %s has the negative limit %d for %s", g.Control, limit.Below, limit.Upstream)
			}
			n, output := c.measuredBy(limit.Upstream)
			if slices.Contains(upstreams, n) {
				c.chooseMeter(g, n, output)
				g.Rule[i].Limits[j].Upstream = n.Name
			}
			switch {
			case !slices.Contains(upstreams, n):
				c.reject("the rule of %s measures %q, which is no vertex outside the group with an edge into it", g.Control, limit.Upstream)
			case !slices.Contains(measured, n):
				measured = append(measured, n)
			}
		}
	}
	return measured
}

// measuredBy returns the vertex that a limit names, and its output if the limit names that too.
func (c *compiler) measuredBy(name string) (*node, *terminal) {
	if n := c.nodeNamed(name); n != nil {
		return n, nil
	}
	for _, n := range c.nodes {
		if i := slices.IndexFunc(n.ends, func(t *terminal) bool { return t.String() == name && t.kind() == outField }); i >= 0 {
			return n, n.ends[i]
		}
	}
	return nil, nil
}

// chooseMeter settles which edge of an upstream vertex is measured. A nil output means that of its first edge.
func (c *compiler) chooseMeter(g *conditional, upstream *node, output *terminal) {
	var outputs []*terminal // those that feed the group, in the order of its vertices
	var meters []string
	for _, name := range slices.Concat(g.Branches...) {
		for _, t := range upstream.ends {
			if t.kind() == outField && slices.Contains(t.edges, name) && !slices.Contains(outputs, t) {
				outputs, meters = append(outputs, t), append(meters, name)
			}
		}
	}
	i := slices.Index(outputs, output)
	switch {
	case len(outputs) == 0: // its edges were refused
		return
	case output == nil && len(outputs) > 1:
		c.warn("the rule of %s measures %s, which has several outputs into the group; it takes %v, so write %[3]q or name another", g.Control, upstream.Name, outputs[0])
	case output != nil && i < 0:
		c.reject("the rule of %s measures %v, which has no edge into the group", g.Control, output)
	}
	meter := meters[max(i, 0)]
	if earlier, ok := g.Meters[upstream.Name]; ok && earlier != meter {
		c.reject("the rule of %s measures two outputs of %s, but a group can measure only one of each vertex", g.Control, upstream.Name)
	}
	g.Meters[upstream.Name] = meter
}

func (c *compiler) checkControlTask(n *node) {
	if n.decl.parallelism > 1 || n.decl.bytesPerTask > 0 {
		c.reject("%s is a control vertex, so it has exactly one task", n.Name)
	}
	if n.hasFile {
		c.reject("%s is a control vertex, so it cannot have a task for each split; read the files in a vertex that feeds it", n.Name)
	}
	if _, own := n.Settings[plan.FailurePercent]; own {
		c.reject("%s is a control vertex, so it cannot tolerate failures", n.Name)
	}
	n.Settings[plan.FailurePercent] = "0" // whatever the site says
	for _, t := range n.ends {
		if t.kind() == outField {
			c.reject("%v is an output, but a control vertex only chooses", t)
		}
	}
}

// shareDirs makes one sink of those that different branches have for one directory,
// so that it is committed once.
func (c *compiler) shareDirs(sinks []*sinkDecl) (shared []*sinkDecl) {
	for _, s := range sinks {
		i := slices.IndexFunc(shared, func(other *sinkDecl) bool { return c.alternatives(other, s) })
		if i < 0 {
			shared = append(shared, s)
			continue
		}
		first, joined := shared[i], *shared[i]
		a, b := c.ends[first.from.outs[0]], c.ends[s.from.outs[0]]
		if !first.isLike(s) || a.classes() != b.classes() {
			c.reject("%v and %v share the directory %s, so they need the same format, types and settings", a, b, s.dir)
		}
		joined.from = &origin{
			outs: slices.Concat(first.from.outs, s.from.outs), isUnion: true,
			name: c.invent(a.node.branch.group.Control + ".outputs"), invented: true,
		}
		shared[i] = &joined
	}
	return shared
}

// alternatives reports whether two sinks name one directory, and never both write.
func (c *compiler) alternatives(a, b *sinkDecl) bool {
	if a.dir == "" || b.dir == "" || c.site.Qualify(a.dir) != c.site.Qualify(b.dir) {
		return false
	}
	for _, x := range a.from.outs {
		for _, y := range b.from.outs {
			if c.ends[x] == nil || c.ends[y] == nil || !c.ends[x].node.branch.excludes(c.ends[y].node.branch) {
				return false
			}
		}
	}
	return len(a.from.outs) > 0 && len(b.from.outs) > 0
}
