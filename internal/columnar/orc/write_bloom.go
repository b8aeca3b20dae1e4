package orc

import (
	"math"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/base/murmur"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/wire/pb/orcpb"
)

// bloomShape returns the bytes of a row group's filter, and how many bits a value sets.
func bloomShape(entries int, falsePositives float64) (size int, perValue uint32) {
	bits := int(-float64(entries) * math.Log(falsePositives) / (math.Ln2 * math.Ln2))
	bits += 64 - bits%64
	return bits / 8, uint32(max(1, math.Round(float64(bits)/float64(entries)*math.Ln2)))
}

// addToBloom adds rows that are not NULL.
func addToBloom(filter *orcpb.BloomFilter, v *columnar.Vector, rows []columnar.Row) {
	size, perValue := uint32(8*len(filter.Bits)), int32(filter.GetHashFunctions())
	var text []byte
	for _, row := range rows {
		var hash uint64
		switch {
		case v.Strings != nil:
			hash = murmur.Sum64(columnar.Bytes(v.Strings[row]))
		case v.Floats != nil:
			hash = mix(int64(javalang.DoubleBits(v.Floats[row])))
		case v.Type.Kind == columnar.Decimal:
			text = appendDecimal(text[:0], v.Int128(row), v.Type.Scale)
			hash = murmur.Sum64(text)
		case v.Type.Kind == columnar.Timestamp:
			hash = mix(millisOf(v.Int128(row)))
		default:
			hash = mix(v.Ints[row])
		}
		for i := range perValue {
			sum := int32(hash) + (i+1)*int32(hash>>32)
			bit := uint32(sum^sum>>31) % size
			filter.Bits[bit/8] |= 1 << (bit % 8)
		}
	}
}

// mix is Thomas Wang's hash of 64 bits, with the signed shifts of Java.
func mix(n int64) uint64 {
	n = ^n + n<<21
	n = (n ^ n>>24) * 265
	n = (n ^ n>>14) * 21
	n ^= n >> 28
	return uint64(n + n<<31)
}
