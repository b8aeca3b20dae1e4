//go:build hive

package hive

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/testkit/hiverows"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

const (
	joinQuery = "SELECT b.t, count(*), sum(a.d), max(a.s) FROM a JOIN b ON a.k = b.k GROUP BY b.t"
	udfQuery  = "SELECT bracket(s), count(*) FROM a GROUP BY bracket(s)"
	switchOff = "SET tez.task.tezling.enabled=false"
	switchOn  = "SET tez.task.tezling.enabled=true"
)

// pooled has a server keep so many AMs, which leave room for each other's containers.
func pooled(sessions int) settings {
	return settings{
		"hive.server2.tez.default.queues": "default", "hive.server2.tez.initialize.default.sessions": "true",
		"hive.server2.tez.sessions.per.default.queue": strconv.Itoa(sessions), "hive.tez.exec.print.summary": "true",
		"hive.tez.container.size": "512", "hive.tez.java.opts": "-Xmx400m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
		"tez.am.resource.memory.mb": "640", "hive.stats.column.autogather": "false",
	}
}

func startServer(t *testing.T, cluster *minicluster.Cluster, options minicluster.HiveOptions) *minicluster.HiveServer {
	server, err := cluster.StartHiveServer(t.Context(), options)
	must(t, err)
	t.Cleanup(func() { must(t, server.Close()) })
	return server
}

type connection struct{ *minicluster.Connection }

func connect(t *testing.T, server *minicluster.HiveServer, parameters string) connection {
	c, err := server.Connect(context.WithoutCancel(t.Context()), parameters)
	must(t, err)
	t.Cleanup(func() { must(t, c.Close()) })
	return connection{c}
}

func (c connection) run(t *testing.T, statements ...string) (reply minicluster.Reply) {
	t.Helper()
	for _, statement := range statements {
		var err error
		reply, err = c.Query(statement)
		if err != nil {
			t.Fatalf("%.3000v", err)
		}
	}
	return reply
}

func (c connection) addTables(t *testing.T, cluster *minicluster.Cluster) {
	for _, table := range tableSizes[:2] {
		c.run(t, fmt.Sprintf("CREATE EXTERNAL TABLE %s %s ROW FORMAT DELIMITED FIELDS TERMINATED BY '|'", table.name, columns))
		dir, err := minicluster.TableDirIn(c.run(t, "DESCRIBE FORMATTED "+table.name).Rows)
		must(t, err)
		must(t, cluster.Put(path.Join(dir, "rows"), strings.NewReader(tableText(table.rows))))
	}
}

func (c connection) addBracket(t *testing.T) {
	jar, err := minicluster.MiniHive(t.Context(), "udf")
	must(t, err)
	c.run(t, "ADD JAR "+jar, "CREATE TEMPORARY FUNCTION bracket AS 'tezling.udf.Bracket'")
}

func (c connection) stockRows(t *testing.T, query string) []string {
	t.Helper()
	reply := c.run(t, switchOff, query)
	c.run(t, switchOn)
	if reply.Counter("NATIVE_TASKS") > 0 || reply.Counter("TOTAL_LAUNCHED_TASKS") == 0 || len(reply.Rows) == 0 {
		t.Fatalf("with tezling off, there are %d rows and this log:\n%s", len(reply.Rows), reply.Log)
	}
	return reply.Rows
}

var verdictLine = regexp.MustCompile(`(?m)tezling: .*$`)

// checkReply wants some rows, one verdict that matches a pattern, and tasks in Go. Tasks in Java must be in the verdict.
func checkReply(got minicluster.Reply, rows []string, verdict string) error {
	lines := verdictLine.FindAllString(got.Log, -1)
	if len(lines) != 1 || !regexp.MustCompile(verdict).MatchString(lines[0]) {
		return fmt.Errorf("the log has the lines %q, want one like %s", lines, verdict)
	}
	if inGo, inJava := got.Counter("NATIVE_TASKS"), got.Counter("JVM_TASKS"); inGo == 0 || (inJava > 0) != strings.Contains(lines[0], "JVM") {
		return fmt.Errorf("%d tasks ran in Go and %d in Java, after %q", inGo, inJava, lines[0])
	}
	return hiverows.DiffInAnyOrder(rows, got.Rows)
}

const (
	allNative  = `^tezling: (2 of 2|3 of 3|4 of 4|5 of 5) vertices native$`
	withoutUDF = `^tezling: 1 of 2 vertices native; Map 1 stays on the JVM: the function bracket \(tezling.udf.Bracket\) has no twin$`
)

func TestServer(t *testing.T) {
	cluster := minicluster.Shared(t)
	minicluster.Alone(t)
	server := startServer(t, cluster, minicluster.HiveOptions{Runtime: minicluster.Tezling, Settings: pooled(4)})
	first := connect(t, server, "")
	first.addTables(t, cluster)
	first.addBracket(t)
	t.Run("four sessions", func(t *testing.T) { runSessionsAtOnce(t, server, first) })
	t.Run("the hook's time", func(t *testing.T) { logHookTimes(t, server) })
	t.Run("explain", func(t *testing.T) {
		got := first.run(t, "EXPLAIN "+udfQuery)
		if !regexp.MustCompile(withoutUDF).MatchString(verdictLine.FindString(got.Log)) || strings.Contains(got.Log, "TOTAL_LAUNCHED_TASKS") {
			t.Error(got.Log)
		}
	})
	t.Run("cancel", func(t *testing.T) { cancelLongQuery(t, cluster, server, first) })
	t.Run("compare", func(t *testing.T) { compareOverJDBC(t, server) })
	t.Run("assess", func(t *testing.T) { observeAndAssess(t, cluster, server) })
}

func runSessionsAtOnce(t *testing.T, server *minicluster.HiveServer, first connection) {
	queries := []struct{ text, verdict string }{{plainQuery, allNative}, {udfQuery, withoutUDF}, {joinQuery, allNative}}
	var want [][]string
	for _, query := range queries {
		want = append(want, first.stockRows(t, query.text))
	}
	sessions := []connection{first}
	for range 3 {
		sessions = append(sessions, connect(t, server, ""))
		sessions[len(sessions)-1].addBracket(t)
	}
	var all sync.WaitGroup
	for i, session := range sessions {
		all.Go(func() {
			for turn := range 9 {
				n := (i + turn) % len(queries)
				got, err := session.Query(queries[n].text)
				if err == nil {
					err = checkReply(got, want[n], queries[n].verdict)
				}
				if err != nil {
					t.Errorf("session %d, query %d: %.3000v\nsee %s", i, turn, err, server.LogFile)
				}
			}
		})
	}
	all.Wait()
	if ids := server.Applications(); len(ids) != len(sessions) {
		t.Errorf("the pool's AMs were not the only ones: %v", ids)
	}
}

// logHookTimes reports what the hook adds to a query that has DAGs.
func logHookTimes(t *testing.T, server *minicluster.HiveServer) {
	log, err := os.ReadFile(server.LogFile)
	must(t, err)
	var times []int
	for _, found := range regexp.MustCompile(`(?s)vertices native.*?the hook took (\d+)`).FindAllSubmatch(log, -1) {
		micros, _ := strconv.Atoi(string(found[1]))
		times = append(times, micros)
	}
	if len(times) == 0 {
		t.Fatal("the server's log has no times")
	}
	slices.Sort(times)
	t.Logf("of %d calls, the median took %d µs, and the longest %d µs", len(times), times[len(times)/2], times[len(times)-1])
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

func cancelLongQuery(t *testing.T, cluster *minicluster.Cluster, server *minicluster.HiveServer, session connection) {
	busy := func() (containers []minicluster.Container) {
		for _, id := range server.Applications() {
			usage, err := cluster.UsageOf(t.Context(), id)
			must(t, err)
			containers = append(containers, usage.Tasks...)
		}
		return slices.DeleteFunc(containers, func(c minicluster.Container) bool {
			return c.Executable != "tezling" || c.RSS == 0 || c.CPU < 3*time.Second
		})
	}
	session.run(t, "!start SELECT sum(hash(x.id, y.id, z.id)) FROM a x, a y, a z")
	eventually(t, "a container of Go is busy", func() bool { return len(busy()) > 0 })
	session.run(t, "!cancel")
	eventually(t, "that container has gone", func() bool { return len(busy()) == 0 })
	must(t, checkReply(session.run(t, plainQuery), session.stockRows(t, plainQuery), allNative))
}

func compareOverJDBC(t *testing.T, server *minicluster.HiveServer) {
	for _, test := range []struct {
		script, says string
		code         int
	}{
		{"\ufeff-- it's a comment; really\r\nUSE default;\r\n" + joinQuery + ";\r\n\r\nselect ';', 'insert', avg(f / 3), '漢字' from a", `(?s)1 +same +6 +[\d.]+ s +[\d.]+ s +(\d+) of \d+\n2 +same +1 .*All +same`, 0},
		{"SELECT uuid() FROM b; SELECT * FROM missing", `(?s)1 +DIFFERENT +400 .*2 +failed.*missing`, 1},
		{plainQuery + "; WITH x AS (SELECT * FROM b) INSERT INTO a SELECT * FROM x", "Nothing was run", 2},
	} {
		file := filepath.Join(t.TempDir(), "queries.sql")
		must(t, os.WriteFile(file, []byte(test.script), 0o644))
		command := server.WithDriver(t.Context(), "io.github.tezling.hive.Compare", server.URL, file)
		out, _ := command.CombinedOutput()
		t.Logf("%s", out)
		if code := command.ProcessState.ExitCode(); code != test.code || !regexp.MustCompile(test.says).Match(out) || strings.Contains(string(out), "No task") {
			t.Errorf("the exit code is %d, want %d and %s", code, test.code, test.says)
		}
	}
}

// tezling runs the command as an operator of a cluster would.
func tezling(t *testing.T, cluster *minicluster.Cluster, args ...string) ([]byte, error) {
	command := exec.CommandContext(t.Context(), jobtest.Build(t, "cmd/tezling"), args...)
	command.Env = append(command.Environ(), "HADOOP_CONF_DIR="+cluster.ConfDir())
	return command.Output()
}

func observeAndAssess(t *testing.T, cluster *minicluster.Cluster, server *minicluster.HiveServer) {
	dir := "hdfs://" + cluster.TempDir(t) + "/records"
	session := connect(t, server, "")
	session.addBracket(t)
	session.run(t, "SET hive.exec.post.hooks="+minicluster.HiveHook, "SET tezling.assess.dir="+dir)
	for _, query := range []string{"EXPLAIN " + plainQuery, "SELECT count(*) FROM a WHERE s <> 'a secret'", "SELECT bracket(concat(s, 'a secret')) FROM b"} {
		if got := session.run(t, query); got.Counter("NATIVE_TASKS") > 0 || !strings.Contains(got.Log, "only observing") {
			t.Errorf("the hook does more than observe:\n%s", got.Log)
		}
	}
	session.run(t, "SET tezling.assess.text=true", udfQuery)
	var report struct {
		Queries   struct{ All, Native int }
		CPU       struct{ All, Native int } `json:"cpu_ms"`
		Obstacles []struct {
			Reason  string
			Queries int
		}
	}
	eventually(t, "three queries are recorded", func() bool {
		out, err := tezling(t, cluster, "assess", "--json", dir)
		return err == nil && json.Unmarshal(out, &report) == nil && report.Queries.All == 3
	})
	if report.Queries.Native != 1 || report.CPU.Native <= 0 || report.CPU.Native >= report.CPU.All ||
		len(report.Obstacles) != 1 || report.Obstacles[0].Queries != 2 || !strings.Contains(report.Obstacles[0].Reason, "bracket") {
		t.Errorf("the report is %+v", report)
	}
	files, err := cluster.ReadDir(strings.TrimPrefix(dir, "hdfs://"))
	must(t, err)
	for _, records := range files {
		if len(files) > 1 || strings.Contains(string(records), "secret") || strings.Count(string(records), "SELECT") != 1 {
			t.Errorf("one of %d files has:\n%s", len(files), records)
		}
	}
}

// The site has no part of tezling, and its AM is running before the user comes.
func TestOneUserInAPooledSession(t *testing.T) {
	cluster := minicluster.Shared(t)
	server := startServer(t, cluster, minicluster.HiveOptions{Runtime: minicluster.JVM, Settings: pooled(1), Env: []string{"HIVE_AUX_JARS_PATH="}})
	other, user := connect(t, server, ""), connect(t, server, "")
	other.addTables(t, cluster)
	want := other.stockRows(t, joinQuery)

	out, err := tezling(t, cluster, "install", "--json", "--dir", cluster.TempDir(t))
	must(t, err)
	var installed struct {
		Statements []string `json:"hive_statements"`
	}
	must(t, json.Unmarshal(out, &installed))
	jar, err := os.Open(server.HookJar)
	must(t, err)
	defer jar.Close()
	uploaded := cluster.TempDir(t) + "/tezling-hive.jar"
	must(t, cluster.Put(uploaded, jar))
	user.run(t, "ADD JAR hdfs://"+uploaded)
	user.run(t, installed.Statements...)
	must(t, checkReply(user.run(t, joinQuery), want, allNative))
	if got := other.run(t, joinQuery); got.Counter("NATIVE_TASKS") > 0 || hiverows.DiffInAnyOrder(want, got.Rows) != nil {
		t.Errorf("another session has changed:\n%s", got.Log)
	}
	// A query without the hook may take any container, and make it a JVM. The hook learns that from the next query.
	must(t, hiverows.DiffInAnyOrder(want, user.run(t, joinQuery).Rows))
	must(t, checkReply(user.run(t, joinQuery), want, allNative))
	must(t, hiverows.DiffInAnyOrder(want, user.stockRows(t, joinQuery)))
	if ids := server.Applications(); len(ids) != 1 {
		t.Errorf("the pool's AM was not the only one: %v", ids)
	}
}

func TestAuthorizationFiltersAndMasks(t *testing.T) {
	cluster := minicluster.Shared(t)
	server := startServer(t, cluster, minicluster.HiveOptions{Runtime: minicluster.Tezling, Settings: jobtest.Merge(pooled(1), settings{
		"tez.task.tezling.enabled":            "false", // for all but the user, who sets it back
		"hive.security.authorization.enabled": "true", "hive.security.authorization.manager": "tezling.server.Policies",
		"hive.security.authenticator.manager": "org.apache.hadoop.hive.ql.security.SessionStateUserAuthenticator",
	})})
	user := connect(t, server, ";user=ann")
	if _, err := user.Query("SET tezling.enabled=false"); err == nil {
		t.Error("the authorization is not on")
	}
	user.addTables(t, cluster)
	user.run(t, "CREATE EXTERNAL TABLE guarded STORED AS ORC AS SELECT * FROM a", "CREATE VIEW summary AS SELECT t, v, count(d) n, max(s) m FROM guarded GROUP BY t, v")
	for _, query := range []string{
		"SELECT id, t, s, v, d FROM guarded", "SELECT * FROM summary WHERE v LIKE '%a%'", "SELECT g.s, count(*) FROM guarded g JOIN a ON g.id = a.id WHERE g.s <> a.s GROUP BY g.s",
	} {
		want := user.stockRows(t, query)
		must(t, checkReply(user.run(t, query), want, `^tezling: \d+ of \d+ vertices native$`))
	}
	const leaks = "SELECT count(d), sum(if(t > 0, 0, 1)), sum(if(length(s) < 32, 1, 0)) FROM guarded"
	must(t, hiverows.Diff([]string{"0\t0\t0"}, user.run(t, leaks).Rows))
}
