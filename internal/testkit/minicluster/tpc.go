package minicluster

import (
	"archive/zip"
	"context"
	"fmt"
	"io/fs"
	"regexp"
)

// TPCHFormats are the formats of a TPC-H warehouse. Each has a database, named tpch_ and the format.
var TPCHFormats = []string{"orc", "parquet", "textfile"}

// LoadTPCH has stock Hive write TPC-H at a scale, once for a cluster, and returns the warehouse's name.
func (c *Cluster) LoadTPCH(ctx context.Context, scale string) (string, error) {
	return MiniHive(ctx, "tpch", c.Dir, scale)
}

// bareFraction finds a number such as .06, which Hive cannot read.
var bareFraction = regexp.MustCompile(`(\s)(\.\d)`)

// TPCHQueries returns the 22 queries, from the first, as Spark's test jar has them.
func TPCHQueries(ctx context.Context) ([]string, error) {
	name, err := MiniHive(ctx, "queries")
	if err != nil {
		return nil, err
	}
	jar, err := zip.OpenReader(name)
	if err != nil {
		return nil, err
	}
	defer jar.Close()
	queries := make([]string, 22)
	for i := range queries {
		text, err := fs.ReadFile(jar, fmt.Sprintf("tpch/q%d.sql", i+1))
		if err != nil {
			return nil, err
		}
		queries[i] = bareFraction.ReplaceAllString(string(text), "${1}0$2")
	}
	return queries, nil
}
