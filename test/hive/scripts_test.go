//go:build hive

package hive

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/hiverows"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

var (
	isQuery = regexp.MustCompile(`^(SELECT|WITH)\b`)
	comment = regexp.MustCompile(`(?m)^--.*\n`)
	refused = regexp.MustCompile(`(?m)^-- refused: (.*)`)
	planned = regexp.MustCompile(`(?m)^-- plan: (.*)`)
)

// TestScripts runs the files of testdata. A statement ends with a semicolon at the end of a line.
// Each query must give Java's rows under several plans, in Java's order if a comment says "ordered",
// and must run in Go unless one says "refused:" with the reason codes. One that says "plan:" has a
// pattern that EXPLAIN must show. Java runs all other statements, and RESET takes back each SET.
func TestScripts(t *testing.T) {
	names, err := filepath.Glob("testdata/*.sql")
	if err != nil {
		t.Fatal(err)
	}
	hive := withTables(t, minicluster.HiveOptions{Runtime: minicluster.Tezling})
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".sql"), func(t *testing.T) {
			eachQuery(t, hive, name, func(t *testing.T, q scriptQuery) { q.checkPlans(t, hive) })
		})
	}
}

func TestInstantsWithDaylightSaving(t *testing.T) {
	const zone = "America/Los_Angeles"
	hive := withTables(t, inZone(zone))
	eachQuery(t, hive, "testdata/instants.sql", func(t *testing.T, q scriptQuery) {
		q.history = append(slices.Clip(q.history), zone)
		q.checkPlans(t, hive)
	})
}

// scriptQuery is a query of a script, with what has come before it.
type scriptQuery struct {
	text, withComments string
	settings           settings
	history            []string
}

func eachQuery(t *testing.T, hive *session, file string, test func(*testing.T, scriptQuery)) {
	script, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	hive.run(t, "SET hivevar:local=file://"+t.TempDir())
	q := scriptQuery{settings: settings{}, history: []string{columns, tableText(tableSizes[0].rows)}}
	line := 0
	for text := range strings.SplitSeq(strings.TrimSuffix(string(script), ";\n"), ";\n") {
		line += 1 + strings.Count(text, "\n")
		q.text, q.withComments = strings.TrimSpace(comment.ReplaceAllString(text, "")), text
		setting, isSetting := strings.CutPrefix(q.text, "SET ")
		switch {
		case isSetting:
			key, value, _ := strings.Cut(setting, "=")
			q.settings[key] = value
		case q.text == "RESET":
			clear(q.settings)
		case isQuery.MatchString(q.text):
			t.Run(fmt.Sprint("line ", line), func(t *testing.T) { test(t, q) })
		default:
			hive.use(t, q.settings)
			hive.onJava(t, q.text)
			q.history = append(q.history, q.text)
		}
	}
}

// stockRows leaves the session with the plan's settings and the query's.
func (q scriptQuery) stockRows(t *testing.T, hive *session, plan settings) []string {
	hive.use(t, plan, q.settings)
	key := append(slices.Clip(q.history), fmt.Sprint(plan, q.settings), q.text)
	want, err := hiverows.Recorded(key, func() (minicluster.Answer, error) { return hive.onJava(t, q.text), nil })
	if err != nil {
		t.Fatal(err)
	}
	return want.Rows
}

func (q scriptQuery) diff(want, got []string) error {
	if strings.Contains(q.withComments, "-- ordered") {
		return hiverows.Diff(want, got)
	}
	return hiverows.DiffInAnyOrder(want, got)
}

func (q scriptQuery) checkPlans(t *testing.T, hive *session) {
	if pattern := planned.FindStringSubmatch(q.withComments); pattern != nil {
		hive.use(t, q.settings, settings{"hive.explain.user": "false"})
		plan := strings.Join(hive.run(t, "EXPLAIN "+q.text).Rows, "\n")
		if !regexp.MustCompile("(?s)" + pattern[1]).MatchString(plan) {
			t.Errorf("the plan lacks %s:\n%s", pattern[1], plan)
		}
	}
	var tried []settings
	for _, plan := range []settings{byDefault, shuffled, {"hive.vectorized.execution.enabled": "false"}} {
		all := jobtest.Merge(plan, q.settings)
		if slices.ContainsFunc(tried, func(s settings) bool { return maps.Equal(s, all) }) {
			continue
		}
		tried = append(tried, all)
		if err := q.check(t, hive, q.stockRows(t, hive, plan)); err != nil {
			t.Errorf("%s\nwith %v: %v", q.text, plan, err)
		}
	}
}

func (q scriptQuery) check(t *testing.T, hive *session, want []string) error {
	var reasons []string
	if found := refused.FindStringSubmatch(q.withComments); found != nil {
		reasons = strings.Fields(found[1])
	}
	hive.run(t, fmt.Sprint("SET tezling.strict=", reasons == nil))
	defer hive.run(t, "SET tezling.strict=false")
	got, err := hive.Query(t.Context(), q.text)
	if err != nil {
		return fmt.Errorf("%.1500s", got.Error)
	}
	err = ranWith(got, reasons...)
	if err != nil {
		return err
	}
	return q.diff(want, got.Rows)
}
