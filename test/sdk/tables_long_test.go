//go:build long

package sdk

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/hiverows"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

// sales returns a CSV file, and the lines of its sums with | for a line break.
func sales() (content string, sums []string) {
	totals := make(map[string]int)
	var text strings.Builder
	text.WriteString("\uFEFFAmount,User,Day\r\n")
	for i := range 30_000 {
		day, user := fmt.Sprint("2024-05-0", 1+i%3), []string{"ann", "Zoë 张", "two|lines"}[i%7%3]+fmt.Sprint(i%50)
		fmt.Fprintf(&text, "%d,\"%s\",%s\r\n", i-9000, strings.ReplaceAll(user, "|", "\n"), day)
		totals[day+"\t"+user] += i - 9000
	}
	for _, key := range slices.Sorted(maps.Keys(totals)) {
		sums = append(sums, fmt.Sprintf("%s\t%d", key, totals[key]))
	}
	return text.String(), sums
}

const selectSums = "SELECT `day`, replace(`user`, chr(10), '|'), total FROM "

func duckDB(t *testing.T, query string, args ...string) []string {
	t.Helper()
	python, err := minicluster.Python(t.Context(), "duckdb", minicluster.DuckDBVersion)
	must(t, err)
	const script = `import duckdb, sys
for row in duckdb.execute(sys.argv[1], sys.argv[2:]).fetchall(): print(*row, sep="\t")`
	output, err := exec.CommandContext(t.Context(), python, append([]string{"-I", "-X", "utf8", "-c", script, strings.ReplaceAll(query, "`", `"`)}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return strings.Split(strings.TrimSpace(string(output)), "\n")
}

// sumSales runs the example on both runners, and has DuckDB read both outputs.
func (s site) sumSales(t *testing.T) {
	content, sums := sales()
	binary, dir := jobtest.Build(t, "examples/etl"), t.TempDir()
	must(t, os.WriteFile(dir+"/sales.csv", []byte(content), 0o600))
	if output, err := exec.CommandContext(t.Context(), binary, "--local", dir+"/sales.csv", dir+"/here").CombinedOutput(); err != nil {
		t.Fatalf("locally: %v\n%s", err, output)
	}
	output, err := s.command(t, binary, s.put(t, "sales.csv", content), s.dir+"/sums",
		"-Dmapreduce.input.fileinputformat.split.maxsize=20011", "-Dtez.grouping.split-count=3", "-Dtez.grouping.min-size=1000").CombinedOutput()
	if err != nil || !regexp.MustCompile(`NATIVE_TASKS=[4-9]`).Match(output) {
		t.Fatalf("%v\n%s", err, output)
	}
	must(t, s.Download(s.dir+"/sums", dir+"/there"))
	for _, out := range []string{"/here", "/there"} {
		must(t, hiverows.DiffInAnyOrder(sums, duckDB(t, selectSums+"read_parquet(?)", dir+out+"/*/*.parquet")))
	}
}

func TestTablesWithStockHive(t *testing.T) {
	s := newSite(t, minicluster.Shared(t), nil)
	hive, err := s.StartHive(context.WithoutCancel(t.Context()), minicluster.HiveOptions{Runtime: minicluster.JVM, Settings: settings{"hive.msck.path.validation": "ignore"}})
	must(t, err)
	t.Cleanup(func() {
		_, err := hive.Close()
		must(t, err)
	})
	query := func(format string, args ...any) []string {
		t.Helper()
		answer, err := hive.Query(t.Context(), fmt.Sprintf(format, args...))
		must(t, err)
		return answer.Rows
	}

	s.sumSales(t)
	_, sums := sales()
	query("CREATE EXTERNAL TABLE sums (`user` STRING, total BIGINT) PARTITIONED BY (`day` DATE) STORED AS PARQUET LOCATION '%s/sums'", s.dir)
	query("MSCK REPAIR TABLE sums")
	must(t, hiverows.DiffInAnyOrder(sums, query(selectSums+"sums")))

	const create = `CREATE EXTERNAL TABLE %s (id INT, name STRING, price DECIMAL(20,3), ratio DOUBLE, seen TIMESTAMP, born DATE, tags ARRAY<STRING>,
		counts MAP<STRING,BIGINT>, home STRUCT<city:STRING>) PARTITIONED BY (part STRING) STORED AS %s LOCATION '%s/%[1]s'`
	const rows = `SELECT id, if(id = 3, NULL, 'Zoë'), if(id = 3, NULL, -12345678901234567.891), if(id = 3, NULL, id / 3),
		if(id = 3, NULL, timestamp '1969-12-31 23:59:58.123456789'), if(id = 3, NULL, date '1500-02-03'), if(id = 3, NULL, array('a', 'b')),
		if(id = 3, NULL, map('k', 5L)), if(id = 3, NULL, named_struct('city', 'Basel')), part
		FROM (SELECT stack(4, 1, 'plain', 2, 'a/b:c=d, é%', 3, cast(NULL AS STRING), 4, 'skipped') AS (id, part)) t`
	program, side, other := jobtest.Build(t, "test/sdk/testdata/tables"), filepath.Join(t.TempDir(), "file"), s.put(t, "other", "-opened")
	must(t, os.WriteFile(side, []byte("shipped"), 0o600))
	formats := map[string]string{"ORC": "PARQUET", "PARQUET": "ORC"}
	for format := range formats {
		query(create, "in_"+format, format, s.dir)
		query("INSERT INTO in_%s %s", format, rows)
	}
	for from, to := range formats {
		in, out := "in_"+from, "out_"+to
		for _, path := range []string{in, in + "/part=plain", in + "/part=skipped"} { // the later runs replace one partition, and none
			s.succeed(t, program, from, s.dir+"/"+path, to, s.dir+"/"+out, side, other)
		}
		query(create, out, to, s.dir)
		query("MSCK REPAIR TABLE %s", out)
		want := query("SELECT * FROM in_%s WHERE id < 4", to) // in Parquet, Hive shows a map that is NULL as empty
		must(t, hiverows.DiffInAnyOrder(want, query("SELECT * FROM %s", out)))
		if notes := s.lines(t, s.dir+"/"+out+".notes"); len(want) != 3 || !slices.Equal(notes, []string{"other\topened\n", "side\tshipped\n"}) {
			t.Errorf("the rows are %q, and the notes %q", want, notes)
		}
	}
}

// TestTutorial types what docs/sdk.md says.
func TestTutorial(t *testing.T) {
	page, err := os.ReadFile("../../docs/sdk.md")
	must(t, err)
	checkout, err := filepath.Abs("../..")
	must(t, err)
	s, dir := newSite(t, minicluster.Shared(t), nil), t.TempDir()
	me, err := user.Current()
	must(t, err)
	s.put(t, me.Username+"/hamlet.txt", "to be or not to be\n")
	homes := jobtest.SiteFiles(t, s.Cluster, settings{"dfs.user.home.dir.prefix": s.dir})
	var output []byte
	blocks := regexp.MustCompile("(?s)(?:`([\\w.]+)`:\n\n)?```(\\w+)\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	for _, block := range blocks {
		switch name, language, text := block[1], block[2], block[3]; language {
		case "go":
			must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		case "text":
			expect(t, string(output), text)
		default:
			shell := exec.CommandContext(t.Context(), "bash", "-ec", text)
			shell.Dir = dir
			shell.Env = append(shell.Environ(), "TEZLING="+checkout, "HADOOP_CONF_DIR="+homes, "TEZ_CONF_DIR="+homes)
			if output, err = shell.CombinedOutput(); err != nil {
				t.Fatalf("%s%v\n%s", text, err, output)
			}
		}
	}
	if want, got := localLines(t, dir+"/counts"), s.lines(t, s.dir+"/"+me.Username+"/counts"); len(want) != 4 || !slices.Equal(got, want) {
		t.Errorf("on YARN %q, locally %q", got, want)
	}
}
