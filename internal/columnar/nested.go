package columnar

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// MaxNesting is how many arrays, maps and structs may lie within each other. The hook has the same limit.
const MaxNesting = 32

// parts describes a nested type. There is one for each name, so that types compare with ==.
type parts struct {
	name  string
	names []string
	types []Type
}

var knownParts sync.Map

func nestedType(kind Kind, names []string, types ...Type) Type {
	inner := make([]string, len(types))
	for i, t := range types {
		inner[i] = t.String()
		if kind == Struct {
			inner[i] = names[i] + ":" + inner[i]
		}
	}
	name := fmt.Sprintf("%v<%s>", kind, strings.Join(inner, ","))
	known, _ := knownParts.LoadOrStore(name, &parts{name, slices.Clone(names), slices.Clone(types)})
	return Type{Kind: kind, parts: known.(*parts)}
}

// ArrayOf returns the type of an array.
func ArrayOf(element Type) Type { return nestedType(Array, nil, element) }

// MapOf returns the type of a map.
func MapOf(key, value Type) Type { return nestedType(Map, nil, key, value) }

// StructOf returns the type of a struct.
func StructOf(names []string, fields ...Type) Type { return nestedType(Struct, names, fields...) }

// Parts returns the types of an array's element, a map's key and value, or a struct's fields. It is
// empty for other types. The slice must not be changed.
func (t Type) Parts() []Type {
	if t.parts == nil {
		return nil
	}
	return t.parts.types
}

// Part returns the type of a nested value's i-th item.
func (t Type) Part(i int) Type { return t.parts.types[i%len(t.parts.types)] }

// FieldNames returns the names of a struct's fields. The slice must not be changed.
func (t Type) FieldNames() []string { return t.parts.names }

// Has reports whether the type, or any type within it, passes a test.
func (t Type) Has(test func(Type) bool) bool {
	return test(t) || slices.ContainsFunc(t.Parts(), func(part Type) bool { return part.Has(test) })
}

var (
	typeWord  = regexp.MustCompile(`^[\w ]*(\([\d,]*\))?`)
	fieldName = regexp.MustCompile(`^[^:,<>]+:`)
)

type typeParser struct{ rest string }

func (p *typeParser) take(what *regexp.Regexp) string {
	word := what.FindString(p.rest)
	p.rest = p.rest[len(word):]
	return word
}

func (p *typeParser) skip(mark string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, mark)
	return found
}

func (p *typeParser) parse(depth int) (Type, error) {
	whole := p.rest
	word := p.take(typeWord)
	if !p.skip("<") {
		return parseFlatType(word)
	}
	if depth == MaxNesting {
		return Type{}, fmt.Errorf("a type is nested more than %d deep", MaxNesting)
	}
	var names []string
	var types []Type
	for more := true; more; more = p.skip(",") {
		if word == "struct" {
			names = append(names, strings.TrimSuffix(p.take(fieldName), ":"))
		}
		part, err := p.parse(depth + 1)
		if err != nil {
			return Type{}, err
		}
		if part.Kind == Instant {
			return Type{}, unknownType(whole)
		}
		types = append(types, part)
	}
	switch {
	case !p.skip(">"):
	case word == "array" && len(types) == 1:
		return ArrayOf(types[0]), nil
	case word == "map" && len(types) == 2:
		return MapOf(types[0], types[1]), nil
	case word == "struct" && !slices.Contains(names, ""):
		return StructOf(names, types...), nil
	}
	return Type{}, unknownType(whole)
}
