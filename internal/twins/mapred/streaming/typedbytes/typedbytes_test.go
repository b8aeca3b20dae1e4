package typedbytes

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func double(f float64) []byte {
	return writable.AppendInt64([]byte{Double}, int64(math.Float64bits(f)))
}

func single(f float32) []byte { return writable.AppendFloat32([]byte{Float}, f) }

func randomValue(r *rand.Rand, code byte, depth int) []byte {
	value := []byte{code}
	nested := func() []byte {
		return randomValue(r, byte(r.IntN(max(int(Map)+1-depth, int(Vector)))), depth+1)
	}
	switch n := r.IntN(5); code {
	case Byte, Bool:
		return append(value, byte(n-2))
	case Int:
		return writable.AppendInt32(value, int32(r.Uint32()))
	case Long:
		return writable.AppendInt64(value, int64(r.Uint64()))
	case Float:
		return single(float32(r.NormFloat64()))
	case Double:
		return double([]float64{0, math.Copysign(0, -1), math.NaN(), math.Inf(-1), r.NormFloat64()}[n])
	case Vector:
		for value = writable.AppendInt32(value, int32(n)); n > 0; n-- {
			value = append(value, nested()...)
		}
	case List:
		for range n {
			value = append(value, nested()...)
		}
		return append(value, Marker)
	case Map:
		keys := byte(r.IntN(int(Vector)))
		for value = writable.AppendInt32(value, int32(n)); n > 0; n-- {
			value = append(append(value, randomValue(r, keys, depth)...), nested()...)
		}
	default:
		if code == Bytes && n%2 == 0 {
			value[0] = Writable + byte(n)
		}
		return writable.AppendBytes(value, []string{"", "a", "\uE000", "😀", "\xff\x00"}[r.IntN(5)])
	}
	return value
}

// The numbers are the test of javalang's formats too.
func TestTextAgreesWithJava(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var values [][]byte
	for i := range 3000 {
		values = append(values, randomValue(r, byte(i%int(Map+1)), 0))
	}
	for exponent := -1074; exponent < 1024; exponent++ {
		power := math.Ldexp(1, exponent)
		values = append(values, double(power), double(math.Nextafter(power, 0)), double(3*power), single(float32(power)))
	}
	for exponent := -325; exponent < 309; exponent++ {
		for _, digits := range []int{1, 2, 5, 9, 99, r.IntN(1000)} {
			f, _ := strconv.ParseFloat(fmt.Sprintf("%de%d", digits, exponent), 64)
			values = append(values, double(f), single(float32(f)))
		}
	}
	for range 20_000 {
		ordinary := math.Ldexp(float64(r.Uint64()>>r.IntN(64)), r.IntN(100)-80)
		values = append(values, double(math.Float64frombits(r.Uint64())), single(math.Float32frombits(r.Uint32())), double(ordinary), single(float32(ordinary)))
	}

	var input []byte
	for _, value := range values {
		input = fmt.Appendf(input, "%x\n", value)
	}
	lines := strings.Split(string(minicluster.Java(t, input, "tezling.streaming.TypedText")), "\n")
	if len(lines)-1 != len(values) {
		t.Fatalf("Java described %d of %d values", len(lines)-1, len(values))
	}
	wrong := 0
	for i, value := range values {
		want, _ := hex.DecodeString(lines[i])
		if got := Type.AppendText(nil, writable.AppendBytes(nil, value)); string(got) != string(want) {
			t.Errorf("%x is %q, want %q", value, got, want)
			wrong++
			if wrong == 20 {
				return
			}
		}
	}
}

func TestMapKeysMustBeComparable(t *testing.T) {
	for _, value := range []string{"\x0a\x00\x00\x00\x02\x01a\x01a\x02a\x01a", "\x0a\x00\x00\x00\x01\x09\xff\x01a"} {
		if text, err := appendString(nil, []byte(value)); !errors.Is(err, errMapKeys) {
			t.Errorf("%q gives %q, %v", value, text, err)
		}
	}
}

func FuzzValue(f *testing.F) {
	r := rand.New(rand.NewPCG(5, 6))
	for i := range 44 {
		f.Add(randomValue(r, byte(i/4), 0))
	}
	f.Fuzz(func(t *testing.T, b []byte) {
		text, textErr := appendString(nil, b)
		size, _, err := Measure(b, false)
		if err != nil {
			return
		}
		if _, _, err := Measure(b[:size-1], false); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("a part of the value gives %v", err)
		}
		if alone, _ := appendString(nil, b[:size]); textErr == nil && string(alone) != string(text) {
			t.Errorf("the value is %q, but %q with what follows it", alone, text)
		}
	})
}
