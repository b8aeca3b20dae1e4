//go:build hive

package hive

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/hive/builtins"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

var updateNames = flag.Bool("update", false, "write the list of Hive's functions")

func TestListOfFunctionsIsHives(t *testing.T) {
	names := start(t, minicluster.HiveOptions{Runtime: minicluster.JVM}).run(t, "SHOW FUNCTIONS").Rows
	if *updateNames {
		must(t, os.WriteFile("../../internal/hive/builtins/names.txt", []byte(strings.Join(names, "\n")+"\n"), 0o644))
	} else if !slices.Equal(names, builtins.Names()) {
		t.Errorf("the list is stale; run this test with -update. Hive has %q", names)
	}
}
