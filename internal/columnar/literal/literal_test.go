package literal_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/literal"
)

// These tests hold the package to the standard library, where that and Hive agree. The tests of
// package text hold its odd corners to Hive.

func vectorOf(t testing.TB, typeName string) *columnar.Vector {
	parsed, err := columnar.ParseType(typeName)
	if err != nil {
		t.Fatal(err)
	}
	return columnar.NewStore(memory.Unlimited()).Vector(parsed)
}

func parse(v *columnar.Vector, field string) columnar.Value {
	v.Reset()
	literal.Parse(v, 0, field)
	return v.Value(0)
}

func format(v *columnar.Vector, x columnar.Value) string {
	v.Reset()
	v.Set(0, x)
	return string(literal.Append(nil, v, 0))
}

func TestDaysAgreeWithPackageTime(t *testing.T) {
	for year := -401; year <= 2401; year++ {
		for month := time.Month(0); month <= 13; month++ {
			for _, day := range []int{0, 1, 29, 32} {
				want := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
				days := literal.Days(year, month, day)
				y, m, d := literal.Civil(days)
				if days*24*60*60 != want.Unix() || y != want.Year() || m != want.Month() || d != want.Day() {
					t.Fatalf("%d-%d-%d is day %d, which is %d-%d-%d, want %v", year, month, day, days, y, m, d, want)
				}
			}
		}
	}
}

func TestDatesAndTimestampsAgreeWithPackageTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	dates, timestamps := vectorOf(t, "date"), vectorOf(t, "timestamp")
	first, last := literal.Days(1, time.January, 1), literal.Days(9999, time.December, 31)
	for range 20000 {
		days := first + random.Int64N(last-first+1)
		unit := time.Duration(math.Pow10(random.IntN(11)))
		clock := time.Duration(random.Int64N(literal.NanosPerDay)).Truncate(unit)
		moment := time.Unix(days*24*60*60, 0).UTC().Add(clock)
		nanos := literal.JoinDays(days, clock)
		gotDays, gotClock := literal.SplitDays(nanos)
		if gotDays != days || gotClock != clock {
			t.Fatalf("%v splits into day %d and %v", moment, gotDays, gotClock)
		}
		checkBothWays(t, dates, columnar.Value{Int: decimal.From(days)}, moment.Format(time.DateOnly))
		checkBothWays(t, timestamps, columnar.Value{Int: nanos}, moment.Format(time.DateTime+".999999999"))
	}
}

func checkBothWays(t *testing.T, v *columnar.Vector, x columnar.Value, text string) {
	t.Helper()
	printed, parsed := format(v, x), parse(v, text)
	if printed != text || parsed != x {
		t.Fatalf("the %v %s is printed as %s, and parsed as %+v, not %+v", v.Type, text, printed, parsed, x)
	}
}

func TestFloatsSurvivePrinting(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	floats, doubles := vectorOf(t, "float"), vectorOf(t, "double")
	for range 20000 {
		for v, x := range map[*columnar.Vector]float64{
			floats:  float64(math.Float32frombits(random.Uint32())),
			doubles: math.Float64frombits(random.Uint64()),
		} {
			text := format(v, columnar.Value{Float: x})
			got := parse(v, text)
			if got.Null || got.Float != x && !(math.IsNaN(x) && math.IsNaN(got.Float)) {
				t.Fatalf("the %v %v is printed as %s, and parsed as %+v", v.Type, x, text, got)
			}
		}
	}
}

func TestParsingAllocatesNothing(t *testing.T) {
	for typeName, field := range map[string]string{
		"boolean": "TRUE", "bigint": "-1234567", "float": "1.5", "double": "21168.23", "decimal(12,2)": "0.045",
		"decimal(38,10)": "1234567890123456789012e2", "char(3)": "ab  cd", "date": "1996-3-13", "timestamp": "1996-03-13 01:02:03.4",
	} {
		v := vectorOf(t, typeName)
		allocations := testing.AllocsPerRun(10, func() { literal.Parse(v, 0, field) })
		if allocations != 0 || v.IsNull(0) {
			t.Errorf("the %s %s takes %v allocations, and is %+v", typeName, field, allocations, v.Value(0))
		}
	}
}

var integerSyntax = regexp.MustCompile(`^([+-]?)(?:(\d+)|(\d*)\.\d*)$`)

func FuzzParseInteger(f *testing.F) {
	for _, text := range []string{"-128", "+32768", "1.9", ".", "-", "1e2", "-9223372036854775808", "9223372036854775808", "18446744073709551617"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parts := integerSyntax.FindStringSubmatch(text)
		for kind, bits := range map[columnar.Kind]int{columnar.TinyInt: 8, columnar.SmallInt: 16, columnar.Int: 32, columnar.BigInt: 64} {
			want, err := int64(0), strconv.ErrSyntax
			if parts != nil {
				want, err = strconv.ParseInt(parts[1]+"0"+parts[2]+parts[3], 10, bits)
			}
			got, ok := literal.ParseInteger(text, kind)
			if ok != (err == nil) || ok && got != want {
				t.Errorf("the %v %q is %d, %v, want %d, %v", kind, text, got, ok, want, err)
			}
		}
	})
}

// FuzzParseDoubleVectorized wants the lenient parser to agree with Java's on all that Java takes.
func FuzzParseDoubleVectorized(f *testing.F) {
	for _, text := range []string{"-0", " 0.000000000000001", "123456789.012345", "9007199254740993", "1e-3", "555-1234"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want, valid := literal.ParseDouble(text)
		got, ok := literal.ParseDoubleVectorized(text)
		if valid && (!ok || math.Float64bits(got) != math.Float64bits(want)) {
			t.Errorf("%q is %v, %v, want %v", text, got, ok, want)
		}
	})
}

// plainDecimal has too few digits for Hive to round it twice.
var plainDecimal = regexp.MustCompile(`^[+-]?\d{1,19}(\.\d{0,19})?([eE](\+?\d\d?|-1?\d))?$`)

func FuzzParseDecimal(f *testing.F) {
	f.Add("-1.005", byte(4), byte(2))
	f.Add("999.995", byte(4), byte(2))
	f.Add("12345678901234567.8901234567e-12", byte(37), byte(20))
	f.Add("1e38", byte(37), byte(0))
	f.Add(" .5e+ ", byte(0), byte(1))
	f.Fuzz(func(t *testing.T, text string, precision, scale byte) {
		to := columnar.Type{Kind: columnar.Decimal, Precision: int(precision)%decimal.MaxPrecision + 1}
		to.Scale = int(scale) % (to.Precision + 1)
		got, ok := literal.ParseDecimal(text, to)
		if ok && !got.Fits(to.Precision) {
			t.Fatalf("%q is %v, beyond %v", text, got, to)
		}
		if !plainDecimal.MatchString(text) {
			return
		}
		exact, _ := new(big.Rat).SetString(text)
		want, _ := new(big.Int).SetString(strings.Replace(exact.FloatString(to.Scale), ".", "", 1), 10)
		fits := len(new(big.Int).Abs(want).String()) <= to.Precision
		if ok != fits || ok && got.Big(new(big.Int)).Cmp(want) != 0 {
			t.Errorf("%q as %v has the digits %v, %v, want %v, %v", text, to, got, ok, want, fits)
		}
	})
}

func FuzzCharacters(f *testing.F) {
	f.Add("a😀b  c", byte(3))
	f.Add("\x80a\xed\xa0\x80\xe6\x97", byte(1))
	f.Fuzz(func(t *testing.T, text string, length byte) {
		repaired := string(literal.AppendRepaired(nil, text))
		goodPart := strings.ReplaceAll(strings.ToValidUTF8(text, ""), "\ufffd", "")
		if !utf8.ValidString(repaired) || utf8.ValidString(text) && repaired != text || strings.ReplaceAll(repaired, "\ufffd", "") != goodPart {
			t.Fatalf("%q is repaired to %q", text, repaired)
		}
		runes, n := []rune(repaired), int(length)+1
		if literal.Length(repaired) != len(runes) {
			t.Errorf("%q has the length %d", repaired, literal.Length(repaired))
		}
		want := string(runes[:min(n, len(runes))])
		varchar := literal.Cut(repaired, columnar.Type{Kind: columnar.Varchar, Length: n})
		char := literal.Cut(repaired, columnar.Type{Kind: columnar.Char, Length: n})
		if varchar != want || char != strings.TrimRight(want, " ") {
			t.Errorf("%q in %d characters is the VARCHAR %q and the CHAR %q", repaired, n, varchar, char)
		}
	})
}

// FuzzParse wants a value to be read back as it was printed.
func FuzzParse(f *testing.F) {
	for _, field := range []string{"tRuE", "-007.5", "0x1p3d", "1e-99", " 2020-1-2x", "+10000-01-01T00:00", "1969-12-31 23:59:59.5"} {
		f.Add(field)
	}
	var vectors []*columnar.Vector
	for _, name := range strings.Fields("boolean tinyint bigint float double decimal(5,2) decimal(38,38) char(3) varchar(3) date timestamp") {
		vectors = append(vectors, vectorOf(f, name))
	}
	f.Fuzz(func(t *testing.T, field string) {
		for _, v := range vectors {
			x := parse(v, field)
			if x.Null {
				continue
			}
			text := format(v, x)
			if v.Type.Kind == columnar.Timestamp && isGarbled(x.Int) {
				continue
			}
			again := parse(v, text)
			if again.Null || again.Int != x.Int || format(v, again) != text {
				t.Errorf("the %v %q is %+v, printed as %q, and then %+v", v.Type, field, x, text, again)
			}
		}
	})
}

// isGarbled reports whether Hive prints a timestamp in a form that it may not read back.
func isGarbled(nanos decimal.Int128) bool {
	days, _ := literal.SplitDays(nanos)
	year, _, _ := literal.Civil(days)
	return year < 1 || year > 9999
}
