package hold

import "github.com/tezling/tezling/internal/columnar"

// Groups numbers the different keys of a GROUP BY from 0. NULL is a value like any other.
type Groups struct {
	alloc   Alloc
	encoder *encoder
	table   wordTable
}

// NewGroups returns a set of keys that have at least one column. It must be freed. Unless it is
// wide it is faster, but refuses some rare values with [ErrNarrow].
func NewGroups(alloc Alloc, types []columnar.Type, wide bool) *Groups {
	s := newShape(types, true, func(columnar.Type) bool { return wide })
	return &Groups{alloc: alloc, encoder: newEncoder(alloc, s), table: wordTable{width: s.width}}
}

// Len returns the number of keys.
func (g *Groups) Len() int { return g.table.count }

// Add sets ids[row] to the number of each row's key. After an error no key has been added.
func (g *Groups) Add(vectors []*columnar.Vector, rows []columnar.Row, ids []int32) error {
	words, err := g.encoder.encode(vectors, rows, true)
	if err != nil {
		return err
	}
	err = g.table.reserve(g.alloc, len(rows))
	if err != nil {
		return err
	}
	g.table.number(words, rows, ids, true)
	return nil
}

// Keys fills the first n rows of a vector with a column of the keys from first on.
func (g *Groups) Keys(column, first, n int, into *columnar.Vector) {
	width := g.table.width
	g.encoder.decode(column, g.table.keys.Items[first*width:][:n*width], into)
}

// Reset forgets the keys, and keeps the memory.
func (g *Groups) Reset() {
	g.table.reset()
	g.encoder.eachSet((*stringSet).reset)
	g.encoder.forget()
}

// Free forgets the keys, and gives all memory back. The set may be used again.
func (g *Groups) Free() {
	g.table.free()
	g.encoder.eachSet((*stringSet).free)
	g.encoder.free()
}
