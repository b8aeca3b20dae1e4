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
}

func (s suite) at(format string, scale float64) querySet {
	return querySet{s, format, strconv.FormatFloat(scale, 'f', -1, 64)}
}

func (q querySet) database() string { return q.name + "_" + q.format }

func (q querySet) String() string { return fmt.Sprintf("%s at scale factor %s", q.title, q.scale) }

func queryWorkloads(scale float64) (all []workload) {
	for _, s := range suites {
		for _, format := range s.formats {
			set := s.at(format, scale)
			all = append(all, workload{name: s.name + "-" + format, input: input{description: set.String()}, sql: &set})
		}
	}
	return all
}

// loadedSet is a querySet whose tables are in the cluster.
type loadedSet struct {
	querySet
	warehouse  string
	statements []statement
}

func (r *rig) load(ctx context.Context, set querySet) (loadedSet, error) {
	loaded := loadedSet{querySet: set}
	queries, err := set.queries(ctx)
	if err != nil {
		return loaded, err
	}
	for _, query := range queries {
		loaded.statements = append(loaded.statements, statement{name: "Q" + query.Name, text: query.Text})
	}
	progress("Having Hive write %s, unless the cluster has it", set)
	loaded.warehouse, err = set.load(r.Cluster, ctx, set.scale)
	return loaded, err
}
