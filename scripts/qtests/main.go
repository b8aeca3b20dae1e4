// Command qtests runs Hive's own query tests on stock Hive and on tezling, and gives a verdict on each
// file. Run it in the repository's root, with TEZLING_CLUSTER set. See docs/conformance.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/tezling/tezling/internal/testkit/hiverows"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

type options struct {
	Files    string `default:".*" help:"A regular expression for the whole names of files, without .q."`
	Outcomes string `default:"bin/qtests" help:"The folder that keeps each file's outcome. A file that has one is not run again."`
}

func main() {
	var o options
	kong.Parse(&o, kong.Name("qtests"))
	if err := o.run(); err != nil {
		fmt.Fprintln(os.Stderr, "qtests:", err)
		os.Exit(1)
	}
}

func (o options) run() error {
	whole, err := regexp.Compile("^(?:" + o.Files + ")$")
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	s, err := unpackSuite(ctx)
	if err != nil {
		return err
	}
	defer s.remove()
	names := slices.DeleteFunc(s.names, func(name string) bool { return !whole.MatchString(name) })
	if len(names) == 0 {
		return fmt.Errorf("no file's whole name matches %q", o.Files)
	}
	// The runtimes take turns only once, since a change costs new containers.
	java := &session{suite: s, runtime: minicluster.JVM}
	for i := 0; i < len(names) && err == nil; i++ {
		_, _, err = java.recorded(ctx, names[i])
	}
	if err = errors.Join(err, java.close()); err != nil {
		return err
	}
	return o.compare(ctx, java, names)
}

func (o options) compare(ctx context.Context, java *session, names []string) error {
	ours := &session{suite: java.suite, runtime: minicluster.Tezling}
	var outcomes []outcome
	for _, name := range names {
		result, err := remember(filepath.Join(o.Outcomes, name+".json"), func() (outcome, error) { return ours.follow(ctx, java, name) })
		if err != nil {
			return errors.Join(fmt.Errorf("%s: %w", name, err), ours.close())
		}
		fmt.Println(strings.TrimSpace(fmt.Sprintf("%-40s %-14s %s", name, result.Verdict, result.Detail)))
		outcomes = append(outcomes, result)
	}
	return errors.Join(ours.close(), summarize(os.Stdout, outcomes))
}

// recorded returns what stock Hive gave for a file, or why the file is excluded. It runs a file only once.
func (r *session) recorded(ctx context.Context, name string) (steps []step, exclusion string, err error) {
	statements, exclusion := r.suite.test(name)
	if exclusion != "" {
		return nil, exclusion, nil
	}
	steps, err = hiverows.Recorded([]string{"qtests", name}, func() ([]step, error) {
		fmt.Fprintln(os.Stderr, "Asking stock Hive for", name)
		return r.transcript(ctx, statements, len(statements))
	})
	return steps, "", err
}

// follow runs a file as far as stock Hive came.
func (r *session) follow(ctx context.Context, java *session, name string) (outcome, error) {
	want, exclusion, err := java.recorded(ctx, name)
	if err != nil || exclusion != "" {
		return outcome{Verdict: excluded, Detail: exclusion}, err
	}
	succeeded := slices.DeleteFunc(slices.Clone(want), func(s step) bool { return s.Error != "" })
	if !slices.ContainsFunc(succeeded, func(s step) bool { return len(s.DAGs) > 0 }) {
		return judge(want, want), nil
	}
	statements, _ := r.suite.test(name)
	got, err := r.transcript(ctx, statements, len(succeeded))
	if err != nil {
		return outcome{}, err
	}
	return judge(want, got), nil
}
