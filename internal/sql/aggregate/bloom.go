package aggregate

import (
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/hashes"
	"github.com/tezling/tezling/internal/sql/hold"
)

// maxBloomEntries is above Hive's own default limit, and keeps a filter below 2 GiB.
const maxBloomEntries = 1 << 31

// bloom serves a semijoin, which has one group.
type bloom struct {
	setup
	bytes hold.Array[byte]
}

func newBloom(s setup) States { return &bloom{setup: s} }

// Reserve also merges, since only it can report a filter of another size.
func (b *bloom) Reserve(_ int, v *columnar.Vector, rows []columnar.Row) error {
	if len(b.bytes.Items) == 0 {
		err := b.bytes.Pad(b.alloc, hashes.BloomSize(b.Entries))
		if err != nil {
			return err
		}
		hashes.NewBloom(b.bytes.Items, b.Entries)
	}
	for _, row := range rows {
		if !b.Merges || v.IsNull(row) {
			continue
		}
		err := hashes.Bloom(b.bytes.Items).Merge(columnar.Bytes(v.Strings[row]))
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *bloom) Add(_ []int32, v *columnar.Vector, rows []columnar.Row) {
	if b.Merges {
		return
	}
	for _, row := range rows {
		hashes.Bloom(b.bytes.Items).Add(v, row)
	}
}

func (b *bloom) Results(_, _ int, into *columnar.Vector) {
	into.Strings[0] = columnar.Borrow(b.bytes.Items)
}

func (b *bloom) Reset() { b.bytes.Reset() }

func (b *bloom) Free() { b.bytes.Free() }
