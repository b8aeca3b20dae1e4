// Command tezling is a native container for Apache Tez tasks, and the tool that
// puts it on a cluster.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/tezling/tezling/internal/container/launch"
	"github.com/tezling/tezling/internal/site/sites"
)

// The exit codes of every command.
const (
	exitOK          = 0
	exitFinding     = 1
	exitInput       = 2
	exitCluster     = 3
	exitUnsupported = 4
)

const description = `Runs Apache Tez tasks in Go, in place of the TezChild JVM.

Exit codes:

    0  success
    1  doctor: a check failed; explain: the logs say nothing of tezling;
       assess: there are no records; stream: the job failed or was killed
    2  the command line, a local file or a site file is wrong
    3  HDFS or YARN could not be reached, or refused; the Kerberos login failed
    4  the file system needs what tezling lacks, such as Ozone`

type commands struct {
	Install   installCommand   `cmd:"" help:"Upload the bundle to HDFS, and print the settings that switch it on."`
	Doctor    doctorCommand    `cmd:"" help:"Check the login, HDFS, the bundle, the Tez version, Hive's hook and the settings."`
	Explain   explainCommand   `cmd:"" help:"Show from a job's logs which tasks ran in Go, and why the others did not."`
	Assess    assessCommand    `cmd:"" help:"Report how much of an observed Hive would run in Go, and what is in the way."`
	Supported supportedCommand `cmd:"" help:"List the Java classes that have a Go twin."`
	Bundle    bundleCommand    `cmd:"" help:"Write the bundle to a local file."`
	Plugin    pluginCommand    `cmd:"" help:"Write the hook for Hive, or the jar for conditional groups, to a local file."`
	Stream    streamCommand    `cmd:"" help:"Run a Streaming job, on the cluster or on this machine, with no Java client."`
	Version   versionCommand   `cmd:"" help:"Print the version."`
}

// console is where a command reads and reports.
type console struct {
	in  io.Reader
	out io.Writer
}

// finding is the error of a command that did its work, and has bad news.
type finding string

func (f finding) Error() string { return string(f) }

func main() {
	launch.RunIfContainer(nil)
	os.Exit(run(os.Args[1:], console{os.Stdin, os.Stdout}, os.Stderr))
}

func run(args []string, std console, stderr io.Writer) int {
	switch {
	case len(args) == 0:
		args = []string{"--help"}
	case args[0] == "help":
		args = slices.Concat(args[1:], []string{"--help"})
	case args[0] == "--version":
		args = []string{"version"}
	}
	helped := false
	parser := kong.Must(new(commands), kong.Name("tezling"), kong.Description(description),
		kong.Writers(std.out, stderr), kong.Exit(func(int) { helped = true }))
	parsed, err := parser.Parse(args)
	if helped {
		return exitOK
	}
	if err != nil {
		if advice := hadoopSpelling(args); args[0] == "stream" && advice != "" {
			err = errors.New(advice)
		}
		fmt.Fprintf(stderr, "tezling: %v; see --help\n", err)
		return exitInput
	}
	if err = parsed.Run(std, notices{stderr}); err == nil {
		return exitOK
	}
	fmt.Fprintln(stderr, "tezling:", err)
	switch {
	case errors.Is(err, sites.ErrUnsupported):
		return exitUnsupported
	case errors.Is(err, sites.ErrCluster):
		return exitCluster
	case errors.As(err, new(finding)):
		return exitFinding
	}
	return exitInput
}

type versionCommand struct{}

func (versionCommand) Run(std console) error {
	_, err := fmt.Fprintf(std.out, "tezling %s (%s, %s/%s)\n", launch.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
