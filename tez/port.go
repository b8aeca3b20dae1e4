package tez

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/tez/internal/format"
)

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
	p.read = true
	if p.task.stopped.Load() {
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
