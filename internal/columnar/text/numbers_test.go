package text

import (
	"math/rand/v2"
	"testing"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/literal"
)

type someLines []string

func (l *someLines) Next() (line []byte, ok bool) {
	if len(*l) == 0 {
		return nil, false
	}
	line, *l = []byte((*l)[0]), (*l)[1:]
	return line, true
}

func (*someLines) Err() error { return nil }

func TestShortNumbersAreParsedAsLongOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, name := range []string{"int", "bigint", "decimal(7,2)", "decimal(3,0)", "decimal(2,2)", "decimal(12,6)", "decimal(38,1)"} {
		kind, _ := columnar.ParseType(name)
		for range 20 {
			fields, lines := make([]string, columnar.BatchSize), someLines{}
			for i := range fields {
				field := make([]byte, random.IntN(11))
				for j := range field {
					const letters = "01234567890123456789012345678901234567890123456789./:- \x00\xb1\xff"
					field[j] = letters[random.IntN(len(letters))]
				}
				if at := len(field) - 1 - kind.Scale; at >= 0 && random.IntN(2) == 0 {
					field[at] = '.'
				}
				fields[i] = string(field)
				lines = append(lines, "7|"+fields[i]+"|8"[:2*random.IntN(2)])
			}
			checkNumbers(t, kind, fields, &lines)
		}
	}
}

func checkNumbers(t *testing.T, kind columnar.Type, fields []string, lines Lines) {
	scanner, err := NewScanner(lines, Format{Delimiter: '|', Null: `\N`}, []columnar.Field{{Type: kind, Position: 1}}, memory.Unlimited())
	if err != nil {
		t.Fatal(err)
	}
	n, _ := scanner.Next()
	got, _ := scanner.Column(0, columnar.FirstRows(n))
	want := columnar.NewStore(memory.Unlimited()).Vector(kind)
	for i, field := range fields {
		row := columnar.Row(i)
		literal.Parse(want, row, field)
		if got.Value(row) != want.Value(row) {
			t.Fatalf("%q as %v is %v, want %v", field, kind, got.Value(row), want.Value(row))
		}
	}
}
