// Command conformance runs Tez's own test suites on tezling-conformance, and
// says of each method where its tasks ran. Run it from the module's root, as
// make conformance does. See docs/conformance.md.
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
)

// suites lists the classes of the tez-tests jar that are run. The twins of a
// suite's task-side classes belong in cmd/tezling-conformance.
var suites = []string{
	"org.apache.tez.test.TestFaultTolerance",
	"org.apache.tez.test.TestTezJobs",
	"org.apache.tez.test.TestPipelinedShuffle",
	"org.apache.tez.test.TestSecureShuffle",
	"org.apache.tez.mapreduce.TestMRRJobs",
}

type options struct {
	Suites  string `default:".*" help:"A regular expression for the whole names of suites, without their package."`
	Methods string `default:".*" help:"A Java regular expression for the whole names of methods."`
	Runtime string `default:"tezling" enum:"tezling,jvm" help:"What runs the tasks: tezling, or jvm for stock Java."`
	Binary  string `default:"bin/tezling-conformance" help:"The container to test."`
}

func main() {
	var o options
	kong.Parse(&o, kong.Name("conformance"))
	if err := o.run(); err != nil {
		fmt.Fprintln(os.Stderr, "conformance:", err)
		os.Exit(1)
	}
}

func (o options) run() error {
	selected, err := selectSuites(o.Suites)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	dir, err := os.MkdirTemp("", "tezling-conformance.")
	if err != nil {
		return err
	}
	report := &report{out: os.Stdout, stock: o.Runtime == "jvm"}
	for _, class := range selected {
		name := simpleName(class)
		add := func(m method) { report.add(name, m) }
		if err = o.runSuite(ctx, class, filepath.Join(dir, name), add); err != nil {
			break
		}
	}
	if len(report.suites) == 0 && err == nil {
		return errors.Join(fmt.Errorf("no method's whole name matches %q", o.Methods), os.RemoveAll(dir))
	}
	if err = errors.Join(err, report.finish()); err != nil {
		return fmt.Errorf("%w; the logs are in %s", err, dir)
	}
	return os.RemoveAll(dir)
}

func selectSuites(pattern string) ([]string, error) {
	whole, err := regexp.Compile("^(?:" + pattern + ")$")
	if err != nil {
		return nil, err
	}
	selected := slices.DeleteFunc(slices.Clone(suites), func(class string) bool { return !whole.MatchString(simpleName(class)) })
	if len(selected) == 0 {
		return nil, fmt.Errorf("no suite's whole name matches %q; there are %s", pattern, strings.Join(suites, ", "))
	}
	return selected, nil
}

func simpleName(class string) string { return class[strings.LastIndexByte(class, '.')+1:] }
