package tez

import (
	"errors"
	"fmt"
	"maps"
	"reflect"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/shuffle"
	"github.com/tezling/tezling/tez/internal/table"
	"github.com/tezling/tezling/tez/internal/totalorder"
)

// registry holds struct types by name. It is never changed once it is shared.
type registry map[string]reflect.Type

func (r registry) with(values []any) (_ registry, err error) {
	next := make(registry)
	maps.Copy(next, r)
	for _, v := range values {
		err = errors.Join(err, next.add(v))
	}
	return next, err
}

func (r registry) add(v any) error {
	value, err := structOf(v)
	if err != nil {
		return err
	}
	t, name := value.Type(), className(v)
	if other, ok := r[name]; ok && other != t {
		return fmt.Errorf("two types are named %s, in %s and in %s", name, other.PkgPath(), t.PkgPath())
	}
	r[name] = t
	switch fresh := reflect.New(t).Interface(); fresh.(type) {
	case Processor, Chooser:
		_, err = fieldsOf(fresh)
	case CustomInput, CustomOutput:
	default:
		_, combines := reflect.TypeOf(fresh).MethodByName("Combine")
		if _, partitions := reflect.TypeOf(fresh).MethodByName("Partition"); !combines && !partitions && !isSplitSource(t) {
			err = fmt.Errorf("%s is no Processor, Chooser, Combiner, Partitioner, SplitSource, CustomInput or CustomOutput", name)
		}
	}
	return err
}

// adapter makes twins of values whose methods take a field's key and value types.
// Reflection cannot instantiate generic code, but a processor's fields have.
type adapter interface {
	// Each returns nil if t does not fit the field.
	combinerTwin(t reflect.Type) shuffle.Combiner
	partitionerTwin(t reflect.Type) shuffle.Partitioner
}

func (r registry) catalog() *ipo.Catalog {
	catalog := new(ipo.Catalog)
	addPrintableFloats(catalog)
	catalog.Add(groupPartitioner, shuffle.Partitioner(byGroup))
	totalorder.Register(catalog)
	table.Register(catalog)
	var adapters []namedField
	for name, t := range r {
		fresh := reflect.New(t).Interface()
		if _, ok := fresh.(Processor); ok {
			catalog.Add(name, processorTwin(t))
			fields, _ := fieldsOf(fresh) // add has accepted them
			adapters = append(adapters, fields...)
		}
		if _, ok := fresh.(Chooser); ok {
			catalog.Add(name+chooserSuffix, chooserTwin(t))
		}
		if _, ok := fresh.(CustomInput); ok {
			catalog.Add(name, ipo.NewInput(customTwin(t, CustomInput.NewInput)))
		}
		if isSplitSource(t) {
			catalog.Add(name+splitsSuffix, splitsTwin(t))
		}
		if _, ok := fresh.(CustomOutput); ok {
			catalog.Add(name, ipo.NewOutput(customTwin(t, CustomOutput.NewOutput)))
		}
	}
	for name, t := range r {
		for _, a := range adapters {
			if twin := a.combinerTwin(t); twin != nil {
				catalog.Add(name, twin)
			}
			if twin := a.partitionerTwin(t); twin != nil {
				catalog.Add(name, twin)
			}
		}
	}
	return catalog
}
