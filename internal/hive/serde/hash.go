package serde

import (
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/hashes"
)

// HashKey returns the hash of a key's bytes, without their tag.
func HashKey(key []byte) int32 { return hashes.Murmur32(key, 0) }

// CanHash reports whether [HashColumns] takes a kind. Java's hash of a binary value takes in its buffer's spare bytes.
func CanHash(kind columnar.Kind) bool {
	return kind != columnar.Binary && kind != columnar.DayTime && kind != columnar.YearMonth
}

// HashColumns returns the hash of one row under bucketing version 2, in one of Hive's engines.
func HashColumns(vectors []*columnar.Vector, row columnar.Row, vectorized bool) (hash int32) {
	for _, v := range vectors {
		hash *= 31
		switch {
		case v.IsNull(row):
		case v.Type.Kind == columnar.Timestamp:
			var room [24]byte
			hash += hashes.Murmur32(appendTimestamp(room[:0], v.Int128(row)), hashes.Seed)
		default:
			hash += hashes.Column(v, row, vectorized)
		}
	}
	return hash
}

// HashOldColumns returns the hash of one row under bucketing version 1.
func HashOldColumns(vectors []*columnar.Vector, row columnar.Row) (hash int32) {
	for _, v := range vectors {
		hash *= 31
		if !v.IsNull(row) {
			hash += hashes.OldColumn(v, row)
		}
	}
	return hash
}
