//go:build hive

// Package hive holds Hive with tezling switched on to its results without.
// "make test-hive" runs it.
package hive

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func TestMain(m *testing.M) { minicluster.Main(m) }

const customers, orders = 20, 300

// statement is a step of the session. Those with a name must return rows.
type statement struct{ name, sql string }

const join = "SELECT c.name, o.id, o.price FROM orders o JOIN customers c ON o.customer = c.id ORDER BY o.id"

func statements(data, udfJar string) []statement {
	text := " ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '" + data
	return []statement{
		{sql: "CREATE EXTERNAL TABLE customers (id INT, name STRING)" + text + "/customers'"},
		{sql: "CREATE EXTERNAL TABLE orders (id INT, customer INT, price DECIMAL(8,2))" + text + "/orders'"},
		{"aggregation", "SELECT customer, count(*), sum(price), max(price) FROM orders GROUP BY customer ORDER BY customer"},
		{"map join", join},
		{sql: "SET hive.auto.convert.join=false"},
		{"shuffle join", join},
		{"window", "SELECT id, rank() OVER (PARTITION BY customer ORDER BY price) FROM orders ORDER BY id"},
		{sql: "CREATE EXTERNAL TABLE totals (customer INT, total DECIMAL(18,2)) STORED AS ORC"},
		{sql: "INSERT INTO totals SELECT customer, sum(price) FROM orders GROUP BY customer"},
		{"ORC insert", "SELECT * FROM totals ORDER BY customer"},
		{sql: "ADD JAR " + udfJar},
		{sql: "CREATE TEMPORARY FUNCTION bracket AS 'tezling.udf.Bracket'"},
		{"ADD JAR", "SELECT id, bracket(name) FROM customers ORDER BY id"},
	}
}

func TestSameRows(t *testing.T) {
	hive := newClient(t)
	steps := statements(uploadTables(t), hive.udfJar)
	off, want := hive.run(t, minicluster.JVM, steps)
	if err := off.RanOn(minicluster.JVM); err != nil {
		t.Fatal(err)
	}
	on, got := hive.run(t, minicluster.Tezling, steps)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the rows differ (-off +on):\n%s", diff)
	}
	if len(on.DAGs) != len(off.DAGs) {
		t.Errorf("the session ran %d DAGs, want %d", len(on.DAGs), len(off.DAGs))
	}
	if err := on.HandedOver(); err != nil {
		t.Error(err)
	}
	if !servedFirstAndLastDAG(on) {
		t.Errorf("no container of %s was reused from the first query to the last", on.AppID)
	}
}

func servedFirstAndLastDAG(res *minicluster.Result) bool {
	for _, c := range res.Tasks {
		served := func(dag int) bool {
			id := strings.Replace(res.AppID, "application", "attempt", 1)
			logs, _ := fs.Glob(os.DirFS(c.LogDir), fmt.Sprintf("syslog_%s_%d_*", id, dag))
			return len(logs) > 0
		}
		if served(1) && served(len(res.DAGs)) {
			return true
		}
	}
	return false
}

// uploadTables returns an HDFS directory with one directory for each table.
// Some orders have no customer or no price.
func uploadTables(t *testing.T) string {
	random := rand.New(rand.NewPCG(1, 2))
	tables := map[string]*strings.Builder{"customers": {}, "orders": {}}
	for id := range customers {
		fmt.Fprintf(tables["customers"], "%d,client né en %d\n", id, 1950+random.IntN(50))
	}
	for id := range orders {
		price := fmt.Sprintf("%.2f", random.Float64()*100)
		if id%50 == 0 {
			price = `\N`
		}
		fmt.Fprintf(tables["orders"], "%d,%d,%s\n", id, random.IntN(customers+2), price)
	}
	c := minicluster.Shared(t)
	dir := c.TempDir(t)
	for name, rows := range tables {
		if err := c.Put(path.Join(dir, name, "rows"), strings.NewReader(rows.String())); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// client is Hive's jars, and what is compiled from scripts/hive/src.
type client struct{ jars, classes, udfJar string }

func newClient(t *testing.T) client {
	const scripts = "../../scripts/"
	command := func(name string, args ...string) string {
		cmd := exec.CommandContext(t.Context(), name, args...)
		cmd.Stderr = t.Output()
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		return strings.TrimSpace(string(out))
	}
	h := client{minicluster.Jars(t, "scripts/hive/pom.xml"), t.TempDir(), filepath.Join(t.TempDir(), "udf.jar")}
	classpath := command(scripts+"minicluster.sh", "classpath") + ":" + h.jars + "/*"
	udfClasses := t.TempDir()
	for source, dir := range map[string]string{"Shell.java": h.classes, "Bracket.java": udfClasses} {
		command("javac", "-proc:none", "-Xlint:all,-path,-classfile", "-Werror", "-cp", classpath, "-d", dir, scripts+"hive/src/"+source)
	}
	command("jar", "cf", h.udfJar, "-C", udfClasses, ".")
	return h
}

// run returns a session's result, and the rows of each named statement.
func (h client) run(t *testing.T, runtime minicluster.Runtime, steps []statement) (*minicluster.Result, map[string][]string) {
	c := minicluster.Shared(t)
	local := t.TempDir()
	job := minicluster.Job{
		Runtime: runtime, Class: "tezling.hive.Shell", Settings: h.settings(local, c.TempDir(t)),
		Args: []string{local}, Timeout: 5 * time.Minute,
		Env: []string{"EXTRA_CLASSPATH=" + h.jars + "/*:" + h.classes, "JAVA_OPTS=" + clientOptions(local)},
	}
	for _, step := range steps {
		job.Args = append(job.Args, step.sql)
	}
	res, err := c.Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	if res.ExitCode != 0 {
		t.Fatalf("Hive failed on %s; see %s\n%s", runtime, res.AM.LogDir, res.Output[max(0, len(res.Output)-12000):])
	}
	for _, dag := range res.DAGs {
		t.Logf("DAG %d on %s, in %d containers: %v", dag.Number, runtime, len(res.Tasks), dag.Counters[minicluster.TezlingCounters])
	}
	rows := make(map[string][]string)
	for i, step := range steps {
		if step.name == "" {
			continue
		}
		text, err := os.ReadFile(filepath.Join(local, strconv.Itoa(i)))
		rows[step.name] = slices.Collect(strings.Lines(string(text)))
		if len(rows[step.name]) < customers {
			t.Errorf("%s on %s: too few rows in %q: %v", step.name, runtime, text, err)
		}
	}
	return res, rows
}

func clientOptions(local string) string {
	options := []string{"-Dderby.stream.error.file=" + local + "/derby.log", "-Dderby.system.durability=test"}
	for _, name := range []string{"net", "io", "nio", "util", "util.concurrent", "util.concurrent.atomic", "util.regex"} {
		options = append(options, "--add-opens=java.base/java."+name+"=ALL-UNNAMED")
	}
	return strings.Join(options, " ")
}

// settings keep a session's files in a local directory and one in HDFS.
func (h client) settings(local, remote string) map[string]string {
	return map[string]string{
		"javax.jdo.option.ConnectionURL":     "jdbc:derby:memory:metastore;create=true",
		"datanucleus.schema.autoCreateAll":   "true",
		"hive.metastore.schema.verification": "false",
		"hive.metastore.try.direct.sql":      "false",
		"hive.metastore.warehouse.dir":       remote + "/warehouse",
		"hive.exec.scratchdir":               remote + "/scratch",
		"hive.user.install.directory":        remote + "/user",
		"hive.exec.local.scratchdir":         local + "/scratch",
		"hive.downloaded.resources.dir":      local + "/resources",

		// Hive's tasks need this jar, which Hadoop 3.4.2 no longer has.
		"hive.aux.jars.path": "file://" + h.jars + "/commons-collections-3.2.2.jar",

		// Every query must reach the cluster.
		"hive.fetch.task.conversion":       "none",
		"hive.query.results.cache.enabled": "false",
		"hive.query.reexecution.enabled":   "false",

		// One container on each node, kept for the whole session.
		"hive.tez.container.size":                          "3072",
		"hive.tez.java.opts":                               "-Xmx800m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
		"tez.am.container.idle.release-timeout-min.millis": "300000",
		"tez.am.container.idle.release-timeout-max.millis": "300000",
		"tez.runtime.io.sort.mb":                           "4",
	}
}
