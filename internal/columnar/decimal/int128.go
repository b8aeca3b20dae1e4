// Package decimal is exact arithmetic on numbers of up to 38 digits. A decimal is
// its digits as an [Int128]; its type says how many of them follow the point.
package decimal

import (
	"cmp"
	"encoding/binary"
	"math/big"
	"math/bits"
)

// Int128 is a signed integer in two's complement.
type Int128 struct {
	Hi int64
	Lo uint64
}

// From widens n.
func From(n int64) Int128 { return Int128{n >> 63, uint64(n)} }

// IsInt64 reports whether int64(x.Lo) is x.
func (x Int128) IsInt64() bool { return x.Hi == int64(x.Lo)>>63 }

// IsZero reports whether x is 0.
func (x Int128) IsZero() bool { return x == Int128{} }

// Neg returns -x.
func (x Int128) Neg() Int128 {
	lo, borrow := bits.Sub64(0, x.Lo, 0)
	return Int128{-x.Hi - int64(borrow), lo}
}

// Abs returns x without its sign.
func (x Int128) Abs() Int128 {
	if x.Hi < 0 {
		return x.Neg()
	}
	return x
}

// Cmp returns -1, 0 or 1 as x is below, equal to or above y.
func (x Int128) Cmp(y Int128) int {
	if x.Hi != y.Hi {
		return cmp.Compare(x.Hi, y.Hi)
	}
	return cmp.Compare(x.Lo, y.Lo)
}

// Add returns x+y, and false if that wrapped around.
func (x Int128) Add(y Int128) (Int128, bool) {
	lo, carry := bits.Add64(x.Lo, y.Lo, 0)
	hi := x.Hi + y.Hi + int64(carry)
	// A sum has wrapped if its sign differs from that of both terms.
	return Int128{hi, lo}, (hi^x.Hi)&(hi^y.Hi) >= 0
}

// Mul64 returns the product of two small numbers, which always fits.
func Mul64(x, y int64) Int128 {
	hi, lo := bits.Mul64(uint64(x), uint64(y))
	// Read as unsigned, a negative factor is 2^64 too large: take the other factor off the high word.
	return Int128{int64(hi) - (x>>63)&y - (y>>63)&x, lo}
}

// Mul returns x*y, and false if its magnitude needs more than 127 bits.
func (x Int128) Mul(y Int128) (Int128, bool) {
	a, b := x.Abs(), y.Abs()
	if b.Hi != 0 {
		a, b = b, a
	}
	hi, lo := bits.Mul64(a.Lo, b.Lo)
	lost, cross := bits.Mul64(uint64(a.Hi), b.Lo)
	hi, carry := bits.Add64(hi, cross, 0)
	product := Int128{int64(hi), lo}
	if b.Hi != 0 || lost != 0 || carry != 0 || product.Hi < 0 {
		return Int128{}, false
	}
	if (x.Hi < 0) != (y.Hi < 0) {
		return product.Neg(), true
	}
	return product, true
}

// QuoRem divides towards zero, and returns the magnitude of the remainder.
func (x Int128) QuoRem(divisor uint64) (quotient Int128, remainder uint64) {
	a := x.Abs()
	hi, remainder := bits.Div64(0, uint64(a.Hi), divisor)
	lo, remainder := bits.Div64(remainder, a.Lo, divisor)
	quotient = Int128{int64(hi), lo}
	if x.Hi < 0 {
		return quotient.Neg(), remainder
	}
	return quotient, remainder
}

// Big sets z to x and returns it.
func (x Int128) Big(z *big.Int) *big.Int {
	var raw [16]byte
	a := x.Abs()
	binary.BigEndian.PutUint64(raw[:], uint64(a.Hi))
	binary.BigEndian.PutUint64(raw[8:], a.Lo)
	z.SetBytes(raw[:])
	if x.Hi < 0 {
		z.Neg(z)
	}
	return z
}

// FromBig returns z, and false if its magnitude needs more than 127 bits.
func FromBig(z *big.Int) (Int128, bool) {
	if z.BitLen() > 127 {
		return Int128{}, false
	}
	var raw [16]byte
	z.FillBytes(raw[:])
	x := Int128{int64(binary.BigEndian.Uint64(raw[:])), binary.BigEndian.Uint64(raw[8:])}
	if z.Sign() < 0 {
		return x.Neg(), true
	}
	return x, true
}

// FromBytes reads big-endian two's complement, and reports false if it does not fit.
func FromBytes(b []byte) (Int128, bool) {
	var x Int128
	if len(b) > 0 {
		x = From(int64(int8(b[0])) >> 7)
	}
	for _, next := range b {
		if x.Hi>>55 != x.Hi>>63 {
			return Int128{}, false
		}
		x = Int128{x.Hi<<8 | int64(x.Lo>>56), x.Lo<<8 | uint64(next)}
	}
	return x, true
}

// AppendBytes appends the shortest big-endian two's complement, as BigInteger.toByteArray does.
func (x Int128) AppendBytes(dst []byte) []byte {
	var raw [16]byte
	binary.BigEndian.PutUint64(raw[:], uint64(x.Hi))
	binary.BigEndian.PutUint64(raw[8:], x.Lo)
	return append(dst, raw[16-x.ByteLen():]...)
}

// ByteLen returns how many bytes [Int128.AppendBytes] appends.
func (x Int128) ByteLen() int {
	sign := uint64(x.Hi >> 63)
	if high := uint64(x.Hi) ^ sign; high != 0 {
		return 9 + bits.Len64(high)/8
	}
	return 1 + bits.Len64(x.Lo^sign)/8
}
