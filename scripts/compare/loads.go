package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// months has what the facts are partitioned by in ORC. Each gets fewer than the 100 partitions that Hive allows a task.
var months = map[string]string{
	"lineitem": "100 * year(l_shipdate) + month(l_shipdate)", "orders": "100 * year(o_orderdate) + month(o_orderdate)",
	"store_sales": "ss_sold_date_sk DIV 30", "store_returns": "sr_returned_date_sk DIV 30",
	"catalog_sales": "cs_sold_date_sk DIV 30", "catalog_returns": "cr_returned_date_sk DIV 30",
	"web_sales": "ws_sold_date_sk DIV 30", "web_returns": "wr_returned_date_sk DIV 30", "inventory": "inv_date_sk DIV 30",
}

// withLoads gives a set a statement for each of its tables, and has the cluster keep those as text.
func (r *rig) withLoads(ctx context.Context, set loadedSet) (loadedSet, error) {
	options := minicluster.HiveOptions{Runtime: minicluster.Tezling, Warehouse: set.warehouse}
	_, err := r.inSession(ctx, options, func(s hiveSession) error {
		tables, err := s.Query(ctx, "SHOW TABLES IN "+set.name+"_orc")
		for i := 0; i < len(tables.Rows) && err == nil; i++ {
			table := tables.Rows[i]
			source, dir := set.name+"_orc."+table, "/hive/text-"+set.warehouse+"/"+table
			set.setup = append(set.setup, fmt.Sprintf("CREATE EXTERNAL TABLE %s_text LIKE %s STORED AS TEXTFILE LOCATION '%s'", table, source, dir))
			set.statements = append(set.statements, loadStatement(table, set.format))
			_, err = r.FS.Stat(dir)
			if errors.Is(err, fs.ErrNotExist) {
				err = s.do(ctx, "INSERT OVERWRITE DIRECTORY '"+dir+"' SELECT * FROM "+source)
			}
		}
		return err
	})
	return set, err
}

func loadStatement(table, format string) statement {
	partitions, columns := "", "*"
	if month, ok := months[table]; ok && format == "orc" {
		partitions, columns = "PARTITIONED BY (part)", "*, "+month+" AS part"
	}
	text := fmt.Sprintf("CREATE EXTERNAL TABLE %s %s STORED AS %s TBLPROPERTIES ('external.table.purge'='true') AS SELECT %s FROM %[1]s_text",
		table, partitions, format, columns)
	return statement{name: table, text: text, table: table}
}

// takeStock gives a load the size of its table, and a digest of that as its rows. It then drops the table.
func (s hiveSession) takeStock(ctx context.Context, table string, load *step) error {
	dir, err := s.TableDir(ctx, table)
	if err != nil {
		return err
	}
	summary, err := s.cluster.FS.GetContentSummary(dir)
	if err != nil {
		return err
	}
	load.figures[tableSize] = float64(summary.Size()) / mb
	digest, err := s.Query(ctx, "SELECT count(*), sum(hash(*)) FROM "+table)
	load.Rows = digest.Rows
	return errors.Join(err, s.do(ctx, "DROP TABLE "+table))
}

func loadReport(q *queryOutcomes) string {
	var out strings.Builder
	fmt.Fprintf(&out, "## %s, %s\n\n", q.name, q.input.description)
	fmt.Fprintf(&out, "Hive and tezling have %d containers, with heaps of %d MB. Their tables have the same counts and hashes of rows.\n\n", benchContainers, benchHeapMB)
	for _, m := range append(slices.Clip(queryMetrics), tableSize) {
		rows := [][]string{{m.name, "Hive, warm", "tezling", "Warm / tezling"}}
		for _, o := range append(slices.Clone(q.each), q.total) {
			rows = append(rows, []string{o.name, o.columns[jvmWarm].summary(m), o.columns[tezlingWarm].summary(m), ratio(o.ratio(m, jvmWarm, tezlingWarm))})
		}
		out.WriteString(markdown(rows))
	}
	cpu, size := q.total.ratio(taskCPU, jvmWarm, tezlingWarm), q.total.ratio(tableSize, tezlingWarm, jvmWarm)
	return out.String() + markdown([][]string{
		{"Figure", "Ratio", "Target", "Met"},
		{"Task CPU, warm Hive / tezling", ratio(cpu), fmt.Sprint("≥ ", loadCPUTarget), yesOrNo(cpu >= loadCPUTarget)},
		{"Size of the files, tezling / Hive", ratio(size), fmt.Sprint("≤ ", loadSizeTarget), yesOrNo(size <= loadSizeTarget)},
	})
}
