package tez

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"

	"github.com/tezling/tezling/internal/submit/cluster"
	"github.com/tezling/tezling/internal/submit/local"
	"github.com/tezling/tezling/internal/submit/outputs"
	"github.com/tezling/tezling/internal/submit/plan"
	"github.com/tezling/tezling/internal/submit/progress"
)

// Session runs DAGs one after another on one AM, whose containers stay warm and
// keep what was [Cached] with [SessionScope]. It is safe for concurrent use: each
// call waits for the one before.
type Session struct {
	options runOptions
	report  io.Writer
	log     *slog.Logger

	mu     sync.Mutex
	runner outputs.Runner // nil once it is closed
}

// NewSession returns a session, whose name is that of its YARN application. The
// application starts with the first DAG. Call [Init] before, and [Session.Close]
// at the end.
func NewSession(name string, options ...RunOption) (*Session, error) {
	o := runOptions{report: os.Stderr}
	for _, option := range options {
		option.applyToRun(&o)
	}
	s := &Session{options: o, report: o.report}
	switch o.report.(type) {
	case nil:
		s.report = io.Discard
	case *os.File: // which has its own lock, and may be a terminal
	default:
		s.report = &lockedWriter{w: o.report}
	}
	level := slog.LevelWarn
	_ = level.UnmarshalText([]byte(strings.TrimSpace(o.settings["tez.task.log.level"]))) // any other value leaves it
	s.log = slog.New(slog.NewTextHandler(s.report, &slog.HandlerOptions{Level: level, ReplaceAttr: withoutStack}))

	var err error
	if o.local {
		s.runner, err = local.New(local.Options{Catalog: currentRegistry().catalog(), Settings: o.settings, Log: s.log})
	} else {
		s.runner, err = cluster.New(cluster.Options{
			Name: name, Queue: o.queue, Settings: o.settings, Keytab: o.keytab, Principal: o.principal, Log: s.report,
		})
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// withoutStack keeps a panic's stack out of each attempt's line in the log. The [Failure] has it.
func withoutStack(_ []string, a slog.Attr) slog.Attr {
	if err, ok := a.Value.Any().(error); ok {
		message, _, _ := strings.Cut(err.Error(), "\n\ngoroutine ")
		return slog.String(a.Key, message)
	}
	return a
}

// Run runs a DAG as the function [Run] does. The session outlives a DAG that fails.
func (s *Session) Run(ctx context.Context, d *DAG) (Result, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.runner == nil {
		return Result{}, errors.New("the session is closed")
	}
	c, err := d.compile(s.runner.Site(), s.options.settings)
	if err != nil {
		return Result{}, err
	}
	for _, warning := range c.warnings {
		_, _ = fmt.Fprintln(s.report, "warning:", warning)
	}
	if c.plan.Files, err = plan.Ship(d.files, d.archives, "tez.SideArchives"); err != nil {
		return Result{}, err
	}
	if !s.options.keepSignals {
		var stop context.CancelFunc
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
		defer stop()
		context.AfterFunc(ctx, stop) // so that a second Ctrl-C ends the program
	}
	if err := s.runner.Check(ctx, c.plan); err != nil {
		return Result{}, err
	}
	if err := c.complete(ctx, s.runner.Files()); err != nil {
		return Result{}, err
	}
	return outcome(progress.Run(ctx, outputs.Tend(s.runner), c.plan, s.report, s.options.ownCounters))
}

// Close ends the application and removes its staging files. It waits for a DAG
// that is running. Later calls do nothing.
func (s *Session) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.runner == nil {
		return nil
	}
	runner := s.runner
	s.runner = nil
	return runner.Close()
}

// lockedWriter lets tasks' logs and the progress display share a writer.
type lockedWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (l *lockedWriter) Write(b []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.w.Write(b)
}
