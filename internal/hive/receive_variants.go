package hive

import (
	"errors"
	"slices"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/hive/plan"
	"github.com/tezling/tezling/internal/hive/serde"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

// variant is one member of the union that ends a key. Hive sends a row once for each DISTINCT aggregate,
// with that aggregate's arguments there, so that the shuffle sorts them.
type variant struct {
	label   int64
	key     serde.Key
	vectors []*columnar.Vector // whether a row is of this variant, and then its columns
	rows    []columnar.Row
}

func (r *receiver) addVariants(exported *hivepb.Edge) error {
	last := len(r.keyTypes) - 1
	for _, v := range exported.GetVariants() {
		if last < 0 || r.keyTypes[last].Kind != columnar.SmallInt {
			return errors.New("a key with variants has no label")
		}
		types, err := plan.Types(v.GetTypes())
		if err != nil {
			return err
		}
		key, err := r.task.keyLayout(types, slices.Repeat(exported.GetOrders()[last:], len(types)))
		if err != nil {
			return err
		}
		added := variant{label: int64(v.GetLabel()), key: key, rows: columnar.Slice[columnar.Row](r.task.Store)}
		for _, t := range slices.Insert(types, 0, columnar.Type{Kind: columnar.Boolean}) {
			added.vectors = append(added.vectors, r.task.Store.Vector(t))
		}
		r.variants, r.vectors = append(r.variants, added), append(r.vectors, added.vectors...)
	}
	return nil
}

// decodeVariant goes on where the common columns of the keys end.
func (r *receiver) decodeVariant(v *variant, rows []columnar.Row) error {
	labels, present := r.vectors[len(r.keyTypes)-1].Ints, v.vectors[0]
	present.Reset()
	v.rows = v.rows[:0]
	for _, row := range rows {
		if labels[row] == v.label {
			v.rows = append(v.rows, row)
			present.Ints[row] = 1
		}
	}
	err := v.key.Read(r.unread, v.rows, v.vectors[1:], r.scratch)
	for _, row := range rows {
		if labels[row] == v.label {
			continue
		}
		for _, vector := range v.vectors {
			vector.SetNull(row)
		}
	}
	return err
}
