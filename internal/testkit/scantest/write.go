package scantest

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

// RowType returns the struct of some fields.
func RowType(fields []columnar.Field) columnar.Type {
	var names []string
	var types []columnar.Type
	for _, field := range fields {
		names, types = append(names, field.Name), append(types, field.Type)
	}
	return columnar.StructOf(names, types...)
}

// RandomRows returns flat rows whose columns have stretches of each shape for which a writer has an encoding.
func RandomRows(random *rand.Rand, fields []columnar.Field, count int) [][]columnar.Value {
	rows := make([][]columnar.Value, count)
	for _, field := range fields {
		for done := 0; done < count; {
			next, nullShare := stretch(random), []float64{0, 0, 0, 0.1, 1}[random.IntN(5)]
			for end := min(done+1+random.IntN(1<<random.IntN(12)), count); done < end; done++ {
				value := valueOf(field.Type, next())
				if random.Float64() < nullShare {
					value = columnar.Value{Null: true}
				}
				rows[done] = append(rows[done], value)
			}
		}
	}
	return rows
}

func stretch(random *rand.Rand) func() int64 {
	anyOf := func(bits int) int64 { return int64(random.Uint64()) >> (64 - bits) }
	bits := 1 + random.IntN(64)
	base, step := anyOf(1+random.IntN(64)), anyOf(bits)
	return []func() int64{
		func() int64 { return base },
		func() int64 { return anyOf(bits) },
		func() int64 { return base + anyOf(bits) },
		func() int64 { base += step; return base },
		func() int64 { base += step / 2 * random.Int64N(3); return base },
		func() int64 { return anyOf(3) + step*(random.Int64N(40)/39) },
		func() int64 { return math.MaxInt64 + random.Int64N(2) },
	}[random.IntN(7)]
}

func valueOf(t columnar.Type, n int64) columnar.Value {
	switch t.Kind {
	case columnar.Boolean:
		n &= 1
	case columnar.TinyInt:
		n = int64(int8(n))
	case columnar.SmallInt:
		n = int64(int16(n))
	case columnar.Int:
		n = int64(int32(n))
	case columnar.Date:
		n %= 100_000
	case columnar.Timestamp:
		// ORC cannot hold the last second before 1970.
		if -1e9 < n && n < 0 {
			n -= 1e9
		}
	case columnar.Float:
		return columnar.Value{Float: float64(float32(n) / 8)}
	case columnar.Double:
		return columnar.Value{Float: float64(n) / 8}
	case columnar.Decimal:
		for x := decimal.Mul64(n, n>>1); ; x, _ = x.QuoRem(1000) {
			if n < 0 && x.Fits(t.Precision) {
				return columnar.Value{Int: x.Neg()}
			} else if x.Fits(t.Precision) {
				return columnar.Value{Int: x}
			}
		}
	case columnar.Char, columnar.Varchar:
		return columnar.Value{String: strconv.FormatInt(n%100, 36)}
	case columnar.String, columnar.Binary:
		return columnar.Value{String: strings.Repeat("é"+strconv.FormatInt(n, 36), int(n&3))}
	}
	return columnar.Value{Int: decimal.From(n)}
}

// WriteRows writes batches of random sizes with gaps, flushes now and then, and closes the writer.
func WriteRows(t testing.TB, random *rand.Rand, store *columnar.Store, w columnar.Writer, fields []columnar.Field, rows [][]columnar.Value) {
	t.Helper()
	var vectors []*columnar.Vector
	for _, field := range fields {
		vectors = append(vectors, store.Vector(field.Type))
	}
	for len(rows) > 0 {
		var chosen []columnar.Row
		for _, v := range vectors {
			v.Reset()
		}
		for _, row := range columnar.FirstRows(1 + random.IntN(columnar.BatchSize)) {
			if len(rows) > 0 && random.IntN(8) > 0 {
				for i, v := range vectors {
					v.Set(row, rows[0][i])
				}
				chosen, rows = append(chosen, row), rows[1:]
			}
		}
		vfstest.Must(t, w.Write(vectors, chosen))
		if random.IntN(20) == 0 {
			vfstest.Must(t, w.Flush())
		}
	}
	vfstest.Must(t, w.Close())
}

// CheckRows reports the first value that differs.
func CheckRows(t testing.TB, fields []columnar.Field, got, want [][]columnar.Value) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("there are %d rows, want %d", len(got), len(want))
	}
	for i := range want {
		for j, field := range fields {
			if x, y := Show(got[i][j], field.Type), Show(want[i][j], field.Type); x != y {
				t.Fatalf("in row %d, %s is %s, want %s", i, field.Name, x, y)
			}
		}
	}
}
