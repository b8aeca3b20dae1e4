package aggregate

import (
	"cmp"
	"math"
	"slices"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/packed"
	"github.com/tezling/tezling/internal/sql/hold"
)

// maxFlatItem is the most bytes that an item takes beside those of a string.
const maxFlatItem = 17

// collection is collect_set. Its partial result is the same array as its final one.
type collection struct {
	hold.Lists
	setup
	item []byte
	out  hold.Array[byte] // the results of a batch of groups
}

func newSet(s setup) States { return &collection{setup: s} }

func (c *collection) Reserve(groups int, v *columnar.Vector, rows []columnar.Row) error {
	items, size := len(rows), maxFlatItem*len(rows)
	if v != nil && v.Strings != nil {
		size += hold.TextSize(v, rows)
	}
	for _, row := range rows {
		if c.Merges && !v.IsNull(row) {
			items += packed.Count(v.Strings[row])
		}
	}
	return c.reserve(groups, items, size, c.Size()+size)
}

func (c *collection) reserve(groups, items, size, results int) error {
	err := c.Lists.Reserve(c.alloc, groups, items, size)
	if err != nil {
		return err
	}
	c.out.Reset()
	return c.out.Reserve(c.alloc, results)
}

func (c *collection) Add(ids []int32, v *columnar.Vector, rows []columnar.Row) {
	for _, row := range rows {
		if !c.Merges {
			c.item = packed.Append(c.item[:0], v, row)
			c.Lists.Add(ids[row], columnar.Borrow(c.item), 1)
			continue
		}
		for items := v.Strings[row]; items != ""; {
			rest := packed.Skip(items, 1)
			c.Lists.Add(ids[row], items[:len(items)-len(rest)], 1)
			items = rest
		}
	}
}

func (c *collection) Results(first, n int, into *columnar.Vector) {
	out := c.out.Items[:0]
	for row := range n {
		start := len(out)
		for item := range c.Of(first + row) {
			out = append(out, item...)
		}
		into.Strings[row] = columnar.Borrow(out[start:])
	}
}

func (c *collection) Free() {
	c.Lists.Free()
	c.out.Free()
}

// percentiles counts each integer. Its argument is a struct of the integer and a constant: a fraction,
// or an array of them. Its partial result is a struct of a map of the counts, and an array of the fractions.
type percentiles struct {
	collection
	fractions string
	sorted    hold.Array[tally]
}

type tally struct{ value, count int64 }

func newPercentiles(s setup) States {
	return &percentiles{collection: collection{setup: s}}
}

func (p *percentiles) Reserve(groups int, v *columnar.Vector, rows []columnar.Row) error {
	items := len(rows)
	for _, row := range rows {
		if v.IsNull(row) {
			continue
		}
		if p.Merges {
			items += packed.Count(packed.At(v.Strings[row], 0).Body) / 2
		}
		if p.fractions == "" {
			p.noteFractions(v.Type.Part(1), packed.At(v.Strings[row], 1))
		}
	}
	err := p.sorted.Reserve(p.alloc, p.Len()+items)
	if err != nil {
		return err
	}
	perGroup := 2*maxFlatItem + len(p.fractions)
	return p.reserve(groups, items, 8*items, 2*maxFlatItem*(p.Len()+items)+perGroup*min(groups, columnar.BatchSize))
}

func (p *percentiles) noteFractions(t columnar.Type, item packed.Item) {
	if t.Kind == columnar.Array {
		p.fractions = string(columnar.Bytes(item.Body))
	} else {
		p.fractions = string(item.Append(nil))
	}
}

func (p *percentiles) Add(ids []int32, v *columnar.Vector, rows []columnar.Row) {
	for _, row := range rows {
		first := packed.At(v.Strings[row], 0)
		if !p.Merges && !first.Null {
			p.Lists.Add(ids[row], first.Body, 1)
		}
		for counts := first.Body; p.Merges && counts != ""; counts = packed.Skip(counts, 2) {
			p.Lists.Add(ids[row], packed.At(counts, 0).Body, packed.At(counts, 1).Int())
		}
	}
}

func (p *percentiles) Results(first, n int, into *columnar.Vector) {
	out := p.out.Items[:0]
	for _, row := range columnar.FirstRows(n) {
		start := len(out)
		sorted := p.sorted.Items[:0]
		for body, count := range p.Of(first + int(row)) {
			sorted = append(sorted, tally{packed.Item{Body: body}.Int(), count})
		}
		switch {
		case into.Type.Kind == columnar.Struct:
			out = p.appendState(out, sorted)
		case len(sorted) == 0:
			into.SetNull(row)
			continue
		default:
			out = p.appendPercentiles(out, sorted)
		}
		if into.Type.Kind == columnar.Double {
			into.Floats[row] = packed.At(columnar.Borrow(out[start:]), 0).Float()
		} else {
			into.Strings[row] = columnar.Borrow(out[start:])
		}
	}
}

func (p *percentiles) appendState(dst []byte, tallies []tally) []byte {
	dst, start := packed.Open(dst)
	for _, t := range tallies {
		dst = packed.AppendInt(packed.AppendInt(dst, t.value), t.count)
	}
	return packed.Item{Null: p.fractions == "", Body: p.fractions}.Append(packed.Close(dst, start))
}

func (p *percentiles) appendPercentiles(dst []byte, tallies []tally) []byte {
	slices.SortFunc(tallies, func(a, b tally) int { return cmp.Compare(a.value, b.value) })
	for i := 1; i < len(tallies); i++ {
		tallies[i].count += tallies[i-1].count
	}
	at := func(position float64) float64 {
		i, _ := slices.BinarySearchFunc(tallies, int64(position)+1, func(t tally, count int64) int { return cmp.Compare(t.count, count) })
		return float64(tallies[min(i, len(tallies)-1)].value)
	}
	for _, fraction := range packed.All(p.fractions) {
		position := float64(float64(tallies[len(tallies)-1].count-1) * fraction.Float())
		lower, higher := math.Floor(position), math.Ceil(position)
		result := at(lower)
		if at(higher) != result {
			result = float64((higher-position)*result) + float64((position-lower)*at(higher))
		}
		dst = packed.AppendFloat(dst, result)
	}
	return dst
}

func (p *percentiles) Free() {
	p.collection.Free()
	p.sorted.Free()
}
