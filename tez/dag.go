package tez

import (
	"maps"
	"strings"

	"github.com/tezling/tezling/internal/submit/plan"
)

// DAG is a job: vertices, and the connections between their processors' fields.
// These may be declared in any order. No declaration returns an error; mistakes
// are reported together by [DAG.Validate] and by [Run].
//
// A DAG may be run more than once, and each run takes the processors' parameters
// as they then are. It must not be changed while it runs.
type DAG struct {
	name     string
	settings settingMap
	vertices []*vertexDecl
	edges    []*edgeDecl
	sources  []*sourceDecl
	sinks    []*sinkDecl

	conditionals    []*conditionalDecl
	files, archives []string
}

// A DAGOption configures a whole DAG. A [Setting] is one.
type DAGOption interface{ applyToDAG(*DAG) }

// NewDAG returns an empty DAG, whose name appears in YARN's and Tez's displays.
func NewDAG(name string, options ...DAGOption) *DAG {
	d := &DAG{name: name}
	for _, option := range options {
		option.applyToDAG(d)
	}
	return d
}

// Validate returns every mistake in the DAG, each with the names of the vertices
// and fields at fault. It looks at no file.
func (d *DAG) Validate() error {
	_, err := d.compile(plan.Site{WorkDir: "file:/working-directory"}, nil)
	return err
}

// Setting is one entry of a Hadoop configuration. It is an option of a run, a DAG,
// a vertex, an edge, a source and a sink; the narrowest wins.
type Setting struct{ key, value string }

// Set returns a setting, such as Set("tez.runtime.compress", "true").
func Set(key, value string) Setting { return Setting{key, value} }

func (s Setting) applyToRun(o *runOptions)    { o.settings.put(s) }
func (s Setting) applyToDAG(d *DAG)           { d.settings.put(s) }
func (s Setting) applyToEdge(e *edgeDecl)     { e.settings.put(s) }
func (s Setting) applyToSource(d *sourceDecl) { d.settings.put(s) }
func (s Setting) applyToSink(d *sinkDecl)     { d.settings.put(s) }

func (s Setting) applyToVertex(v *vertexDecl) {
	v.settings.put(s)
	if strings.HasPrefix(s.key, "tez.runtime.compress") {
		v.mistakes = append(v.mistakes, s.key+" must be the same at both ends of an edge; set it on the edge or the DAG")
	}
}

type settingMap map[string]string

func (m *settingMap) put(s Setting) {
	if *m == nil {
		*m = make(settingMap)
	}
	(*m)[s.key] = s.value
}

// layered returns the union of some settings, of which the later ones win.
func layered(layers ...settingMap) settingMap {
	all := make(settingMap)
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	return all
}
