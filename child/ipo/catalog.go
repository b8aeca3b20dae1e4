package ipo

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
)

// Twin is the Go counterpart of a Java class, such as a [NewProcessor].
type Twin interface {
	// Kind names the role in lower-case words, such as "input format". It is
	// called on the type's zero value too.
	Kind() string
}

// Catalog is the allow-list: the class names that Go can stand in for. The zero
// value is empty. Fill it before the container starts; lookups may then run
// concurrently.
type Catalog struct {
	twins map[entry]Twin
}

type entry struct{ kind, class string }

// Add registers a twin, replacing any of the same kind and class.
func (c *Catalog) Add(class string, twin Twin) {
	if c.twins == nil {
		c.twins = make(map[entry]Twin)
	}
	c.twins[entry{twin.Kind(), class}] = twin
}

// All yields each class name with its twin, ordered by kind and name.
func (c *Catalog) All() iter.Seq2[string, Twin] {
	return func(yield func(string, Twin) bool) {
		byKind := func(a, b entry) int { return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.class, b.class)) }
		for _, e := range slices.SortedFunc(maps.Keys(c.twins), byKind) {
			if !yield(e.class, c.twins[e]) {
				return
			}
		}
	}
}

// Find returns the twin of a class. If there is none of T's kind, the error is
// an [*Unsupported] whose code is the kind in upper case, such as INPUT_FORMAT.
func Find[T Twin](c *Catalog, class string) (T, error) {
	var zero T
	kind := zero.Kind()
	twin, ok := c.twins[entry{kind, class}].(T)
	if !ok {
		code := strings.ToUpper(strings.ReplaceAll(kind, " ", "_"))
		return zero, Unsupportedf(code, "the %s %s has no Go twin", kind, class)
	}
	return twin, nil
}
