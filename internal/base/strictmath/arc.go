package strictmath

import "math"

var (
	asinNumerator = []float64{
		1.66666666666666657415e-01, -3.25565818622400915405e-01, 2.01212532134862925881e-01,
		-4.00555345006794114027e-02, 7.91534994289814532176e-04, 3.47933107596021167570e-05,
	}
	asinDenominator = []float64{
		1, -2.40339491173441421878e+00, 2.02094576023350569471e+00, -6.88283971605453293030e-01, 7.70381505559019352791e-02,
	}
	atanEvenTerms = []float64{
		3.33333333333329318027e-01, 1.42857142725034663711e-01, 9.09088713343650656196e-02,
		6.66107313738753120669e-02, 4.97687799461593236017e-02, 1.62858201153657823623e-02,
	}
	atanOddTerms = []float64{
		-1.99999999998764832476e-01, -1.11111104054623557880e-01, -7.69187620504482999495e-02,
		-5.83357013379057348645e-02, -3.65315727442169155270e-02,
	}
)

// asinExcess returns asin(x)/x - 1, given x².
func asinExcess(square float64) float64 {
	return square * polynomial(square, asinNumerator) / polynomial(square, asinDenominator)
}

// rootRest returns what the head of a square root lacks.
func rootRest(square, root float64) float64 {
	return (square - mul(head(root), head(root))) / (root + head(root))
}

// Asin returns the arc sine.
func Asin(x float64) float64 {
	a := math.Abs(x)
	switch {
	case a >= 1 || math.IsNaN(x):
		return math.Asin(x)
	case a < tinyAngle:
		return x
	case a < 0.5:
		return x + mul(x, asinExcess(x*x))
	}
	square := mul(1-a, 0.5)
	root, excess := math.Sqrt(square), asinExcess(square)
	if top(a) >= top(0.975) {
		return math.Copysign(math.Pi/2-(mul(2, root+mul(root, excess))-halfPiLow), x)
	}
	small := mul(2*root, excess) - (halfPiLow - mul(2, rootRest(square, root)))
	return math.Copysign(math.Pi/4-(small-(math.Pi/4-mul(2, head(root)))), x)
}

// Acos returns the arc cosine.
func Acos(x float64) float64 {
	a := math.Abs(x)
	switch {
	case a >= 1 || math.IsNaN(x):
		return math.Acos(x)
	case a < 0.5:
		return math.Pi/2 - (x - (halfPiLow - mul(x, asinExcess(x*x))))
	}
	square := mul(1-a, 0.5)
	root := math.Sqrt(square)
	rest := mul(asinExcess(square), root)
	if x < 0 {
		return math.Pi - mul(2, root+(rest-halfPiLow))
	}
	return 2 * (head(root) + (rest + rootRest(square, root)))
}

// Atan returns the arc tangent. It adds a small angle to a known one.
func Atan(x float64) float64 {
	a := math.Abs(x)
	var t, high, low float64
	switch {
	case math.IsNaN(x) || a < 0x1p-29:
		return x
	case a < 7.0/16:
		t = a
	case a < 11.0/16:
		t, high, low = (mul(2, a)-1)/(2+a), 4.63647609000806093515e-01, 2.26987774529616870924e-17
	case a < 19.0/16:
		t, high, low = (a-1)/(a+1), math.Pi/4, halfPiLow/2
	case a < 39.0/16:
		t, high, low = (a-1.5)/(1+mul(1.5, a)), 9.82793723247329054082e-01, 1.39033110312309984516e-17
	default:
		t, high, low = -1/a, math.Pi/2, halfPiLow
	}
	square := t * t
	fourth := square * square
	series := mul(square, polynomial(fourth, atanEvenTerms)) + mul(fourth, polynomial(fourth, atanOddTerms))
	return math.Copysign(high-((mul(t, series)-low)-t), x)
}
