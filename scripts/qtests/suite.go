package main

import (
	"archive/zip"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/sqlscript"
)

const (
	testsFolder = "ql/src/test/queries/clientpositive"
	initScript  = "data/scripts/q_test_init.sql"
)

// Hive's own driver makes this table in code, and not in its script.
const allTypesTable = `CREATE TABLE alltypesorc (ctinyint tinyint, csmallint smallint, cint int, cbigint bigint, cfloat float, cdouble double,
	cstring1 string, cstring2 string, ctimestamp1 timestamp, ctimestamp2 timestamp, cboolean1 boolean, cboolean2 boolean) STORED AS ORC`

// suite is the tests and their data, in a temporary folder.
type suite struct {
	dir   string
	names []string
}

func unpackSuite(ctx context.Context) (*suite, error) {
	path, err := minicluster.MiniHive(ctx, "qtests")
	if err != nil {
		return nil, err
	}
	jar, err := zip.OpenReader(path)
	if err != nil {
		return nil, err
	}
	defer jar.Close()
	s := new(suite)
	s.dir, err = os.MkdirTemp("", "qtests-")
	if err != nil {
		return nil, err
	}
	for _, folder := range []string{"data", testsFolder} {
		part, subErr := fs.Sub(jar, folder)
		err = errors.Join(err, subErr, os.CopyFS(filepath.Join(s.dir, folder), part))
	}
	files, globErr := fs.Glob(jar, testsFolder+"/*.q")
	for _, file := range files {
		s.names = append(s.names, strings.TrimSuffix(filepath.Base(file), ".q"))
	}
	if err = errors.Join(err, globErr); err != nil {
		s.remove()
		return nil, err
	}
	return s, nil
}

func (s *suite) remove() { _ = os.RemoveAll(s.dir) }

// statements reads a script of the suite, and points its paths at the suite's data.
func (s *suite) statements(script string) ([]sqlscript.Statement, error) {
	text, err := os.ReadFile(filepath.Join(s.dir, script))
	if err != nil {
		return nil, err
	}
	data := filepath.Join(s.dir, "data")
	paths := strings.NewReplacer("../../data", data, "${hiveconf:test.data.dir}", data+"/files")
	return sqlscript.Split([]byte(paths.Replace(string(text))))
}

// setup returns the statements that make the tables which every file counts on.
func (s *suite) setup() (texts []string, err error) {
	statements, err := s.statements(initScript)
	for _, statement := range statements {
		texts = append(texts, statement.Text)
	}
	load := "LOAD DATA LOCAL INPATH '" + s.dir + "/data/files/alltypesorc' INTO TABLE alltypesorc"
	return append(texts, "DROP TABLE IF EXISTS alltypesorc", allTypesTable, load), err
}

// exclusions say why a file with such a statement is not run.
var exclusions = []struct {
	statement *regexp.Regexp
	reason    string
}{
	{regexp.MustCompile(`(?i)^(dfs\b|!|source\b|export\b|import\b)|\b(location|directory)\s*['"]|\bdata\s+inpath\b`),
		"it names paths of its own, or runs a shell command"},
	{regexp.MustCompile(`(?i)^set\s+(fs\.|dfs\.|javax\.|mapred\.job\.tracker|mapreduce\.(jobtracker|framework)|` +
		`hive\.(metastore|security|lock|support\.concurrency|txn|stats\.(db|jdbc)|exec\.\w+\.hooks|exec\.(local\.)?scratchdir|` +
		`semantic|execution\.engine|zookeeper))`),
		"it sets up other services, hooks or engines"},
	{regexp.MustCompile(`(?i)^(add\s+(jar|archive)|compile\b)|\$\{system:`), "it needs files of Hive's build"},
	{regexp.MustCompile(`(?i)block__offset__inside__file from \w+_rc\b`), "stock Hive's offsets in an RCFile differ in a reused JVM"},
}

// test returns the statements of a file, or why it is not run.
func (s *suite) test(name string) ([]sqlscript.Statement, string) {
	statements, err := s.statements(filepath.Join(testsFolder, name+".q"))
	if err != nil {
		return nil, "it cannot be split into statements"
	}
	return statements, exclusion(statements)
}

// exclusion returns why a file is not run, or "".
func exclusion(statements []sqlscript.Statement) string {
	needsTasks := false
	for _, statement := range statements {
		for _, e := range exclusions {
			if e.statement.MatchString(statement.Text) {
				return e.reason
			}
		}
		needsTasks = needsTasks || mayStartDAG.MatchString(statement.Text) && sqlscript.FirstWord(statement.Text) != "explain"
	}
	if !needsTasks {
		return "it neither queries nor writes rows"
	}
	return ""
}

var (
	queryStart  = regexp.MustCompile(`(?i)^[(\s]*(select|from|with)\b`)
	insertion   = regexp.MustCompile(`(?i)\binsert\s+(into|overwrite)\b`)
	random      = regexp.MustCompile(`(?i)\b(rand|uuid)\s*\(|\bunix_timestamp\s*\(\s*\)|\bcurrent_(timestamp|date)\b|\btablesample\s*\(\s*[\d.]`)
	limit       = regexp.MustCompile(`(?i)\blimit\s+\d`)
	fullOrder   = regexp.MustCompile(`(?i)\border\s+by\b`)
	mayStartDAG = regexp.MustCompile(`(?i)^[(\s]*(select|from|with|insert|analyze)\b|(?s)^create\s+(\w+\s+)?table\b.*\bas[(\s]+(select|with)\b`)
)

// isQuery reports whether a statement returns rows, and writes no table.
func isQuery(text string) bool { return queryStart.MatchString(text) && !insertion.MatchString(text) }

// hasOpenAnswer reports whether two runs of stock Hive may rightly give other rows.
func hasOpenAnswer(text string) bool {
	return random.MatchString(text) || limit.MatchString(text) && !fullOrder.MatchString(text)
}
