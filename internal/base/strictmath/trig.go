package strictmath

import "math"

var (
	sinTerms = []float64{
		-1.66666666666666324348e-01, 8.33333333332248946124e-03, -1.98412698298579493134e-04,
		2.75573137070700676789e-06, -2.50507602534068634195e-08, 1.58969099521155010221e-10,
	}
	cosTerms = []float64{
		4.16666666666666019037e-02, -1.38888888888741095749e-03, 2.48015872894767294178e-05,
		-2.75573143513906633035e-07, 2.08757232129817482790e-09, -1.13596475577881948265e-11,
	}
	tanOddTerms = []float64{
		1.33333333333201242699e-01, 2.18694882948595424599e-02, 3.59207910759131235356e-03,
		5.88041240820264096874e-04, 7.81794442939557092300e-05, -1.85586374855275456654e-05,
	}
	tanEvenTerms = []float64{
		5.39682539762260521377e-02, 8.86323982359930005737e-03, 1.45620945432529025516e-03,
		2.46463134818469906812e-04, 7.14072491382608190305e-05, 2.59073051863633712884e-05,
	}
)

// Below this, an angle is its own sine and tangent.
const tinyAngle = 0x1p-27

// Sin returns the sine.
func Sin(x float64) float64 {
	switch {
	case !isFinite(x):
		return math.NaN()
	case math.Abs(x) < tinyAngle:
		return x
	case top(x) <= top(math.Pi/4):
		square := x * x
		return x + mul(square*x, polynomial(square, sinTerms))
	}
	return sineInQuadrant(reduce(x))
}

// Cos returns the cosine.
func Cos(x float64) float64 {
	if !isFinite(x) {
		return math.NaN()
	}
	quarters, high, low := reduce(x)
	return sineInQuadrant(quarters+1, high, low)
}

func sineInQuadrant(quarters int, high, low float64) float64 {
	near := sinNearZero
	if quarters&1 != 0 {
		near = cosNearZero
	}
	if quarters&2 != 0 {
		return -near(high, low)
	}
	return near(high, low)
}

func sinNearZero(x, low float64) float64 {
	if math.Abs(x) < tinyAngle {
		return x
	}
	square := x * x
	cube := square * x
	rest := mul(square, mul(0.5, low)-mul(cube, polynomial(square, sinTerms[1:]))) - low
	return x - (rest - mul(cube, sinTerms[0]))
}

func cosNearZero(x, low float64) float64 {
	if math.Abs(x) < tinyAngle {
		return 1
	}
	// Taking an exact part of x²/2 from 1 first keeps more bits.
	part := 0.0
	if top(x) > top(0.78125) {
		part = 0.28125
	} else if top(x) >= top(0.3) {
		part = head(math.Abs(x)) / 4
	}
	square := x * x
	rest := mul(square, square*polynomial(square, cosTerms)) - mul(x, low)
	return (1 - part) - ((mul(0.5, square) - part) - rest)
}

// Tan returns the tangent.
func Tan(x float64) float64 {
	if !isFinite(x) {
		return math.NaN()
	}
	const topOfSteep = 0x3fe59428
	quarters, high, low := reduce(x)
	inverted := quarters&1 != 0
	rest := low
	switch {
	case top(high) >= topOfSteep:
		return steepTan(high, low, inverted)
	case math.Abs(high) >= tinyAngle/2:
		rest = tanRest(high, low)
	case !inverted:
		return high
	}
	if !inverted {
		return high + rest
	}
	// This is -1/(high+rest), with the error of the division corrected.
	sumHigh, sumLow := split(high, rest)
	inverse := -1 / (high + rest)
	t := head(inverse)
	return t + mul(inverse, 1+mul(t, sumHigh)+mul(t, sumLow))
}

// tanRest returns tan(x+low) - x.
func tanRest(x, low float64) float64 {
	const third = 3.33333333333334091986e-01
	square := x * x
	cube := square * x
	series := polynomial(square*square, tanOddTerms) + mul(square, polynomial(square*square, tanEvenTerms))
	return low + mul(square, mul(cube, series)+low) + mul(third, cube)
}

// steepTan works with the distance from π/4.
func steepTan(high, low float64, inverted bool) float64 {
	sign := math.Copysign(1, high)
	x := (math.Pi/4 - mul(sign, high)) + (halfPiLow/2 - mul(sign, low))
	rest := tanRest(x, 0)
	t := x + rest
	one := 1.0
	if inverted {
		one = -1
	}
	return sign * (one - mul(2, x-(t*t/(t+one)-rest)))
}
