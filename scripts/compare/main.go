// Compare runs stock Tez jobs and Hive's queries on the JVM and on tezling, checks
// that their outputs match, and prints what each runtime cost. "make demo" and
// "make bench" call it. It uses the cluster that TEZLING_CLUSTER names, or else starts one.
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

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

const defaultCollector = "Parallel"

var collectors = []string{"Parallel", "Serial", "G1"}

type selection struct {
	Scale     float64        `default:"1" help:"Multiplies the size of each input. For queries, it is the scale factor."`
	Runs      int            `default:"3" help:"Runs of each workload on each runtime."`
	Workloads *regexp.Regexp `default:"." help:"Run only the workloads whose names match."`
}

type benchCommand struct {
	selection
	Collector string `default:"${collector}" enum:"${collectors}" help:"The task JVMs' garbage collector: ${enum}."`
	Chart     string `default:"bin/performance.svg" type:"path" help:"Where to draw the chart of the stock jobs. That of the queries goes beside it."`
}

type collectorsCommand struct{ selection }

func main() {
	var cli struct {
		Demo       demoCommand       `cmd:"" help:"Run some TPC-H queries, your statements or a count of your text, once on each runtime."`
		Bench      benchCommand      `cmd:"" help:"Run the benchmark's workloads."`
		Collectors collectorsCommand `cmd:"" help:"Run workloads on the JVM under each garbage collector."`
		Profile    profileCommand    `cmd:"" help:"Run the large workloads and the queries on tezling, and collect their tasks' CPU profiles."`
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	command := kong.Parse(&cli, kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Vars{"collector": defaultCollector, "collectors": strings.Join(collectors, ",")})
	err := command.Run()
	stop()
	command.FatalIfErrorf(err)
}

// Run runs the benchmark.
func (b benchCommand) Run(ctx context.Context) error {
	chosen, err := b.choose(workloads(b.Scale))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(b.Chart), 0o755); err != nil {
		return err
	}
	var done []outcome
	var sets []*queryOutcomes
	err = forEach(ctx, chosen, func(r *rig, w workload) error {
		if w.name == chosen[0].name {
			fmt.Printf("%s Task JVMs use the %s collector. %s\n\n", describeMachine(ctx, r.Cluster), b.Collector, describeRuns(b.Runs))
		}
		if w.study != nil {
			report, err := w.study(r, ctx, b)
			fmt.Print(report)
			return err
		}
		if w.sql != nil {
			q, err := r.benchQueries(ctx, *w.sql, b.Collector, b.Runs)
			if q != nil && !w.sql.loads {
				sets = append(sets, q)
			}
			return err
		}
		o, err := r.measure(ctx, w, bothRuntimes(b.Collector), b.Runs)
		if err != nil {
			return err
		}
		fmt.Print(workloadReport(o))
		if w.large {
			o.limits, err = r.measureLimits(ctx, o, b.Runs)
		}
		done = append(done, o)
		return err
	})
	if len(sets) > 0 {
		err = errors.Join(err, draw(strings.TrimSuffix(b.Chart, ".svg")+"-hive.svg", queryChart(sets)))
	}
	large := slices.DeleteFunc(done, func(o outcome) bool { return !o.large })
	if len(large) == 0 {
		return err
	}
	fmt.Print(floorReport(large), targetReport(large))
	return errors.Join(err, draw(b.Chart, chart(large)))
}

func draw(file, svg string) error {
	progress("Drawing %s", file)
	return os.WriteFile(file, []byte(svg), 0o644)
}

// Run compares the collectors.
func (c collectorsCommand) Run(ctx context.Context) error {
	chosen, err := c.choose(slices.DeleteFunc(workloads(c.Scale), func(w workload) bool { return !w.hasWarm() }))
	if err != nil {
		return err
	}
	var contenders []contender
	for _, collector := range collectors {
		contenders = append(contenders, contender{collector, minicluster.JVM, collector})
	}
	return forEach(ctx, chosen, func(r *rig, w workload) error {
		o, err := r.measure(ctx, w, contenders, c.Runs)
		if err == nil {
			fmt.Print(collectorReport(o))
		}
		return err
	})
}

func (s selection) choose(all []workload) ([]workload, error) {
	if s.Scale <= 0 || s.Runs < 1 {
		return nil, errors.New("the scale and the number of runs must be positive")
	}
	var names []string
	chosen := slices.DeleteFunc(all, func(w workload) bool {
		names = append(names, w.name)
		return !s.Workloads.MatchString(w.name)
	})
	if len(chosen) == 0 {
		return nil, fmt.Errorf("%q matches none of the workloads %q", s.Workloads, names)
	}
	return chosen, nil
}

func progress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, format+"\n", args...)
}
