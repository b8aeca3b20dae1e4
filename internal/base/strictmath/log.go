package strictmath

import "math"

var (
	logOddTerms  = []float64{6.666666666666735130e-01, 2.857142874366239149e-01, 1.818357216161805012e-01, 1.479819860511658591e-01}
	logEvenTerms = []float64{3.999999999940941908e-01, 2.222219843214978396e-01, 1.531383769920937332e-01}
)

// topOfFraction returns the first 20 bits after the point of a normalized number.
func topOfFraction(x float64) int { return top(x) & 0xfffff }

// Log returns the natural logarithm.
func Log(x float64) float64 {
	if x <= 0 || !isFinite(x) {
		return math.Log(x)
	}
	const nearSqrt2 = 0x6a09c
	m, exponent := normalize(x)
	bits := topOfFraction(m)
	if bits >= nearSqrt2 {
		m, exponent = m/2, exponent+1
	}
	f := m - 1
	high, low := mul(float64(exponent), ln2High), mul(float64(exponent), ln2Low)
	if bits == 0 || bits >= 0xffffe {
		rest := mul(f*f, 0.5-mul(1.0/3, f))
		return high - ((rest - low) - f)
	}
	s := f / (2 + f)
	square := s * s
	fourth := square * square
	rest := mul(square, polynomial(fourth, logOddTerms)) + mul(fourth, polynomial(fourth, logEvenTerms))
	if bits < 0x6147a || bits > 0x6b851 {
		return high - ((mul(s, f-rest) - low) - f)
	}
	halfSquare := mul(0.5*f, f)
	return high - ((halfSquare - (mul(s, halfSquare+rest) + low)) - f)
}

// Log10 returns the decimal logarithm.
func Log10(x float64) float64 {
	if x <= 0 || !isFinite(x) {
		return math.Log(x)
	}
	const (
		inverseLn10 = 4.34294481903251816668e-01
		log2High    = 3.01029995663611771306e-01
		log2Low     = 3.69423907715893078616e-13
	)
	m, exponent := normalize(x)
	if exponent < 0 {
		m, exponent = m/2, exponent+1
	}
	k := float64(exponent)
	return mul(k, log2Low) + mul(inverseLn10, Log(m)) + mul(k, log2High)
}
