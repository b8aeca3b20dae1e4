//go:build long

package sdk

import (
	"bufio"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

func TestKerberos(t *testing.T) {
	s := newSite(t, start(t, minicluster.Kerberos, minicluster.HA, "hadoop.rpc.protection=privacy"), nil)
	s.countWords(t)
	s.sumSales(t)

	cmd := s.command(t, jobtest.Build(t, "examples/wordcount"), s.dir+"/IN", s.dir+"/other")
	cmd.Env = append(cmd.Env, "KRB5CCNAME="+filepath.Join(t.TempDir(), "none"))
	output, _ := cmd.CombinedOutput()
	expect(t, string(output), "kinit")
}

func TestExamples(t *testing.T) {
	inputs := settings{
		"BIG":    "ch\tBasel\nfr\tLyon\nxx\tAtlantis\n",
		"SMALL":  "ch\tGerman\nch\tItalian\nfr\tFrench\n",
		"CLICKS": "2024-05-01T09:10:00Z ann /cart\n2024-05-01T11:20:01Z ann /home\n2024-05-01T09:05:00Z bob /home\n2024-05-01T09:00:00Z ann /home\n",
		"POINTS": "0,0\n2,0\n4,-3\n100,50\n102,51\n",
	}
	for example, args := range map[string][]string{
		"broadcastjoin": {"BIG", "SMALL", "OUT"},
		"sessionize":    {"CLICKS", "OUT"},
		"kmeans":        {"POINTS", "OUT", "0,0", "2,0"},
		"custominput":   {"--below=1000", "OUT"},
	} {
		t.Run(example, func(t *testing.T) {
			output := newSite(t, minicluster.Shared(t), nil).sameAsLocal(t, example, inputs, args...)
			if n := strings.Count(output, "Submitted application_"); n != 1 {
				t.Errorf("there were %d applications", n)
			}
		})
	}
}

// closedPort returns an address at which the test has just stopped listening.
func closedPort(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, listener.Close())
	return listener.Addr().String()
}

func TestFailuresAreClear(t *testing.T) {
	c, wordcount, nobody := minicluster.Shared(t), jobtest.Build(t, "examples/wordcount"), closedPort(t)
	for _, test := range []struct {
		name     string
		settings settings
		in, out  string
		says     []string
	}{
		{"no YARN", settings{"yarn.resourcemanager.address": nobody}, "in", "out", []string{"no ResourceManager answered", nobody}},
		{"no HDFS", settings{"fs.defaultFS": "hdfs://" + nobody}, "in", "out", []string{"NameNode " + nobody, "refused"}},
		{"wrong queue", settings{"tez.queue.name": "nowhere"}, "in", "out", []string{"unknown queue: nowhere"}},
		{"missing input", nil, "none", "out", []string{"none does not exist"}},
		{"empty pattern", nil, "{in,x}[-_]*", "out", []string{"matches nothing"}},
		{"existing output", nil, "in", "in", []string{"already exists"}},
		{"no Tez", settings{"tez.lib.uris": "/none.tar.gz"}, "in", "out", []string{"tez.lib.uris", "none.tar.gz"}},
		{"AM cannot start", settings{"tez.am.launch.cmd-opts": "-Xmx1k"}, "in", "out", []string{"the Tez AM is not running", "Too small", "yarn logs"}},
		{"AM is too big", settings{"tez.am.resource.memory.mb": "1000000"}, "in", "out", []string{"maximum allowed allocation"}},
		{"AM is too slow", settings{"tez.session.client.timeout.secs": "0"}, "in", "out", []string{"did not answer", "tez.session.client.timeout.secs"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := newSite(t, c, test.settings)
			s.put(t, "in", "x\n")
			if output := s.fail(t, test.says, wordcount, s.dir+"/"+test.in, s.dir+"/"+test.out); strings.Contains(output, "\tat org.") {
				t.Error("the message has a Java stack trace")
			}
		})
	}
	t.Run("container exits", func(t *testing.T) {
		s := newSite(t, c, nil)
		s.fail(t, []string{"vertex Misbehave failed in attempt_", "code 7"}, jobtest.Build(t, "test/sdk/testdata/faulty"), "exit", s.put(t, "in", "x\n"), s.dir+"/out")
	})
}

// notifications returns the setting for a server, and the queries that it gets.
func notifications(t *testing.T) (settings, <-chan string) {
	queries := make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { queries <- r.URL.RawQuery }))
	t.Cleanup(server.Close)
	return settings{"mapreduce.job.end-notification.url": server.URL + "/?id=$jobId&status=$jobStatus"}, queries
}

func expectNotification(t *testing.T, queries <-chan string, output, status string) {
	t.Helper()
	want := "id=job" + regexp.MustCompile(`Submitted application(\w+)`).FindStringSubmatch(output)[1] + "&status=" + status
	if len(queries) != 1 {
		t.Fatalf("there were %d notifications", len(queries))
	}
	if got := <-queries; got != want {
		t.Errorf("the notification is %s, want %s", got, want)
	}
}

func TestSecondResourceManagerAndNotification(t *testing.T) {
	c := minicluster.Shared(t)
	cluster, err := conf.LoadDirs(c.ConfDir())
	must(t, err)
	more, queries := notifications(t)
	more["yarn.resourcemanager.ha.enabled"], more["yarn.resourcemanager.ha.rm-ids"] = "true", "down, up"
	more["yarn.resourcemanager.address.down"] = closedPort(t)
	more["yarn.resourcemanager.scheduler.address.down"] = more["yarn.resourcemanager.address.down"]
	more["yarn.resourcemanager.address.up"] = cluster.Get("yarn.resourcemanager.address", "")
	more["yarn.resourcemanager.scheduler.address.up"] = cluster.Get("yarn.resourcemanager.scheduler.address", "")
	expectNotification(t, queries, newSite(t, c, more).countWords(t), "SUCCEEDED")
}

func TestInterruptKillsTheApplication(t *testing.T) {
	more, queries := notifications(t)
	s := newSite(t, minicluster.Shared(t), more)
	cmd := s.command(t, jobtest.Build(t, "test/sdk/testdata/faulty"), "wait", s.put(t, "in", "x\n"), s.dir+"/out")
	output, err := disturb(t, cmd, "1 running", func(string) { must(t, cmd.Process.Signal(os.Interrupt)) })
	if err == nil {
		t.Error("the program succeeded")
	}
	expect(t, output, "interrupt", applicationID.FindString(output)+" was killed")
	expectNotification(t, queries, output, "KILLED")
	s.checkStagingIsEmpty(t)
	s.checkIsGone(t, "out")
	expect(t, s.yarn(t, "-status", applicationID.FindString(output)), "\tState : KILLED")
}

func TestKilledByAnother(t *testing.T) {
	more, queries := notifications(t)
	s := newSite(t, minicluster.Shared(t), more)
	cmd := s.command(t, jobtest.Build(t, "test/sdk/testdata/faulty"), "wait", s.put(t, "in", "x\n"), s.dir+"/out")
	output, err := disturb(t, cmd, "1 running", func(app string) { s.yarn(t, "-kill", app) })
	if err == nil {
		t.Error("the program succeeded")
	}
	expect(t, output, "killed")
	expectNotification(t, queries, output, "KILLED")
	s.checkStagingIsEmpty(t)
}

func TestClientFollowsASecondAM(t *testing.T) {
	s := newSite(t, minicluster.Shared(t), nil)
	cmd := s.command(t, jobtest.Build(t, "examples/wordcount"), s.put(t, "in", "b a b\n"), s.dir+"/out")
	output, err := disturb(t, cmd, "Tokenize: ", func(app string) {
		am, err := s.AMContainer(app)
		must(t, err)
		must(t, s.Signal(am, syscall.SIGKILL))
	})
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if got := strings.Join(s.lines(t, s.dir+"/out"), ""); got != "a\t1\nb\t2\n" {
		t.Errorf("the output is %q", got)
	}
	s.checkStagingIsEmpty(t)
}

var applicationID = regexp.MustCompile(`application_\w+`)

// disturb runs a program, and acts on its application once it has printed a cue.
func disturb(t *testing.T, cmd *exec.Cmd, cue string, act func(app string)) (output string, err error) {
	t.Helper()
	stderr, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	acted := false
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		output += lines.Text() + "\n"
		if !acted && strings.Contains(output, cue) {
			act(applicationID.FindString(output))
			acted = true
		}
	}
	if !acted {
		t.Errorf("no %q in:\n%s", cue, output)
	}
	return output, cmd.Wait()
}

// yarn runs Hadoop's own `yarn application`.
func (s site) yarn(t *testing.T, args ...string) string {
	t.Helper()
	args = append([]string{"run", s.Dir, "org.apache.hadoop.yarn.client.cli.ApplicationCLI", "application"}, args...)
	output, err := exec.CommandContext(t.Context(), "../../scripts/minicluster.sh", args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}
