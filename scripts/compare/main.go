// Compare runs stock Tez jobs on the JVM and on tezling, checks that their
// outputs match, and prints what each runtime cost. "make demo" and "make bench"
// call it. It uses the cluster that TEZLING_CLUSTER names, or else starts one.
package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/tezling/tezling/internal/minicluster"
)

type demoCommand struct {
	Input string `type:"path" help:"A text file, or a directory of them. The default is generated text."`
}

type benchCommand struct {
	Scale     float64        `default:"1" help:"Multiplies the size of each input."`
	Runs      int            `default:"3" help:"Runs of each workload on each runtime."`
	Workloads *regexp.Regexp `default:"." help:"Run only the workloads whose names match."`
}

func main() {
	var cli struct {
		Demo  demoCommand  `cmd:"" help:"Run OrderedWordCount once on each runtime."`
		Bench benchCommand `cmd:"" help:"Run the benchmark's workloads."`
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	command := kong.Parse(&cli, kong.BindTo(ctx, (*context.Context)(nil)))
	err := command.Run()
	stop()
	command.FatalIfErrorf(err)
}

// Run runs the demo.
func (d demoCommand) Run(ctx context.Context) error {
	input := zipfInput(64 * mb)
	if d.Input != "" {
		var err error
		if input, err = localInput(d.Input); err != nil {
			return err
		}
	}
	return compare(ctx, []workload{orderedWordCount(input)}, 1)
}

// Run runs the benchmark.
func (b benchCommand) Run(ctx context.Context) error {
	if b.Scale <= 0 || b.Runs < 1 {
		return errors.New("the scale and the number of runs must be positive")
	}
	var names []string
	chosen := slices.DeleteFunc(workloads(b.Scale), func(w workload) bool {
		names = append(names, w.name)
		return !b.Workloads.MatchString(w.name)
	})
	if len(chosen) == 0 {
		return fmt.Errorf("%q matches none of the workloads %q", b.Workloads, names)
	}
	return compare(ctx, chosen, b.Runs)
}

func compare(ctx context.Context, workloads []workload, runs int) (err error) {
	progress("Preparing a cluster with HDFS, two NodeManagers and Tez")
	c, err := minicluster.Open(ctx)
	if err != nil {
		return err
	}
	dir := "/compare/" + rand.Text()
	defer func() { err = errors.Join(err, c.FS.RemoveAll(dir), c.Close()) }()

	progress("Building tezling")
	if _, err := c.Bundle(); err != nil {
		return err
	}
	for _, w := range workloads {
		samples, err := w.measure(ctx, c, dir+"/"+w.name, runs)
		if err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
		fmt.Print(report(w, samples))
	}
	return nil
}

func progress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, format+"\n", args...)
}
