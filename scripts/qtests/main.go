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
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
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
	r := &runner{suite: s}
	var outcomes []outcome
	for _, name := range s.names {
		if !whole.MatchString(name) {
			continue
		}
		result, err := remember(filepath.Join(o.Outcomes, name+".json"), func() (outcome, error) { return r.runFile(ctx, name) })
		if err != nil {
			return errors.Join(fmt.Errorf("%s: %w", name, err), r.close())
		}
		fmt.Println(strings.TrimSpace(fmt.Sprintf("%-40s %-14s %s", name, result.Verdict, result.Detail)))
		outcomes = append(outcomes, result)
	}
	if len(outcomes) == 0 {
		return fmt.Errorf("no file's whole name matches %q", o.Files)
	}
	return errors.Join(r.close(), summarize(os.Stdout, outcomes))
}
