package exec

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/sql/hold"
)

const generic = "org.apache.hadoop.hive.ql.udf.generic."

var (
	bigint  = columnar.Type{Kind: columnar.BigInt}
	boolean = columnar.Type{Kind: columnar.Boolean}
	double  = columnar.Type{Kind: columnar.Double}
	text    = columnar.Type{Kind: columnar.String}
	long    = columnar.Type{Kind: columnar.Decimal, Precision: 38, Scale: 2}

	keyTypes = []columnar.Type{bigint, double, text, long, {Kind: columnar.Decimal, Precision: 9}}
)

type row []columnar.Value

func (r row) String() string {
	var out strings.Builder
	for _, v := range r {
		if v.Null {
			out.WriteString("NULL|")
		} else {
			fmt.Fprintf(&out, "%s %x %q|", v.Int.Append(nil, 0), math.Float64bits(v.Float), v.String)
		}
	}
	return out.String()
}

func integer(n int64) columnar.Value { return columnar.Value{Int: decimal.From(n)} }

func column(i int, t columnar.Type) expr.Node { return expr.Node{Type: t, Column: i} }

func columns(types []columnar.Type) []expr.Node { return Columns(0, types) }

// randomValue draws from about so many different values, some of them awkward.
func randomValue(random *rand.Rand, t columnar.Type, different int) columnar.Value {
	n := random.IntN(different)
	switch {
	case random.IntN(20) == 0:
		return columnar.Value{Null: true}
	case t == text:
		return columnar.Value{String: strings.Repeat(fmt.Sprint(n), n%4)}
	case t == double:
		return columnar.Value{Float: []float64{0, math.Copysign(0, -1), math.NaN(), float64(n)}[min(n, 3)]}
	case t == long && n%7 == 3:
		return columnar.Value{Int: decimal.Int128{Hi: int64(n) - 5, Lo: 1}}
	case t == bigint && n == 4:
		return integer(math.MinInt64)
	}
	return integer(int64(n) - 2)
}

func randomRows(random *rand.Rand, types []columnar.Type, count, different int) []row {
	rows := make([]row, count)
	for i := range rows {
		for _, t := range types {
			rows[i] = append(rows[i], randomValue(random, t, different))
		}
	}
	return rows
}

// newQuery returns a query that must leave the ledger empty, and no file open.
func newQuery(t *testing.T, limit int64) *Query {
	account := memory.NewLedger(limit).Open()
	q := &Query{Store: columnar.NewStore(account), Mode: expr.Mode{Vectorized: true}, Budget: plenty}
	open := 0
	q.Spills.Report = func(string) {}
	q.Spills.Create = func() (hold.File, error) {
		open++
		return &spillFile{open: &open}, nil
	}
	t.Cleanup(func() {
		q.Close()
		if held := account.Held(); held != 0 || open != 0 {
			t.Errorf("%d bytes and %d files are still held", held, open)
		}
	})
	return q
}

type spillFile struct {
	bytes.Buffer
	open *int
}

func (f *spillFile) ReadAt(p []byte, at int64) (int, error) {
	return bytes.NewReader(f.Bytes()).ReadAt(p, at)
}

func (f *spillFile) Close() error {
	*f.open--
	return nil
}

// spillsOf returns what a query's operators report from now on.
func spillsOf(q *Query) *[]string {
	var reports []string
	q.Spills.Report = func(what string) { reports = append(reports, what) }
	return &reports
}

// feed yields rows in batches of random sizes and with gaps. A column is filled only for the rows that
// are asked for, in bytes that the next batch overwrites, and sometimes with a dictionary.
type feed struct {
	random  *rand.Rand
	rest    []row
	vectors []*columnar.Vector
	bytes   []byte
	batch   columnar.Batch
}

func newFeed(random *rand.Rand, types []columnar.Type, rows []row) *feed {
	f := &feed{random: random, rest: rows, bytes: make([]byte, 0, 1<<18)}
	store := columnar.NewStore(memory.Unlimited())
	for _, t := range types {
		f.vectors = append(f.vectors, store.Vector(t))
	}
	return f
}

func (f *feed) Next() (*columnar.Batch, error) {
	clear(f.bytes)
	f.bytes = f.bytes[:0]
	if len(f.rest) == 0 {
		return nil, nil
	}
	at := make(map[columnar.Row]row)
	f.batch = columnar.Batch{}
	for position := range columnar.Row(1 + f.random.IntN(columnar.BatchSize)) {
		if len(f.rest) > 0 && (position == 0 || f.random.IntN(8) > 0) {
			at[position], f.rest = f.rest[0], f.rest[1:]
			f.batch.Rows = append(f.batch.Rows, position)
		}
	}
	for i, v := range f.vectors {
		f.batch.Columns = append(f.batch.Columns, &columnar.Lazy{Fill: func(rows []columnar.Row) *columnar.Vector {
			v.Fill(columnar.Value{Int: decimal.From(-99), Float: -99, String: "unfilled"})
			v.Reset()
			if v.Strings != nil && f.random.IntN(2) == 0 {
				v.Dictionary = new(columnar.Dictionary)
			}
			for _, position := range rows {
				value := at[position][i]
				value.String = f.borrow(value.String)
				v.Set(position, value)
				if v.Dictionary != nil {
					v.Codes[position] = uint32(v.Dictionary.Size)
					v.Dictionary.Size++
				}
			}
			return v
		}})
	}
	return &f.batch, nil
}

func (f *feed) borrow(s string) string {
	f.bytes = append(f.bytes, s...)
	return columnar.Borrow(f.bytes[len(f.bytes)-len(s):])
}

// sink keeps the rows that it gets.
type sink struct {
	rows       []row
	finished   int
	conditions []columnar.Condition
}

// newSink returns a sink, and the operator that leads to it.
func newSink() (*sink, *Branches) {
	s, branches := new(sink), new(Branches)
	branches.Add(s)
	return s, branches
}

func (s *sink) Push(batch *columnar.Batch) error {
	for _, position := range batch.Rows {
		var r row
		for i := range batch.Columns {
			value := batch.Vector(i).Value(position)
			value.String = strings.Clone(value.String)
			r = append(r, value)
		}
		s.rows = append(s.rows, r)
	}
	return nil
}

func (s *sink) Finish() error {
	s.finished++
	return nil
}

func (s *sink) Conditions() []columnar.Condition { return s.conditions }

func sortByKey(rows []row, width int) {
	type keyed struct {
		key string
		row row
	}
	all := make([]keyed, len(rows))
	for i, r := range rows {
		all[i] = keyed{r[:width].String(), r}
	}
	slices.SortStableFunc(all, func(a, b keyed) int { return strings.Compare(a.key, b.key) })
	for i := range all {
		rows[i] = all[i].row
	}
}

func checkRows(t *testing.T, got, want []row) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d rows, want %d", len(got), len(want))
	}
	for i := range got {
		if got[i].String() != want[i].String() {
			t.Fatalf("row %d is %v, want %v", i, got[i], want[i])
		}
	}
}

func checkRowsInAnyOrder(t *testing.T, got, want []row) {
	t.Helper()
	for _, rows := range [][]row{got, want} {
		if len(rows) > 0 {
			sortByKey(rows, len(rows[0]))
		}
	}
	checkRows(t, got, want)
}

// drained returns the rows that an operator yields for a source.
func drained(t *testing.T, source Source, operator func(next Operator) (Operator, error)) []row {
	t.Helper()
	got, next := newSink()
	if err := Drain(source, must(operator(next))); err != nil || got.finished != 1 {
		t.Fatalf("%v, finished %d times", err, got.finished)
	}
	return got.rows
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
