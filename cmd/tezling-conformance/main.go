// Command tezling-conformance is the tezling container with twins of Tez's own
// test classes added, so that Tez's suites can run on it. It is not for
// production. See docs/conformance.md.
package main

import (
	"fmt"
	"os"

	"github.com/tezling/tezling/cmd/tezling-conformance/internal/twins"
	"github.com/tezling/tezling/internal/container/launch"
	"github.com/tezling/tezling/internal/site/bundles"
)

func main() {
	launch.RunIfContainer(twins.Catalog())
	if len(os.Args) != 3 || os.Args[1] != "bundle" {
		fmt.Fprintln(os.Stderr, "usage: tezling-conformance bundle OUT.tar.gz")
		os.Exit(2)
	}
	bundle, err := bundles.New("", launch.Version())
	if err == nil {
		err = bundle.Save(os.Args[2])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "tezling-conformance:", err)
		os.Exit(2)
	}
}
