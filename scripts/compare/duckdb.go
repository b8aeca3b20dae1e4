package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

//go:embed duckdb.py
var duckDBScript string

// runDuckDB shows what a good engine needs for a set's queries with no cluster, after a pass to warm
// up. It prints numbers in its own way, so only the counts of its rows are compared with Hive's.
func (r *rig) runDuckDB(ctx context.Context, set loadedSet, runs int, hiveRows [][]string) ([]pass, error) {
	progress("Running %s on DuckDB", set.querySet)
	python, err := minicluster.Python(ctx, "duckdb", minicluster.DuckDBVersion)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "tezling-duckdb.")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	tables, err := r.downloadParquet(ctx, set, dir)
	if err != nil {
		return nil, err
	}
	var queries []string
	for _, st := range set.statements {
		queries = append(queries, st.text)
	}
	request, _ := json.Marshal(map[string]any{"tables": tables, "queries": queries, "passes": 1 + runs}) // these types always encode
	cmd := exec.CommandContext(ctx, python, "-I", "-c", duckDBScript)
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, bytes.NewReader(request), os.Stderr
	answer, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("DuckDB: %w", err)
	}
	return parseDuckDB(answer, hiveRows)
}

func parseDuckDB(answer []byte, hiveRows [][]string) ([]pass, error) {
	var costs [][]struct {
		Time, CPU, PeakMB float64
		Rows              int
	}
	if err := json.Unmarshal(answer, &costs); err != nil {
		return nil, fmt.Errorf("DuckDB's answer: %w", err)
	}
	passes := make([]pass, len(costs))
	for i := range costs {
		for query, cost := range costs[i] {
			if want := len(hiveRows[query]); cost.Rows != want {
				return nil, fmt.Errorf("query %d has %d rows on DuckDB, and %d on Hive", query+1, cost.Rows, want)
			}
			passes[i] = append(passes[i], step{figures: figures{taskCPU: cost.CPU, dagTime: cost.Time, largestContainer: cost.PeakMB}})
		}
	}
	return passes[1:], nil
}

// downloadParquet returns the local folder of each table.
func (r *rig) downloadParquet(ctx context.Context, set loadedSet, dir string) (tables map[string]string, err error) {
	set.format = "parquet"
	_, err = r.inSession(ctx, minicluster.HiveOptions{Runtime: minicluster.JVM, Warehouse: set.warehouse}, func(s hiveSession) (err error) {
		tables, err = s.tableDirs(ctx, set.database())
		return err
	})
	if err != nil {
		return nil, err
	}
	for name, remote := range tables {
		tables[name] = filepath.Join(dir, name)
		if err := r.Download(remote, tables[name]); err != nil {
			return nil, err
		}
	}
	return tables, nil
}
