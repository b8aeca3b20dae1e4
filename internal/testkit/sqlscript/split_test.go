package sqlscript

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSplitStatements(t *testing.T) {
	for file, want := range map[string][]string{
		"SELECT 1":                                 {"Line 1: SELECT 1"},
		"\ufeffUSE a;\r\n\r\nSELECT\r\n 1;;\r\n":   {"Line 1: USE a", "Line 3: SELECT\n 1"},
		"a;\rb;":                                   {"Line 1: a", "Line 2: b"},
		"\xff\xfea\x00;\x00\r\x00\n\x00\xe9\x00":   {"Line 1: a", "Line 2: é"},
		"-- it's; first\nSET a=b; -- and; last":    {"Line 2: SET a=b"},
		"/* one;\n'two */ SELECT/*;*/1 -- x;\n+2;": {"Line 2: SELECT 1  \n+2"},
		`SELECT 'a;b', "c;'", '\';', '\\'; x`:      {`Line 1: SELECT 'a;b', "c;'", '\';', '\\'`, "Line 1: x"},
		"SELECT '--', '/*', `a;``b\\`; y":          {"Line 1: SELECT '--', '/*', `a;``b\\`", "Line 1: y"},
		"SELECT 'two\nlines';\nz":                  {"Line 1: SELECT 'two\nlines'", "Line 3: z"},
		"SELECT /*+ MAPJOIN(a) */ 1":               {"Line 1: SELECT /*+ MAPJOIN(a) */ 1"},
		"add JAR /lib/*.jar;\nSELECT 1 /* c */":    {"Line 1: add JAR /lib/*.jar", "Line 2: SELECT 1"},
	} {
		statements, err := Split([]byte(file))
		var got []string
		for _, st := range statements {
			got = append(got, fmt.Sprintf("Line %d: %s", st.Line, st.Text))
		}
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%q gives %v and\n%s", file, err, diff)
		}
	}
}

func TestFaultyScripts(t *testing.T) {
	for file, want := range map[string]string{
		"":                        "no statement",
		"-- nothing\n;;":          "no statement",
		"SELECT 1;\nSELECT 'a\\'": "the ' on line 2 is never closed",
		"SELECT `a":               "the ` on line 1 is never closed",
		"\n\n/* a; b":             "the /* on line 3 is never closed",
		"SELECT 'caf\xe9'":        "not text in UTF-8",
		"a\x00;\x00":              "not text in UTF-8",
	} {
		if _, err := Split([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", file, err, want)
		}
	}
}
