// Package secure runs jobs on clusters with Kerberos, wire encryption and two
// NameNodes, and holds tezling to the JVM's results.
package secure

import (
	"encoding/json"
	"maps"
	"os/exec"
	"strconv"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

type settings = map[string]string

const (
	input             = "/data/input"
	inputSize, splits = 1 << 20, 4
)

var clusterSettings = []string{
	minicluster.Kerberos,
	"hadoop.security.authorization=true",
	"dfs.replication=2",
	// For GuestWordCount. Its token may have to read the session's private files.
	"hadoop.proxyuser.tester.hosts=localhost",
	"hadoop.proxyuser.tester.users=guest",
	"hadoop.user.group.static.mapping.overrides=hadoop=hadoop;tester=users;guest=supergroup",
}

var applicationSettings = settings{
	"tez.runtime.optimize.local.fetch": "false",
	"tez.am.task.max.failed.attempts":  "1",
	// One container on each node, which lasts as long as the session.
	"tez.task.resource.memory.mb":                       "3072",
	"tez.am.container.idle.release-timeout-min.millis":  "-1",
	"tez.am.container.reuse.non-local-fallback.enabled": "true",

	"mapreduce.input.fileinputformat.split.maxsize": strconv.Itoa(inputSize / splits),
	"tez.grouping.split-count":                      strconv.Itoa(splits),
	"tez.runtime.io.sort.mb":                        "4",
	"tez.task.get-task.sleep.interval-ms.max":       "25",
}

// site is a Kerberized cluster with tezling installed.
type site struct {
	*minicluster.Cluster
	on settings // what "tezling install" printed

	wantDAG   minicluster.DAG // OrderedWordCount on the JVM
	wantFiles map[string][]byte

	printed    map[string]string // by clients and commands
	tokenFiles []string          // besides the containers' own
}

func start(t *testing.T, more ...string) *site {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a mini cluster")
	}
	binary := jobtest.Build(t, "cmd/tezling")
	c, err := minicluster.Start(t.Context(), append(more, clusterSettings...)...)
	must(t, err)
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the cluster's logs stay in %s", c.Dir)
			must(t, c.Stop())
		} else {
			must(t, c.Close())
		}
	})
	s := &site{Cluster: c, on: settings{}, printed: map[string]string{}}
	must(t, c.Put(input, minicluster.ZipfText(1, inputSize)))
	s.install(t, binary)

	s.wantDAG = s.succeed(t, nil, count(minicluster.OrderedWordCount, "/data/jvm"), minicluster.JVM).DAGs[0]
	s.wantFiles = s.files(t, "/data/jvm")
	return s
}

// install acts as a user who has run kinit.
func (s *site) install(t *testing.T, binary string) {
	t.Helper()
	tezling := func(args ...string) []byte {
		cmd := exec.CommandContext(t.Context(), binary, args...)
		cmd.Env = []string{
			"HADOOP_CONF_DIR=" + s.ConfDir(), "TEZ_CONF_DIR=" + s.ConfDir(),
			"KRB5_CONFIG=" + s.Krb5Conf(), "KRB5CCNAME=FILE:" + s.TicketCache(),
		}
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("tezling %s: %v\n%s", args[0], err, out)
		}
		s.printed[args[0]] = string(out)
		return out
	}
	var installed struct {
		Settings []struct{ Key, Value string }
	}
	must(t, json.Unmarshal(tezling("install", "--json"), &installed))
	doctor := []string{"doctor"}
	for _, setting := range installed.Settings {
		s.on[setting.Key] = setting.Value
		doctor = append(doctor, "-D"+setting.Key+"="+setting.Value)
	}
	tezling(doctor...)
	s.wantOwner(t, "/apps/tezling", minicluster.User)
}

func count(class, output string) minicluster.Job {
	return minicluster.Job{Class: class, Args: []string{input, output, "2"}}
}

func (s *site) run(t *testing.T, more settings, job minicluster.Job) *minicluster.Result {
	t.Helper()
	job.Settings = maps.Clone(applicationSettings)
	maps.Copy(job.Settings, more)
	res, err := s.Run(t.Context(), job)
	must(t, err)
	s.printed[res.AppID] = res.Output
	if len(res.DAGs) == 0 {
		t.Fatalf("no DAG finished:\n%s", res.Output)
	}
	return res
}

// succeed runs a job, all of whose tasks must pass on the given runtime.
func (s *site) succeed(t *testing.T, more settings, job minicluster.Job, runtime minicluster.Runtime) *minicluster.Result {
	t.Helper()
	res := s.run(t, more, job)
	wantSuccess(t, res)
	must(t, res.RanOn(runtime))
	return res
}

func wantSuccess(t *testing.T, res *minicluster.Result) {
	t.Helper()
	for _, dag := range res.DAGs {
		tasks := dag.Counters[minicluster.DAGCounters]
		if dag.Status != minicluster.Succeeded || tasks["TOTAL_LAUNCHED_TASKS"] != tasks["NUM_SUCCEEDED_TASKS"] {
			t.Fatalf("DAG %d is %s with %v: %s", dag.Number, dag.Status, tasks, dag.Diagnostics)
		}
		if bytes := dag.Counters[minicluster.TaskCounters]; bytes["SHUFFLE_BYTES"] == 0 || bytes["SHUFFLE_BYTES_DISK_DIRECT"] != 0 {
			t.Errorf("DAG %d went round the shuffle service: %v", dag.Number, bytes)
		}
	}
	if res.ExitCode != 0 {
		t.Fatalf("the client's exit code is %d:\n%s", res.ExitCode, res.Output)
	}
}

func (s *site) files(t *testing.T, dir string) map[string][]byte {
	t.Helper()
	files, err := s.ReadDir(dir)
	must(t, err)
	return files
}

func (s *site) wantLikeJVM(t *testing.T, dag minicluster.DAG, output string) {
	t.Helper()
	must(t, minicluster.CompareWordCounts(s.wantFiles, s.files(t, output)))
	must(t, minicluster.CompareRecordCounters(s.wantDAG, dag))
}

func (s *site) wantOwner(t *testing.T, dir, want string) {
	t.Helper()
	entries, err := s.FS.ReadDir(dir)
	if len(entries) == 0 {
		t.Fatalf("%s has no files: %v", dir, err)
	}
	for _, entry := range entries {
		if got := entry.(interface{ Owner() string }).Owner(); got != want {
			t.Errorf("%s/%s belongs to %s, want %s", dir, entry.Name(), got, want)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
