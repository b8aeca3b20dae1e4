package decimal

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

// sample favours every length of number equally.
func sample(random *rand.Rand) Int128 {
	z := Int128{random.Int64(), random.Uint64()}.Big(new(big.Int))
	z.Rsh(z, random.UintN(128))
	if random.IntN(2) == 0 {
		z.Neg(z)
	}
	x, _ := FromBig(z)
	return x
}

func power(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }

func TestAgreesWithMathBig(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20000 {
		x, y := sample(random), sample(random)
		a, b := x.Big(new(big.Int)), y.Big(new(big.Int))
		check := func(what string, got Int128, ok bool, want *big.Int) {
			t.Helper()
			if ok != (want.BitLen() <= 127) || ok && got.Big(new(big.Int)).Cmp(want) != 0 {
				t.Fatalf("%s of %v and %v: got %v, %v, want %v", what, a, b, got, ok, want)
			}
		}
		sum, ok := x.Add(y)
		check("sum", sum, ok, new(big.Int).Add(a, b))
		product, ok := x.Mul(y)
		check("product", product, ok, new(big.Int).Mul(a, b))
		check("small product", Mul64(x.Hi, y.Hi), true, new(big.Int).Mul(big.NewInt(x.Hi), big.NewInt(y.Hi)))
		read, ok := FromBytes(x.AppendBytes(nil))
		check("bytes", read, ok, a)

		from, to := random.IntN(39), random.IntN(39)
		exact := new(big.Rat).SetFrac(a, power(from))
		rounded, _ := new(big.Int).SetString(new(big.Rat).Mul(exact, new(big.Rat).SetInt(power(to))).FloatString(0), 10)
		rescaled, ok := x.Rescale(from, to)
		check("rescaling", rescaled, ok, rounded)

		trimmed, scale := x.Trim(from)
		restored, ok := trimmed.Rescale(scale, from)
		check("trimming", restored, ok, a)
		if _, digit := trimmed.QuoRem(10); scale > 0 && digit == 0 {
			t.Fatalf("%v at scale %d keeps a zero", a, from)
		}
		if got, want := string(x.Append(nil, from)), exact.FloatString(from); got != want {
			t.Fatalf("printed %s, want %s", got, want)
		}
		if x.Cmp(y) != a.Cmp(b) || x.Fits(to) != (a.CmpAbs(power(to)) < 0) {
			t.Fatalf("%v and %v, or %d digits, are misjudged", a, b, to)
		}
	}
}

func TestShortestBytes(t *testing.T) {
	for n, want := range map[int64]string{0: "\x00", 127: "\x7f", 128: "\x00\x80", -128: "\x80", -129: "\xff\x7f", -1: "\xff"} {
		if got := string(From(n).AppendBytes(nil)); got != want {
			t.Errorf("%d is %x, want %x", n, got, want)
		}
	}
}
