package tez

import (
	"cmp"
	"context"
	"fmt"
	"reflect"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/shuffle"
	"github.com/tezling/tezling/tez/internal/usercode"
)

// Combiner condenses the values of a key on an ordered edge, so that less is
// spilled and sent. It is a struct whose exported fields are its parameters,
// registered with [Init].
type Combiner[K, V any] interface {
	// Combine returns one value in place of some. It may be called for any share
	// of a key's values, on its own results, or never. The result must not borrow
	// from the values: copy a Text that may be returned.
	Combine(key K, values *Values[V]) V
}

const (
	combinerKey           = "tez.runtime.combiner.class"
	combinerParametersKey = "tezling.combiner.parameters"
)

// combinerSettings returns what both ends of an edge need to run a [Combiner].
func combinerSettings(c any) (map[string]string, error) {
	payload, err := payloadOf(c, nil)
	return map[string]string{combinerKey: className(c), combinerParametersKey: string(payload)}, err
}

func (*port[K, V]) combinerTwin(t reflect.Type) shuffle.Combiner {
	if !reflect.PointerTo(t).Implements(reflect.TypeFor[Combiner[K, V]]()) {
		return nil
	}
	return func(c shuffle.Combining) (shuffle.Combine, error) {
		user, _, err := instantiate(t, []byte(c.Conf.Get(combinerParametersKey, "")))
		var in, out port[K, V]
		if err = cmp.Or(err, in.bind(binding{}), out.bind(binding{})); err == nil {
			err = accepts(in.classes(), c.Schema)
		}
		if err != nil {
			return nil, fmt.Errorf("the combiner %v: %w", t, err)
		}
		var buffer []byte
		return func(ctx context.Context, groups ipo.GroupReader, w ipo.Writer) (err error) {
			defer usercode.Recover(&err)
			task, end := newTask(ctx, c.Context)
			defer end()
			combiner := user.(Combiner[K, V])
			values := &Values[V]{binding: binding{task: task, name: t.String()}, reader: groups, coder: in.value}
			in.value.Failed, out.value.Failed = task.fail, task.fail
			for serialized, ok := groups.NextKey(); ok; serialized, ok = groups.NextKey() {
				key := in.key.Decode(serialized)
				if err := in.key.Err(); err != nil {
					return err
				}
				values.ended = false
				buffer = out.value.Append(buffer[:0], combiner.Combine(key, values))
				if !values.sound() {
					return task.Err()
				}
				if err := w.Write(serialized, buffer); err != nil {
					return err
				}
			}
			return cmp.Or(groups.Err(), in.value.Err(), out.value.Err())
		}, nil
	}
}
