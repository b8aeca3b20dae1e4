package hive

import (
	"errors"
	"strconv"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

// keyBuckets puts each row's bucket into its key, so that a reducer gets the rows of a file together.
type keyBuckets struct {
	position          int
	count             int32
	isOld, vectorized bool
	numbers           []int32
	texts             *columnar.Vector
	names             map[int]string
}

func (t *task) keyBuckets(send *hivepb.Send, keyTypes []columnar.Type) (*keyBuckets, error) {
	b := &keyBuckets{
		position: len(send.GetPartitionColumns()), count: send.GetBuckets(), names: make(map[int]string),
		isOld: send.GetSpread() == hivepb.Send_BY_OLD_COLUMNS, vectorized: t.Mode.Vectorized,
	}
	if b.count < 1 || b.position >= len(keyTypes) || keyTypes[b.position].Kind != columnar.String || send.GetSpread() < hivepb.Send_BY_COLUMNS {
		return nil, errors.New("a key has no place for its bucket")
	}
	b.numbers, b.texts = columnar.Slice[int32](t.Store), t.Store.Vector(keyTypes[b.position])
	return b, nil
}

func (b *keyBuckets) fill(columns []*columnar.Vector, rows []columnar.Row) {
	for _, row := range rows {
		bucket := bucketOf(columns, row, b.isOld, b.vectorized, b.count)
		if b.names[bucket] == "" {
			b.names[bucket] = strconv.Itoa(bucket)
		}
		b.numbers[row], b.texts.Strings[row] = int32(bucket), b.names[bucket]
	}
}
