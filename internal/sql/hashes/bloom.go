package hashes

import (
	"encoding/binary"
	"errors"
	"math"
	"time"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/base/murmur"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

// Bloom is Hive's BloomKFilter as it crosses an edge. A value sets some bits, all in one block of eight words:
//
//	how many bits(1)  how many words(4)  word(8)...      all big-endian
type Bloom []byte

const bloomHeader, blockSize = 5, 64

var errBloom = errors.New("a Bloom filter is damaged, or of another size than the plan says")

// bloomShape returns the bits for each value and the words in all, for a false positive in twenty.
func bloomShape(entries int64) (perValue byte, words int) {
	bits := math.Trunc(-float64(entries) * math.Log(float64(float32(0.05))) / (math.Log(2) * math.Log(2)))
	words = int(math.Ceil(bits / 64))
	return byte(max(1, math.Round(bits/float64(entries)*math.Log(2)))), words + 8 - words%8
}

// BloomSize returns the bytes of a filter for so many values.
func BloomSize(entries int64) int {
	_, words := bloomShape(entries)
	return bloomHeader + 8*words
}

// NewBloom makes an empty filter of [BloomSize] zeros.
func NewBloom(zeros []byte, entries int64) Bloom {
	perValue, words := bloomShape(entries)
	zeros[0] = perValue
	binary.BigEndian.PutUint32(zeros[1:], uint32(words))
	return zeros
}

// ParseBloom checks a filter, and does not copy it.
func ParseBloom(b []byte) (Bloom, error) {
	size := len(b) - bloomHeader
	if size <= 0 || size%blockSize != 0 || int64(binary.BigEndian.Uint32(b[1:]))*8 != int64(size) {
		return nil, errBloom
	}
	return b, nil
}

// Merge adds the values of another filter.
func (f Bloom) Merge(other []byte) error {
	if len(other) != len(f) || string(other[:bloomHeader]) != string(f[:bloomHeader]) {
		return errBloom
	}
	for i := bloomHeader; i < len(f); i += 8 {
		binary.NativeEndian.PutUint64(f[i:], binary.NativeEndian.Uint64(f[i:])|binary.NativeEndian.Uint64(other[i:]))
	}
	return nil
}

// Add adds a value that is not NULL.
func (f Bloom) Add(v *columnar.Vector, row columnar.Row) {
	block, a, b := f.locate(v, row)
	for i := range int32(f[0]) {
		at, bit := bitOf(a + (i+2)*b)
		block[at] |= bit
	}
}

// MayHave reports whether a value that is not NULL may have been added.
func (f Bloom) MayHave(v *columnar.Vector, row columnar.Row) bool {
	block, a, b := f.locate(v, row)
	var missing byte
	for i := range int32(f[0]) {
		at, bit := bitOf(a + (i+2)*b)
		missing |= bit &^ block[at]
	}
	return missing == 0
}

func (f Bloom) locate(v *columnar.Vector, row columnar.Row) (block *[blockSize]byte, a, b int32) {
	hash := bloomHash(v, row)
	a, b = int32(hash), int32(hash>>32)
	blocks := uint32((len(f) - bloomHeader) / blockSize)
	return (*[blockSize]byte)(f[bloomHeader+int(folded(a+b)%blocks)*blockSize:]), a, b
}

// folded complements a negative number.
func folded(n int32) uint32 { return uint32(n ^ n>>31) }

// bitOf takes the word from a hash's low three bits, and that word's bit from the next six.
func bitOf(hash int32) (at uint32, bit byte) {
	c := folded(hash)
	return c&7*8 + 7 - c>>6&7, 1 << (c >> 3 & 7)
}

func bloomHash(v *columnar.Vector, row columnar.Row) uint64 {
	switch {
	case v.Strings != nil:
		return murmur.Sum64(columnar.Bytes(v.Strings[row]))
	case v.Floats != nil:
		return murmur.Sum64Of(javalang.DoubleBits(v.Floats[row]))
	case v.Type.Kind == columnar.Decimal:
		var room [decimal.MaxPrecision + 3]byte
		digits, scale := v.Int128(row).Trim(v.Type.Scale)
		return murmur.Sum64(digits.Append(room[:0], scale))
	case v.Type.Kind == columnar.Timestamp:
		nanos := v.Int128(row)
		milliseconds, rest := nanos.QuoRem(uint64(time.Millisecond))
		if nanos.Hi < 0 && rest != 0 {
			milliseconds.Lo--
		}
		return murmur.Sum64Of(milliseconds.Lo)
	}
	return murmur.Sum64Of(uint64(v.Ints[row]))
}
