package strictmath

import (
	"math"
	"math/big"
	"sync"
)

// halfPiLow is what the double nearest to π/2 lacks.
const halfPiLow = 6.12323399573676603587e-17

// halfPiSteps has π/2 in pieces of 33 bits, each with all that follows it.
var halfPiSteps = [...]struct{ piece, rest float64 }{
	{1.57079632673412561417e+00, 6.07710050650619224932e-11},
	{6.07710050630396597660e-11, 2.02226624879595063154e-21},
	{2.02226624871116645580e-21, 8.47842766036889956997e-32},
}

// reduce writes x as quarters*π/2 + high + low, where only the last two bits of quarters count.
func reduce(x float64) (quarters int, high, low float64) {
	switch {
	case top(x) <= top(math.Pi/4):
		return 0, x, 0
	case x < 0:
		quarters, high, low = reduce(-x)
		return -quarters, -high, -low
	case top(x) > top(0x1p19*math.Pi):
		return reduceLarge(x)
	case top(x) == top(math.Pi/2):
		r := x - halfPiSteps[0].piece - halfPiSteps[1].piece
		high = r - halfPiSteps[1].rest
		return 1, high, (r - high) - halfPiSteps[1].rest
	}
	n := 1.0
	if top(x) >= top(3*math.Pi/4) {
		n = math.Trunc(mul(x, 2/math.Pi) + 0.5)
	}
	r, rest := x-mul(n, halfPiSteps[0].piece), mul(n, halfPiSteps[0].rest)
	mayCancel := n >= 32 || top(x) == top(n*(math.Pi/2))
	for i, allowed := range [...]int{16, 49} {
		cancelled := top(x)>>20 - top(r-rest)>>20
		if !mayCancel || cancelled <= allowed {
			break
		}
		step := halfPiSteps[i+1]
		before, piece := r, mul(n, step.piece)
		r -= piece
		rest = mul(n, step.rest) - ((before - r) - piece)
	}
	high = r - rest
	return int(n), high, (r - high) - rest
}

// Large angles are multiplied by 2/π in digits of 24 bits.
const (
	digitBits  = 24
	digitMask  = 1<<digitBits - 1
	goodDigits = 4
)

var halfPiDigits = [...]float64{
	1.57079625129699707031e+00, 7.54978941586159635335e-08, 5.39030252995776476554e-15,
	3.28200341580791294123e-22, 1.27065575308067607349e-29,
}

// inverseDigits returns the digits of 2/π, by Machin's formula for π.
var inverseDigits = sync.OnceValue(func() []int64 {
	const count, spare = 66, 64
	const bits = count*digitBits + spare
	arccot := func(n int64) *big.Int {
		sum, power := new(big.Int), new(big.Int).Lsh(big.NewInt(n), bits)
		for k := int64(1); power.Sign() != 0; k += 2 {
			power.Quo(power, big.NewInt(-n*n))
			sum.Sub(sum, new(big.Int).Quo(power, big.NewInt(k)))
		}
		return sum
	}
	halfPi := new(big.Int).Lsh(arccot(5), 3)
	halfPi.Sub(halfPi, new(big.Int).Lsh(arccot(239), 1))
	inverse := new(big.Int).Lsh(big.NewInt(1), 2*bits-spare)
	return digitsOf(inverse.Quo(inverse, halfPi))
})

// digitsOf puts the highest digit first.
func digitsOf(n *big.Int) []int64 {
	digits := make([]int64, (n.BitLen()+digitBits-1)/digitBits)
	for bit := range n.BitLen() {
		digits[len(digits)-1-bit/digitBits] |= int64(n.Bit(bit)) << (bit % digitBits)
	}
	return digits
}

func reduceLarge(x float64) (quarters int, high, low float64) {
	columns := goodDigits
	for {
		quarters, fraction, point := timesInverse(x, columns)
		sign := float64(fraction.Sign())
		digits := digitsOf(fraction.Abs(fraction))
		if len(digits) > goodDigits {
			high, low = timesHalfPi(digits, digitBits*(len(digits)-1)-point)
			return quarters, sign * high, sign * low
		}
		columns += goodDigits + 1 - len(digits)
	}
}

// timesInverse returns x*2/π as the nearest whole number and a fraction of so many bits. It leaves out the
// columns of the long multiplication that only add whole turns, and all but the given number after the next.
func timesInverse(x float64, columns int) (whole int, fraction *big.Int, bits int) {
	m, exponent := normalize(x)
	mantissa := int64(m * 0x1p52)
	digits := [...]int64{mantissa >> 29, mantissa >> 5 & digitMask, mantissa << 19 & digitMask}
	exponent -= digitBits - 1
	skipped := max((exponent-3)/digitBits, 0)
	product := new(big.Int)
	for column := skipped; column <= skipped+columns; column++ {
		var sum int64
		for i, digit := range digits[:min(len(digits), column+1)] {
			sum += digit * inverseDigits()[column-i]
		}
		product.Add(product.Lsh(product, digitBits), big.NewInt(sum))
	}
	bits = digitBits*(skipped+columns+1) - exponent
	nearest := new(big.Int).Rsh(product, uint(bits))
	nearest.Add(nearest, big.NewInt(int64(product.Bit(bits-1))))
	whole = int(nearest.Bit(1)<<1 | nearest.Bit(0))
	return whole, product.Sub(product, nearest.Lsh(nearest, uint(bits))), bits
}

// timesHalfPi takes digits of which the first stands for 2^exponent.
func timesHalfPi(digits []int64, exponent int) (high, low float64) {
	columns := make([]float64, len(digits))
	for column := range columns {
		for i, factor := range halfPiDigits[:min(len(halfPiDigits), column+1)] {
			columns[column] += mul(factor, scale(float64(digits[column-i]), exponent-digitBits*(column-i)))
		}
	}
	for i := range columns {
		high += columns[len(columns)-1-i]
	}
	low = -high
	for _, column := range columns {
		low += column
	}
	return high, low
}
