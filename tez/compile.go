package tez

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/submit/paths"
	"github.com/tezling/tezling/internal/submit/plan"
)

// A compiler turns a DAG's declarations into a plan. It goes on after a mistake,
// so that one run finds them all.
type compiler struct {
	site      plan.Site
	inherited settingMap // the run's and the DAG's
	plan      *plan.DAG
	mistakes  []string

	nodes  []*node
	ends   map[field]*terminal
	names  map[string]bool // Tez has one namespace for vertices, groups, sources and sinks
	groups map[*origin]int // indexes in plan.Groups
	dirs   []outputDir

	conditionals []*conditional

	warnings []string
	later    []func(context.Context, paths.Files) error // what needs files, and so waits for a run
}

// A node is a vertex on its way into the plan.
type node struct {
	*plan.Vertex
	decl    *vertexDecl // empty for a vertex that the compiler adds
	ends    []*terminal
	feeds   []feed
	hasFile bool  // or another source with splits
	sizedBy *node // the vertex whose number of tasks, known only at run time, this one has

	branch   *branch      // nil if it always runs
	controls *conditional // nil unless it is a control vertex
	awaits   []*node      // those that come before it with no edge, because of a choice
}

// A feed is an edge as its consumer sees it.
type feed struct {
	from *node
	kind edgeKind
}

// A terminal is a field of a vertex's processor.
type terminal struct {
	namedField
	node      *node
	connected int
	edges     []string // the names of its inputs or outputs in the plan
}

func (t *terminal) String() string { return t.node.Name + "." + t.name }

func (t *terminal) classes() ipo.Schema {
	schema, _ := t.schema() // addVertex has reported it
	return schema
}

func (d *DAG) compile(site plan.Site, run settingMap) (*compiler, error) {
	c := d.newCompiler(site, run)
	if !printable(d.name) {
		c.reject("the DAG needs a name of printable characters, not %q", d.name)
	}
	if len(d.vertices) == 0 {
		c.reject("it has no vertex")
	}
	for _, s := range d.sources {
		c.addSource(s)
	}
	for _, e := range d.edges {
		c.addEdge(e)
	}
	for _, s := range c.shareDirs(d.sinks) {
		c.addSink(s)
	}
	for _, g := range c.conditionals {
		c.addConditional(g)
	}
	for _, n := range c.nodes {
		c.describeProcessor(n)
	}
	for _, n := range c.sortNodes() {
		c.countTasks(n)
		c.plan.Vertices = append(c.plan.Vertices, n.Vertex)
	}
	if len(c.mistakes) > 0 {
		return nil, fmt.Errorf("the DAG %s is not valid:\n\t%s", d.name, strings.Join(c.mistakes, "\n\t"))
	}
	return c, nil
}

// complete takes the steps that were left for later.
func (c *compiler) complete(ctx context.Context, files paths.Files) (err error) {
	for _, step := range c.later {
		err = errors.Join(err, step(ctx, files))
	}
	return err
}

// newCompiler returns a compiler that knows the DAG's vertices and their branches.
func (d *DAG) newCompiler(site plan.Site, run settingMap) *compiler {
	c := &compiler{
		site: site, inherited: layered(run, d.settings),
		plan: &plan.DAG{Name: d.name, Settings: layered(d.settings)},
		ends: make(map[field]*terminal), names: make(map[string]bool), groups: make(map[*origin]int),
	}
	for _, v := range d.vertices {
		c.addVertex(v)
	}
	for _, g := range d.conditionals {
		c.conditionals = append(c.conditionals, c.addControl(g))
	}
	for i, g := range d.conditionals {
		c.addBranches(c.conditionals[i], g.branches)
	}
	return c
}

func (c *compiler) reject(format string, args ...any) {
	if mistake := fmt.Sprintf(format, args...); !slices.Contains(c.mistakes, mistake) {
		c.mistakes = append(c.mistakes, mistake)
	}
}

func (c *compiler) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(c.warnings, warning) {
		c.warnings = append(c.warnings, warning)
	}
}

// accept reports whether err is nil. Each of its lines is a mistake.
func (c *compiler) accept(subject any, err error) bool {
	if err != nil {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			c.reject("%v: %s", subject, line)
		}
	}
	return err == nil
}

func printable(name string) bool {
	return strings.TrimSpace(name) != "" && utf8.ValidString(name) && !strings.ContainsFunc(name, unicode.IsControl)
}

// claim takes a name that the user chose.
func (c *compiler) claim(role, name string) {
	switch {
	case !printable(name):
		c.reject("a %s needs a name of printable characters, not %q", role, name)
	case c.names[name]:
		c.reject("the name %s is given twice; each vertex and union needs its own", name)
	}
	c.names[name] = true
}

// invent takes a name that is free, and as close to the wish as can be.
func (c *compiler) invent(wish string) string {
	name := wish
	for n := 2; c.names[name]; n++ {
		name = fmt.Sprintf("%s.%d", wish, n)
	}
	c.names[name] = true
	return name
}

func (c *compiler) addVertex(v *vertexDecl) *node {
	c.claim("vertex", v.name)
	n := &node{decl: v, Vertex: &plan.Vertex{Name: v.name, MemoryMB: v.memoryMB, Cores: v.cores, Settings: layered(v.settings)}}
	c.nodes = append(c.nodes, n)
	for _, mistake := range v.mistakes {
		c.reject("%s: %s", v.name, mistake)
	}
	if v.virtual {
		return n
	}
	if p := reflect.ValueOf(v.processor); p.Kind() != reflect.Pointer || p.IsNil() {
		c.reject("%s: the processor must point to a struct, but is a %T or nil", v.name, v.processor)
		return n
	}
	fields, err := fieldsOf(v.processor)
	c.accept(v.name, err)
	for _, f := range fields {
		if other := c.ends[f.field]; other != nil {
			c.reject("%s and %s share one processor; give each its own", other.node.Name, v.name)
			return n
		}
		c.ends[f.field] = &terminal{namedField: f, node: n}
		n.ends = append(n.ends, c.ends[f.field])
	}
	return n
}

// connect notes a use of a field. It returns nil if no vertex has the field.
func (c *compiler) connect(f field) *terminal {
	t := c.ends[f]
	if t != nil {
		t.connected++
	}
	return t
}

// rejectStray reports a connection to a field that no vertex has.
func (c *compiler) rejectStray(subject string, f field) {
	c.reject("%s: its %s is a field of no vertex; pass its processor to DAG.Vertex", subject, className(f))
}

// connectAll is connect for a producer's fields. It returns nil after a mistake.
func (c *compiler) connectAll(from *origin, subject string) (members []*terminal) {
	for _, out := range from.outs {
		t := c.connect(out)
		switch {
		case t == nil:
			c.rejectStray(subject, out)
		case slices.ContainsFunc(members, func(other *terminal) bool { return other.node == t.node }):
			c.reject("the union %s has the vertex %s twice", from.name, t.node.Name)
		default:
			members = append(members, t)
		}
	}
	if len(from.outs) == 0 {
		c.reject("the union %s has no member", from.name)
	}
	if len(members) < len(from.outs) {
		return nil
	}
	return members
}

// nameOf names a producer in a message.
func (c *compiler) nameOf(from *origin) string {
	if from.isUnion {
		return from.name
	}
	return c.nameOfField(from.outs[0])
}

func (c *compiler) nameOfField(f field) string {
	if t := c.ends[f]; t != nil {
		return t.String()
	}
	return "?"
}

// groupOf returns a union's group, which is valid until the next is added.
func (c *compiler) groupOf(from *origin, members []*terminal) *plan.Group {
	if _, ok := c.groups[from]; !ok {
		if !from.invented {
			c.claim("union", from.name)
		}
		c.groups[from] = len(c.plan.Groups)
		group := c.addGroup(from.name)
		for _, member := range members {
			group.Members = append(group.Members, member.node.Name)
		}
	}
	return &c.plan.Groups[c.groups[from]]
}

func (c *compiler) addGroup(name string) *plan.Group {
	c.plan.Groups = append(c.plan.Groups, plan.Group{Name: name, Merged: make(map[string]plan.Descriptor)})
	return &c.plan.Groups[len(c.plan.Groups)-1]
}

// describe returns the descriptor of a value of a registered type.
func (c *compiler) describe(subject, value any, edges map[string][]string) plan.Descriptor {
	if !c.accept(subject, checkRegistered(value)) {
		return plan.Descriptor{}
	}
	payload, err := payloadOf(value, edges)
	c.accept(subject, err)
	return plan.Descriptor{Class: className(value), Payload: payload}
}

func (c *compiler) describeProcessor(n *node) {
	edges := make(map[string][]string)
	for _, t := range n.ends {
		switch {
		case t.connected == 0:
			c.reject("%v is not connected", t)
		case t.connected > 1 && t.kind() != outField:
			c.reject("%v is fed %d times; join the producers with tez.Union", t, t.connected)
		}
		edges[t.name] = t.edges
	}
	if p := reflect.ValueOf(n.decl.processor); p.Kind() != reflect.Pointer || p.IsNil() {
		return
	}
	n.Processor = c.describe(n.Name, n.decl.processor, edges)
	if n.controls != nil {
		n.Processor.Class += chooserSuffix
	}
}
