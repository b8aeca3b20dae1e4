package text_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/literal"
	"github.com/tezling/tezling/internal/columnar/text"
	"github.com/tezling/tezling/internal/testkit/hivecases"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// lines overwrites each line with the next, as a real reader does.
type lines struct {
	rest   []string
	buffer []byte
	err    error
}

func (l *lines) Next() ([]byte, bool) {
	if len(l.rest) == 0 {
		return nil, false
	}
	l.buffer, l.rest = append(l.buffer[:0], l.rest[0]...), l.rest[1:]
	return l.buffer, true
}

func (l *lines) Err() error { return l.err }

func fieldAt(position int, typeName string) columnar.Field {
	return columnar.Field{Name: fmt.Sprint("c", position), Position: position, Type: must(columnar.ParseType(typeName))}
}

// scan returns the values of each field, as Hive prints them.
func scan(t *testing.T, all []string, format text.Format, fields ...columnar.Field) [][]string {
	account := memory.Unlimited()
	scanner := must(text.NewScanner(&lines{rest: all}, format, fields, account))
	columns := make([][]string, len(fields))
	for n := must(scanner.Next()); n > 0; n = must(scanner.Next()) {
		for i := range fields {
			v := must(scanner.Column(i, columnar.FirstRows(n)))
			for _, row := range columnar.FirstRows(n) {
				value := hivecases.Null
				if !v.IsNull(row) {
					value = string(literal.Append(nil, v, row))
				}
				columns[i] = append(columns[i], value)
			}
		}
	}
	scanner.Close()
	if account.Held() != 0 {
		t.Errorf("%d bytes are still in the ledger", account.Held())
	}
	return columns
}

func TestFieldsAsHiveReadsThem(t *testing.T) {
	table := must(hivecases.ReadTable("testdata"))
	script := must(hivecases.ReadScript("testdata/fields.txt"))
	for i, column := range table {
		var all []string
		for _, field := range column.Fields {
			all = append(all, strings.ReplaceAll(field, "\n", `\n`))
		}
		plan := script[i].Plans[0]
		for byRows, answers := range map[bool]string{true: plan.Row, false: plan.Vectorized} {
			format := text.Format{Delimiter: 1, Escaped: true, Escape: '\\', Null: `\N`, ByRows: byRows}
			want := hivecases.Split(answers)
			for row, got := range scan(t, all, format, columnar.Field{Type: column.Type})[0] {
				if got != want[row] {
					t.Errorf("%v %q, by rows %v: got %q, want %q", column.Type, all[row], byRows, got, want[row])
				}
			}
		}
	}
}

func TestLongLinesEndABatch(t *testing.T) {
	all := slices.Repeat([]string{strings.Repeat("x", 100<<10) + ",7"}, 100)
	account := memory.NewLedger(2 << 20).Open()
	scanner := must(text.NewScanner(&lines{rest: all}, text.Format{Delimiter: ','}, []columnar.Field{fieldAt(1, "int")}, account))
	defer scanner.Close()
	var sum int64
	for n := must(scanner.Next()); n > 0; n = must(scanner.Next()) {
		for _, value := range must(scanner.Column(0, columnar.FirstRows(n))).Ints[:n] {
			sum += value
		}
	}
	if sum != 700 {
		t.Errorf("the sum is %d", sum)
	}
}

func TestErrors(t *testing.T) {
	for name, source := range map[string]*lines{
		"a broken reader":          {rest: []string{"1"}, err: errors.New("broken")},
		"a line beyond the ledger": {rest: []string{strings.Repeat("x", 2<<20)}},
	} {
		scanner := must(text.NewScanner(source, text.Format{}, []columnar.Field{fieldAt(0, "int")}, memory.NewLedger(1<<20).Open()))
		_, err := scanner.Next()
		if err == nil {
			t.Errorf("%s gives no error", name)
		}
		scanner.Close()
	}
}

// FuzzScanner compares the fast split with strings.SplitN, and parses a field as every type.
func FuzzScanner(f *testing.F) {
	f.Add("1,a\\,b,2020-01-02 03:04:05.6,,1e-3", byte(','), false, true)
	f.Add("-0.5\x80\x00\x01", byte(0x80), true, false)
	f.Fuzz(func(t *testing.T, line string, delimiter byte, rest, escaped bool) {
		format := text.Format{Delimiter: delimiter, Null: `\N`, LastTakesRest: rest, Columns: 4, Escaped: escaped, Escape: '\\', ByRows: true}
		fields := []columnar.Field{fieldAt(1, "string"), fieldAt(3, "string"), fieldAt(0, "string")}
		for _, name := range strings.Fields("boolean tinyint bigint float double decimal(5,2) decimal(38,20) char(2) date timestamp") {
			fields = append(fields, fieldAt(0, name))
		}
		got := scan(t, []string{line}, format, fields...)
		if escaped && strings.Contains(line, `\`) {
			return
		}
		limit := -1
		if rest {
			limit = format.Columns
		}
		want := append(strings.SplitN(line, string([]byte{delimiter}), limit), `\N`, `\N`, `\N`)
		for i, field := range fields[:3] {
			if got[i][0] != want[field.Position] {
				t.Errorf("field %d is %q, not %q", field.Position, got[i][0], want[field.Position])
			}
		}
	})
}

func BenchmarkScanner(b *testing.B) {
	const line = "1234567|155190|7706|1|17.00|21168.23|0.04|0.02|N|O|1996-03-13|1996-02-12|1996-03-22|DELIVER IN PERSON|TRUCK|egular courts above the|"
	all := slices.Repeat([]string{line}, columnar.BatchSize)
	fields := []columnar.Field{fieldAt(10, "date"), fieldAt(0, "bigint"), fieldAt(5, "decimal(12,2)"), fieldAt(6, "decimal(12,2)"), fieldAt(8, "char(1)")}
	source := &lines{}
	scanner := must(text.NewScanner(source, text.Format{Delimiter: '|', Null: `\N`}, fields, memory.Unlimited()))
	defer scanner.Close()
	b.ReportAllocs()
	rows := 0
	for b.Loop() {
		source.rest = all
		n := must(scanner.Next())
		for i := range fields {
			must(scanner.Column(i, columnar.FirstRows(n)))
		}
		rows += n
	}
	b.ReportMetric(float64(b.Elapsed())/float64(rows), "ns/row")
}
