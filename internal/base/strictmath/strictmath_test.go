package strictmath

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"os/exec"
	"strconv"
	"testing"
)

// edges are where some function changes its method or leaves its range.
var edges = []float64{
	0, 0.3, 0.4375, 0.5, 0.6744, 0.6875, 0.78125, 0.975, 1, 1.1875, 1.5, 2, 2.4375, 3, 10, 19.4, 22, 1024, 1075,
	math.Ln2 / 2, 1.5 * math.Ln2, math.Sqrt2, math.Pi / 4, math.Pi / 2, 3 * math.Pi / 4, math.Pi, 0x1p19 * math.Pi,
	709.782712893384, 710.4758600739439, 745.1332191019411, 0x1p31, 0x1p53, 0x1p-28, 0x1p-54, 6381956970095103 * 0x1p797,
	math.SmallestNonzeroFloat64, 0x1p-1022, math.MaxFloat64, math.Inf(1), math.NaN(),
}

func argument(random *rand.Rand) float64 {
	sign := float64(1 - 2*random.IntN(2))
	edge := sign * edges[random.IntN(len(edges))]
	switch random.IntN(7) {
	case 0:
		return math.Float64frombits(random.Uint64() >> (12 * random.IntN(2)))
	case 1:
		return edge
	case 2:
		return edge * (1 + math.Ldexp(random.NormFloat64(), -random.IntN(53)))
	case 3:
		return sign * float64(random.IntN(1<<random.IntN(40))) * (math.Pi / 2)
	case 4:
		return sign * float64(random.IntN(400))
	}
	return math.Ldexp(random.NormFloat64(), random.IntN(16)-5)
}

func TestSameBitsAsJava(t *testing.T) {
	if testing.Short() {
		t.Skip("needs Java")
	}
	random := rand.New(rand.NewPCG(1, 2))
	pairs := make([][2]float64, 200_000)
	for i := range pairs {
		pairs[i] = [2]float64{argument(random), argument(random)}
	}
	input, _ := binary.Append(nil, binary.BigEndian, pairs)
	java := exec.CommandContext(t.Context(), "java", "testdata/Oracle.java", strconv.Itoa(len(pairs)))
	java.Stdin = bytes.NewReader(input)
	output, err := java.Output()
	if err != nil {
		t.Fatal(err)
	}
	names := []string{"exp", "log", "log10", "cbrt", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "pow"}
	faults := map[string]int{}
	for _, pair := range pairs {
		x, y := pair[0], pair[1]
		for i, got := range []float64{
			Exp(x), Log(x), Log10(x), Cbrt(x), Sin(x), Cos(x), Tan(x), Asin(x), Acos(x), Atan(x), Sinh(x), Cosh(x), Tanh(x), Pow(x, y),
		} {
			bits := binary.BigEndian.Uint64(output)
			output = output[8:]
			want := math.Float64frombits(bits)
			if math.Float64bits(got) == bits || math.IsNaN(got) && math.IsNaN(want) {
				continue
			}
			faults[names[i]]++
			if faults[names[i]] <= 3 {
				t.Errorf("%s of %v (and %v) is %v, not %v", names[i], x, y, got, want)
			}
		}
	}
	if len(faults) > 0 {
		t.Errorf("faults: %v", faults)
	}
}
