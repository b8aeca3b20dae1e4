//go:build hive

package hive

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/hiverows"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

// operator follows docs/hive-sites.md, and takes commands, statements and settings from that page.
type operator struct {
	cluster *minicluster.Cluster
	home    string // HIVE_HOME, and the working directory
	steps   []string
}

var (
	settingRow    = regexp.MustCompile("(?m)\\| `([a-z.]+)` \\| `([^`]+)` \\|$")
	bundleVersion = regexp.MustCompile(`tezling-(\S+)\.tar\.gz`)
)

func newOperator(t *testing.T) *operator {
	page, err := os.ReadFile("../../docs/hive-sites.md")
	must(t, err)
	o := &operator{cluster: minicluster.Shared(t), home: t.TempDir(), steps: strings.Split(string(page), "\n## ")}
	// Maven has Hive's and Hadoop's jars, but not their installations.
	const install = `mkdir bin conf jdbc
		ln -s "$1" bin/tezling
		ln -s "$("$2/minicluster.sh" fetch "$2/hive/server.xml")"/hive-jdbc-*.jar jdbc
		printf '#!/bin/sh\nshift\nexec %q run %q org.apache.hadoop.fs.FsShell "$@"\n' "$2/minicluster.sh" "$3" >bin/hdfs
		chmod +x bin/hdfs`
	scripts, err := filepath.Abs("../../scripts")
	must(t, err)
	o.shell(t, install, jobtest.Build(t, "cmd/tezling"), scripts, o.cluster.Dir)
	return o
}

func (o *operator) shell(t *testing.T, script string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "bash", append([]string{"-ec", script, "bash"}, args...)...)
	command.Dir = o.home
	command.Env = append(command.Environ(), "HADOOP_CONF_DIR="+o.cluster.ConfDir(), "HIVE_HOME="+o.home, "PATH="+o.home+"/bin:"+os.Getenv("PATH"))
	out, err := command.CombinedOutput()
	t.Logf("%s\n%s", script, out)
	must(t, err)
	return string(out)
}

func (o *operator) blocks(step int, language string) (blocks []string) {
	for _, found := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(o.steps[step], -1) {
		blocks = append(blocks, found[1])
	}
	return blocks
}

// restart gives a server the settings in a step's table, and the hook in auxlib if there are any.
func (o *operator) restart(t *testing.T, step int) (*minicluster.HiveServer, connection) {
	site, file, aux := pooled(1), "", ""
	for _, row := range settingRow.FindAllStringSubmatch(o.steps[step], -1) {
		site[row[1]] = row[2]
		file += fmt.Sprintf("<property><name>%s</name><value>%s</value></property>", row[1], row[2])
		aux = o.home + "/auxlib/tezling-hive.jar"
	}
	must(t, os.WriteFile(o.home+"/conf/hive-site.xml", []byte("<configuration>"+file+"</configuration>"), 0o644))
	server := startServer(t, o.cluster, minicluster.HiveOptions{Runtime: minicluster.JVM, Settings: site, Env: []string{"HIVE_AUX_JARS_PATH=" + aux}})
	session := connect(t, server, "")
	session.addTables(t, o.cluster)
	return server, session
}

func (o *operator) replace(old, with string) {
	for i, step := range o.steps {
		o.steps[i] = strings.ReplaceAll(step, old, with)
	}
}

func TestOperatorsGuide(t *testing.T) {
	o := newOperator(t)
	o.shell(t, "hdfs dfs -rm -r -f /tmp/tezling-assess /tmp/tezling-hive.jar")
	var want []string
	t.Run("assess", func(t *testing.T) {
		commands := o.blocks(1, "sh")
		o.shell(t, commands[0])
		_, session := o.restart(t, 1)
		session.addBracket(t)
		want = session.run(t, udfQuery, joinQuery).Rows
		eventually(t, "both queries are recorded", func() bool { return regexp.MustCompile(`Queries +1 of 2`).MatchString(o.shell(t, commands[1])) })
	})
	t.Run("one user", func(t *testing.T) {
		server, session := o.restart(t, 2)
		o.replace("VERSION-HASH", bundleVersion.FindStringSubmatch(o.shell(t, o.blocks(2, "sh")[0]))[1])
		o.replace("jdbc:hive2://localhost:10000/default", server.URL)
		statements := o.blocks(2, "sql")[0]
		session.run(t, strings.Split(strings.TrimSuffix(statements, ";\n"), ";\n")...)
		must(t, checkReply(session.run(t, joinQuery), want, allNative))
		must(t, os.WriteFile(o.home+"/queries.sql", []byte(statements+joinQuery), 0o644))
		o.shell(t, o.blocks(3, "sh")[0])
	})
	t.Run("the site and back", func(t *testing.T) {
		_, session := o.restart(t, 4)
		o.shell(t, o.blocks(4, "sh")[0])
		must(t, checkReply(session.run(t, joinQuery), want, allNative))
		if !strings.Contains(o.steps[5], switchOff) {
			t.Error("the page has another way back")
		}
		must(t, hiverows.DiffInAnyOrder(want, session.stockRows(t, joinQuery)))
	})
}
