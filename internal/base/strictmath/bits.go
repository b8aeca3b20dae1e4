// Package strictmath returns what Java's StrictMath returns, to the last bit, which package math does not.
//
// Java prescribes the methods of Sun's library fdlibm. So its polynomials, its thresholds and the order in
// which it rounds are facts here, and no formula may be rearranged.
package strictmath

import "math"

// mul rounds a product, which the compiler could otherwise fuse with a following addition.
func mul(x, y float64) float64 { return float64(x * y) }

// polynomial returns c[0] + x*(c[1] + x*(...)).
func polynomial(x float64, c []float64) float64 {
	sum := c[len(c)-1]
	for i := len(c) - 2; i >= 0; i-- {
		sum = c[i] + mul(x, sum)
	}
	return sum
}

// top returns the upper half of the bits of |x|. Most thresholds look at no more.
func top(x float64) int { return int(math.Float64bits(x) >> 32 & 0x7fffffff) }

func fromTop(bits int) float64 { return math.Float64frombits(uint64(bits) << 32) }

// head drops the lower half of a number's bits, so that the product of two heads is exact.
func head(x float64) float64 { return math.Float64frombits(math.Float64bits(x) >> 32 << 32) }

// normalize splits a positive number into a fraction in [1, 2) and a power of two.
func normalize(x float64) (fraction float64, exponent int) {
	fraction, exponent = math.Frexp(x)
	return 2 * fraction, exponent - 1
}

// scale returns x * 2^n, rounded once.
func scale(x float64, n int) float64 {
	if n < -1000 {
		return math.Ldexp(x, n+1000) * 0x1p-1000
	}
	return math.Ldexp(x, n)
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
