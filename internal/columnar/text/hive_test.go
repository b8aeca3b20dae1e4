package text_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/text"
	"github.com/tezling/tezling/internal/testkit/hivecases"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func TestMain(m *testing.M) { minicluster.Main(m) }

// startHive returns a function that runs a statement, given as a format, and returns its rows.
func startHive(t *testing.T) func(format string, args ...any) []string {
	ctx := context.WithoutCancel(t.Context())
	hive := must(minicluster.Shared(t).StartHive(ctx, minicluster.HiveOptions{Runtime: minicluster.JVM}))
	t.Cleanup(func() { must(hive.Close()) })
	return func(format string, args ...any) []string {
		return must(hive.Query(t.Context(), fmt.Sprintf(format, args...))).Rows
	}
}

func TestLinesAsHiveSplitsThem(t *testing.T) {
	all := []string{
		`a,1,x;y,b`, ``, `a`, `a,`, `,,,`, `a,1,`, `a,1,x`, `a,1,x,b,c,d`, `a,1,x,b,`, `\N,\N,\N,\N`, `-,-,-,-`, `\\N,1,,\Nx`,
		`a\,b,2,x\,y,c\,d,e`, `a\nb\rc\td,1\2,,\`, `a\\,3,,b\\`, `a,4,,b\,`, `a\,`, `"a,5",,b`, ` a , 6 ,, b `,
	}
	file := filepath.Join(t.TempDir(), "lines")
	must(0, os.WriteFile(file, []byte(strings.Join(all, "\n")+"\n"), 0o644))
	query := startHive(t)
	for properties, format := range map[string]text.Format{
		`'unused'=''`:                    {Null: `\N`},
		`'escape.delim'='\\'`:            {Null: `\N`, Escaped: true, Escape: '\\'},
		`'serialization.null.format'=''`: {},
		`'serialization.last.column.takes.rest'='true', 'escape.delim'='\\', 'serialization.null.format'='-'`: {
			Null: "-", Escaped: true, Escape: '\\', LastTakesRest: true, Columns: 4,
		},
	} {
		query("DROP TABLE IF EXISTS t")
		query(`CREATE TABLE t (c0 string, c1 int, c2 array<string>, c3 string) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe'
			WITH SERDEPROPERTIES ('field.delim'=',', 'collection.delim'=';', %s)`, properties)
		query("LOAD DATA LOCAL INPATH '%s' OVERWRITE INTO TABLE t", file)
		format.Delimiter = ','
		fields := []columnar.Field{fieldAt(0, "string"), fieldAt(1, "int"), fieldAt(3, "string")}
		for _, format.ByRows = range []bool{true, false} {
			query("SET hive.vectorized.execution.enabled=%v", !format.ByRows)
			for _, some := range [][]columnar.Field{fields, fields[:2]} {
				diff := cmp.Diff(query("SELECT %s FROM t", hexOf(some)), hexRows(scan(t, all, format, some...)))
				if diff != "" {
					t.Errorf("%+v, %d fields: %s", format, len(some), diff)
				}
			}
		}
	}
}

func hexOf(fields []columnar.Field) string {
	var list []string
	for _, field := range fields {
		list = append(list, fmt.Sprintf("nvl(hex(cast(%s AS string)), '%X')", field.Name, hivecases.Null))
	}
	return strings.Join(list, ", ")
}

func hexRows(columns [][]string) (rows []string) {
	for row := range columns[0] {
		var values []string
		for _, column := range columns {
			values = append(values, fmt.Sprintf("%X", column[row]))
		}
		rows = append(rows, strings.Join(values, "\t"))
	}
	return rows
}
