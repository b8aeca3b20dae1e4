//go:build hive

package hive

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/hiverows"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

var (
	written    = regexp.MustCompile(`(?:INTO|OVERWRITE TABLE|^UPDATE|^DELETE FROM|^ANALYZE TABLE|^CREATE (?:EXTERNAL )?TABLE) (\w+)`)
	startsDAG  = regexp.MustCompile(`^(INSERT|FROM|UPDATE|DELETE|MERGE|ANALYZE)\b|(?s)^CREATE (EXTERNAL )?TABLE.* AS\s+SELECT`)
	tableFacts = regexp.MustCompile(`^\s*(numRows|numFiles|rawDataSize|COLUMN_STATS_ACCURATE)\b`)
)

// TestWrites runs the files of testdata/writes in two databases: on Java in by_java, and in Go alone in by_go.
// After each write, stock Hive must find the same rows, files and statistics in both. Each query must
// give the same rows in both databases on both runtimes.
func TestWrites(t *testing.T) {
	names, err := filepath.Glob("testdata/writes/*.sql")
	if err != nil {
		t.Fatal(err)
	}
	hive := withTables(t, withTransactions())
	for _, statement := range []string{"RESET hive.stats.column.autogather", "CREATE DATABASE by_java", "CREATE DATABASE by_go"} {
		hive.run(t, statement)
	}
	hive.run(t, "SET hivevar:folder="+minicluster.Shared(t).TempDir(t))
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".sql"), func(t *testing.T) { runWrites(t, hive, name) })
	}
	t.Run("pyarrow", func(t *testing.T) { readByArrow(t, hive) })
}

// readByArrow has another project's readers compare the files of formats.sql.
func readByArrow(t *testing.T, hive *session) {
	python, err := minicluster.Python(t.Context(), "pyarrow", "27.0.0")
	must(t, err)
	for table, format := range map[string]string{"as_orc": "orc", "odd_orc": "orc", "indexed": "orc", "as_parquet": "parquet", "odd_parquet": "parquet"} {
		dir := t.TempDir()
		for _, database := range []string{"by_java", "by_go"} {
			must(t, minicluster.Shared(t).Download(tableDir(t, hive, database+"."+table), filepath.Join(dir, database)))
		}
		out, err := exec.CommandContext(t.Context(), python, "-I", "testdata/same_tables.py", format, dir+"/by_java", dir+"/by_go").CombinedOutput()
		if err != nil {
			t.Errorf("%s: %v\n%s", table, err, out)
		}
	}
}

func tableDir(t *testing.T, hive *session, table string) string {
	dir, err := hive.TableDir(t.Context(), table)
	must(t, err)
	return dir
}

func runWrites(t *testing.T, hive *session, file string) {
	script, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	current, line := settings{}, 0
	for text := range strings.SplitSeq(strings.TrimSuffix(string(script), ";\n"), ";\n") {
		line += 1 + strings.Count(text, "\n")
		q := scriptQuery{text: strings.TrimSpace(comment.ReplaceAllString(text, "")), withComments: text, settings: current}
		setting, isSetting := strings.CutPrefix(q.text, "SET ")
		switch {
		case isSetting:
			key, value, _ := strings.Cut(setting, "=")
			current[key] = value
		case q.text == "RESET":
			clear(current)
		default:
			hive.use(t, current)
			t.Run(fmt.Sprint("line ", line), func(t *testing.T) { q.runTwice(t, hive) })
		}
	}
}

func useDatabase(t *testing.T, hive *session, name string) {
	hive.run(t, "USE "+name)
	hive.run(t, "SET hivevar:database="+name)
}

func (q scriptQuery) runTwice(t *testing.T, hive *session) {
	useDatabase(t, hive, "by_java")
	want := hive.onJava(t, q.text).Rows
	if !isQuery.MatchString(q.text) && !startsDAG.MatchString(q.text) {
		useDatabase(t, hive, "by_go")
		hive.run(t, q.text)
		return
	}
	if isQuery.MatchString(q.text) {
		if err := q.check(t, hive, want); err != nil {
			t.Errorf("%s\nin Go on Java's tables: %v", q.text, err)
		}
	}
	useDatabase(t, hive, "by_go")
	if err := q.check(t, hive, want); err != nil {
		t.Fatalf("%s\nin Go: %v", q.text, err)
	}
	if isQuery.MatchString(q.text) {
		if err := q.diff(want, hive.onJava(t, q.text).Rows); err != nil {
			t.Errorf("%s\non Java with Go's tables: %v", q.text, err)
		}
	}
	for _, table := range written.FindAllStringSubmatch(q.text, -1) {
		compareTables(t, hive, table[1])
	}
}

func compareTables(t *testing.T, hive *session, table string) {
	t.Helper()
	for part, read := range map[string]func(*testing.T, *session, string) []string{"rows": rowsAndFiles, "statistics": statistics} {
		if err := hiverows.DiffInAnyOrder(read(t, hive, "by_java."+table), read(t, hive, "by_go."+table)); err != nil {
			t.Errorf("the %s of %s: %v", part, table, err)
		}
	}
}

var (
	database = regexp.MustCompile(`hdfs:\S*?/by_(java|go)\.db/`)
	attempt  = regexp.MustCompile(`^(\S*/(bucket_)?\d{5,6})_\d+`)
)

// rowsAndFiles reads in a task, since Hive's client seems to miss the deletions that a second attempt has written.
func rowsAndFiles(t *testing.T, hive *session, table string) []string {
	rows := hive.onJava(t, "SELECT INPUT__FILE__NAME, * FROM "+table).Rows
	for i, row := range rows {
		rows[i] = attempt.ReplaceAllString(database.ReplaceAllString(row, ""), "$1")
	}
	return rows
}

// statistics returns what the metastore knows of a table, its partitions and its columns, but for sizes on disk.
func statistics(t *testing.T, hive *session, table string) (facts []string) {
	note := func(of string, lines []string) {
		for _, line := range lines {
			facts = append(facts, of+": "+strings.Join(strings.Fields(line), " "))
		}
	}
	places := []string{""}
	partitions, _ := hive.Query(t.Context(), "SHOW PARTITIONS "+table)
	note("partition", partitions.Rows)
	for _, name := range partitions.Rows {
		if !strings.ContainsAny(name, "%_") {
			places = append(places, " PARTITION ("+strings.NewReplacer("=", "='", "/", "', ").Replace(name)+"')")
		}
	}
	for _, place := range places {
		lines := hive.run(t, "DESCRIBE FORMATTED "+table+place).Rows
		// Parquet's raw size is that of its encoded pages.
		encoded := strings.Contains(strings.Join(lines, ""), "ParquetHiveSerDe")
		note(place, slices.DeleteFunc(lines, func(line string) bool {
			return !tableFacts.MatchString(line) || encoded && strings.Contains(line, "rawDataSize")
		}))
	}
	for _, column := range hive.run(t, "SHOW COLUMNS IN "+table).Rows {
		name := strings.TrimSpace(column)
		note(name, hive.run(t, "DESCRIBE FORMATTED "+table+" `"+name+"`").Rows)
	}
	return facts
}
