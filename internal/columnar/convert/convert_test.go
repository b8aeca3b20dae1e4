package convert

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

// The tests of the ORC reader compare all of this package with Hive.

func TestProlepticDay(t *testing.T) {
	for day, want := range map[int64]string{
		FirstGregorianDay:     "1582-10-15",
		FirstGregorianDay - 1: "1582-10-04",
		-719164:               "0001-01-01",
		-719165:               "0001-12-31", // 1 BC
		-171596:               "1500-03-01", // February 29
		-171595:               "1500-03-01",
	} {
		second := ProlepticSecond(day*SecondsPerDay + 1)
		if got := time.Unix(second, 0).UTC().Format(time.DateTime); got != want+" 00:00:01" {
			t.Errorf("day %d is %s, not %s", day, got, want)
		}
	}
}

func TestShortcutsOfDecimalsChangeNothing(t *testing.T) {
	random, store := rand.New(rand.NewPCG(1, 2)), columnar.NewStore(memory.Unlimited())
	defer store.Close()
	v := store.Vector(columnar.Type{Kind: columnar.Decimal})
	for range 100_000 {
		v.Reset()
		v.Type.Precision = 1 + random.IntN(decimal.MaxPrecision)
		v.Type.Scale = random.IntN(v.Type.Precision + 1)
		n := (int64(decimal.Pow10[random.IntN(19)].Lo) + random.Int64N(3) - 1) * (1 - 2*random.Int64N(2))
		scale := v.Type.Scale + random.IntN(2)*(3-random.IntN(40))
		v.Ints[0] = n
		Decimals(v, []int64{int64(scale)}, columnar.FirstRows(1))
		want, fits := Decimal(decimal.From(n), scale, v.Type)
		if v.IsNull(0) == fits || fits && v.Int128(0) != want {
			t.Fatalf("%d at scale %d is %v as %v", n, scale, v.Value(0), v.Type)
		}
	}
}
