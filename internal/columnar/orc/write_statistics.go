package orc

import (
	"cmp"
	"math"
	"strings"
	"unicode/utf8"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/convert"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/wire/pb/orcpb"
)

// tally is the statistics of a column in some rows.
type tally struct {
	values  int64
	hasNull bool
	columnar.Span
	sum      int64   // the booleans that are true, or the bytes of strings
	floatSum float64 // by which readers know of a NaN
}

func newTally() tally { return tally{Span: columnar.NoValues} }

func (t *tally) add(other *tally) {
	t.values += other.values
	t.hasNull = t.hasNull || other.hasNull
	t.sum += other.sum
	t.floatSum += other.floatSum
	t.Join(other.Span)
}

// statistics gives every column the part for its type, even without values, since Java cannot merge files otherwise.
func (c *columnWriter) statistics(t *tally) []byte {
	stats := &orcpb.ColumnStatistics{NumberOfValues: new(uint64(t.values)), HasNull: &t.hasNull}
	low, high := bounded(t, func(x columnar.Value) int64 { return int64(x.Int.Lo) })
	switch family(c.Kind) {
	case columnar.Boolean:
		stats.Booleans = &orcpb.BucketStatistics{Count: []uint64{uint64(t.sum)}}
	case columnar.BigInt:
		stats.Integers = &orcpb.IntegerStatistics{Minimum: low, Maximum: high}
	case columnar.Date:
		stats.Dates = &orcpb.IntegerStatistics{Minimum: low, Maximum: high}
	case columnar.Double:
		stats.Doubles = &orcpb.DoubleStatistics{Sum: &t.floatSum}
		stats.Doubles.Minimum, stats.Doubles.Maximum = bounded(t, func(x columnar.Value) float64 { return x.Float })
		// Hive's AM skips stripes without a look at the sum, and takes NaN for the highest number.
		if math.IsNaN(t.Low.Float) {
			stats.Doubles.Minimum = new(math.Inf(-1))
		}
	case columnar.Timestamp:
		stats.Timestamps = new(orcpb.TimestampStatistics)
		stats.Timestamps.MinimumUtc, stats.Timestamps.MaximumUtc = bounded(t, func(x columnar.Value) int64 { return millisOf(x.Int) })
	case columnar.Decimal:
		stats.Decimals = new(orcpb.StringStatistics)
		if t.values > 0 {
			stats.Decimals.Minimum, stats.Decimals.Maximum = appendDecimal(nil, t.Low.Int, c.Scale), appendDecimal(nil, t.High.Int, c.Scale)
		}
	case columnar.String:
		stats.Strings = t.stringBounds()
		if c.format.ForOldReaders {
			unmarkBounds(stats.Strings)
		}
	case columnar.Binary:
		stats.Binaries = &orcpb.BinaryStatistics{TotalLength: &t.sum}
	case columnar.Array, columnar.Map:
		stats.Collections = []byte{}
	}
	return marshal(stats)
}

func marshal(message proto.Message) []byte {
	encoded, _ := proto.Marshal(message) // no field is required, or must be UTF-8
	return encoded
}

func bounded[T any](t *tally, as func(columnar.Value) T) (low, high *T) {
	if t.values == 0 {
		return nil, nil
	}
	return new(as(t.Low)), new(as(t.High))
}

func appendDecimal(dst []byte, x decimal.Int128, scale int) []byte {
	digits, scale := x.Trim(scale)
	return digits.Append(dst, scale)
}

func millisOf(x decimal.Int128) int64 {
	seconds, nanos := convert.SplitTimestamp(x)
	return seconds*1000 + nanos/1e6
}

// stringBounds widens a bound that is long, or that Java could not make a String of.
func (t *tally) stringBounds() *orcpb.StringStatistics {
	stats := new(orcpb.StringStatistics)
	if t.values == 0 {
		return stats
	}
	stats.TotalLength = &t.sum
	if low := plainPrefix(t.Low.String); low == t.Low.String {
		stats.Minimum = append([]byte{}, low...)
	} else {
		stats.LowerBound = append([]byte{}, low...)
	}
	high := plainPrefix(t.High.String)
	last := strings.LastIndexFunc(high, func(r rune) bool { return r < math.MaxInt8 })
	switch {
	case high == t.High.String:
		stats.Maximum = append([]byte{}, high...)
	case last >= 0:
		stats.UpperBound = append([]byte(high[:last]), high[last]+1)
	default:
		stats.UpperBound = []byte("\uFFFF\uFFFF")
	}
	return stats
}

func unmarkBounds(stats *orcpb.StringStatistics) {
	if stats.LowerBound != nil {
		stats.Minimum, stats.LowerBound = stats.LowerBound, nil
	}
	if stats.UpperBound != nil {
		stats.Maximum, stats.UpperBound = stats.UpperBound, nil
	}
}

func plainPrefix(text string) string {
	for i, r := range text {
		if _, size := utf8.DecodeRuneInString(text[i:]); i+size >= longBound || r == utf8.RuneError && size == 1 {
			return text[:i]
		}
	}
	return text
}

// rawSize is Hive's estimate of the heap that the values would take as Java's objects.
func (t *tally) rawSize(kind columnar.Kind) int64 {
	const stringObject = 84
	switch {
	case t.values == 0 || kind.IsNested():
		return 0
	case kind == columnar.Binary:
		return t.sum
	case family(kind) == columnar.String:
		return t.values * (stringObject + t.sum/t.values)
	}
	return t.values * cmp.Or(objectSizes[kind], 4)
}

var objectSizes = map[columnar.Kind]int64{
	columnar.BigInt: 8, columnar.Double: 8, columnar.Decimal: 112, columnar.Date: 56, columnar.Timestamp: 40,
}
