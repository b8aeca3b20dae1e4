package decimal

import "strconv"

const (
	// MaxPrecision is the most digits that a decimal has.
	MaxPrecision = 38
	// NarrowPrecision is the most digits that always fit an int64.
	NarrowPrecision = 18
)

// Pow10 holds the powers of ten.
var Pow10 = func() (powers [MaxPrecision + 1]Int128) {
	powers[0] = From(1)
	for i := 1; i < len(powers); i++ {
		powers[i], _ = powers[i-1].Mul(From(10))
	}
	return powers
}()

// Fits reports whether x has at most so many digits.
func (x Int128) Fits(precision int) bool {
	a, limit := x.Abs(), Pow10[precision]
	return uint64(a.Hi) < uint64(limit.Hi) || a.Hi == limit.Hi && a.Lo < limit.Lo
}

// Rescale moves the point from one scale to another, rounding half away from zero.
// It reports false if the result does not fit 128 bits.
func (x Int128) Rescale(from, to int) (Int128, bool) {
	switch {
	case from == to || x.IsZero():
		return x, true
	case to-from > MaxPrecision:
		return Int128{}, false
	case to > from:
		return x.Mul(Pow10[to-from])
	}
	// Only the last digit that is dropped decides the rounding.
	for drop := from - to - 1; drop > 0 && !x.IsZero(); drop -= NarrowPrecision {
		x, _ = x.QuoRem(Pow10[min(drop, NarrowPrecision)].Lo)
	}
	quotient, digit := x.QuoRem(10)
	if digit < 5 {
		return quotient, true
	}
	return quotient.Add(From(x.Hi>>63 | 1))
}

// Trim drops the zeros at the end of the fraction, and returns the scale that is left.
func (x Int128) Trim(scale int) (Int128, int) {
	for scale > 0 && !x.IsInt64() {
		quotient, digit := x.QuoRem(10)
		if digit != 0 {
			return x, scale
		}
		x, scale = quotient, scale-1
	}
	if !x.IsInt64() {
		return x, scale
	}
	n := int64(x.Lo)
	for scale > 0 && n%10 == 0 {
		n, scale = n/10, scale-1
	}
	return From(n), scale
}

// AppendDigits appends the magnitude of x.
func (x Int128) AppendDigits(dst []byte) []byte {
	a := x.Abs()
	if a.Hi == 0 {
		return strconv.AppendUint(dst, a.Lo, 10)
	}
	head, tail := x.QuoRem(Pow10[NarrowPrecision].Lo)
	dst = head.AppendDigits(dst)
	// A leading 1 keeps the tail's zeros.
	var padded [NarrowPrecision + 1]byte
	return append(dst, strconv.AppendUint(padded[:0], Pow10[NarrowPrecision].Lo+tail, 10)[1:]...)
}

// Append appends x in plain notation, with exactly scale digits after the point.
func (x Int128) Append(dst []byte, scale int) []byte {
	if x.Hi < 0 {
		dst = append(dst, '-')
	}
	var room [MaxPrecision + 1]byte
	digits := x.AppendDigits(room[:0])
	whole := max(len(digits)-scale, 0)
	if whole == 0 {
		dst = append(dst, '0')
	}
	dst = append(dst, digits[:whole]...)
	if scale == 0 {
		return dst
	}
	dst = append(dst, '.')
	for range scale - len(digits) {
		dst = append(dst, '0')
	}
	return append(dst, digits[whole:]...)
}
