package serde

import (
	"slices"

	"github.com/tezling/tezling/internal/base/murmur"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/packed"
	"github.com/tezling/tezling/internal/sql/hashes"
)

// HashKey returns the hash of a key's bytes, without their tag.
func HashKey(key []byte) int32 { return murmur.Sum32(key, 0) }

// CanHash reports whether [HashColumns] takes a type. Java's hash of a binary value takes in its buffer's spare bytes.
func CanHash(t columnar.Type) bool {
	return !t.Has(func(part columnar.Type) bool {
		return slices.Contains([]columnar.Kind{columnar.Binary, columnar.DayTime, columnar.YearMonth, columnar.Map}, part.Kind)
	})
}

// HashColumns returns the hash of one row under bucketing version 2, in one of Hive's engines.
func HashColumns(vectors []*columnar.Vector, row columnar.Row, vectorized bool) (hash int32) {
	for _, v := range vectors {
		hash = 31*hash + hashColumn(v, row, vectorized)
	}
	return hash
}

func hashColumn(v *columnar.Vector, row columnar.Row, vectorized bool) int32 {
	switch {
	case v.IsNull(row):
		return 0
	case v.Type.Kind == columnar.Timestamp, v.Type.Kind == columnar.Instant:
		var room [24]byte
		return murmur.Sum32(appendTimestamp(room[:0], v.Int128(row)), murmur.Seed)
	case v.Type.Kind.IsNested():
		return hashItems(v.Type, v.Strings[row], vectorized)
	}
	return hashes.Column(v, row, vectorized)
}

func hashItems(t columnar.Type, items string, vectorized bool) (hash int32) {
	var cell packed.Cell
	for i, item := range packed.All(items) {
		hash = 31*hash + hashColumn(cell.With(t.Part(i), item), 0, vectorized)
	}
	return hash
}

// HashOldColumns returns the hash of one row under bucketing version 1.
func HashOldColumns(vectors []*columnar.Vector, row columnar.Row) (hash int32) {
	for _, v := range vectors {
		hash = 31*hash + hashes.OldColumn(v, row)
	}
	return hash
}
