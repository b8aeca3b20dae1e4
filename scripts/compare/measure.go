package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// contender is one way to run the tasks.
type contender struct {
	name      string
	runtime   minicluster.Runtime
	collector string // in the task JVM options; if empty, they are Tez's defaults
}

func bothRuntimes(collector string) []contender {
	return []contender{{jvmFresh.contender, minicluster.JVM, collector}, {tezlingFresh.contender, minicluster.Tezling, collector}}
}

func (c contender) jvmOption() string { return "-XX:+Use" + c.collector + "GC" }

// column is a contender with fresh or with warm containers.
type column struct {
	contender string
	warm      bool
}

var (
	jvmFresh     = column{string(minicluster.JVM), false}
	jvmWarm      = column{string(minicluster.JVM), true}
	tezlingFresh = column{string(minicluster.Tezling), false}
	tezlingWarm  = column{string(minicluster.Tezling), true}
)

func (c column) String() string {
	if c.warm {
		return c.contender + ", warm"
	}
	return c.contender + ", fresh"
}

// outcome is all that was measured of a workload.
type outcome struct {
	workload
	columns map[column]series
	output  digest // the first, which all others equal
	limits  series
}

// ratio divides one column's median by another's.
func (o outcome) ratio(m metric, a, b column) float64 {
	return median(o.columns[a][m]) / median(o.columns[b][m])
}

// measure lets the contenders run the job in turn, so that a drift in the
// machine's speed touches all. Every output must equal the first.
func (r *rig) measure(ctx context.Context, w workload, contenders []contender, runs int) (outcome, error) {
	o := outcome{workload: w, columns: make(map[column]series)}
	in, err := r.inputDir(ctx, w.input)
	if err != nil {
		return o, err
	}
	for run := range runs {
		for _, c := range contenders {
			progress("Running %s on %s (%d of %d)", w.name, c.name, run+1, runs)
			dags, err := r.sample(ctx, &o, c, in)
			if err != nil {
				return o, fmt.Errorf("on %s: %w", c.name, err)
			}
			o.record(column{c.name, false}, dags[0])
			if w.hasWarm() {
				warm := series{}
				for _, f := range dags[len(dags)/2:] {
					warm.add(f)
				}
				o.record(column{c.name, true}, warm.medians())
			}
		}
	}
	return o, nil
}

func (o *outcome) add(c column, f figures) {
	if o.columns[c] == nil {
		o.columns[c] = series{}
	}
	o.columns[c].add(f)
}

func (o *outcome) record(c column, f figures) {
	o.add(c, f)
	progress("  %s: %s", c, f.list(slices.Concat(o.metrics, []metric{newContainers, amCPU, daemonCPU})...))
}

// sample runs one application, and returns the figures of each of its DAGs.
func (r *rig) sample(ctx context.Context, o *outcome, c contender, in string) (dags []figures, err error) {
	out := r.newDir()
	defer func() { err = errors.Join(err, r.FS.RemoveAll(out)) }()
	job := o.job(in, out)
	job.Runtime = c.runtime
	if c.collector != "" {
		// Tez also puts this before a MapReduce task's own options, and still adds -Xmx.
		job = withSettings(job, map[string]string{"tez.task.launch.cmd-opts": c.jvmOption()})
	}
	checkOutput := func() error {
		got, err := digestDir(r.Cluster, out, o.order)
		if o.output == nil {
			o.output = got
		}
		if err != nil {
			return err
		}
		return o.output.compare(got)
	}

	var res *minicluster.Result
	if o.dags == plainJob {
		res, dags, err = r.runPlain(ctx, o.workload, job, checkOutput)
	} else {
		res, dags, err = r.runSession(ctx, o.workload, job, out, checkOutput)
	}
	if err != nil {
		return nil, err
	}
	return dags, o.verify(res, c)
}

func withSettings(job minicluster.Job, settings map[string]string) minicluster.Job {
	maps.Copy(settings, job.Settings)
	job.Settings = settings
	return job
}

// verify proves that the job ran in the way that its column says.
func (w workload) verify(res *minicluster.Result, c contender) error {
	var errs []error
	if w.javaOnly && c.runtime == minicluster.Tezling {
		errs = append(errs, res.RanOn(minicluster.JVM), res.HandedOver())
	} else {
		errs = append(errs, res.RanOn(c.runtime))
	}
	for _, dag := range res.DAGs {
		if lost := dag.LostAttempts(); lost > 0 {
			errs = append(errs, fmt.Errorf("DAG %d lost %d attempts, whose cost would count; see %s", dag.Number, lost, res.AM.LogDir))
		}
		if w.check != nil {
			errs = append(errs, w.check(dag))
		}
	}
	for _, task := range res.Tasks {
		if c.collector == "" || task.Executable == "" {
			continue
		}
		launch, err := os.ReadFile(filepath.Join(task.LogDir, "launch_container.sh"))
		if err == nil && !strings.Contains(string(launch), c.jvmOption()) {
			err = fmt.Errorf("%s was launched without %s", task.ID, c.jvmOption())
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}
