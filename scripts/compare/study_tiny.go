package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"time"

	"github.com/tezling/tezling/internal/admin"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

const (
	tinyQuery = "SELECT n_regionkey, count(*) FROM nation GROUP BY n_regionkey ORDER BY n_regionkey"
)

// The parts of a user's wait.
var (
	wholeWait  = metric{"The whole wait", "ms"}
	compiling  = metric{"Hive's compiler", "ms"}
	inTasks    = metric{"The attempts", "ms"}
	scheduling = metric{"The AM and YARN", "ms"}
	inClient   = metric{"Hive's client", "ms"}
	cpuPerTask = metric{"CPU of each task", "ms"}
)

var compiled = regexp.MustCompile(`Completed compiling command.*Time taken: ([\d.]+) seconds`)

// rhythm is how a user sends queries.
type rhythm struct {
	name         string
	warmUp, runs int
	pause        time.Duration
	settings     map[string]string
}

var (
	// Hive's compiler and the AM take many queries to warm up.
	backToBack = rhythm{name: "Back to back", warmUp: 70, runs: 30}
	// The containers go sooner than usual, to keep the pauses short. The other settings are Tez's defaults.
	afterPauses = rhythm{"After a pause", 6, 10, 1500 * time.Millisecond, map[string]string{
		"tez.am.container.idle.release-timeout-min.millis":        "300",
		"tez.am.container.idle.release-timeout-max.millis":        "300",
		"tez.am.container.reuse.locality.delay-allocation-millis": "250",
		"tez.am.container.reuse.non-local-fallback.enabled":       "false",
		"tez.am.am-rm.heartbeat.interval-ms.max":                  "1000",
		"tez.dag.status.pollinterval-ms":                          "500",
	}}
)

func (r rhythm) advised() rhythm {
	r.name, r.settings = r.name+", as `doctor` advises", maps.Clone(r.settings)
	maps.Copy(r.settings, admin.ShorterWaits())
	return r
}

// wait is what the tiny query took in one rhythm on one runtime.
type wait struct {
	rhythm, runtime string
	parts           series
}

// studyTinyQuery shows what a query costs that has next to no work.
func (r *rig) studyTinyQuery(ctx context.Context, options benchCommand) (string, error) {
	set, err := r.load(ctx, tpch.at("orc", options.Scale))
	if err != nil {
		return "", err
	}
	set.statements = []statement{{name: "A tiny query", text: tinyQuery}}
	var waits []wait
	var all []step
	for _, how := range []rhythm{backToBack, afterPauses, afterPauses.advised()} {
		for _, c := range bothRuntimes(options.Collector) {
			steps, err := r.repeat(ctx, set, c, how.settings, how.warmUp+how.runs, how.pause)
			if err != nil {
				return "", err
			}
			w := wait{how.name, c.name, series{}}
			for _, s := range steps[how.warmUp:] {
				parts, err := partsOfWait(s)
				if err != nil {
					return "", err
				}
				w.parts.add(parts)
			}
			waits, all = append(waits, w), append(all, steps...)
		}
	}
	return tinyReport(waits), checkSameRows(all)
}

// partsOfWait takes a step whose attempts ran one after another.
func partsOfWait(s step) (figures, error) {
	found := compiled.FindStringSubmatch(s.Log)
	if found == nil || len(s.DAGs) != 1 {
		return nil, errors.New("the client's log does not show one compilation and one DAG")
	}
	seconds, err := strconv.ParseFloat(found[1], 64)
	dag := s.DAGs[0]
	f := figures{
		wholeWait: float64(s.Wait) / float64(time.Millisecond), compiling: 1000 * seconds,
		inTasks:    float64(dag.Counters[minicluster.DAGCounters]["WALL_CLOCK_MILLIS"]),
		cpuPerTask: 1000 * s.figures[taskCPU] / float64(len(dag.Containers)),
	}
	f[scheduling] = float64(dag.Time.Milliseconds()) - f[inTasks]
	f[inClient] = f[wholeWait] - f[compiling] - float64(dag.Time.Milliseconds())
	return f, err
}

// tinyReport takes the JVM's wait for queries back to back first, and then tezling's.
func tinyReport(waits []wait) string {
	metrics := []metric{wholeWait, compiling, scheduling, inTasks, inClient, cpuPerTask}
	rows := [][]string{{"Queries", "Runtime"}}
	for _, m := range metrics {
		rows[0] = append(rows[0], m.name)
	}
	for _, w := range waits {
		row := []string{w.rhythm, w.runtime}
		for _, m := range metrics {
			row = append(row, w.parts.summary(m))
		}
		rows = append(rows, row)
	}
	met := yesOrNo(median(waits[1].parts[cpuPerTask]) <= tinyTaskTargetMS)
	return fmt.Sprintf("## tiny-query\n\n`%s`\n\n%sA warm task takes %d ms of CPU or less: %s.\n\n", tinyQuery, markdown(rows), tinyTaskTargetMS, met)
}
