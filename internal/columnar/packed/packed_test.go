package packed

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

func TestNumbersComeBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		x := decimal.Mul64(int64(random.Uint64())>>random.IntN(64), random.Int64()>>random.IntN(64))
		item, rest := Next(string(AppendInt128(nil, x)))
		if item.Int128() != x || rest != "" || item.Body != string(x.AppendBytes(nil)) {
			t.Fatalf("%v comes back as %v, from %q", x, item.Int128(), item.Body)
		}
	}
}

func TestCloseMakesRoomForALongHeader(t *testing.T) {
	for _, size := range []int{0, 126, 127, 128, 1 << 14, 1 << 21} {
		body := strings.Repeat("ab", size)[:size]
		dst, start := Open([]byte("x"))
		if got := string(Close(append(dst, body...), start)); got != string(AppendString([]byte("x"), body)) {
			t.Errorf("a body of %d bytes is packed differently", size)
		}
	}
}

func TestAKeyKeepsItsFirstPlaceAndItsLastValue(t *testing.T) {
	var entries Entries
	for _, keys := range []int{3, 100, 2} {
		var all, want []byte
		for i := range 2 * keys {
			all = AppendInt(AppendString(all, fmt.Sprint(i%keys)), int64(i))
		}
		for i := range keys {
			want = AppendInt(AppendString(want, fmt.Sprint(i)), int64(i+keys))
		}
		entries.PutAll(string(all))
		if got := entries.Append(nil); string(got) != string(want) {
			t.Errorf("%d keys give %q", keys, got)
		}
	}
}

func TestOrderOfArrays(t *testing.T) {
	array := func(values ...float64) Item {
		var items []byte
		for _, x := range values {
			items = AppendFloat(items, x)
		}
		return Item{Body: string(items)}
	}
	rising := []Item{Null, array(), {Body: "\x00"}, array(-1), array(-1, -5), array(0), array(math.Inf(1)), array(math.NaN())}
	for i := 1; i < len(rising); i++ {
		if Compare(columnar.ArrayOf(columnar.Type{Kind: columnar.Double}), rising[i-1], rising[i]) != -1 {
			t.Errorf("array %d is not below the next", i-1)
		}
	}
}
