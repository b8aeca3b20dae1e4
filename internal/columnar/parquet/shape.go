package parquet

import (
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/columnar"
)

// shape is a node of the schema as a value of SQL. The groups that only wrap a list or a map are gone.
type shape struct {
	name string
	t    columnar.Type
	// defined is the definition level from which the value is not NULL. An array or a map has an element
	// from the next level on, and each further element has the repetition level repeats.
	defined, repeats uint32
	parts            []shape
	leaf             *Column // of a flat type
	levels           uint32  // a leaf's highest definition level; that of repetition is repeats
}

// tree is the schema below a top-level column.
type tree struct {
	rest        []element
	leaves      int
	unsupported string
}

// read takes a node off the front, given the levels of its parent.
func (r *tree) read(defined, repeats uint32, depth int) shape {
	e := r.rest[0]
	if e.repetition != repeated {
		return r.value(defined+uint32(min(max(e.repetition, 0), 1)), repeats, depth)
	}
	return r.list(e.name, defined, repeats, r.value(defined+1, repeats+1, depth+1))
}

func (r *tree) list(name string, defined, repeats uint32, element shape) shape {
	return shape{name: name, t: columnar.ArrayOf(element.t), defined: defined, repeats: repeats + 1, parts: []shape{element}}
}

// value is [tree.read] for a node whose own repetition has been counted.
func (r *tree) value(defined, repeats uint32, depth int) shape {
	e := r.rest[0]
	r.rest = r.rest[1:]
	s := shape{name: e.name, defined: defined, repeats: repeats, levels: defined}
	switch {
	case e.physical != noPhysical:
		s.leaf = &Column{Name: e.name, element: e, leaf: r.leaves}
		s.leaf.repetition = required
		s.t, s.leaf.Unsupported = s.leaf.nearestType()
		s.leaf.Type = s.t
		r.leaves++
		r.refuse(s.leaf.Unsupported)
		return s
	case depth >= columnar.MaxNesting || e.children == 0:
		r.refuse("a group that is empty or nested too deep")
		return s
	case e.meaning == asList || e.meaning == asMap:
		return r.collection(e, defined, repeats, depth)
	}
	var names []string
	var types []columnar.Type
	for i := 0; i < e.children && r.unsupported == ""; i++ {
		part := r.read(defined, repeats, depth+1)
		s.parts, names, types = append(s.parts, part), append(names, part.name), append(types, part.t)
	}
	s.t = columnar.StructOf(names, types...)
	return s
}

func (r *tree) refuse(reason string) {
	if r.unsupported == "" {
		r.unsupported = reason
	}
}

// collection follows the format's rules for lists and maps, older forms included.
func (r *tree) collection(outer element, defined, repeats uint32, depth int) shape {
	inner := r.rest[0]
	isGroup := inner.physical == noPhysical
	if outer.children != 1 || inner.repetition != repeated || outer.meaning == asMap && (!isGroup || inner.children != 2) {
		r.refuse("a list or a map of an unusual form")
		return shape{}
	}
	if outer.meaning == asList && (!isGroup || inner.children != 1 || inner.name == "array" || inner.name == outer.name+"_tuple") {
		return r.list(outer.name, defined, repeats, r.value(defined+1, repeats+1, depth+1))
	}
	r.rest = r.rest[1:]
	first := r.read(defined+1, repeats+1, depth+1)
	s := r.list(outer.name, defined, repeats, first)
	if outer.meaning == asMap && r.unsupported == "" {
		s.parts = append(s.parts, r.read(defined+1, repeats+1, depth+1))
		s.t = columnar.MapOf(first.t, s.parts[1].t)
	}
	return s
}

// linesUpWith is false for a struct whose fields match otherwise by name than by position. Hive does either, depending on where it lies.
func (s *shape) linesUpWith(t columnar.Type) bool {
	if t.Kind != columnar.Struct {
		return true
	}
	common := min(len(s.parts), len(t.Parts()))
	return slices.EqualFunc(s.parts[:common], t.FieldNames()[:common], func(part shape, name string) bool { return strings.EqualFold(part.name, name) })
}
