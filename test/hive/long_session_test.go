//go:build hive

package hive

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

// footprint is what an idle container holds.
type footprint struct{ privateMB, descriptors, mappings, files int }

func footprints(t *testing.T, hive *session) map[string]footprint {
	usage, err := hive.Usage(t.Context())
	must(t, err)
	all := make(map[string]footprint)
	for _, c := range usage.Tasks {
		if c.RSS == 0 || c.Executable != "tezling" {
			continue
		}
		process := fmt.Sprint("/proc/", c.PID)
		descriptors, err := os.ReadDir(process + "/fd")
		must(t, err)
		mappings, err := os.ReadFile(process + "/maps")
		must(t, err)
		all[c.ID] = footprint{int(c.PrivateRSS >> 20), len(descriptors), strings.Count(string(mappings), "\n"), countFiles(t, process)}
	}
	return all
}

// countFiles looks into the application's directory on each disk. It leaves out what tasks have sent to
// their edges, which stays until the application ends with either runtime.
func countFiles(t *testing.T, process string) (count int) {
	workDir, err := os.Readlink(process + "/cwd")
	must(t, err)
	dirs, err := filepath.Glob(filepath.Join(minicluster.Shared(t).Dir, "yarn/*/*/*/usercache/*/appcache", filepath.Base(filepath.Dir(workDir))))
	must(t, err)
	for _, dir := range dirs {
		must(t, filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !strings.Contains(name, "/output/") {
				count++
			}
			return err
		}))
	}
	if count == 0 {
		t.Fatalf("no files were found beside %s", workDir)
	}
	return count
}

func TestFiveHundredQueriesLeaveContainersFlat(t *testing.T) {
	minicluster.Alone(t)
	const hour = "3600000"
	hive := start(t, minicluster.HiveOptions{Runtime: minicluster.Tezling, Settings: jobtest.Merge(fewContainers, settings{
		"tez.am.container.idle.release-timeout-min.millis": hour, "tez.am.container.idle.release-timeout-max.millis": hour,
		"tez.am.preemption.percentage": "0", "tez.runtime.optimize.local.fetch": "false", "hive.stats.column.autogather": "false",
		"tez.root-input-vertex-manager.enable.slow-start": "true", "tez.root-input-vertex-manager.min-src-fraction": "1", "tez.root-input-vertex-manager.max-src-fraction": "1",
	})})
	addTextTable(t, hive, "a", tableSizes[0].rows)
	hive.native(t, "CREATE EXTERNAL TABLE a STORED AS ORC AS SELECT * FROM a_text")
	hive.native(t, "CREATE EXTERNAL TABLE b STORED AS PARQUET AS SELECT * FROM a_text WHERE id < 400")
	queries := []string{
		"SELECT t, count(*), sum(d) FROM a WHERE id <> %d GROUP BY t",
		"SELECT a.s, max(b.w) FROM a JOIN b ON a.k = b.k WHERE b.id <> %d GROUP BY a.s",
		"SELECT id, rank() OVER (PARTITION BY t ORDER BY f) FROM a_text WHERE s RLIKE 'a|%d'",
		"INSERT OVERWRITE TABLE b SELECT * FROM a WHERE id < 400 + %d",
	}
	var early map[string]footprint
	for i := range 500 {
		hive.native(t, fmt.Sprintf(queries[i%len(queries)], i))
		if i == 99 {
			early = footprints(t, hive)
		}
	}
	late := footprints(t, hive)
	t.Logf("after 100 queries: %+v\nafter 500: %+v", early, late)
	if len(early) == 0 {
		t.Fatal("no container was running")
	}
	for id, was := range early {
		is, runs := late[id]
		if !runs || is.privateMB > was.privateMB+8 || is.descriptors > was.descriptors+4 || is.mappings > was.mappings+20 || is.files > was.files {
			t.Errorf("%s has gone, or has grown", id)
		}
	}
}
