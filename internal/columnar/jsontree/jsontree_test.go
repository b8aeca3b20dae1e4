package jsontree

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestValuesAsJacksonPrintsThem(t *testing.T) {
	for text, want := range map[string]string{
		` {"b": [1, 2.50, null], "a": "\u00e9"} rest`: `{"b":[1,2.5,null],"a":"é"}`,
		`"a\tb"`: "a\tb",
		`1e3`:    "1000.0",
	} {
		value, ok := new(Parser).Parse(text)
		if got := string(value.AppendText(nil, false)); !ok || got != want {
			t.Errorf("%s gives %s and %t, want %s", text, got, ok, want)
		}
	}
}

func TestMalformedTextsAreRefused(t *testing.T) {
	for _, text := range []string{`{"a":01}`, `{'a':1}`, `[1,]`, `{"a"`, `"\u12"`, strings.Repeat("[", 1<<20)} {
		if _, ok := new(Parser).Parse(text); ok {
			t.Errorf("%.20s is taken", text)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"a":[1,-2.5e3,true,null,"\ud83d\ude00\n"],"a":{}}`, false)
	f.Add("[\"\\q\t\"]", true)
	f.Fuzz(func(t *testing.T, text string, lenient bool) {
		if !utf8.ValidString(text) || len(text) > 200 {
			return
		}
		value, ok := (&Parser{Lenient: lenient}).Parse(text)
		if !ok && json.Valid([]byte(text)) {
			t.Fatalf("%q is refused", text)
		}
		if printed := value.AppendText(nil, false); ok && value.Kind >= Array && !json.Valid(printed) {
			t.Errorf("%q is printed as %q", text, printed)
		}
	})
}
