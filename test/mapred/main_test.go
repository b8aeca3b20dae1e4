// Package mapred runs MapReduce jobs on a real cluster, as Hadoop's client
// submits them, and holds tezling to Java's results.
package mapred

import (
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

func TestMain(m *testing.M) { minicluster.Main(m) }

type settings = map[string]string

const (
	hadoop   = "org.apache.hadoop."
	examples = hadoop + "examples."
)

// run submits a job that must succeed, with all of its tasks on the runtime.
func run(t *testing.T, runtime minicluster.Runtime, job minicluster.Job) *minicluster.Result {
	t.Helper()
	job.Runtime, job.Settings = runtime, jobtest.Merge(job.Settings, settings{
		"mapreduce.client.completion.pollinterval":      "100",
		"mapreduce.client.progressmonitor.pollinterval": "100",
		"tez.am.task.max.failed.attempts":               "1",
		"tezling.strict":                                "true",
	})
	res, err := minicluster.Shared(t).Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%s: the AM's logs are in %s", runtime, res.AM.LogDir)
	if res.ExitCode != 0 || len(res.DAGs) != 1 {
		t.Fatalf("%s: exit code %d after %d DAGs:\n%s", runtime, res.ExitCode, len(res.DAGs), res.Output[max(0, len(res.Output)-4000):])
	}
	if err := res.RanOn(runtime); err != nil {
		t.Error(err)
	}
	return res
}

// sequence returns a job that runs Tools one after another in one client.
func sequence(tools ...minicluster.Job) minicluster.Job {
	job := minicluster.Session(tools...)
	job.Class = "tezling.mapred.Sequence"
	return job
}

// inClient has Java run a job within the client, which saves a YARN application.
func inClient(t *testing.T, job minicluster.Job) minicluster.Job {
	dir := t.TempDir()
	job.Settings = jobtest.Merge(job.Settings, settings{"mapreduce.framework.name": "local", "hadoop.tmp.dir": dir, "mapreduce.jobtracker.staging.root.dir": dir})
	return job
}
