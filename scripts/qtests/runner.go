package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tezling/tezling/internal/testkit/hiverows"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/sqlscript"
)

// fileTimeout ends a file that hangs, and its session.
const fileTimeout = 5 * time.Minute

// runner has one session, whose tasks run in stock JVMs unless a statement switches tezling on.
// So both runtimes read the same tables.
type runner struct {
	suite   *suite
	hive    *minicluster.Hive
	sources []string // the tables that every file counts on
}

func (r *runner) start(ctx context.Context) error {
	cluster, err := minicluster.Open(ctx)
	if err != nil {
		return err
	}
	r.hive, err = cluster.StartHive(ctx, minicluster.HiveOptions{Runtime: minicluster.Tezling, Settings: map[string]string{
		"hive.conf.validation":             "false",
		"hive.strict.checks.bucketing":     "false",
		"hive.strict.checks.type.safety":   "false",
		"hive.strict.timestamp.conversion": "false",
		"hive.query.reexecution.enabled":   "false",
		"hive.stats.column.autogather":     "false",
		"tez.am.task.max.failed.attempts":  "1",
		// Some files ask for dozens of reducers, and a JVM takes seconds to start.
		"tez.am.vertex.max-task-concurrency":               "1",
		"tez.am.container.idle.release-timeout-min.millis": "60000",
		"tez.am.container.idle.release-timeout-max.millis": "60000",
	}})
	if err == nil {
		err = r.resetSettings(ctx)
	}
	if err != nil {
		return err
	}
	return r.loadSources(ctx)
}

// resetSettings switches tezling off. A session that began so could not switch it on again.
func (r *runner) resetSettings(ctx context.Context) error {
	err := r.hive.RestoreSettings(ctx)
	if err == nil {
		_, err = r.hive.Query(ctx, "SET tezling.enabled=false")
	}
	return err
}

func (r *runner) close() error {
	if r.hive == nil {
		return nil
	}
	_, err := r.hive.Close()
	r.hive = nil
	return err
}

// attempt runs a statement that Hive is free to refuse.
func (r *runner) attempt(ctx context.Context, statement string) (minicluster.Answer, error) {
	answer, err := r.hive.Query(ctx, statement)
	if answer.Error != "" {
		return answer, nil
	}
	return answer, err
}

// loadSources goes on past a table whose classes today's Hive lacks. The files that read it then fail on Java.
func (r *runner) loadSources(ctx context.Context) error {
	statements, err := r.suite.setup()
	for i := 0; i < len(statements) && err == nil; i++ {
		_, err = r.attempt(ctx, statements[i])
	}
	if err != nil {
		return err
	}
	tables, err := r.hive.Query(ctx, "SHOW TABLES")
	r.sources = tables.Rows
	return err
}

func (r *runner) runFile(ctx context.Context, name string) (outcome, error) {
	statements, err := r.suite.statements(filepath.Join(testsFolder, name+".q"))
	if err != nil {
		return outcome{Verdict: excluded, Detail: "it cannot be split into statements"}, nil //nolint:nilerr // That is the verdict.
	}
	if reason := exclusion(statements); reason != "" {
		return outcome{Verdict: excluded, Detail: reason}, nil
	}
	if r.hive == nil {
		if err = r.start(ctx); err != nil {
			return outcome{}, err
		}
	}
	limited, cancel := context.WithTimeout(ctx, fileTimeout)
	defer cancel()
	result, err := r.runStatements(limited, name, statements)
	if err != nil {
		return result, err
	}
	return result, r.cleanUp(ctx, statements)
}

func (r *runner) runStatements(ctx context.Context, name string, statements []sqlscript.Statement) (outcome, error) {
	result := outcome{Verdict: noDAG}
	for i, statement := range statements {
		var java minicluster.Answer
		var err error
		switch word := sqlscript.FirstWord(statement.Text); {
		case slices.Contains([]string{"explain", "describe", "desc", "show"}, word):
			continue
		case word == "set":
			_, err = r.attempt(ctx, statement.Text)
		case isQuery(statement.Text):
			java, err = r.askJava(ctx, name, i, statement.Text)
			if err == nil && java.Error == "" && len(java.DAGs) > 0 {
				err = r.compare(ctx, statement, java, &result)
			}
		default:
			java, err = r.attempt(ctx, statement.Text)
		}
		if java.Error != "" {
			result.worsen(failsOnJava, fmt.Sprintf("line %d: %s", statement.Line, java.Error))
		}
		if err != nil || java.Error != "" {
			return result, err
		}
	}
	return result, nil
}

func (r *runner) askJava(ctx context.Context, file string, place int, query string) (minicluster.Answer, error) {
	ask := func() (minicluster.Answer, error) { return r.attempt(ctx, query) }
	if filePath.MatchString(query) {
		return ask()
	}
	return hiverows.Recorded([]string{"qtests", file, fmt.Sprint(place), query}, ask)
}

var refusal = regexp.MustCompile(`tezling: .*? stays on the JVM: (.*)`)

// compare runs a query on tezling, and notes how that went.
func (r *runner) compare(ctx context.Context, query sqlscript.Statement, java minicluster.Answer, result *outcome) error {
	_, before := r.hive.Query(ctx, "SET tezling.enabled=true")
	ours, err := r.attempt(ctx, query.Text)
	_, after := r.hive.Query(ctx, "SET tezling.enabled=false")
	if err = errors.Join(before, err, after); err != nil {
		return err
	}
	result.Queries++
	if ours.Error != "" {
		result.worsen(wrong, fmt.Sprintf("line %d: %s", query.Line, ours.Error))
		return nil
	}
	if hasOpenAnswer(query.Text) {
		result.Uncompared++
	} else if diff := hiverows.DiffInAnyOrder(java.Rows, ours.Rows); diff != nil {
		result.worsen(wrong, fmt.Sprintf("line %d: %v", query.Line, diff))
	}
	result.place(ours)
	return nil
}

// place notes where the tasks of a query ran.
func (o *outcome) place(answer minicluster.Answer) {
	handedOver := func(dag minicluster.DAG) bool {
		return dag.Counters[minicluster.TezlingCounters]["NATIVE_TASKS"] != dag.Counters[minicluster.DAGCounters]["NUM_SUCCEEDED_TASKS"]
	}
	if !slices.ContainsFunc(answer.DAGs, handedOver) {
		o.Native++
		o.worsen(native, "")
		return
	}
	var reasons []string
	for _, match := range refusal.FindAllStringSubmatch(answer.Log, -1) {
		reasons = append(reasons, match[1])
	}
	if len(reasons) == 0 {
		reasons = []string{"a task was handed over although the hook accepted its vertex"}
	}
	slices.Sort(reasons)
	o.Reasons = append(o.Reasons, slices.Compact(reasons)...)
	o.worsen(partlyJava, reasons[0])
}

// cleanUp undoes what a file has done to the session.
func (r *runner) cleanUp(ctx context.Context, statements []sqlscript.Statement) error {
	err := r.resetSettings(ctx)
	if err != nil {
		return err
	}
	_, err = r.hive.Query(ctx, "USE default")
	for _, kind := range []struct{ list, drop string }{
		{"SHOW DATABASES", "DROP DATABASE `%s` CASCADE"}, {"SHOW VIEWS", "DROP VIEW `%s`"}, {"SHOW TABLES", "DROP TABLE `%s`"},
	} {
		names, listErr := r.hive.Query(ctx, kind.list)
		err = errors.Join(err, listErr)
		for _, name := range names.Rows {
			if name != "default" && !slices.Contains(r.sources, name) {
				_, dropErr := r.attempt(ctx, fmt.Sprintf(kind.drop, name))
				err = errors.Join(err, dropErr)
			}
		}
	}
	change := regexp.MustCompile(`(?i)\b(table|exists|into)\s+(default\.)?(\w+)\b`)
	changesSource := func(s sqlscript.Statement) bool {
		match := change.FindStringSubmatch(s.Text)
		return match != nil && slices.Contains(r.sources, strings.ToLower(match[3]))
	}
	if err == nil && slices.ContainsFunc(statements, changesSource) {
		return r.loadSources(ctx)
	}
	return err
}
