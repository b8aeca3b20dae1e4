package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/testkit/sqlscript"
)

type demoCommand struct {
	Input string  `type:"path" xor:"what" help:"Count the words in a text file, or in a directory of them."`
	SQL   string  `type:"path" xor:"what" help:"Run the statements in a file. They may use TPC-H, in the databases tpch_orc, tpch_parquet and tpch_textfile."`
	Scale float64 `default:"0.01" help:"The scale factor of TPC-H."`
}

// demoQueries have a grouping, joins, a filtered scan, an outer join and a subquery among them.
var demoQueries = []string{"Q1", "Q3", "Q6", "Q13", "Q18"}

// Run runs the demo.
func (d demoCommand) Run(ctx context.Context) error {
	switch {
	case d.Scale <= 0:
		return errors.New("the scale must be positive")
	case d.Input != "":
		return countWords(ctx, d.Input)
	case d.SQL != "":
		return d.runFile(ctx)
	}
	return forEach(ctx, []workload{{name: "The demo"}}, func(r *rig, _ workload) error {
		chosen := tpch.at("orc", d.Scale)
		chosen.only = demoQueries
		set, err := r.load(ctx, chosen)
		if err != nil {
			return err
		}
		return r.compareScript(ctx, script{title: set.String() + ", on ORC", warehouse: set.warehouse, database: set.database(), statements: set.statements})
	})
}

func countWords(ctx context.Context, name string) error {
	input, err := localInput(name)
	if err != nil {
		return err
	}
	w := orderedWordCount(input)
	w.dags = plainJob
	return forEach(ctx, []workload{w}, func(r *rig, w workload) error {
		o, err := r.measure(ctx, w, bothRuntimes(""), 1)
		if err == nil {
			fmt.Print(demoReport(o))
		}
		return err
	})
}

func (d demoCommand) runFile(ctx context.Context) error {
	statements, err := readScript(d.SQL)
	if err != nil {
		return err
	}
	s := script{title: d.SQL, database: "default", statements: statements, mayWrite: true}
	needsTables := slices.ContainsFunc(statements, func(st statement) bool { return strings.Contains(strings.ToLower(st.text), tpch.name+"_") })
	return forEach(ctx, []workload{{name: d.SQL}}, func(r *rig, _ workload) error {
		if needsTables {
			set, err := r.load(ctx, tpch.at("orc", d.Scale))
			if err != nil {
				return err
			}
			s.warehouse = set.warehouse
		}
		return r.compareScript(ctx, s)
	})
}

// readScript finds what it can of a file's faults before a cluster is started.
func readScript(name string) ([]statement, error) {
	file, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	parts, err := sqlscript.Split(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var statements []statement
	for _, part := range parts {
		st := statement{name: fmt.Sprintf("Line %d", part.Line), text: part.Text}
		statements = append(statements, st)
		_, err := replacePaths(st.text, func(uri string) (string, error) { return uri, nil })
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", name, strings.ToLower(st.name), err)
		}
	}
	return statements, nil
}
