package tez

import (
	"fmt"
	"strings"

	"github.com/tezling/tezling/internal/submit/plan"
)

// Graphviz draws the DAG as it was declared, in the DOT language. A control vertex
// is a diamond, and each of its branches has a frame. A DAG need not be valid to be drawn.
func (d *DAG) Graphviz() string {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`).Replace
	shapes := [...]string{vertexShape: "box", unionShape: "ellipse", storageShape: "cylinder", controlShape: "diamond"}
	p := d.picture()
	out := fmt.Appendf(nil, "digraph \"%s\" {\n", quote(d.name))
	for i, b := range p.boxes {
		out = fmt.Appendf(out, "  n%d [shape=%s, label=\"%s\"];\n", i, shapes[b.shape], quote(b.label))
	}
	for _, a := range p.arrows {
		out = fmt.Appendf(out, "  n%d -> n%d [label=\"%s\"];\n", a.from, a.to, quote(a.label))
	}
	for i, f := range p.frames {
		out = fmt.Appendf(out, "  subgraph cluster_%d {\n    label=\"%s\"; style=dashed;\n", i, quote(f.label))
		for _, box := range f.boxes {
			out = fmt.Appendf(out, "    n%d;\n", box)
		}
		out = fmt.Appendf(out, "  }\n  n%d -> n%d [style=dashed];\n", f.control, f.boxes[0])
	}
	return string(out) + "}\n"
}

// Mermaid draws the DAG as [DAG.Graphviz] does, as a Mermaid flowchart.
func (d *DAG) Mermaid() string {
	quote := strings.NewReplacer("#", "#35;", `"`, "#34;", "&", "#38;", "<", "#60;", ">", "#62;", "`", "#96;", "*", "#42;", "%", "#37;", "\n", "<br>").Replace
	shapes := [...]string{vertexShape: `["%s"]`, unionShape: `(["%s"])`, storageShape: `[("%s")]`, controlShape: `{"%s"}`}
	p := d.picture()
	out := []byte("flowchart TD\n")
	for i, b := range p.boxes {
		out = fmt.Appendf(out, "  n%d"+shapes[b.shape]+"\n", i, quote(b.label))
	}
	for _, a := range p.arrows {
		out = fmt.Appendf(out, "  n%d -->|\"%s\"| n%d\n", a.from, quote(a.label), a.to)
	}
	for i, f := range p.frames {
		out = fmt.Appendf(out, "  subgraph b%d [\"%s\"]\n", i, quote(f.label))
		for _, box := range f.boxes {
			out = fmt.Appendf(out, "    n%d\n", box)
		}
		out = fmt.Appendf(out, "  end\n  n%d -.-> n%d\n", f.control, f.boxes[0])
	}
	return string(out)
}

type boxShape int

const (
	vertexShape boxShape = iota
	unionShape
	storageShape
	controlShape
)

type box struct {
	shape boxShape
	label string
}

type arrow struct {
	from, to int
	label    string
}

// A frame surrounds a branch, and has a dashed arrow from its control vertex.
type frame struct {
	label   string
	control int
	boxes   []int
}

// A picture is what both languages draw.
type picture struct {
	boxes  []box
	arrows []arrow
	frames []frame

	ends  map[field]*terminal
	boxOf map[any]int // by *node, and by the *origin of a union
}

func (d *DAG) picture() *picture {
	c := d.newCompiler(plan.Site{}, nil)
	p := &picture{ends: c.ends, boxOf: make(map[any]int)}
	for _, n := range c.nodes {
		if n.controls != nil {
			p.boxOf[n] = p.add(controlShape, n.controls.label())
		} else {
			p.boxOf[n] = p.add(vertexShape, n.decl.label())
		}
	}
	for _, g := range c.conditionals {
		for _, b := range g.branches {
			f := frame{label: "if " + g.Control + " chooses " + b.name(), control: p.boxOf[g.control]}
			for _, n := range b.nodes {
				f.boxes = append(f.boxes, p.boxOf[n])
			}
			p.frames = append(p.frames, f)
		}
	}
	for _, s := range d.sources {
		if to := p.ends[s.to]; to != nil {
			p.arrows = append(p.arrows, arrow{p.add(storageShape, s.label()), p.boxOf[to.node], to.name})
		}
	}
	for _, e := range d.edges {
		if from, _, ok := p.producer(e.from); ok && p.ends[e.to] != nil {
			to := p.ends[e.to]
			p.arrows = append(p.arrows, arrow{from, p.boxOf[to.node], to.name + ": " + e.label()})
		}
	}
	for _, s := range d.sinks {
		if from, name, ok := p.producer(s.from); ok {
			p.arrows = append(p.arrows, arrow{from, p.add(storageShape, s.label()), name})
		}
	}
	return p
}

func (p *picture) add(shape boxShape, label string) int {
	p.boxes = append(p.boxes, box{shape, label})
	return len(p.boxes) - 1
}

// producer returns the box and the name of a field or a union, which it draws at
// its first use.
func (p *picture) producer(from *origin) (index int, name string, ok bool) {
	if !from.isUnion {
		t := p.ends[from.outs[0]]
		if t == nil {
			return 0, "", false
		}
		return p.boxOf[t.node], t.name, true
	}
	if _, drawn := p.boxOf[from]; !drawn {
		p.boxOf[from] = p.add(unionShape, from.name)
		for _, out := range from.outs {
			if t := p.ends[out]; t != nil {
				p.arrows = append(p.arrows, arrow{p.boxOf[t.node], p.boxOf[from], t.name})
			}
		}
	}
	return p.boxOf[from], from.name, true
}

func (v *vertexDecl) label() string {
	switch {
	case v.bytesPerTask > 0:
		return fmt.Sprintf("%s\nup to %d tasks", v.name, v.parallelism)
	case v.parallelism > 1:
		return fmt.Sprintf("%s\n%d tasks", v.name, v.parallelism)
	}
	return v.name
}

func (g *conditional) label() string {
	lines := []string{g.Control}
	switch g.kind {
	case byTask:
		lines = append(lines, className(g.control.decl.processor))
	case byJavaClass:
		lines = append(lines, g.Class)
	case byRule:
		for _, option := range g.Rule {
			lines = append(lines, caseLabel(option))
		}
	}
	return strings.Join(lines, "\n")
}

func caseLabel(option plan.Case) string {
	if len(option.Limits) == 0 {
		return "else " + option.Branch
	}
	var limits []string
	for _, limit := range option.Limits {
		unit := "bytes"
		if limit.Records {
			unit = "records"
		}
		limits = append(limits, fmt.Sprintf("%s is below %d %s", limit.Upstream, limit.Below, unit))
	}
	return option.Branch + " if " + strings.Join(limits, " and ")
}

func (e *edgeDecl) label() string {
	label := string(e.kind)
	if e.totalOrder {
		label += ", TotalOrder"
	}
	for _, part := range []any{e.partitioner, e.combiner} {
		if part != nil {
			label += ", " + className(part)
		}
	}
	return label
}
