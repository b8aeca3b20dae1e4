//go:build hive

package hive

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/hiverows"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

var (
	isQuery = regexp.MustCompile(`^(SELECT|WITH)\b`)
	comment = regexp.MustCompile(`(?m)^--.*\n`)
	refused = regexp.MustCompile(`(?m)^-- refused: (.*)`)
)

// TestScripts runs the files of testdata. A statement ends with a semicolon at the end of a line.
// Each query must give Java's rows under several plans, in Java's order if a comment says "ordered",
// and must run in Go unless one says "refused:" with the reason codes. Java runs all other statements.
func TestScripts(t *testing.T) {
	names, err := filepath.Glob("testdata/*.sql")
	if err != nil {
		t.Fatal(err)
	}
	hive := withTables(t, minicluster.HiveOptions{Runtime: minicluster.Tezling})
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".sql"), func(t *testing.T) {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			runScript(t, hive, string(text))
		})
	}
}

func runScript(t *testing.T, hive *session, script string) {
	hive.run(t, "SET hivevar:local=file://"+t.TempDir())
	history := []string{columns, tableText(tableSizes[0].rows)}
	own := make(settings)
	for text := range strings.SplitSeq(strings.TrimSuffix(script, ";\n"), ";\n") {
		statement := strings.TrimSpace(comment.ReplaceAllString(text, ""))
		if setting, ok := strings.CutPrefix(statement, "SET "); ok {
			key, value, _ := strings.Cut(setting, "=")
			own[key] = value
			continue
		}
		if !isQuery.MatchString(statement) {
			hive.use(t, own)
			hive.onJava(t, statement)
			history = append(history, statement)
			continue
		}
		for _, plan := range []settings{byDefault, shuffled, {"hive.vectorized.execution.enabled": "false"}} {
			hive.use(t, plan, own)
			key := append(slices.Clip(history), fmt.Sprint(plan, own), statement)
			if err := checkQuery(t, hive, key, statement, text); err != nil {
				t.Errorf("%s\nwith %v: %v", statement, plan, err)
			}
		}
	}
}

func checkQuery(t *testing.T, hive *session, key []string, query, withComments string) error {
	want, err := hiverows.Recorded(key, func() (minicluster.Answer, error) { return hive.onJava(t, query), nil })
	if err != nil {
		return err
	}
	var reasons []string
	if found := refused.FindStringSubmatch(withComments); found != nil {
		reasons = strings.Fields(found[1])
	}
	hive.run(t, fmt.Sprint("SET tezling.strict=", reasons == nil))
	defer hive.run(t, "SET tezling.strict=false")
	got, err := hive.Query(t.Context(), query)
	if err != nil {
		return fmt.Errorf("%.1500s", got.Error)
	}
	err = ranWith(got, reasons...)
	if err != nil {
		return err
	}
	if strings.Contains(withComments, "-- ordered") {
		return hiverows.Diff(want.Rows, got.Rows)
	}
	return hiverows.DiffInAnyOrder(want.Rows, got.Rows)
}
