package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// study is a workload that answers one question about Hive, and returns its own report.
type study func(r *rig, ctx context.Context, options benchCommand) (string, error)

func studies() []workload {
	return []workload{
		{name: "tiny-query", study: (*rig).studyTinyQuery},
		{name: "tenfold", study: (*rig).studyTenfold},
		{name: "two-cores", study: (*rig).studyTwoCores},
	}
}

// someOfTPCH returns some queries on ORC. That format alone is loaded, which saves much time at a large scale.
func someOfTPCH(scale float64, names ...string) querySet {
	set := tpch.at("orc", scale)
	set.load, set.only = (*minicluster.Cluster).LoadTPCHAsORC, names
	return set
}

func (r *rig) studyTenfold(ctx context.Context, options benchCommand) (string, error) {
	var sizes []*queryOutcomes
	for _, scale := range []float64{options.Scale, 10 * options.Scale} {
		set, err := r.load(ctx, someOfTPCH(scale, "Q1", "Q9", "Q18", "Q21"))
		if err != nil {
			return "", err
		}
		q, err := r.measureWarm(ctx, set, options.Collector, options.Runs)
		if err != nil {
			return "", err
		}
		sizes = append(sizes, q)
	}
	return tenfoldReport(sizes[0], sizes[1]), nil
}

func tenfoldReport(small, large *queryOutcomes) string {
	rows := [][]string{{taskCPU.name, "Scale " + small.sql.scale, "Scale " + large.sql.scale, "Growth", "Target", "Met", "Warm Hive's growth"}}
	for i, before := range small.each {
		after := large.each[i]
		growth := func(c column) float64 { return median(after.columns[c][taskCPU]) / median(before.columns[c][taskCPU]) }
		rows = append(rows, []string{
			before.name, before.columns[tezlingWarm].summary(taskCPU), after.columns[tezlingWarm].summary(taskCPU),
			ratio(growth(tezlingWarm)), fmt.Sprint("≤ ", tenfoldTarget), yesOrNo(growth(tezlingWarm) <= tenfoldTarget), ratio(growth(jvmWarm)),
		})
	}
	return "## tenfold, TPC-H on ORC\n\n" + large.describeAgreement() + "\n\n" + markdown(rows)
}

// oneScan has one task read the whole table.
var oneScan = map[string]string{"tez.grouping.split-count": "1"}

func (r *rig) studyTwoCores(ctx context.Context, options benchCommand) (string, error) {
	set, err := r.load(ctx, someOfTPCH(10*options.Scale, "Q1"))
	if err != nil {
		return "", err
	}
	var costs []series
	var all []step
	for _, cores := range []string{"1", "2"} {
		settings := maps.Clone(oneScan)
		settings["hive.tez.cpu.vcores"] = cores
		steps, err := r.repeat(ctx, set, bothRuntimes(options.Collector)[1], settings, 1+options.Runs, 0)
		if err != nil {
			return "", err
		}
		costs, all = append(costs, seriesOf(steps[1:])), append(all, steps...)
	}
	return twoCoresReport(set.querySet, costs[0], costs[1]), errors.Join(checkSameRows(all), checkOneScan(all))
}

func checkSameRows(steps []step) error {
	if slices.ContainsFunc(steps, func(s step) bool { return !slices.Equal(s.Rows, steps[0].Rows) }) {
		return errors.New("the rows differ")
	}
	return nil
}

func checkOneScan(steps []step) error {
	for _, s := range steps {
		scans := slices.DeleteFunc(slices.Clone(s.DAGs[0].Vertices), func(name string) bool { return name != "Map 1" })
		if len(scans) != 1 {
			return fmt.Errorf("the scan had %d attempts", len(scans))
		}
	}
	return nil
}

func twoCoresReport(set querySet, one, two series) string {
	rows := [][]string{{"Figure", "One core", "Two cores", "Ratio"}}
	for _, m := range queryMetrics {
		rows = append(rows, []string{m.name, one.summary(m), two.summary(m), ratio(median(one[m]) / median(two[m]))})
	}
	met := yesOrNo(median(one[dagTime]) >= twoCoresTarget*median(two[dagTime]))
	return fmt.Sprintf("## two-cores, Q1 of %s in one task\n\n%sDAG time falls by %g times or more: %s.\n\n", set, markdown(rows), twoCoresTarget, met)
}

// repeat runs a set's first query again and again in one session, each time after a pause. Its containers stay,
// unless further settings say otherwise.
func (r *rig) repeat(ctx context.Context, set loadedSet, c contender, more map[string]string, count int, pause time.Duration) (steps []step, err error) {
	progress("Running %s on %s, %d times, with %v", set.statements[0].name, c.name, count, more)
	options := minicluster.HiveOptions{Runtime: c.runtime, Warehouse: set.warehouse, Settings: r.benchSettings(c, jobTimeout)}
	maps.Copy(options.Settings, more)
	res, err := r.inSession(ctx, options, func(s hiveSession) error {
		err := s.do(ctx, set.setup...)
		for len(steps) < count && err == nil {
			time.Sleep(pause)
			var done step
			done, err = s.measure(ctx, set.statements[0])
			steps = append(steps, done)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return steps, res.RanOn(c.runtime)
}

func seriesOf(steps []step) series {
	all := series{}
	for _, s := range steps {
		all.add(s.figures)
	}
	return all
}
