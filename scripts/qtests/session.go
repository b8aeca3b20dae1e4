package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/sqlscript"
)

// session runs one file after another on one runtime. It starts Hive when it is first needed.
type session struct {
	suite   *suite
	runtime minicluster.Runtime
	hive    *minicluster.Hive
	sources []string // the tables that every file counts on
}

func (r *session) start(ctx context.Context) error {
	if r.hive != nil {
		return nil
	}
	cluster, err := minicluster.Open(ctx)
	if err != nil {
		return err
	}
	r.hive, err = cluster.StartHive(ctx, minicluster.HiveOptions{Runtime: r.runtime, Settings: map[string]string{
		"hive.conf.validation":             "false",
		"hive.strict.checks.bucketing":     "false",
		"hive.strict.checks.type.safety":   "false",
		"hive.strict.timestamp.conversion": "false",
		"hive.query.reexecution.enabled":   "false",
		"tez.am.task.max.failed.attempts":  "1",
		// Some files ask for dozens of reducers, and a JVM takes seconds to start.
		"tez.am.vertex.max-task-concurrency":               "1",
		"tez.am.container.idle.release-timeout-min.millis": "60000",
		"tez.am.container.idle.release-timeout-max.millis": "60000",
	}})
	if err != nil {
		return err
	}
	return r.loadSources(ctx)
}

func (r *session) close() error {
	if r.hive == nil {
		return nil
	}
	_, err := r.hive.Close()
	r.hive = nil
	return err
}

// attempt runs a statement that Hive is free to refuse.
func (r *session) attempt(ctx context.Context, statement string) (minicluster.Answer, error) {
	answer, err := r.hive.Query(ctx, statement)
	if answer.Error != "" {
		return answer, nil
	}
	return answer, err
}

// loadSources goes on past a table whose classes today's Hive lacks. The files that read it then fail on Java.
func (r *session) loadSources(ctx context.Context) error {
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

// cleanUp undoes what a file has done to the session.
func (r *session) cleanUp(ctx context.Context, statements []sqlscript.Statement) error {
	err := r.hive.RestoreSettings(ctx)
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
