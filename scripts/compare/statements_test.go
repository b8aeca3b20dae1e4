package main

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
		statements, err := splitStatements([]byte(file))
		var got []string
		for _, st := range statements {
			got = append(got, st.name+": "+st.text)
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
		if _, err := splitStatements([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", file, err, want)
		}
	}
}

func TestReplacePaths(t *testing.T) {
	for text, want := range map[string]string{
		"CREATE TABLE t (location STRING COMMENT 'c') location\n\"/a\"": "CREATE TABLE t (location STRING COMMENT 'c') location\n'/own/a'",
		"ALTER TABLE t ADD PARTITION (k='1') LOCATION'/a'":              "ALTER TABLE t ADD PARTITION (k='1') LOCATION'/own/a'",
		"LOAD DATA INPATH '/a' INTO TABLE t":                            "LOAD DATA INPATH '/own/a' INTO TABLE t",
		"LOAD DATA LOCAL INPATH '/a' INTO TABLE t":                      "LOAD DATA LOCAL INPATH '/a' INTO TABLE t",
		"INSERT OVERWRITE DIRECTORY '/a' SELECT 1":                      "INSERT OVERWRITE DIRECTORY '/own/a' SELECT 1",
		"EXPORT TABLE t TO '/a'":                                        "EXPORT TABLE t TO '/own/a'",
		"IMPORT FROM '/a' LOCATION '/b'":                                "IMPORT FROM '/own/a' LOCATION '/own/b'",
		"SELECT trim('x' FROM '/a'), location = '/a', \"LOCATION '/\"":  "SELECT trim('x' FROM '/a'), location = '/a', \"LOCATION '/\"",
		"CREATE TABLE t LOCATION ${dir}":                                "error: write each path out",
		"CREATE TABLE t LOCATION '${dir}/t'":                            "error: write each path out",
		"DFS -rm /a":                                                    "error: the demo runs no dfs command",
		"!ls":                                                           "error: the demo runs no ! command",
	} {
		got, err := replacePaths(text, func(name string) (string, error) { return "/own" + name, nil })
		if err != nil && strings.HasPrefix("error: "+err.Error(), want) {
			continue
		}
		if got != want {
			t.Errorf("%s gives %q, %v", text, got, err)
		}
	}
}

func TestParsePath(t *testing.T) {
	for uri, want := range map[string]string{
		"/a/b/":               "false /a/b true",
		"hdfs:///a/../../b":   "false /b true",
		"hdfs://here:1/a":     "false /a true",
		"file:/a b":           "true /a b true",
		"FILE:///a":           "true /a true",
		"hdfs://elsewhere/a":  "false  false",
		"s3a://bucket/a":      "false  false",
		"relative/to/nothing": "false  false",
	} {
		local, name, err := parsePath(uri, "here:1")
		if got := fmt.Sprintf("%t %s %t", local, name, err == nil); got != want {
			t.Errorf("%s gives %s, want %s", uri, got, want)
		}
	}
}
