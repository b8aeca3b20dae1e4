package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// The verdicts on a method.
const (
	native      = "native"
	noContainer = "no container"
	handedOver  = "handed over"
	onJava      = "on Java" // passed, in a stock run
	failed      = "failed"
	ignored     = "ignored"
)

// method is the result of one test method.
type method struct {
	name    string
	outcome string // JUnit's: passed, failed or ignored
	failure string
	took    time.Duration
	evidence
}

// report prints each method as it ends, and the counts at last.
type report struct {
	out    io.Writer
	stock  bool
	suites []string
	counts map[[2]string]int // by suite and verdict
}

func (r *report) verdict(m method) string {
	switch {
	case m.outcome == ignored:
		return ignored
	case m.outcome != "passed":
		return failed
	case m.sawJVM() && r.stock:
		return onJava
	case m.sawJVM():
		return handedOver
	case m.native == 0:
		return noContainer
	}
	return native
}

func (r *report) add(suite string, m method) {
	if r.counts == nil {
		r.counts = make(map[[2]string]int)
	}
	if !slices.Contains(r.suites, suite) {
		r.suites = append(r.suites, suite)
	}
	verdict := r.verdict(m)
	r.counts[[2]string{suite, verdict}]++
	fmt.Fprintf(r.out, "%-12s  %s.%s (%.0f s; attempts: %d native, %d JVM)\n", verdict, suite, m.name, m.took.Seconds(), m.native, m.java)
	notes := m.reasons
	if verdict == handedOver && len(notes) == 0 {
		notes = []string{"a container was a JVM already, or from its start"}
	}
	for _, note := range append(notes, m.failure) {
		if note != "" {
			fmt.Fprintf(r.out, "%14s%.500s\n", "", note)
		}
	}
}

// finish prints the counts. It returns an error if a method failed or was handed over.
func (r *report) finish() error {
	columns := []string{native, noContainer, handedOver, failed, ignored}
	if r.stock {
		columns = []string{onJava, noContainer, failed, ignored}
	}
	table := tabwriter.NewWriter(r.out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\nSUITE\t%s\n", strings.ToUpper(strings.Join(columns, "\t")))
	bad := 0
	for _, suite := range r.suites {
		fmt.Fprint(table, suite)
		for _, verdict := range columns {
			fmt.Fprintf(table, "\t%d", r.counts[[2]string{suite, verdict}])
		}
		fmt.Fprintln(table)
		bad += r.counts[[2]string{suite, failed}] + r.counts[[2]string{suite, handedOver}]
	}
	if err := table.Flush(); err != nil || bad == 0 {
		return err
	}
	return fmt.Errorf("methods that failed or were handed over: %d", bad)
}
