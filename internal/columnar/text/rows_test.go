package text_test

import (
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/text"
)

var nestedFormat = text.Format{Delimiter: '|', Inner: []byte(",:~^"), Null: `\N`, Columns: 4, Escaped: true, Escape: '\\', ByRows: true}

func TestALongRowIsRefused(t *testing.T) {
	source := &lines{rest: []string{strings.Repeat("a", 64<<20+1)}}
	scanner := text.NewRowScanner(source, &text.JSON{}, []columnar.Field{fieldAt(0, "string")}, memory.Unlimited())
	defer scanner.Close()
	if _, err := scanner.Next(); err == nil || !strings.Contains(err.Error(), "longer than 64 MiB") {
		t.Errorf("got %v", err)
	}
}

// FuzzRows wants one row or an error from each SerDe.
func FuzzRows(f *testing.F) {
	f.Add(`1|a,b\,|k:1~2,l:\N|7,x`)
	f.Add(`"a,""b""",\"c,||`)
	f.Add(`{"c0":1.5,"c1":["a",null],"c2":{"k":[1]},"c3":{"n":"2"}}`)
	f.Fuzz(func(t *testing.T, line string) {
		fields := []columnar.Field{
			fieldAt(0, "decimal(5,2)"), fieldAt(1, "array<string>"), fieldAt(2, "map<string,array<int>>"), fieldAt(3, "struct<n:int,d:date>"),
		}
		texts := []columnar.Field{fieldAt(0, "string"), fieldAt(1, "string"), fieldAt(2, "string"), fieldAt(3, "string")}
		account := memory.Unlimited()
		source := func() text.Lines { return &lines{rest: []string{line}} }
		for _, scanner := range []columnar.Scanner{
			must(text.NewScanner(source(), nestedFormat, fields, account)),
			text.NewRowScanner(source(), &text.JSON{}, fields, account),
			text.NewRowScanner(source(), &text.MultiDelimited{FieldParser: text.FieldParser{Format: nestedFormat}, Between: "||"}, fields, account),
			text.NewRowScanner(source(), &text.CSV{Separator: ',', Quote: '"', Escape: '\\'}, texts, account),
		} {
			rows, err := scanner.Next()
			if err == nil && rows != 1 {
				t.Errorf("a line gives %d rows", rows)
			}
			for field := 0; field < len(fields) && err == nil; field++ {
				_, err = scanner.Column(field, columnar.FirstRows(rows))
			}
			scanner.Close()
		}
		if account.Held() != 0 {
			t.Errorf("%d bytes are still held", account.Held())
		}
	})
}
