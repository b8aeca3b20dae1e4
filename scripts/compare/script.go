package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// script is statements for one new session on each runtime.
type script struct {
	title               string
	warehouse, database string
	statements          []statement
	mayWrite            bool // so each side needs a sandbox
}

// compareScript prints a report, even if some rows differ.
func (r *rig) compareScript(ctx context.Context, s script) error {
	stock, _, res, err := r.runScript(ctx, s, minicluster.JVM)
	if err == nil && len(res.DAGs) > 0 {
		err = res.RanOn(minicluster.JVM)
	}
	if err != nil {
		return fmt.Errorf("on stock Hive: %w", err)
	}
	native, logs, res, err := r.runScript(ctx, s, minicluster.Tezling)
	if err != nil {
		return fmt.Errorf("on tezling: %w", err)
	}
	stays, err := findStays(res, native, logs)
	if err != nil {
		return err
	}
	report, err := scriptReport(s, stock, native, stays)
	fmt.Print(report)
	return err
}

// runScript also returns what Hive logged for each statement.
func (r *rig) runScript(ctx context.Context, s script, runtime minicluster.Runtime) (steps pass, logs []string, res *minicluster.Result, err error) {
	progress("Starting Hive, with its tasks on %s", runtime)
	// The tests' options would deny the JVM its optimizing compiler.
	settings := map[string]string{"hive.tez.java.opts": "-Xmx800m " + contender{collector: defaultCollector}.jvmOption()}
	box := r.newSandbox()
	res, err = r.inSession(ctx, minicluster.HiveOptions{Runtime: runtime, Warehouse: s.warehouse, Settings: settings}, func(session hiveSession) error {
		err := session.do(ctx, "USE "+s.database)
		if s.mayWrite {
			err = errors.Join(err, box.adopt(ctx, session))
		}
		if err != nil {
			return err
		}
		logged := 0
		for _, st := range s.statements {
			progress("  %s", st.name)
			st.text, err = replacePaths(st.text, box.copyOf)
			if err != nil {
				return fmt.Errorf("%s: %w", st.name, err)
			}
			done, err := session.measure(ctx, st)
			if err != nil {
				return err
			}
			log := read(session.LogFile)
			steps, logs, logged = append(steps, done), append(logs, log[logged:]), len(log)
		}
		return nil
	})
	return steps, logs, res, err
}
