package strictmath

import "math"

const (
	ln2High    = 6.93147180369123816490e-01
	ln2Low     = 1.90821492927058770002e-10
	inverseLn2 = 1.44269504088896338700e+00

	largestExponent  = 7.09782712893383973096e+02
	smallestExponent = -7.45133219101941108420e+02

	topOfHalfLn2 = 0x3fd62e42
)

var (
	expTerms = []float64{
		1.66666666666666019037e-01, -2.77777777770155933842e-03, 6.61375632143793436117e-05,
		-1.65339022054652515390e-06, 4.13813679705723846039e-08,
	}
	expm1Terms = []float64{
		1, -3.33333333333331316428e-02, 1.58730158725481460165e-03,
		-7.93650757867487942473e-05, 4.00821782732936239552e-06, -2.01099218183624371326e-07,
	}
)

// reduceByLn2 writes x as k*ln(2) + high - low.
func reduceByLn2(x float64) (k int, high, low float64) {
	const topOfOneAndAHalfLn2 = 0x3ff0a2b2
	switch {
	case top(x) <= topOfHalfLn2:
		return 0, x, 0
	case top(x) < topOfOneAndAHalfLn2:
		k = int(math.Copysign(1, x))
	default:
		k = int(mul(inverseLn2, x) + math.Copysign(0.5, x))
	}
	return k, x - mul(float64(k), ln2High), mul(float64(k), ln2Low)
}

// expCorrection returns the c for which e^r is 1 + r + r*c/(2-c).
func expCorrection(r float64) float64 { return r - mul(r*r, polynomial(r*r, expTerms)) }

// Exp returns e^x.
func Exp(x float64) float64 {
	switch {
	case math.IsNaN(x) || x > largestExponent:
		return x * math.MaxFloat64
	case x < smallestExponent:
		return 0
	case math.Abs(x) < 0x1p-28:
		return 1 + x
	}
	k, high, low := reduceByLn2(x)
	r := high - low
	c := expCorrection(r)
	return scale(1-((low-r*c/(2-c))-high), k)
}

// expm1 returns e^x - 1, for |x| below 44.
func expm1(x float64) float64 {
	const topOf56Ln2 = 0x4043687a
	switch {
	case x < 0 && top(x) >= topOf56Ln2:
		return -1
	case math.Abs(x) < 0x1p-54:
		return x
	}
	k, high, low := reduceByLn2(x)
	r := high - low
	lost := (high - r) - low
	halfSquare := mul(r, 0.5*r)
	p := polynomial(halfSquare, expm1Terms)
	t := 3 - mul(p, 0.5*r)
	e := mul(halfSquare, (p-t)/(6-mul(r, t)))
	if k == 0 {
		return r - (mul(r, e) - halfSquare)
	}
	e = mul(r, e-lost) - lost - halfSquare
	switch {
	case k == -1:
		return mul(0.5, r-e) - 0.5
	case k == 1 && r < -0.25:
		return -2 * (e - (r + 0.5))
	case k == 1:
		return 1 + mul(2, r-e)
	case k < 0 || k > 56:
		return scale(1-(e-r), k) - 1
	case k < 20:
		return scale(1-scale(1, -k)-(e-r), k)
	}
	return scale(r-(e+scale(1, -k))+1, k)
}

// halfExp returns e^x / 2 for a large x, even where e^x overflows.
func halfExp(x float64) float64 {
	if top(x) < top(largestExponent) {
		return 0.5 * Exp(x)
	}
	root := Exp(0.5 * x)
	return 0.5 * root * root
}

// From this argument on, e^-x is lost beside e^x.
const oneSided = 22

// Sinh returns the hyperbolic sine.
func Sinh(x float64) float64 {
	a := math.Abs(x)
	switch {
	case !isFinite(x) || a < 0x1p-28:
		return x
	case a >= oneSided:
		return math.Copysign(halfExp(a), x)
	}
	t := expm1(a)
	if a < 1 {
		return math.Copysign(0.5, x) * (mul(2, t) - t*t/(t+1))
	}
	return math.Copysign(0.5, x) * (t + t/(t+1))
}

// Cosh returns the hyperbolic cosine.
func Cosh(x float64) float64 {
	a := math.Abs(x)
	switch {
	case !isFinite(x):
		return a
	case a >= oneSided:
		return halfExp(a)
	case top(a) > topOfHalfLn2:
		t := Exp(a)
		return mul(0.5, t) + 0.5/t
	}
	t := expm1(a)
	return 1 + t*t/(2*(1+t))
}

// Tanh returns the hyperbolic tangent.
func Tanh(x float64) float64 {
	a := math.Abs(x)
	switch {
	case math.IsNaN(x) || a < 0x1p-55:
		return x
	case a >= oneSided:
		return math.Copysign(1, x)
	case a >= 1:
		return math.Copysign(1-2/(expm1(2*a)+2), x)
	}
	t := expm1(-2 * a)
	return math.Copysign(-t/(t+2), x)
}
