package main

import (
	"fmt"
	"strings"
	"testing"
)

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
