package main

import (
	"context"
	"fmt"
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
}

var (
	tpch   = suite{"tpch", "TPC-H", (*minicluster.Cluster).LoadTPCH, minicluster.TPCHQueries, []string{"orc", "parquet"}, false}
	tpcds  = suite{"tpcds", "TPC-DS", (*minicluster.Cluster).LoadTPCDS, minicluster.TPCDSQueries, []string{"orc"}, true}
	suites = []suite{tpch, tpcds}
)

// querySet is a suite's queries on its tables of one format and scale.
type querySet struct {
	suite
	format, scale string
	// loads replaces the queries by statements that fill the tables from text.
	loads bool
}

func (s suite) at(format string, scale float64) querySet {
	return querySet{suite: s, format: format, scale: strconv.FormatFloat(scale, 'f', -1, 64)}
}

func (q querySet) database() string { return q.name + "_" + q.format }

func (q querySet) workloadName() string {
	if q.loads {
		return "load-" + q.name + "-" + q.format
	}
	return q.name + "-" + q.format
}

func (q querySet) String() string { return fmt.Sprintf("%s at scale factor %s", q.title, q.scale) }

func queryWorkloads(scale float64) (all []workload) {
	add := func(set querySet) {
		all = append(all, workload{name: set.workloadName(), input: input{description: set.String()}, sql: &set})
	}
	for _, s := range suites {
		for _, format := range s.formats {
			add(s.at(format, scale))
		}
	}
	for _, s := range suites {
		for _, format := range []string{"orc", "parquet"} {
			set := s.at(format, scale)
			set.loads = true
			add(set)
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
	queries, err := set.queries(ctx)
	for _, query := range queries {
		loaded.statements = append(loaded.statements, statement{name: "Q" + query.Name, text: query.Text})
	}
	return loaded, err
}
