package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/submit/plan"
)

var update = flag.Bool("update", false, "rewrite docs/supported.md")

const supportedPreamble = `# Supported classes

<!-- go generate ./cmd/tezling writes this page from the tables in internal/twins/stock and internal/sql. -->

These Java classes have a Go twin; ` + "`tezling supported`" + ` prints the same list. A task runs in Go only if every class that it
names is here, and its settings have twins too. Any other task is [handed over](hand-over.md) to the JVM.

TezGroupedSplitsInputFormat, LazyOutputFormat and FileOutputCommitter are part of the twins of MRInput and MROutput. So is
the reading of bzip2 text files, for which no codec is listed.

| Kind | Class |
|---|---|
`

const functionsPreamble = `
So have these functions, though some not for all types of argument. Their classes are in the package
org.apache.hadoop.hive.ql.udf. [Hive](hive.md#what-runs-in-go) has the operators and the file formats.

| Function | Class |
|---|---|
`

func TestSupportedPage(t *testing.T) {
	const name = "../../docs/supported.md"
	want := supportedPreamble
	for _, twin := range stockTwins().Twins {
		want += fmt.Sprintf("| %s | `%s` |\n", twin.Kind, twin.Class)
	}
	want += "\n## Hive\n\nThese types have twins: `" + strings.Join(stockTwins().HiveTypes, "`, `") + "`.\n" + functionsPreamble
	for _, f := range stockTwins().HiveFunctions {
		want += fmt.Sprintf("| `%s` | `%s` |\n", strings.ReplaceAll(f.Name, "|", `\|`), strings.TrimPrefix(f.Class, "org.apache.hadoop.hive.ql.udf."))
	}
	with, without := stockTwins().HiveNamesWithTwins, stockTwins().HiveNamesWithoutTwins
	want += fmt.Sprintf("\nOf the %d names that `SHOW FUNCTIONS` prints, %d have twins. The others stay on the JVM, unless Hive computes\n"+
		"them before the query runs, as it does `current_date` and `pi`:\n\n`%s`.\n", len(with)+len(without), len(with), strings.Join(without, "`, `"))
	if *update {
		if err := os.WriteFile(name, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(name); err != nil || string(got) != want {
		t.Errorf("docs/supported.md is stale: run go generate ./cmd/tezling (%v)", err)
	}
}

func TestCommands(t *testing.T) {
	site := t.TempDir()
	if err := os.WriteFile(filepath.Join(site, "core-site.xml"), []byte("<configuration/>"), 0o666); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HADOOP_CONF_DIR", site)
	t.Setenv("TEZ_CONF_DIR", "")
	t.Setenv("KRB5_CONFIG", os.DevNull)
	t.Setenv("KRB5CCNAME", filepath.Join(site, "no-cache"))
	// This NameNode hangs up on every caller.
	namenode, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer namenode.Close()
	go func() {
		for conn, err := namenode.Accept(); err == nil; conn, err = namenode.Accept() {
			_ = conn.Close()
		}
	}()
	down := "-Dfs.defaultFS=hdfs://" + namenode.Addr().String()
	stream := []string{"stream", "--local", "--quiet", "--input", "main.go"}
	// No case gets as far as the ResourceManager.
	onYARN := []string{"stream", "--quiet", down, "-Dyarn.resourcemanager.address=" + namenode.Addr().String(), "--mapper", "cat"}
	const journal = `{"tezling":1,"attempt":"attempt_1_1_1_00_0_0","vertex":"Tokenizer","runtime":"native"}`

	for _, test := range []struct {
		args  []string
		stdin string
		code  int
		says  string
	}{
		{nil, "", exitOK, "Exit codes"},
		{[]string{"install", "--help"}, "", exitOK, "Examples"},
		{[]string{"bundle", "--help"}, "", exitOK, "Example"},
		{[]string{"help"}, "", exitOK, "Exit codes"},
		{[]string{"help", "doctor"}, "", exitOK, "Examples"},
		{[]string{"--version"}, "", exitOK, "tezling devel ("},
		{[]string{"explain", "application_1_0001"}, "", exitInput, "yarn logs -applicationId application_1_0001 |"},
		{[]string{"instal"}, "", exitInput, `"install"`},
		{[]string{"install"}, "", exitInput, "no fs.defaultFS"},
		{[]string{"install", "-Dnothing"}, "", exitInput, "KEY=VALUE"},
		{[]string{"install", "--binary", "missing"}, "", exitInput, "missing"},
		{[]string{"install", "--json", "--dir", "file:" + site, "-D", "tez.aux.uris=/a.jar,/b.jar"}, "", exitOK, `"/a.jar,/b.jar,file:` + site},
		{[]string{"install", down}, "", exitCluster, namenode.Addr().String()},
		{[]string{"install", down, "-Dhadoop.security.authentication=KERBEROS"}, "", exitCluster, "run: kinit -c FILE:" + site},
		{[]string{"doctor", down, "-Dhadoop.security.authentication=kerberos", "--keytab", "missing.keytab"}, "", exitCluster, "missing.keytab"},
		{[]string{"install", "--dir", "ofs://cluster/apps"}, "", exitUnsupported, "tezling bundle"},
		{[]string{"install", down, "-Ddfs.client.failover.proxy.provider.127.0.0.1=Proxy"}, "", exitUnsupported, "highly available"},
		{[]string{"doctor"}, "", exitFinding, "fix: run `tezling install`"},
		{[]string{"doctor", "--json", down}, "", exitCluster, `"healthy": false`},
		{[]string{"explain"}, journal, exitOK, "Tokenizer  1"},
		{[]string{"explain", "--json", "-"}, journal, exitOK, `"native": 1`},
		{[]string{"explain", "--json", site}, "", exitFinding, `"dags": []`},
		{[]string{"explain", "missing"}, "", exitInput, "missing"},
		{[]string{"stream", "--help"}, "", exitOK, "Examples"},
		{append(stream, "--output", site+"/ok", "--mapper", "cat", "--numReduceTasks=2"), "", exitOK, ""},
		{append(stream, "--output", site+"/ok", "--mapper", "cat"), "", exitInput, "already exists"},
		{append(stream, "--output", site+"/bad", "--mapper", "false"), "", exitFinding, "exited with status 1"},
		{append(stream, "--output", site+"/none", "--mapper", "cat", "--input", "missing"), "", exitInput, "missing does not exist"},
		{append(stream, "--output", site+"/none", "--mapper", "cat", "-D", " =1"), "", exitInput, "KEY=VALUE"},
		{append(onYARN, "--input", "/in", "--output", "/out"), "", exitCluster, namenode.Addr().String()},
		{append(onYARN, "--input", "ofs://cluster/in", "--output", "ofs://cluster/out"), "", exitUnsupported, "only Java"},
		{append(onYARN, "--input", "file:"+site+"/missing", "--output", "file:"+site+"/none"), "", exitInput, "missing does not exist"},
		{[]string{"supported"}, "", exitOK, "OrderedWordCount$NoOpSorter"},
		{[]string{"supported"}, "", exitOK, "GenericUDFOPPlus"},
		{[]string{"supported", "--json"}, "", exitOK, `"kind": "processor"`},
	} {
		var stdout, stderr strings.Builder
		code := run(test.args, console{strings.NewReader(test.stdin), &stdout}, &stderr)
		if code != test.code || !strings.Contains(stdout.String()+stderr.String(), test.says) || (code == exitOK) != (stderr.Len() == 0) {
			t.Errorf("%q: want exit code %d and %q, got %d:\n%s%s", test.args, test.code, test.says, code, &stdout, &stderr)
		}
		if slices.Contains(test.args, "--json") && !json.Valid([]byte(stdout.String())) {
			t.Errorf("%q printed no JSON:\n%s", test.args, &stdout)
		}
	}
}

func TestKilledJobIsAFinding(t *testing.T) {
	if err := jobError(t.Context(), fmt.Errorf("it was %w", plan.ErrKilled)); !errors.As(err, new(finding)) {
		t.Errorf("got the %T %[1]v", err)
	}
}

func TestPluginWritesTheJarThatIsAskedFor(t *testing.T) {
	name := filepath.Join(t.TempDir(), "out.jar")
	for class, command := range map[string]pluginCommand{
		"io/github/tezling/hive/Hook.class":                    {Jar: name, Hive: true},
		"io/github/tezling/conditional/ConditionalGroup.class": {Jar: name},
	} {
		if err := command.Run(); err != nil {
			t.Fatal(err)
		}
		if jar, err := os.ReadFile(name); err != nil || !strings.Contains(string(jar), class) {
			t.Errorf("%+v wrote no %s: %v", command, class, err)
		}
	}
}
