package expr

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

var inForms = func() (forms []Signature) {
	for _, family := range []Kinds{integers, decimals, floats, doubles, texts, dates, timestamps} {
		form := takes(newIn, booleans, family).onShort(Compares)
		forms = append(forms,
			form.andMore(Param{Kinds: family, Constant: true}),
			form.andMore(Param{Kinds: family, Constant: true, Null: true}).only(RowEngine))
	}
	return forms
}()

func newIn(c compiler, _ columnar.Type, args []operand) Expr {
	x := args[0]
	members := slices.DeleteFunc(slices.Clone(args[1:]), func(member operand) bool { return member.value.Null })
	var found Expr
	switch x.Kind.Layout() {
	case columnar.InStrings:
		found = c.inStrings(x, members)
	case columnar.InFloats:
		found = c.inFloats(x, members)
	default:
		found = c.inExacts(x, members)
	}
	if len(members) == len(args)-1 {
		return found
	}
	// With a NULL in the list, what is not found is unknown.
	unknown := c.constant(booleanType, columnar.Value{Null: true})
	return newOr(c, booleanType, []operand{{Expr: found, Type: booleanType}, unknown})
}

// shortList is the most members that are searched one by one, which beats hashing.
const shortList = 8

func setOf[T comparable](members []T) func(T) bool {
	if len(members) <= shortList {
		return func(x T) bool { return slices.Contains(members, x) }
	}
	set := make(map[T]bool, len(members))
	for _, member := range members {
		set[member] = true
	}
	return func(x T) bool { return set[x] }
}

func (c compiler) inStrings(x operand, members []operand) Expr {
	var list []string
	for _, member := range members {
		list = append(list, member.value.String)
	}
	// The row engine compares Java strings, in which invalid bytes have become U+FFFD.
	if !c.Vectorized && slices.ContainsFunc(list, hasReplacement) {
		x = c.repair(x)
	}
	return c.predicate(matching(stringSlot, setOf(list)), x)
}

func hasReplacement(text string) bool { return strings.ContainsRune(text, utf8.RuneError) }

// inFloats goes by bits, so that NaN is found and -0.0 is not 0.0.
func (c compiler) inFloats(x operand, members []operand) Expr {
	bitsOf := func(f float64) uint64 {
		if math.IsNaN(f) {
			return math.MaxUint64
		}
		return math.Float64bits(f)
	}
	var list []uint64
	for _, member := range members {
		list = append(list, bitsOf(member.value.Float))
	}
	has := setOf(list)
	return c.predicate(matching(floatSlot, func(f float64) bool { return has(bitsOf(f)) }), x)
}

func (c compiler) inExacts(x operand, members []operand) Expr {
	var list []decimal.Int128
	for _, member := range members {
		n := floorAt(member.value.Int, member.Scale, x.Scale)
		if n == ceilingAt(member.value.Int, member.Scale, x.Scale) {
			list = append(list, n)
		}
	}
	general := matching(wideSlot, setOf(list))
	dense, ok := newDenseSet(list)
	if !ok {
		return c.predicate(general, x)
	}
	return c.predicate(func(out []columnar.Row, in []*columnar.Vector, rows []columnar.Row) []columnar.Row {
		if in[0].Wide {
			return general(out, in, rows)
		}
		return dense.pick(out, in[0].Ints, rows)
	}, x)
}

// denseSet has a byte for each number from the least member to the greatest, and a last one for all others.
type denseSet struct {
	least int64
	has   []byte
}

const maxDenseSet = 1 << 14

func newDenseSet(members []decimal.Int128) (denseSet, bool) {
	if len(members) == 0 {
		return denseSet{}, false
	}
	least, greatest := slices.MinFunc(members, decimal.Int128.Cmp), slices.MaxFunc(members, decimal.Int128.Cmp)
	if !least.IsInt64() || !greatest.IsInt64() || greatest.Lo-least.Lo >= maxDenseSet {
		return denseSet{}, false
	}
	set := denseSet{int64(least.Lo), make([]byte, greatest.Lo-least.Lo+2)}
	for _, member := range members {
		set.has[member.Lo-least.Lo] = 1
	}
	return set, true
}

func (s denseSet) pick(out []columnar.Row, values []int64, rows []columnar.Row) []columnar.Row {
	others := uint64(len(s.has) - 1)
	n := 0
	for _, row := range rows {
		out[n] = row
		n += int(s.has[min(uint64(values[row]-s.least), others)])
	}
	return out[:n]
}
