// Command tezling is a native container for Apache Tez tasks, and the tool that
// puts it on a cluster.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/tezling/tezling/internal/client"
	"github.com/tezling/tezling/internal/launch"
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
       stream: the job failed or was killed
    2  the command line, a local file or a site file is wrong
    3  HDFS or YARN could not be reached, or refused; the Kerberos login failed
    4  HDFS needs what tezling lacks, such as ViewFS`

type commands struct {
	Install   installCommand   `cmd:"" help:"Upload the bundle to HDFS, and print the settings that switch it on."`
	Doctor    doctorCommand    `cmd:"" help:"Check the login, HDFS, the bundle, the Tez version and the settings."`
	Explain   explainCommand   `cmd:"" help:"Show from a job's logs which tasks ran in Go, and why the others did not."`
	Supported supportedCommand `cmd:"" help:"List the Java classes that have a Go twin."`
	Bundle    bundleCommand    `cmd:"" help:"Write the bundle to a local file."`
	Plugin    pluginCommand    `cmd:"" help:"Write the jar for conditional groups to a local file."`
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
	} else if err != nil {
		fmt.Fprintf(stderr, "tezling: %v; see --help\n", err)
		return exitInput
	}
	if err = parsed.Run(std, notices{stderr}); err == nil {
		return exitOK
	}
	fmt.Fprintln(stderr, "tezling:", err)
	switch {
	case errors.Is(err, client.ErrUnsupported):
		return exitUnsupported
	case errors.Is(err, client.ErrCluster):
		return exitCluster
	case errors.As(err, new(finding)):
		return exitFinding
	}
	return exitInput
}

// reporting is the flag of every command that reports.
type reporting struct {
	JSON bool `name:"json" help:"Print JSON."`
}

func (r reporting) print(std console, report fmt.Stringer) error {
	if !r.JSON {
		_, err := io.WriteString(std.out, report.String())
		return err
	}
	encoder := json.NewEncoder(std.out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}

// siteFlags are those of every command that uses the cluster.
type siteFlags struct {
	Define    []string `short:"D" sep:"none" placeholder:"KEY=VALUE" help:"Override a setting of the site's, as a job would."`
	Keytab    string   `placeholder:"FILE" env:"KRB5KEYTAB" help:"Log in to Kerberos with this keytab, not with the ticket of kinit."`
	Principal string   `placeholder:"NAME" env:"KRB5PRINCIPAL" help:"The Kerberos principal, if the keytab holds several. _HOST stands for this machine."`
}

func (f siteFlags) load() (*client.Site, error) {
	site, err := client.LoadSite(os.Getenv("HADOOP_CONF_DIR"), os.Getenv("TEZ_CONF_DIR"), f.Define)
	if err != nil {
		return nil, err
	}
	site.Keytab, site.Principal = f.Keytab, f.Principal
	return site, nil
}

// bundleFlags are those of every command that makes a bundle.
type bundleFlags struct {
	Binary string `placeholder:"FILE" help:"A Linux build of tezling to bundle. The default is this program, or on macOS the tezling-linux-amd64 beside it."`
}

func (f bundleFlags) pack() (*client.Bundle, error) {
	return client.NewBundle(f.Binary, launch.Version())
}

const siteHelp = `The cluster's settings come from HADOOP_CONF_DIR and TEZ_CONF_DIR. With Kerberos, the login is a token in HADOOP_TOKEN_FILE_LOCATION, --keytab, or the ticket of kinit. Without, the user is HADOOP_USER_NAME, or else yours.`

type installCommand struct {
	Dir string `default:"/apps/tezling" help:"The HDFS directory for bundles."`
	bundleFlags
	siteFlags
	reporting
}

func (installCommand) Help() string {
	return `The bundle is named by its version and content, so installing again changes nothing and older bundles stay. No site file is changed: the settings that are printed keep what the site sets, and replace an older tezling. ` + siteHelp + `

Examples:

    tezling install
    tezling install --dir /user/ada/tezling --json
    tezling install --keytab ada.keytab --principal ada@EXAMPLE.COM
    tezling install --binary tezling-linux-arm64`
}

func (c *installCommand) Run(std console) error {
	site, err := c.load()
	if err != nil {
		return err
	}
	bundle, err := c.pack()
	if err != nil {
		return err
	}
	// An interrupted upload removes its temporary file.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	installed, err := site.Install(ctx, bundle, c.Dir)
	if err != nil {
		return err
	}
	return c.print(std, installed)
}

type doctorCommand struct {
	siteFlags
	reporting
}

func (doctorCommand) Help() string {
	return `Says whether a job would run on tezling, and how to fix each fault. It changes nothing. To check settings that the site does not have yet, give them with -D. ` + siteHelp + `

Examples:

    tezling doctor
    tezling doctor -Dtez.aux.uris='/apps/tezling.tar.gz#tezling' \
        -Dtez.task.launch.env=BASH_ENV=./tezling/hook.sh`
}

func (c *doctorCommand) Run(std console) error {
	site, err := c.load()
	if err != nil {
		return err
	}
	diagnosis, err := site.Doctor(context.Background())
	if err == nil && !diagnosis.Healthy {
		err = finding("a check failed")
	}
	return errors.Join(c.print(std, diagnosis), err)
}

type explainCommand struct {
	Logs []string `arg:"" optional:"" default:"-" sep:"none" help:"Files with the output of yarn logs, or directories of container logs. The default, -, is standard input."`
	reporting
}

func (explainCommand) Help() string {
	return `Counts each vertex's attempts, failed ones included.

Examples:

    yarn logs -applicationId application_1700000000000_0001 | tezling explain
    tezling explain --json userlogs/application_1700000000000_0001`
}

func (c *explainCommand) Run(std console) error {
	var logs client.Logs
	for _, name := range c.Logs {
		var err error
		if name == "-" {
			err = logs.Read(std.in, "")
		} else {
			err = logs.ReadPath(name)
		}
		if errors.Is(err, fs.ErrNotExist) && strings.HasPrefix(name, "application_") {
			return fmt.Errorf("%w; to fetch an application's logs, run: yarn logs -applicationId %s | tezling explain", err, name)
		} else if err != nil {
			return err
		}
	}
	explanation := logs.Explain()
	if err := c.print(std, explanation); err != nil || !explanation.Empty() {
		return err
	}
	return finding("these logs say nothing of tezling. They must be the task containers', as uncompressed text; " +
		"if they are, tezling was not switched on, and `tezling doctor` tells why")
}

type bundleCommand struct {
	Archive string `arg:"" placeholder:"OUT.tar.gz" help:"Where to write the archive."`
	bundleFlags
}

func (bundleCommand) Help() string {
	return `This is the archive that install uploads and tez.aux.uris names. It needs no cluster.

Example:

    tezling bundle tezling.tar.gz && hdfs dfs -put tezling.tar.gz /apps/`
}

func (c *bundleCommand) Run() error {
	bundle, err := c.pack()
	if err != nil {
		return err
	}
	return bundle.Save(c.Archive)
}

type versionCommand struct{}

func (versionCommand) Run(std console) error {
	_, err := fmt.Fprintf(std.out, "tezling %s (%s, %s/%s)\n", launch.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
