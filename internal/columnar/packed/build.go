package packed

import (
	"errors"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
)

// MaxSize is the most bytes of one nested value that is read from a file.
const MaxSize = 256 << 20

var errTooLarge = errors.New("an array, a map or a struct takes more than 256 MiB")

// Builder makes the nested values of a batch, one after the other.
type Builder struct {
	Items []byte // of the value that is being made

	account *memory.Account
	scratch *columnar.Scratch
	allowed int
}

// NewBuilder returns a builder whose values are counted in a store.
func NewBuilder(store *columnar.Store) *Builder {
	return &Builder{account: store.Account(), scratch: store.Scratch(), allowed: 64 << 10}
}

// Reset begins a new batch, whose values overwrite those of the last.
func (b *Builder) Reset() {
	b.scratch.Reset()
	b.Items = b.Items[:0]
}

// Check returns an error if the value has outgrown its limit or the ledger. A loop whose length comes from a file calls it.
func (b *Builder) Check() error {
	switch {
	case len(b.Items) <= b.allowed:
		return nil
	case len(b.Items) > MaxSize:
		return errTooLarge
	}
	b.allowed = min(2*len(b.Items), MaxSize)
	return b.account.Fits(memory.Vectors, 2*int64(b.allowed))
}

// Keep ends a value, and stores it in a row.
func (b *Builder) Keep(v *columnar.Vector, row columnar.Row) (err error) {
	v.Strings[row], err = b.scratch.Copy(columnar.Borrow(b.Items))
	b.Items = b.Items[:0]
	return err
}

// Cell is a vector of one row. It lets code that works on vectors read and write items.
type Cell struct {
	vector     columnar.Vector
	ints, high [1]int64
	floats     [1]float64
	strings    [1]string
	nulls      [1]bool
}

// As returns the cell as an empty vector of a type.
func (c *Cell) As(t columnar.Type) *columnar.Vector {
	v := &c.vector
	v.Type, v.Nulls, v.Ints, v.High, v.Floats, v.Strings = t, c.nulls[:], nil, nil, nil, nil
	v.Reset()
	switch t.Kind.Layout() {
	case columnar.InFloats:
		v.Floats = c.floats[:]
	case columnar.InStrings:
		v.Strings = c.strings[:]
	default:
		v.Ints, v.High = c.ints[:], c.high[:]
	}
	return v
}

// With returns the cell as a vector whose row 0 is an item.
func (c *Cell) With(t columnar.Type, item Item) *columnar.Vector {
	v := c.As(t)
	item.Store(v, 0)
	return v
}
