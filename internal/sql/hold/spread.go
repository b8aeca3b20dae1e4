package hold

import (
	"hash/maphash"

	"github.com/tezling/tezling/internal/columnar"
)

// Spread sets hashes[row] to a hash of each row's key, which is the same for keys that a [Table] matches.
// Each level gives another.
func Spread(keys []*columnar.Vector, rows []columnar.Row, level int, hashes []uint64) {
	for _, row := range rows {
		hash := mix(wordSeed, int64(level)+1)
		for _, v := range keys {
			hash = mix(hash, wordOf(v, row))
		}
		hashes[row] = mix(hash, 0)
	}
}

func wordOf(v *columnar.Vector, row columnar.Row) int64 {
	switch {
	case v.IsNull(row):
		return nullWord
	case v.Strings != nil:
		return int64(maphash.String(stringSeed, v.Strings[row]))
	case v.Floats != nil:
		return floatWord(v, row)
	}
	return v.Ints[row]
}
