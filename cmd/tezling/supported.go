package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/fs/filesys"
	"github.com/tezling/tezling/internal/hive/builtins"
	"github.com/tezling/tezling/internal/shuffle"
	"github.com/tezling/tezling/internal/sql/aggregate"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/twins/stock"
)

//go:generate go test -run TestSupportedPage . -update

type supportedCommand struct{ reporting }

func (supportedCommand) Help() string {
	return `A task runs in Go only if every class that it names is listed, and its settings have twins too.

Examples:

    tezling supported | grep InputFormat
    tezling supported | grep "Hive function"
    tezling supported --json`
}

func (c *supportedCommand) Run(std console) error { return c.print(std, stockTwins()) }

type twin struct {
	Kind  string `json:"kind"`
	Class string `json:"class"`
}

type twinList struct {
	Twins         []twin         `json:"twins"`
	HiveTypes     []string       `json:"hive_types"`
	HiveFunctions []hiveFunction `json:"hive_functions"`
	// These two divide the names that SHOW FUNCTIONS prints.
	HiveNamesWithTwins    []string `json:"hive_names_with_twins"`
	HiveNamesWithoutTwins []string `json:"hive_names_without_twins"`
}

type hiveFunction struct {
	Name  string `json:"name"`
	Class string `json:"class"`
}

// stockTwins lists the catalog that containers use, by kind and class, and what the engine for Hive knows.
func stockTwins() (list twinList) {
	for class, t := range stock.Catalog(filesys.New(""), shuffle.Service{}).All() {
		list.Twins = append(list.Twins, twin{t.Kind(), class})
	}
	for _, kind := range columnar.Kinds() {
		list.HiveTypes = append(list.HiveTypes, kind.String())
	}
	for _, f := range expr.Functions() {
		list.HiveFunctions = append(list.HiveFunctions, hiveFunction{f.Name, f.Class})
	}
	for _, f := range aggregate.Functions {
		list.HiveFunctions = append(list.HiveFunctions, hiveFunction{f.Name, f.Class})
	}
	slices.SortStableFunc(list.HiveFunctions, func(a, b hiveFunction) int { return strings.Compare(a.Name, b.Name) })
	list.HiveNamesWithTwins, list.HiveNamesWithoutTwins = builtins.Split()
	return list
}

func (l twinList) String() string {
	width := 0
	for _, t := range l.Twins {
		width = max(width, len(t.Kind))
	}
	var out strings.Builder
	for _, t := range l.Twins {
		fmt.Fprintf(&out, "%-*s  %s\n", width, t.Kind, t.Class)
	}
	for _, name := range l.HiveTypes {
		fmt.Fprintf(&out, "%-*s  %s\n", width, "Hive type", name)
	}
	for _, f := range l.HiveFunctions {
		fmt.Fprintf(&out, "%-*s  %s (%s)\n", width, "Hive function", f.Name, f.Class)
	}
	for _, name := range l.HiveNamesWithTwins {
		fmt.Fprintf(&out, "%-*s  %s\n", width, "Hive name, in Go", name)
	}
	for _, name := range l.HiveNamesWithoutTwins {
		fmt.Fprintf(&out, "%-*s  %s\n", width, "Hive name, on the JVM", name)
	}
	return out.String()
}
