package aggregate

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write the hook's allow-list")

const (
	allowListFile = "../../../java/hive/io/github/tezling/hive/Aggregates.java"
	allowList     = `// Code generated from the table in internal/sql/aggregate. DO NOT EDIT.

package io.github.tezling.hive;

import java.util.HashSet;
import java.util.Set;

/** The aggregates that have twins in Go. */
final class Aggregates {
  /** Each is an evaluator's class, with the kind of its argument in parentheses. */
  static final Set<String> SIGNATURES = new HashSet<>();

  static {
%s  }

  private Aggregates() {}

  private static void add(String evaluator, String... arguments) {
    for (String argument : arguments) {
      SIGNATURES.add(evaluator + "(" + argument + ")");
    }
  }
}
`
)

func TestHookHasTheTable(t *testing.T) {
	var calls strings.Builder
	for _, f := range Functions {
		fmt.Fprintf(&calls, "    add(%q", f.Class)
		if f.MayLackArg {
			calls.WriteString(`, ""`)
		}
		for _, kind := range f.Kinds {
			fmt.Fprintf(&calls, ", %q", kind)
		}
		calls.WriteString(");\n")
	}
	want := fmt.Sprintf(allowList, &calls)
	if *update {
		err := os.WriteFile(allowListFile, []byte(want), 0o644)
		if err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(allowListFile)
	if err != nil || string(got) != want {
		t.Errorf("%s is stale; run make generate: %v", allowListFile, err)
	}
}
