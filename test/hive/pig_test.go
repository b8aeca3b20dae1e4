//go:build hive

package hive

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

const pigScript = `rows = LOAD '%s' USING PigStorage('|') AS (id:int, k:chararray, g:chararray, t:chararray);
	sums = FOREACH (GROUP rows BY t) GENERATE group, COUNT(rows), SUM(rows.id);
	sorted = ORDER sums BY group;
	STORE sorted INTO '%s';`

// Pig's processor has no twin, so a site that switches tezling on for Hive must not change its results.
func TestPigIsHandedOver(t *testing.T) {
	cluster := minicluster.Shared(t)
	dir := cluster.TempDir(t)
	must(t, cluster.Put(dir+"/rows", strings.NewReader(tableText(tableSizes[0].rows))))
	jdk, err := minicluster.MiniHive(t.Context(), "jdk", "8") // a later one cannot read Pig's plans
	must(t, err)
	outputs := make(map[minicluster.Runtime]string)
	for _, runtime := range []minicluster.Runtime{minicluster.JVM, minicluster.Tezling} {
		out := dir + "/" + string(runtime)
		res, err := cluster.Run(t.Context(), minicluster.Job{
			Runtime: runtime, Class: "org.apache.pig.Main", Env: []string{"JAVA_HOME=" + jdk, "EXTRA_CLASSPATH=" + minicluster.Jars(t, "scripts/hive/pig.xml") + "/*"},
			Settings: settings{
				"mapreduce.map.memory.mb": "1024", "mapreduce.reduce.memory.mb": "1024",
				"tez.am.launch.cluster-default.env": "JAVA_HOME=" + jdk, "tez.task.launch.cluster-default.env": "JAVA_HOME=" + jdk,
			},
			Args: []string{"-x", "tez", "-l", t.TempDir(), "-e", fmt.Sprintf(pigScript, dir+"/rows", out)},
		})
		must(t, err)
		if res.ExitCode != 0 || len(res.DAGs) != 1 || res.DAGs[0].LostAttempts() > 0 {
			t.Fatalf("on %s:\n%s", runtime, res.Output)
		}
		if ours := res.DAGs[0].Counters[minicluster.TezlingCounters]; (ours["JVM_REASON_PROCESSOR"] > 0) != (runtime == minicluster.Tezling) {
			t.Errorf("on %s, the counters are %v", runtime, ours)
		}
		files, err := cluster.ReadDir(out)
		must(t, err)
		for _, content := range files {
			outputs[runtime] += string(content)
		}
	}
	if want := outputs[minicluster.JVM]; strings.Count(want, "\n") != 6 || outputs[minicluster.Tezling] != want {
		t.Errorf("the outputs are %q", outputs)
	}
}
