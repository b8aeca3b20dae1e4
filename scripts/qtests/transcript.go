package main

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/sqlscript"
)

// fileTimeout ends a file that hangs, and its session.
const fileTimeout = 5 * time.Minute

// step is what a statement gave. The rows of a write are those that its tables have afterwards.
type step struct {
	sqlscript.Statement
	minicluster.Answer
}

// transcript runs a file up to its first failure, or for a number of steps.
func (r *session) transcript(ctx context.Context, statements []sqlscript.Statement, most int) (steps []step, err error) {
	err = r.start(ctx)
	if err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, fileTimeout)
	defer cancel()
	for _, statement := range statements {
		word := sqlscript.FirstWord(statement.Text)
		if len(steps) == most || slices.Contains([]string{"explain", "describe", "desc", "show"}, word) {
			continue
		}
		answer, err := r.answer(limited, statement.Text)
		if err != nil {
			return nil, err
		}
		if word != "set" {
			steps = append(steps, step{statement, answer})
		}
		if word != "set" && answer.Error != "" {
			break
		}
	}
	return steps, r.cleanUp(ctx, statements)
}

// A session's tables lie in a folder of its own.
var sessionFolder = regexp.MustCompile(`hdfs://[^/]*/hive/session\.\w+`)

func (r *session) answer(ctx context.Context, statement string) (minicluster.Answer, error) {
	answer, err := r.attempt(ctx, statement)
	if err == nil && len(answer.DAGs) > 0 && !isQuery(statement) {
		answer.Rows, err = r.readTables(ctx, writtenTables(statement))
	}
	for i, row := range answer.Rows {
		answer.Rows[i] = sessionFolder.ReplaceAllString(row, "")
	}
	return answer, err
}

// readTables has Hive's client read whole tables, so that the reader is Java's on both runtimes.
func (r *session) readTables(ctx context.Context, tables []string) (rows []string, err error) {
	for _, table := range tables {
		answer, readErr := r.attempt(ctx, "!fetch SELECT * FROM "+table)
		err = errors.Join(err, readErr)
		if answer.Error != "" {
			answer.Rows = []string{"cannot be read"}
		}
		for _, row := range answer.Rows {
			rows = append(rows, table+"\t"+row)
		}
	}
	return rows, err
}

var target = regexp.MustCompile("(?i)\\b(?:insert\\s+(?:into|overwrite)(?:\\s+table)?|^create\\s+(?:\\w+\\s+)?table(?:\\s+if\\s+not\\s+exists)?)\\s+([\\w.`]+)")

func writtenTables(statement string) (tables []string) {
	for _, match := range target.FindAllStringSubmatch(statement, -1) {
		tables = append(tables, strings.ToLower(match[1]))
	}
	slices.Sort(tables)
	return slices.Compact(tables)
}
