package strictmath

import "math"

var log2Terms = []float64{
	5.99999999999994648725e-01, 4.28571428578550184252e-01, 3.33333329818377432918e-01,
	2.72728123808534006489e-01, 2.30660745775561754067e-01, 2.06975017800338417784e-01,
}

// Pow returns x^y.
func Pow(x, y float64) float64 {
	a := math.Abs(x)
	switch {
	case y == 2:
		return x * x
	case y == 0.5 && x > 0:
		return math.Sqrt(x)
	case y == -1:
		return 1 / x
	case a == 1 && !isFinite(y):
		return math.NaN()
	case y == 0 || y == 1 || a == 0 || a == 1 || !isFinite(x) || !isFinite(y):
		return math.Pow(x, y)
	case x < 0 && y != math.Trunc(y):
		return math.NaN()
	case x < 0 && math.Mod(y, 2) != 0:
		return -positivePow(a, y)
	}
	return positivePow(a, y)
}

func positivePow(x, y float64) float64 {
	var logHigh, logLow float64
	switch {
	case top(y) <= top(0x1p31):
		logHigh, logLow = log2(x)
	case top(x) >= top(1)-1 && top(x) <= top(1):
		logHigh, logLow = log2NearOne(x - 1)
	case (x > 1) == (y > 0):
		return math.Inf(1)
	default:
		return 0
	}
	return exp2(mul(head(y), logHigh), mul(y-head(y), logHigh)+mul(y, logLow))
}

// split returns x + y as a head and a rest.
func split(x, y float64) (high, low float64) {
	high = head(x + y)
	return high, y - (high - x)
}

func log2NearOne(t float64) (high, low float64) {
	const inverseLn2High, inverseLn2Low = 1.44269502162933349609e+00, 1.92596299112661746887e-08
	rest := (t * t) * (0.5 - mul(t, 1.0/3-mul(t, 0.25)))
	return split(mul(inverseLn2High, t), mul(t, inverseLn2Low)-mul(rest, inverseLn2))
}

// log2 expands around 1 or 1.5, whichever is nearer to the fraction of x.
func log2(x float64) (high, low float64) {
	const (
		nearSqrtOfOneAndAHalf, nearSqrt3 = 0x3988e, 0xbb67a
		// 2 / (3 ln 2)
		factor, factorHigh, factorLow = 9.61796693925975554329e-01, 9.61796700954437255859e-01, -7.02846165095275826516e-09
	)
	m, exponent := normalize(x)
	center, centerHigh, centerLow := 1.0, 0.0, 0.0
	if topOfFraction(m) >= nearSqrt3 {
		m, exponent = m/2, exponent+1
	} else if topOfFraction(m) > nearSqrtOfOneAndAHalf {
		center, centerHigh, centerLow = 1.5, 5.84962487220764160156e-01, 1.35003920212974897128e-08
	}
	s, sHigh, sLow := relativeDistance(m, center)
	rest := mul((s*s)*(s*s), polynomial(s*s, log2Terms)) + mul(sLow, sHigh+s)
	square := mul(sHigh, sHigh)
	seriesHigh := head(3 + square + rest)
	seriesLow := rest - ((seriesHigh - 3) - square)
	productHigh, productLow := split(mul(sHigh, seriesHigh), mul(sLow, seriesHigh)+mul(seriesLow, s))
	partHigh := mul(factorHigh, productHigh)
	partLow := mul(factorLow, productHigh) + mul(productLow, factor) + centerLow
	high = head(partHigh + partLow + centerHigh + float64(exponent))
	return high, partLow - (high - float64(exponent) - centerHigh - partHigh)
}

// relativeDistance returns (m-center) / (m+center): rounded, and as a head and a rest.
func relativeDistance(m, center float64) (s, high, low float64) {
	inverse := 1 / (m + center)
	s = mul(m-center, inverse)
	high = head(s)
	// This is close to m + center, and has 21 bits.
	sumHigh := fromTop((top(m)>>1 | 0x20000000) + int(center*0x80000))
	sumLow := m - (sumHigh - center)
	return s, high, mul(inverse, (m-center-mul(high, sumHigh))-mul(high, sumLow))
}

// exp2 returns 2^(high+low).
func exp2(high, low float64) float64 {
	const (
		ln2, ln2Head, ln2Rest = 6.93147180559945286227e-01, 6.93147182464599609375e-01, -1.90465429995776804525e-09
		overflowMargin        = 8.0085662595372944372e-17
	)
	sum := high + low
	switch {
	case sum > 1024 || sum == 1024 && low+overflowMargin > sum-high:
		return math.Inf(1)
	case sum < -1075 || sum == -1075 && low <= sum-high:
		return 0
	}
	whole := 0.0
	if top(sum) > top(0.5) {
		whole = math.Round(sum)
	}
	fractionHigh, fractionLow := split(high-whole, low)
	u := mul(fractionHigh, ln2Head)
	v := mul(fractionLow, ln2) + mul(fractionHigh, ln2Rest)
	r := u + v
	lost := v - (r - u)
	c := expCorrection(r)
	return scale(1-(r*c/(c-2)-(lost+mul(r, lost))-r), int(whole))
}

// Cbrt returns the cube root.
func Cbrt(x float64) float64 {
	if x == 0 || !isFinite(x) {
		return x
	}
	// A third of the bits, with the exponent's bias restored, is a guess that is good to five bits.
	a := math.Abs(x)
	t := fromTop(top(a)/3 + 715094163)
	if a < 0x1p-1022 {
		raised := a * 0x1p54
		t = math.Float64frombits(math.Float64bits(fromTop(top(raised)/3+696219795)) | math.Float64bits(raised)&math.MaxUint32)
	}
	s := 19.0/35 + mul(t*t/a, t)
	t *= 5.0/14 + 45.0/28/(s+99.0/70-864.0/1225/s)
	// One step of Newton's method, from above.
	t = fromTop(top(t) + 1)
	r := a / (t * t)
	return math.Copysign(t+mul(t, (r-t)/(t+t+r)), x)
}
