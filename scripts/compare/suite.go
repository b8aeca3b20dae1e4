package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// suite is a benchmark of SQL. Its warehouse has a database for each format, named as in tpch_orc.
type suite struct {
	name, title string
	// load returns the warehouse's name. It does no work if the cluster has the tables already.
	load    func(c *minicluster.Cluster, ctx context.Context, scale string) (string, error)
	queries func(context.Context) ([]minicluster.Query, error)
	formats []string // that are measured
	// brief leaves out fresh Hive, which would take an hour, and DuckDB, which needs the tables as Parquet.
	brief bool
	queryTargets
}

var (
	tpch   = suite{"tpch", "TPC-H", (*minicluster.Cluster).LoadTPCH, minicluster.TPCHQueries, []string{"orc", "parquet"}, false, tpchTargets}
	tpcds  = suite{"tpcds", "TPC-DS", (*minicluster.Cluster).LoadTPCDS, minicluster.TPCDSQueries, []string{"orc"}, true, tpcdsTargets}
	suites = []suite{tpch, tpcds}
)

// querySet is a suite's queries on its tables of one format and scale.
type querySet struct {
	suite
	format, scale string
	// loads replaces the queries by statements that fill the tables from text.
	loads bool
	// shuffled switches map joins off, so that every join sorts its rows, as those of large tables do.
	shuffled bool
	only     []string // the names of the queries, or nil for all
}

func (s suite) at(format string, scale float64) querySet {
	return querySet{suite: s, format: format, scale: strconv.FormatFloat(scale, 'f', -1, 64)}
}

func (q querySet) database() string { return q.name + "_" + q.format }

func (q querySet) workloadName() string {
	if q.loads {
		return "load-" + q.name + "-" + q.format
	}
	if q.shuffled {
		return q.name + "-" + q.format + "-shuffled"
	}
	return q.name + "-" + q.format
}

func (q querySet) workload() workload {
	return workload{name: q.workloadName(), input: input{description: q.String()}, sql: &q}
}

func (q querySet) describe() string {
	text := q.title + " on " + map[string]string{"orc": "ORC", "parquet": "Parquet"}[q.format]
	if q.shuffled {
		text += ", without map joins"
	}
	return text
}

func (q querySet) String() string { return fmt.Sprintf("%s at scale factor %s", q.title, q.scale) }

func queryWorkloads(scale float64) (all []workload) {
	for _, s := range suites {
		for _, format := range s.formats {
			all = append(all, s.at(format, scale).workload())
		}
	}
	shuffled := tpcds.at("orc", scale)
	shuffled.shuffled = true
	all = append(all, shuffled.workload())
	for _, s := range suites {
		for _, format := range []string{"orc", "parquet"} {
			set := s.at(format, scale)
			set.loads = true
			all = append(all, set.workload())
		}
	}
	return all
}

// loadedSet is a querySet whose tables are in the cluster.
type loadedSet struct {
	querySet
	warehouse  string
	setup      []string // of a session
	statements []statement
}

func (r *rig) load(ctx context.Context, set querySet) (loadedSet, error) {
	progress("Having Hive write %s, unless the cluster has it", set)
	warehouse, err := set.load(r.Cluster, ctx, set.scale)
	loaded := loadedSet{querySet: set, warehouse: warehouse}
	if err != nil {
		return loaded, err
	}
	if set.loads {
		return r.withLoads(ctx, loaded)
	}
	loaded.setup = []string{"USE " + set.database()}
	if set.shuffled {
		loaded.setup = append(loaded.setup, "SET hive.auto.convert.join=false")
	}
	queries, err := set.queries(ctx)
	for _, query := range queries {
		if name := "Q" + query.Name; set.only == nil || slices.Contains(set.only, name) {
			loaded.statements = append(loaded.statements, statement{name: name, text: query.Text})
		}
	}
	return loaded, err
}
