package aggregate

import (
	"math"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/literal"
	"github.com/tezling/tezling/internal/columnar/packed"
	"github.com/tezling/tezling/internal/sql/expr"
)

// moments is the state of a statistic of doubles. As a partial result it is a struct of the count and the first sums.
type moments struct {
	count int64
	sums  [5]float64
}

// statistic has Hive's formulas, whose order of operations decides the last digits.
type statistic struct {
	sums   int
	add    func(m *moments, first, second float64) // the count has been raised
	merge  func(m *moments, other moments)         // neither is empty, and the count has not been raised
	result func(m moments) (float64, bool)
}

var mean = statistic{
	sums:   1,
	add:    func(m *moments, x, _ float64) { m.sums[0] += x },
	merge:  func(m *moments, other moments) { m.sums[0] += other.sums[0] },
	result: func(m moments) (float64, bool) { return m.sums[0] / float64(m.count), m.count > 0 },
}

// spread is a variance, or a function of it. Its sums are that of the values and that of their squared
// deviations. A sample has one degree of freedom fewer.
func spread(lost int64, then func(float64) float64) statistic {
	return statistic{
		sums: 2,
		add: func(m *moments, x, _ float64) {
			n := float64(m.count)
			m.sums[0] += x
			if t := float64(n*x) - m.sums[0]; m.count > 1 {
				m.sums[1] += t * t / (n * (n - 1))
			}
		},
		merge: func(m *moments, other moments) {
			a, b := float64(m.count), float64(other.count)
			t := float64(b/a*m.sums[0]) - other.sums[0]
			m.sums[1] += other.sums[1] + float64(a/b/(a+b)*t*t)
			m.sums[0] += other.sums[0]
		},
		result: func(m moments) (float64, bool) { return then(m.sums[1] / float64(m.count-lost)), m.count > lost },
	}
}

func itself(x float64) float64 { return x }

// mergeMeans merges the first two sums, which are means, and returns how far apart they were.
func mergeMeans(m *moments, other moments) (dx, dy float64) {
	a, b := float64(m.count), float64(other.count)
	dx, dy = m.sums[0]-other.sums[0], m.sums[1]-other.sums[1]
	for i := range 2 {
		m.sums[i] = (float64(m.sums[i]*a) + float64(other.sums[i]*b)) / (a + b)
	}
	return dx, dy
}

func mergedProducts(m, other moments, dx, dy float64) float64 {
	return float64(dx * dy * (float64(m.count*other.count) / float64(m.count+other.count)))
}

// covariance has the two means, and the sum of the products of deviations.
func covariance(lost int64) statistic {
	return statistic{
		sums: 3,
		add: func(m *moments, x, y float64) {
			n := float64(m.count)
			m.sums[1] += (y - m.sums[1]) / n
			if m.count > 1 {
				m.sums[2] += float64((x - m.sums[0]) * (y - m.sums[1]))
			}
			m.sums[0] += (x - m.sums[0]) / n
		},
		merge: func(m *moments, other moments) {
			dx, dy := mergeMeans(m, other)
			m.sums[2] += other.sums[2] + mergedProducts(*m, other, dx, dy)
		},
		result: func(m moments) (float64, bool) { return m.sums[2] / float64(m.count-lost), m.count > lost },
	}
}

// correlation has the two means, the two sums of squared deviations, and the sum of their products.
var correlation = statistic{
	sums: 5,
	add: func(m *moments, y, x float64) {
		dx, dy := x-m.sums[0], y-m.sums[1]
		m.sums[0] += dx / float64(m.count)
		m.sums[1] += dy / float64(m.count)
		if m.count > 1 {
			m.sums[2] += float64(dx * (x - m.sums[0]))
			m.sums[3] += float64(dy * (y - m.sums[1]))
			m.sums[4] += float64(dx * (y - m.sums[1]))
		}
	},
	merge: func(m *moments, other moments) {
		a, b := float64(m.count), float64(other.count)
		dx, dy := mergeMeans(m, other)
		m.sums[2] += other.sums[2] + dx*dx*a*b/(a+b)
		m.sums[3] += other.sums[3] + dy*dy*a*b/(a+b)
		m.sums[4] += other.sums[4] + mergedProducts(*m, other, dx, dy)
	},
	result: func(m moments) (float64, bool) {
		return m.sums[4] / math.Sqrt(m.sums[3]) / math.Sqrt(m.sums[2]), m.sums[2] != 0 && m.sums[3] != 0
	},
}

// doubleAt returns a value that is not NULL as a double, and false for a text that is no number.
func doubleAt(v *columnar.Vector, row columnar.Row) (float64, bool) {
	switch {
	case v.Floats != nil:
		return v.Floats[row], true
	case v.Strings != nil:
		return literal.ParseDouble(v.Strings[row])
	}
	return expr.AsDouble(v.Value(row), v.Type), true
}

// statistics takes the two arguments of a function as a struct.
type statistics struct {
	cells[moments]
	statistic
	merges bool
	cell   packed.Cell
	out    []byte
}

func (f statistic) states(s setup) States {
	return &statistics{cells: cells[moments]{alloc: s.alloc}, statistic: f, merges: s.Merges}
}

func (s *statistics) Add(ids []int32, v *columnar.Vector, rows []columnar.Row) {
	if v.Ints != nil && !v.Wide && v.Type.Scale == 0 {
		for _, row := range rows {
			m := &s.values.Items[ids[row]]
			m.count++
			s.add(m, float64(v.Ints[row]), 0)
		}
		return
	}
	for _, row := range rows {
		m := &s.values.Items[ids[row]]
		if s.merges {
			s.addState(m, v.Strings[row])
			continue
		}
		if first, second, ok := s.arguments(v, row); ok {
			m.count++
			s.add(m, first, second)
		}
	}
}

func (s *statistics) arguments(v *columnar.Vector, row columnar.Row) (first, second float64, ok bool) {
	if v.Type.Kind != columnar.Struct {
		first, ok = doubleAt(v, row)
		return first, 0, ok
	}
	x, y := packed.At(v.Strings[row], 0), packed.At(v.Strings[row], 1)
	if x.Null || y.Null {
		return 0, 0, false
	}
	first, _ = doubleAt(s.cell.With(v.Type.Part(0), x), 0)
	second, _ = doubleAt(s.cell.With(v.Type.Part(1), y), 0)
	return first, second, true
}

func (s *statistics) addState(m *moments, state string) {
	count, state := packed.Next(state)
	other := moments{count: count.Int()}
	for i := range s.sums {
		other.sums[i] = packed.At(state, i).Float()
	}
	if m.count == 0 {
		*m = other
	} else if other.count > 0 {
		s.merge(m, other)
		m.count += other.count
	}
}

func (s *statistics) Results(first, n int, into *columnar.Vector) {
	s.out = s.out[:0]
	for i, m := range s.values.Items[first:][:n] {
		row, start := columnar.Row(i), len(s.out)
		if into.Type.Kind != columnar.Struct {
			result, ok := s.result(m)
			into.Set(row, columnar.Value{Float: result, Null: !ok})
			continue
		}
		s.out = packed.AppendInt(s.out, m.count)
		for _, sum := range m.sums[:s.sums] {
			s.out = packed.AppendFloat(s.out, sum)
		}
		// The state of avg ends in a field that only carries a type.
		for range len(into.Type.Parts()) - 1 - s.sums {
			s.out = packed.Null.Append(s.out)
		}
		into.Strings[row] = columnar.Borrow(s.out[start:])
	}
}
