// Package launch wires a container together, for every main package that can be
// one: settings, logs, tokens, the AM, the file systems and the catalog.
package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/umbilical"
)

// The exit codes of a container. Go's runtime exits with 2 on a fatal error.
const (
	exitDismissed   = 0
	exitFailure     = 1
	exitMemory      = 71
	exitStartUp     = 78
	exitInterrupted = 143 // what YARN expects after its SIGTERM
)

// RunIfContainer runs the container, and never returns, if the process was
// started by hook.sh. The catalog holds the stock twins and those of extra.
func RunIfContainer(extra *ipo.Catalog) {
	if len(os.Args) < 2 || os.Args[1] != "container" {
		return
	}
	if len(os.Args) == 2 { // the hook's trial run
		os.Exit(0)
	}
	os.Exit(run(os.Args[2:], extra))
}

func run(command []string, extra *ipo.Catalog) int {
	c := &container{program: namesProgram(command)}
	err := c.open(command)
	if err == nil {
		defer c.logs.close()
		ctx, stop := watchSignals(c.log)
		defer stop()
		var am *umbilical.Client
		if am, err = c.dial(ctx); err == nil {
			defer func() { _ = am.Close() }()
			return c.exitCode(c.serve(ctx, am, extra))
		}
		if ctx.Err() != nil {
			return c.exitCode(context.Cause(ctx))
		}
	}
	// No task has been taken, so whatever is wrong, the JVM can have its try.
	if !c.strict && !c.program {
		err = c.stepAside(command, err)
	}
	// YARN puts the end of stderr in the container's diagnostics.
	fmt.Fprintln(os.Stderr, "tezling: cannot start:", err)
	return exitStartUp
}

// namesProgram reports whether hook.sh has started a user's program. It must be
// known even of a command that cannot be parsed.
func namesProgram(command []string) bool {
	for _, word := range slices.Backward(command) {
		if name, ok := strings.CutPrefix(word, "-Dtezling.program="); ok {
			return name != ""
		}
	}
	return false
}

func (c *container) exitCode(err error) int {
	switch {
	case errors.Is(err, umbilical.ErrDismissed):
		c.log.Info("the AM has no more work for this container")
		return exitDismissed
	case errors.Is(err, errSignalled):
		c.log.Info("stopping", "cause", err)
		return exitInterrupted
	default:
		c.log.Error("the container cannot go on", "error", err)
		fmt.Fprintln(os.Stderr, "tezling:", err)
		return exitFailure
	}
}

// exitOutOfMemory has no time to tell the AM, but YARN passes stderr on to it.
func exitOutOfMemory(err error) {
	fmt.Fprintln(os.Stderr, "tezling:", err)
	os.Exit(exitMemory)
}
