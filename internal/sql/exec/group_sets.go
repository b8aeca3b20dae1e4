package exec

import (
	"slices"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

// Sets describes GROUPING SETS, ROLLUP or CUBE: each row is added once for each set.
type Sets struct {
	// At is the position of the key that holds a set's id. The keys before it are those that a set may leave out.
	At int
	// IDs have a bit for each key that is left out, with the lowest for the last.
	IDs []int64
	// TotalOfNothing says that the set which leaves all keys out yields its row even for no input.
	TotalOfNothing bool
}

// total returns the id of the set that leaves all keys out.
func (s Sets) total() int64 { return 1<<s.At - 1 }

// setKeys turns a batch's keys into those of one set.
type setKeys struct {
	Sets
	nulls, keys []*columnar.Vector
	id          *columnar.Vector
}

func (q *Query) setKeys(sets Sets, types []columnar.Type) *setKeys {
	s := &setKeys{Sets: sets, id: q.Store.Vector(types[sets.At])}
	for _, t := range types[:sets.At] {
		s.nulls = append(s.nulls, q.nulls(t))
	}
	return s
}

func (q *Query) nulls(t columnar.Type) *columnar.Vector {
	v := q.Store.Vector(t)
	v.Fill(columnar.Value{Null: true})
	return v
}

func (s *setKeys) of(id int64, keys []*columnar.Vector, rows []columnar.Row) []*columnar.Vector {
	s.keys = append(s.keys[:0], keys...)
	for i, null := range s.nulls {
		if id>>(s.At-1-i)&1 != 0 {
			s.keys[i] = null
		}
	}
	for _, row := range rows {
		s.id.Ints[row] = id
	}
	s.keys[s.At] = s.id
	return s.keys
}

// emitTotal yields the row of the grand total over no input, if a set asks for one.
func (g *grouping) emitTotal(sets Sets) error {
	if !sets.TotalOfNothing || !slices.Contains(sets.IDs, sets.total()) {
		return nil
	}
	err := g.reserve(1, nil)
	if err != nil {
		return err
	}
	return g.emit(1, func(column, _, _ int, into *columnar.Vector) {
		into.Fill(columnar.Value{Null: column != sets.At, Int: decimal.From(sets.total())})
	})
}
