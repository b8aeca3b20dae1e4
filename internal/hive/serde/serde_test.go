package serde_test

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/convert"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/literal"
	"github.com/tezling/tezling/internal/hive/serde"
	"github.com/tezling/tezling/internal/sql/hashes"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

var allTypes = func() (types []columnar.Type) {
	for name := range strings.FieldsSeq("boolean tinyint smallint int bigint float double decimal(12,2) decimal(38,0) decimal(38,38) " +
		"decimal(30,11) string varchar(40) char(40) binary date timestamp interval_day_time interval_year_month") {
		t, _ := columnar.ParseType(name)
		types = append(types, t)
	}
	return types
}()

func randomValue(random *rand.Rand, t columnar.Type) (v columnar.Value) {
	n := int64(random.Uint64()) >> random.IntN(64)
	switch t.Kind {
	case columnar.Boolean:
		v.Int = decimal.From(n & 1)
	case columnar.Float, columnar.Double:
		v.Float = []float64{0, math.Copysign(0, -1), math.NaN(), math.Inf(-1), float64(n), 1 / float64(n)}[random.IntN(6)]
		if t.Kind == columnar.Float {
			v.Float = float64(float32(v.Float))
		}
	case columnar.Decimal:
		v.Int = decimal.Mul64(n, []int64{1, 100, random.Int64()}[random.IntN(3)])
		for !v.Int.Fits(t.Precision) {
			v.Int, _ = v.Int.QuoRem(1000)
		}
	case columnar.String, columnar.Varchar, columnar.Char, columnar.Binary:
		for range random.IntN(7) {
			v.String += []string{"a", " b", "\x00", "\x01", "é", "語"}[random.IntN(6)]
		}
		if t.Kind == columnar.Char {
			v.String = strings.TrimRight(v.String, "\x00") // see TestCharThatEndsInZero
		}
	case columnar.Date:
		v.Int = decimal.From(n % 700000)
	case columnar.Timestamp, columnar.DayTime:
		v.Int = convert.Timestamp(n%60e9, []int64{0, 1000, random.Int64N(1e9)}[random.IntN(3)])
	case columnar.YearMonth:
		v.Int = decimal.From(n % 100000)
	default:
		v.Int = decimal.From(literal.Wrap(n, t.Kind))
	}
	v.Null = random.IntN(8) == 0
	return v
}

// table is some random rows of a layout.
type table struct {
	types   []columnar.Type
	orders  []serde.Order
	key     serde.Key
	store   *columnar.Store
	vectors []*columnar.Vector
	rows    []columnar.Row
}

func newTable(random *rand.Rand, types []columnar.Type, rows int) table {
	tb := table{types: types, store: columnar.NewStore(memory.Unlimited()), rows: columnar.FirstRows(rows)}
	tb.vectors = tb.newVectors()
	for _, v := range tb.vectors {
		tb.orders = append(tb.orders, serde.Order{Descending: random.IntN(2) == 0, NullsLast: random.IntN(2) == 0})
		for _, row := range tb.rows {
			v.Set(row, randomValue(random, v.Type))
		}
	}
	tb.key = serde.NewKey(types, tb.orders, false)
	return tb
}

func (tb table) newVectors() (vectors []*columnar.Vector) {
	for _, t := range tb.types {
		vectors = append(vectors, tb.store.Vector(t))
	}
	return vectors
}

// tables returns several of each single type, and some of all types, which need three presence bytes.
func tables() (all []table) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 6 {
		for i := range allTypes {
			all = append(all, newTable(random, allTypes[i:i+1], 60))
		}
		hashable := slices.DeleteFunc(slices.Clone(allTypes), func(t columnar.Type) bool { return !serde.CanHash(t) })
		all = append(all, newTable(random, allTypes, 30), newTable(random, hashable, 30))
	}
	return all
}

func valueOf(vectors []*columnar.Vector, row columnar.Row) []byte {
	records := serde.NewRecords(columnar.NewStore(memory.Unlimited()))
	_, _ = records.Write(serde.Key{}, nil, nil, vectors, []columnar.Row{row})
	_, value := records.At(0)
	return value
}

func TestBatchesGiveTheBytesOfSingleRows(t *testing.T) {
	for i, tb := range tables() {
		for _, v := range tb.vectors {
			v.HasNulls = v.HasNulls && i%2 == 0
		}
		records := serde.NewRecords(tb.store)
		n, err := records.Write(tb.key, []byte{7}, tb.vectors, tb.vectors, tb.rows[1:])
		if n != len(tb.rows)-1 || err != nil {
			t.Fatal(n, err)
		}
		for at, row := range tb.rows[1:] {
			key, value := records.At(at)
			if !bytes.Equal(key, append(tb.key.Append(nil, tb.vectors, row), 7)) || !bytes.Equal(value, valueOf(tb.vectors, row)) {
				t.Fatalf("%v: %q became %x and %x", tb.types, textOf(tb.vectors, row), key, value)
			}
		}
	}
}

func textOf(vectors []*columnar.Vector, row columnar.Row) string {
	var fields []string
	for _, v := range vectors {
		switch {
		case v.IsNull(row):
			fields = append(fields, `\N`)
		case v.Type.Kind == columnar.Binary:
			fields = append(fields, base64.RawStdEncoding.EncodeToString([]byte(v.Strings[row])))
		default:
			fields = append(fields, string(literal.Append(nil, v, row)))
		}
	}
	return strings.Join(fields, "\x01")
}

func (tb table) checkReading(t *testing.T, keys, values []string) {
	t.Helper()
	for _, row := range tb.rows {
		if got := tb.key.HasNull(keys[row], nil); got != slices.ContainsFunc(tb.vectors, func(v *columnar.Vector) bool { return v.IsNull(row) }) {
			t.Fatalf("%v: HasNull(%x) is %v", tb.types, keys[row], got)
		}
	}
	fromKeys, fromValues := tb.newVectors(), tb.newVectors()
	if err := tb.key.Read(keys, tb.rows, fromKeys, tb.store.Scratch()); err != nil {
		t.Fatal(tb.types, err)
	}
	if err := serde.ReadValues(values, tb.rows, fromValues, columnar.NewStore(memory.Unlimited()).Scratch()); err != nil {
		t.Fatal(tb.types, err)
	}
	for _, row := range tb.rows {
		if want := textOf(tb.vectors, row); textOf(fromKeys, row) != want || textOf(fromValues, row) != want {
			t.Fatalf("%v: read %q from a key and %q from a value, want %q", tb.types, textOf(fromKeys, row), textOf(fromValues, row), want)
		}
	}
}

func TestRowsComeBack(t *testing.T) {
	for _, tb := range tables() {
		var keys, values []string
		for _, row := range tb.rows {
			keys = append(keys, string(tb.key.Append(nil, tb.vectors, row)))
			values = append(values, string(valueOf(tb.vectors, row)))
		}
		tb.checkReading(t, keys, values)
	}
}

func (tb table) layout() string {
	var names []string
	var directions, nulls string
	for i, order := range tb.orders {
		names = append(names, tb.types[i].String())
		directions += map[bool]string{false: "+", true: "-"}[order.Descending]
		nulls += map[bool]string{false: "a", true: "z"}[order.NullsLast]
	}
	return strings.Join(names, ":") + " " + directions + " " + nulls
}

func bloomOf(v *columnar.Vector, row columnar.Row) string {
	if v.Type.Kind >= columnar.DayTime {
		return ""
	}
	filter := hashes.NewBloom(make([]byte, hashes.BloomSize(20)), 20)
	if !v.IsNull(row) {
		filter.Add(v, row)
	}
	return hex.EncodeToString(filter)
}

func TestSameBytesAndHashesAsHive(t *testing.T) {
	var questions bytes.Buffer
	for _, tb := range tables() {
		for _, row := range tb.rows {
			fmt.Fprintf(&questions, "%s %x\n", tb.layout(), tb.key.Append(nil, tb.vectors, row))
		}
	}
	answers := strings.Split(string(minicluster.HiveJava(t, questions.Bytes(), "tezling.hive.EdgeBytes")), "\n")
	for _, tb := range tables() {
		var keys, values []string
		for _, row := range tb.rows {
			want := strings.Split(answers[0], " ")
			answers = answers[1:]
			key := tb.key.Append(nil, tb.vectors, row)
			got := []string{
				hex.EncodeToString(key), hex.EncodeToString(valueOf(tb.vectors, row)),
				hex.EncodeToString([]byte(textOf(tb.vectors, row))), fmt.Sprint(serde.HashKey(key)), want[4], want[5], bloomOf(tb.vectors[0], row),
			}
			if slices.ContainsFunc(tb.types, func(t columnar.Type) bool { return t.Kind == columnar.Char }) {
				got[1] = want[1] // this SerDe pads, and the vectorized one does not
			}
			if hashes.HasOldColumn(tb.types[0]) && len(tb.types) == 1 {
				got[5] = fmt.Sprint(serde.HashOldColumns(tb.vectors, row))
			}
			if !slices.ContainsFunc(tb.types, func(t columnar.Type) bool { return !serde.CanHash(t) }) {
				got[4] = fmt.Sprint(serde.HashColumns(tb.vectors, row, false))
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%s %q:\n got %v\nwant %v", tb.layout(), textOf(tb.vectors, row), got, want)
			}
			value, _ := hex.DecodeString(want[1])
			keys, values = append(keys, string(key)), append(values, string(value))
		}
		tb.checkReading(t, keys, values)
	}
}

// Hive's row engine takes a zero byte for padding, and its vectorized one does so only for the hash.
func TestCharThatEndsInZero(t *testing.T) {
	char := columnar.Type{Kind: columnar.Char, Length: 3}
	vectors := []*columnar.Vector{columnar.NewStore(memory.Unlimited()).Vector(char)}
	copy(vectors[0].Strings, []string{"a\x00", "a", "ab\x00"})
	for _, test := range []struct {
		vectorized bool
		row        columnar.Row
		want       string
	}{{false, 0, "\x01a\x00"}, {true, 0, "\x01a\x01\x01\x00"}, {false, 2, "\x01ab\x01\x01\x00"}} {
		key := serde.NewKey([]columnar.Type{char}, make([]serde.Order, 1), test.vectorized)
		if got := string(key.Append(nil, vectors, test.row)); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
	if serde.HashColumns(vectors, 0, true) != serde.HashColumns(vectors, 1, true) {
		t.Error("the zero byte is hashed")
	}
}

// fuzzReading checks that whatever can be read is written and read again as the same.
func fuzzReading(f *testing.F, write func(table, []*columnar.Vector) []byte, read func(table, string, []*columnar.Vector) error) {
	all := tables()[:2*len(allTypes)]
	for i, tb := range all {
		f.Add(uint8(i), write(tb, tb.vectors))
	}
	f.Fuzz(func(t *testing.T, layout uint8, record []byte) {
		tb := all[int(layout)%len(all)]
		if read(tb, string(record), tb.vectors) != nil {
			return
		}
		written := write(tb, tb.vectors)
		if err := read(tb, string(written), tb.vectors); err != nil {
			t.Fatalf("%v: %x became %x: %v", tb.types, record, written, err)
		}
	})
}

func FuzzKey(f *testing.F) {
	fuzzReading(f, func(tb table, vectors []*columnar.Vector) []byte { return tb.key.Append(nil, vectors, 0) },
		func(tb table, record string, into []*columnar.Vector) error {
			tb.key.HasNull(record, nil)
			return tb.key.Read([]string{record}, columnar.FirstRows(1), into, tb.store.Scratch())
		})
}

func FuzzValue(f *testing.F) {
	fuzzReading(f, func(_ table, vectors []*columnar.Vector) []byte { return valueOf(vectors, 0) },
		func(_ table, record string, into []*columnar.Vector) error {
			return serde.ReadValues([]string{record}, columnar.FirstRows(1), into, columnar.NewStore(memory.Unlimited()).Scratch())
		})
}

// FuzzNested checks that a nested key or value that can be read is written and read again.
func FuzzNested(f *testing.F) {
	f.Add([]byte("\x01\x01\x01\x01a\x00\x01\x80\x00\x00\x07\x00"))
	f.Add([]byte("\x01\x00\x00\x00\x0a\x01\x01\x00\x00\x00\x04\x03\x01a\x07"))
	nested, _ := columnar.ParseType("array<struct<s:string,n:int>>")
	f.Fuzz(func(t *testing.T, record []byte) {
		store := columnar.NewStore(memory.Unlimited())
		defer store.Close()
		vectors, row := []*columnar.Vector{store.Vector(nested)}, columnar.FirstRows(1)
		key := serde.NewKey([]columnar.Type{nested}, []serde.Order{{}}, false)
		if key.Read([]string{string(record)}, row, vectors, store.Scratch()) == nil {
			if err := key.Read([]string{string(key.Append(nil, vectors, 0))}, row, vectors, store.Scratch()); err != nil {
				t.Errorf("the key %x: %v", record, err)
			}
		}
		if serde.ReadValues([]string{string(record)}, row, vectors, store.Scratch()) == nil {
			if err := serde.ReadValues([]string{string(valueOf(vectors, 0))}, row, vectors, store.Scratch()); err != nil {
				t.Errorf("the value %x: %v", record, err)
			}
		}
	})
}
