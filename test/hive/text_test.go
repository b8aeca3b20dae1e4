//go:build hive

package hive

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

const (
	byteOrderMark = "\ufeff"
	serDes        = "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2."

	commaLines = "name,count,price\r\nann,1,2.5\r\n\r\n\"bo, b\",2\r\n漢字,3,4,extra\r\n,,\r\nx\xff,\\N,1e2\r\ntotal,6,6.5\r\n"
	csvLines   = "a,b,c\r\n\"a,1\",\"say \"\"hi\"\"\",\"\"\r\n\r\nshort\n1,2,3,4\n  \"led\",x\"y\"z,\"q\\\"r\"\nback\\slash,\\,,\"\\\\\"\n" +
		"é\"a\"b,ab\"c\"d,\"a\"b\nx\xff,\"\"\"\",a\"\"b\n\"a\" ,  \"b\"  ,\" c \"\n,,\n"
	nestedLines = "1|a,b|k:1,l:2|7,x|YQ==\n2|||| \n3|\\N|\\N|\\N|\\N\n4|a,,\\N,|k:1,k:2,:3|,|a-b\n5|,|k,l:2,|1,2,3|YWI\n6|a|k:1:2,\\N:4\n\n"
	jsonLines   = `{"i":1,"S":"a\u00e9\n\ud83d\ude00","d":1.50,"b":true,"x":1e2,"day":"2020-01-02","t":"2020-01-02 03:04:05.6","l":[1,null,"3"],"m":{"k":"v","k":"w"},"o":{"n":1,"other":[]}}` + "\r\n" +
		`{"i":"12","s":100.0,"d":"2.005","b":"no","x":"3.5","t":"never","l":[],"m":{},"o":{},"unknown":{"a":1}}` + "\n" +
		`{"i":4294967297,"s":{"a":[1.10,1e-9,"é"],"b":null},"d":1e30,"b":0,"x":false,"o":{"N":2.9},"m":{"a":1,"b":[2]}} more` + "\n" +
		`{"i":" 7.9 ","s":true,"d":null,"b":" false ","x":-0.0,"_col5":"1999-12-31"}` + "\n" +
		`{"i":"3000000000","s":-0,"b":0.0,"x":"x","l":[1e1,true,-2.5,"1e10",123456789012345678901234567890]}` + "\n{}\n"
)

// textTables has for each table what follows its name in CREATE TABLE, and its files.
var textTables = map[string]struct {
	definition string
	files      map[string]string
}{
	"margins": {
		"(s string, i int, x double) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' @ TBLPROPERTIES ('skip.header.line.count'='1', 'skip.footer.line.count'='1')",
		map[string]string{"marked": byteOrderMark + commaLines, "blank_header": "\n" + commaLines, "only_header": "a,b\n", "empty": ""},
	},
	"zipped": {
		"(s string, i int, x double) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' @ TBLPROPERTIES ('skip.header.line.count'='2', 'skip.footer.line.count'='2')",
		map[string]string{"a.gz": zipped(commaLines), "short.gz": zipped("a\nb\nc\n"), "plain": commaLines},
	},
	"nested": {
		`(id int, words array<string>, counts map<string,int>, pair struct<n:int,s:string>, data binary)
		ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' COLLECTION ITEMS TERMINATED BY ',' MAP KEYS TERMINATED BY ':' @`,
		map[string]string{"rows": nestedLines},
	},
	"numbers": {
		"(id int, numbers array<int>) ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' COLLECTION ITEMS TERMINATED BY ',' @",
		map[string]string{"rows": nestedLines},
	},
	"csv": {
		"(a string, b int, c string) " + serDes + "OpenCSVSerde' @ TBLPROPERTIES ('skip.header.line.count'='1')",
		map[string]string{"marked": byteOrderMark + csvLines},
	},
	"csv_marks": {
		"(a string, b string) " + serDes + `OpenCSVSerde' WITH SERDEPROPERTIES ('separatorChar'='\t', 'quoteChar'="'", 'escapeChar'='^') @`,
		map[string]string{"marked": byteOrderMark + "'a\tb'\t\"c\"\n'it^'s'\t^^\\\n"},
	},
	"json": {
		`(i int, s string, d decimal(5,2), b boolean, x double, day date, t timestamp, l array<int>, m map<string,string>, o struct<n:tinyint>) ` +
			serDes + "JsonSerDe' @ TBLPROPERTIES ('text.null.empty.line'='true')",
		map[string]string{"marked": byteOrderMark + jsonLines + "\n"},
	},
	"multi": {
		"(s string, i int, words array<string>) " + serDes + "MultiDelimitSerDe' WITH SERDEPROPERTIES ('field.delim'='||', 'collection.delim'=',') @",
		map[string]string{"marked": byteOrderMark + "a||1||x,y\r\nb|c|||2\n\nx\xff\x01y||\\N||||more\n||||\né||3\n"},
	},
}

func zipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	cluster := minicluster.Shared(t)
	dir := cluster.TempDir(t)
	hive := start(t, minicluster.HiveOptions{Runtime: minicluster.Tezling})
	for name, table := range textTables {
		t.Run(name, func(t *testing.T) {
			for file, content := range table.files {
				must(t, cluster.Put(path.Join(dir, name, file), strings.NewReader(content)))
			}
			location := fmt.Sprintf("LOCATION '%s/%s'", dir, name)
			hive.run(t, fmt.Sprintf("CREATE EXTERNAL TABLE t_%s %s", name, strings.Replace(table.definition, "@", location, 1)))
			q := scriptQuery{text: "SELECT * FROM t_" + name, history: []string{fmt.Sprint(table)}}
			q.checkPlans(t, hive)
		})
	}
}
