package tez

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/tez/internal/format"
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

// binding is a field's place in a running task.
type binding struct {
	task   *Task
	name   string
	source *ipo.Source
	sinks  []*ipo.Sink
}

// port is what all fields have in common.
type port[K, V any] struct {
	binding
	key   *format.Coder[K]
	value *format.Coder[V]
	read  bool
}

func (*port[K, V]) schema() (ipo.Schema, error) {
	var p port[K, V]
	if err := p.bind(binding{}); err != nil {
		return ipo.Schema{}, err
	}
	return p.classes(), nil
}

func (p *port[K, V]) classes() ipo.Schema { return ipo.Schema{Key: p.key.Class, Value: p.value.Class} }

func (p *port[K, V]) bind(l binding) error {
	key, keyErr := format.For[K]()
	value, valueErr := format.For[V]()
	*p = port[K, V]{binding: l, key: key, value: value}
	if err := cmp.Or(keyErr, valueErr); err != nil || l.task == nil {
		return err
	}
	key.Failed = func(err error) { l.task.fail(named(l.name, err)) }
	value.Failed = key.Failed
	return nil
}

func (b *binding) mustBeBound() {
	if b.task == nil {
		panic("tez: an input or output is used outside its processor's Run")
	}
}

// check fails the task at an error, and reports whether there was none.
func (b *binding) check(err error) bool {
	if err != nil {
		b.task.fail(named(b.name, err))
	}
	return err == nil
}

// sound reports whether the task may go on. A coder's error has stopped it.
func (b *binding) sound() bool { return !b.task.stopped.Load() }

// open waits for an input's records. It returns nil if the task has failed.
func (p *port[K, V]) open() ipo.Records {
	p.mustBeBound()
	if p.read {
		p.check(errors.New("an input can be read only once"))
	}
	if p.read = true; p.task.stopped.Load() {
		return nil
	}
	records, err := p.source.Open()
	if !p.check(err) || !p.check(accepts(p.classes(), records.Schema())) {
		return nil
	}
	return records
}

// openGroups is open for an input that must be grouped.
func (p *port[K, V]) openGroups() ipo.GroupReader {
	records := p.open()
	groups, ok := records.(ipo.GroupReader)
	if !ok && records != nil {
		p.check(fmt.Errorf("the input %q is not grouped by key; read it with a tez.In, or use an ordered edge", p.source.Name))
	}
	return groups
}

// accepts compares a field's classes with an input's, which names none if it has no split.
func accepts(want, got ipo.Schema) error {
	if cmp.Or(got.Key, want.Key) != want.Key || cmp.Or(got.Value, want.Value) != want.Value {
		return fmt.Errorf("%w: the field takes keys of %s and values of %s, but the input has %s and %s", ipo.ErrFatal, want.Key, want.Value, got.Key, got.Value)
	}
	return nil
}
