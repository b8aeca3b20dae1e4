package mapred

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

func TestTeraSort(t *testing.T) {
	const rows, tera = 100_000, examples + "terasort."
	dir := minicluster.Shared(t).TempDir(t)
	res := run(t, minicluster.Tezling, sequence(
		inClient(t, minicluster.Job{Class: tera + "TeraGen", Args: []string{strconv.Itoa(rows), dir + "/in"}}),
		minicluster.Job{Class: tera + "TeraSort", Args: []string{dir + "/in", dir + "/out"}, Settings: settings{
			"mapreduce.job.reduces":                         "3",
			"mapreduce.input.fileinputformat.split.maxsize": "3456789", // ends inside a record
			"mapreduce.task.io.sort.mb":                     "1",
			"mapreduce.map.maxattempts":                     "7",
		}},
		inClient(t, minicluster.Job{Class: tera + "TeraValidate", Args: []string{dir + "/out", dir + "/report"}}),
	))

	counted := regexp.MustCompile(`CHECKSUM=(\d+)`).FindStringSubmatch(res.Output)
	if counted == nil {
		t.Fatalf("TeraGen printed no checksum:\n%s", res.Output)
	}
	checksum, _ := strconv.ParseUint(counted[1], 10, 64)
	if got, want := string(jobtest.Files(t, dir+"/report")["part-r-00000"]), fmt.Sprintf("checksum\t%x\n", checksum); got != want {
		t.Errorf("TeraValidate reports %q, want %q", got, want)
	}
	output := jobtest.Files(t, dir+"/out")
	for i := range 3 {
		if size := len(output[fmt.Sprintf("part-r-%05d", i)]); size < 100*rows/4 {
			t.Errorf("part %d has only %d bytes", i, size)
		}
	}
	counters := res.DAGs[0].Counters[minicluster.TaskCounters]
	if counters["INPUT_RECORDS_PROCESSED"] != rows || counters["REDUCE_INPUT_RECORDS"] != rows || counters["OUTPUT_RECORDS"] != 2*rows {
		t.Errorf("the counters are %v", counters)
	}
	var logs strings.Builder
	for _, container := range res.Tasks {
		log, _ := container.Log() // one that got no task may have none
		logs.WriteString(log)
	}
	if !strings.Contains(logs.String(), "tez.am.task.max.failed.attempts") {
		t.Error("no log warns that Tez ignores mapreduce.map.maxattempts")
	}
}
