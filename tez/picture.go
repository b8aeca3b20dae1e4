package tez

import (
	"fmt"
	"strings"

	"github.com/tezling/tezling/internal/plan"
)

// Graphviz draws the DAG as it was declared, in the DOT language. A DAG need not
// be valid to be drawn.
func (d *DAG) Graphviz() string {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`).Replace
	shapes := [...]string{vertexShape: "box", unionShape: "ellipse", storageShape: "cylinder"}
	p := d.picture()
	out := fmt.Appendf(nil, "digraph \"%s\" {\n", quote(d.name))
	for i, b := range p.boxes {
		out = fmt.Appendf(out, "  n%d [shape=%s, label=\"%s\"];\n", i, shapes[b.shape], quote(b.label))
	}
	for _, a := range p.arrows {
		out = fmt.Appendf(out, "  n%d -> n%d [label=\"%s\"];\n", a.from, a.to, quote(a.label))
	}
	return string(out) + "}\n"
}

// Mermaid draws the DAG as [DAG.Graphviz] does, as a Mermaid flowchart.
func (d *DAG) Mermaid() string {
	quote := strings.NewReplacer("#", "#35;", `"`, "#34;", "&", "#38;", "<", "#60;", ">", "#62;", "`", "#96;", "*", "#42;", "%", "#37;", "\n", "<br>").Replace
	shapes := [...]string{vertexShape: `["%s"]`, unionShape: `(["%s"])`, storageShape: `[("%s")]`}
	p := d.picture()
	out := []byte("flowchart TD\n")
	for i, b := range p.boxes {
		out = fmt.Appendf(out, "  n%d"+shapes[b.shape]+"\n", i, quote(b.label))
	}
	for _, a := range p.arrows {
		out = fmt.Appendf(out, "  n%d -->|\"%s\"| n%d\n", a.from, quote(a.label), a.to)
	}
	return string(out)
}

type boxShape int

const (
	vertexShape boxShape = iota
	unionShape
	storageShape
)

type box struct {
	shape boxShape
	label string
}

type arrow struct {
	from, to int
	label    string
}

// A picture is what both languages draw.
type picture struct {
	boxes  []box
	arrows []arrow

	ends  map[field]*terminal
	boxOf map[any]int // by *node, and by the *origin of a union
}

func (d *DAG) picture() *picture {
	c := d.newCompiler(plan.Site{}, nil)
	p := &picture{ends: c.ends, boxOf: make(map[any]int)}
	for _, n := range c.nodes {
		p.boxOf[n] = p.add(vertexShape, n.decl.label())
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
