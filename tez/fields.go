package tez

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/tezling/tezling/child/ipo"
)

// field is a pointer to a processor's field that stands for an input or output.
// The pointer is its identity.
type field interface {
	kind() fieldKind
	schema() (ipo.Schema, error)
	// bind connects the field for one task.
	bind(binding) error
	adapter
}

type fieldKind int

const (
	inField fieldKind = iota
	groupsField
	sortedGroupsField
	tableField
	outField
)

func (k fieldKind) String() string {
	return [...]string{"In", "Groups", "SortedGroups", "Table", "Out"}[k]
}

type namedField struct {
	field
	name string // in Go
	edge string // of its input or output, unless the payload says otherwise
}

// fieldsOf lists the inputs and outputs of a processor, with those of the structs
// that it embeds.
func fieldsOf(p any) (fields []namedField, err error) {
	v, err := structOf(p)
	if err != nil {
		return nil, err
	}
	for _, f := range members(v.Type()) {
		switch {
		case !isField(f.Type) && holdsField(f.Type):
			err = errors.Join(err, fmt.Errorf("%s.%s: an input or output must be a field by itself, not within a %v", className(p), f.Name, f.Type))
		case !isField(f.Type):
		case !f.IsExported():
			err = errors.Join(err, fmt.Errorf("%s.%s: an input or output must be exported", className(p), f.Name))
		case slices.ContainsFunc(fields, func(other namedField) bool { return other.name == f.Name }):
			err = errors.Join(err, fmt.Errorf("%s has two fields named %s", className(p), f.Name))
		default:
			found := v.FieldByIndex(f.Index).Addr().Interface().(field)
			if _, bad := found.schema(); bad != nil {
				err = errors.Join(err, fmt.Errorf("%s.%s: %w", className(p), f.Name, bad))
			}
			fields = append(fields, namedField{found, f.Name, cmp.Or(f.Tag.Get("tez"), f.Name)})
		}
	}
	return fields, err
}

// members lists a struct's fields, with an embedded struct's in its place.
func members(t reflect.Type) (all []reflect.StructField) {
	for f := range t.Fields() {
		if !f.Anonymous || f.Type.Kind() != reflect.Struct || isField(f.Type) || !holdsField(f.Type) && f.IsExported() {
			all = append(all, f)
			continue
		}
		for _, inner := range members(f.Type) {
			inner.Index = slices.Concat(f.Index, inner.Index)
			all = append(all, inner)
		}
	}
	return all
}

func isField(t reflect.Type) bool {
	// A user's struct that embeds one has its methods too.
	return t.PkgPath() == reflect.TypeFor[Task]().PkgPath() && reflect.PointerTo(t).Implements(reflect.TypeFor[field]()) &&
		t.Field(0).Type.PkgPath() == t.PkgPath() && !t.Field(0).IsExported()
}

func holdsField(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return isField(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if isField(f.Type) || holdsField(f.Type) {
				return true
			}
		}
	}
	return false
}
