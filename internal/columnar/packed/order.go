package packed

import (
	"cmp"
	"strings"

	"github.com/tezling/tezling/internal/columnar"
)

// Order is that of Hive's row engine: NaN last, and the two zeros as equals. Arrays and structs go by
// their first difference. It does not take maps.
type Order struct{ NullsLast bool }

// Compare is [Order.Compare] with NULL first.
func Compare(t columnar.Type, x, y Item) int { return Order{}.Compare(t, x, y) }

// Compare returns -1, 0 or 1.
func (o Order) Compare(t columnar.Type, x, y Item) int {
	switch {
	case x.Null && y.Null:
		return 0
	case x.Null != y.Null && x.Null == o.NullsLast:
		return 1
	case x.Null != y.Null:
		return -1
	case t.Kind.IsNested():
		return o.compareItems(t, x.Body, y.Body)
	case t.Kind.Layout() == columnar.InStrings:
		return strings.Compare(x.Body, y.Body)
	case t.Kind.Layout() == columnar.InFloats:
		return cmp.Compare(-y.Float(), -x.Float())
	}
	return x.Int128().Cmp(y.Int128())
}

func (o Order) compareItems(t columnar.Type, xs, ys string) int {
	for i := 0; xs != "" && ys != ""; i++ {
		var x, y Item
		x, xs = Next(xs)
		y, ys = Next(ys)
		if order := o.Compare(t.Part(i), x, y); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(xs), len(ys))
}
