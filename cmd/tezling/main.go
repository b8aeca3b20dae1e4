// Command tezling is a native container for Apache Tez tasks, and the tool that
// puts it on a cluster.
package main

import (
	"fmt"
	"runtime"

	"github.com/alecthomas/kong"

	"github.com/tezling/tezling/internal/client"
	"github.com/tezling/tezling/internal/launch"
)

type commands struct {
	Bundle  bundleCommand  `cmd:"" help:"Write the archive that tez.aux.uris names."`
	Version versionCommand `cmd:"" help:"Print the version."`
}

func main() {
	launch.RunIfContainer(nil)
	parsed := kong.Parse(new(commands), kong.Name("tezling"), kong.ShortUsageOnError(),
		kong.Description("Runs Apache Tez tasks in Go, in place of the TezChild JVM."))
	parsed.FatalIfErrorf(parsed.Run())
}

type bundleCommand struct {
	Archive string `arg:"" placeholder:"OUT.tar.gz" help:"Where to write the archive."`
	Binary  string `type:"existingfile" help:"A Linux build of tezling to bundle in place of this program."`
}

func (c *bundleCommand) Run() error { return client.SaveBundle(c.Archive, c.Binary) }

type versionCommand struct{}

func (versionCommand) Run() error {
	_, err := fmt.Printf("tezling %s (%s, %s/%s)\n", launch.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
