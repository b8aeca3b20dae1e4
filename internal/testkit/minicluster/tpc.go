package minicluster

import (
	"archive/zip"
	"context"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

// TPCHFormats are the formats of a TPC-H warehouse. Each has a database, named tpch_ and the format.
var TPCHFormats = []string{"orc", "parquet", "textfile"}

// LoadTPCH has stock Hive write TPC-H at a scale, once for a cluster, and returns the warehouse's name.
func (c *Cluster) LoadTPCH(ctx context.Context, scale string) (string, error) {
	return MiniHive(ctx, "tpch", c.Dir, scale)
}

// LoadTPCHAsORC is [Cluster.LoadTPCH] for the database tpch_orc alone.
func (c *Cluster) LoadTPCHAsORC(ctx context.Context, scale string) (string, error) {
	return MiniHive(ctx, "tpch", c.Dir, scale, "orc")
}

// LoadTPCDS is [Cluster.LoadTPCH] for the database tpcds_orc.
func (c *Cluster) LoadTPCDS(ctx context.Context, scale string) (string, error) {
	return MiniHive(ctx, "tpcds", c.Dir, scale)
}

// LoadPartitionedTPCDS also writes tpcds_partitioned. Its facts have fewer dates, in both databases.
func (c *Cluster) LoadPartitionedTPCDS(ctx context.Context, scale string) (string, error) {
	return MiniHive(ctx, "tpcds", c.Dir, scale, "partitioned")
}

// Query is a statement of a TPC benchmark, with a name such as 14a.
type Query struct{ Name, Text string }

var (
	// bareFraction finds a number such as .06, which Hive cannot read.
	bareFraction = regexp.MustCompile(`(\s)(\.\d)`)
	// reviewDate finds a column that has another name in the generator.
	reviewDate = regexp.MustCompile(`\bc_last_review_date\b`)
)

// TPCHQueries returns the 22 queries, from the first, as Spark's test jar has them.
func TPCHQueries(ctx context.Context) ([]Query, error) { return queriesIn(ctx, "tpch") }

// TPCDSQueries returns the 103 statements of the 99 queries in the same way.
func TPCDSQueries(ctx context.Context) ([]Query, error) { return queriesIn(ctx, "tpcds") }

func queriesIn(ctx context.Context, folder string) (queries []Query, err error) {
	name, err := MiniHive(ctx, "queries")
	if err != nil {
		return nil, err
	}
	jar, err := zip.OpenReader(name)
	if err != nil {
		return nil, err
	}
	defer jar.Close()
	files, err := fs.Glob(jar, folder+"/q*.sql")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		text, err := fs.ReadFile(jar, file)
		if err != nil {
			return nil, err
		}
		text = reviewDate.ReplaceAll(bareFraction.ReplaceAll(text, []byte("${1}0$2")), []byte("${0}_sk"))
		queries = append(queries, Query{Name: strings.TrimSuffix(path.Base(file), ".sql")[1:], Text: string(text)})
	}
	digits := func(q Query) int { return len(strings.TrimRight(q.Name, "ab")) }
	slices.SortStableFunc(queries, func(a, b Query) int { return digits(a) - digits(b) })
	return queries, nil
}
