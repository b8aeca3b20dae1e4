// Package sdk submits Go programs to a real cluster, with no JVM on the client.
package sdk

import (
	"context"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

func TestMain(m *testing.M) { minicluster.Main(m) }

const jobTimeout = 2 * time.Minute

type settings = map[string]string

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

// site is a client's view of a cluster, with a directory and a staging area of its own.
type site struct {
	*minicluster.Cluster
	dir     string // in HDFS
	confDir string
	env     []string // more variables for the client
}

// newSite copies the cluster's site files, and adds settings to tez-site.xml.
func newSite(t *testing.T, c *minicluster.Cluster, more settings) site {
	t.Helper()
	dir := c.TempDir(t)
	return site{Cluster: c, dir: dir, confDir: jobtest.SiteFiles(t, c, jobtest.Merge(settings{"tez.staging-dir": dir + "/staging"}, more))}
}

func (s site) put(t *testing.T, name, content string) string {
	t.Helper()
	must(t, s.Put(path.Join(s.dir, name), strings.NewReader(content)))
	return path.Join(s.dir, name)
}

// command has no Java on its PATH.
func (s site) command(t *testing.T, binary string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), jobTimeout)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, time.Minute
	cmd.Env = []string{"HADOOP_CONF_DIR=" + s.confDir, "TEZ_CONF_DIR=" + s.confDir, "KRB5_CONFIG=" + s.Krb5Conf(), "KRB5CCNAME=FILE:" + s.TicketCache(), "USER=" + os.Getenv("USER")}
	cmd.Env = append(cmd.Env, s.env...)
	return cmd
}

// succeed runs a program, and checks that every task ran in Go.
func (s site) succeed(t *testing.T, binary string, args ...string) string {
	t.Helper()
	output, err := s.command(t, binary, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	count := func(name string) (values []string) {
		for _, m := range regexp.MustCompile(`\t`+name+`=(\d+)`).FindAllSubmatch(output, -1) {
			values = append(values, string(m[1]))
		}
		return values
	}
	if native := count("NATIVE_TASKS"); native == nil || !slices.Equal(native, count("NUM_SUCCEEDED_TASKS")) {
		t.Errorf("not every task ran in Go:\n%s", output)
	}
	s.checkStagingIsEmpty(t)
	return string(output)
}

// fail runs a program that must give up by itself, and say these things.
func (s site) fail(t *testing.T, says []string, binary string, args ...string) string {
	t.Helper()
	start := time.Now()
	output, err := s.command(t, binary, args...).CombinedOutput()
	if err == nil || time.Since(start) >= jobTimeout {
		t.Errorf("the program ended with %v after %v", err, time.Since(start))
	}
	t.Logf("after %v:\n%s", time.Since(start), output)
	expect(t, string(output), says...)
	s.checkStagingIsEmpty(t)
	return string(output)
}

func (s site) checkStagingIsEmpty(t *testing.T) {
	t.Helper()
	left, err := s.FS.ReadDir(s.dir + "/staging")
	if len(left) > 0 || err != nil && !os.IsNotExist(err) {
		t.Errorf("%d entries are left in the staging directory: %v", len(left), err)
	}
}

func (s site) checkIsGone(t *testing.T, name string) {
	t.Helper()
	if _, err := s.FS.Stat(s.dir + "/" + name); !os.IsNotExist(err) {
		t.Errorf("%s is left: %v", name, err)
	}
}

// lines returns the sorted lines of a committed output in HDFS.
func (s site) lines(t *testing.T, dir string) []string {
	t.Helper()
	files, err := s.ReadDir(dir)
	must(t, err)
	return linesOf(t, files)
}

func localLines(t *testing.T, dir string) []string {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(dir, "[^.]*"))
	must(t, err)
	files := make(map[string][]byte)
	for _, name := range names {
		files[filepath.Base(name)], err = os.ReadFile(name)
		must(t, err)
	}
	return linesOf(t, files)
}

func linesOf(t *testing.T, files map[string][]byte) (lines []string) {
	t.Helper()
	if _, committed := files["_SUCCESS"]; !committed {
		t.Errorf("no _SUCCESS among %v", slices.Collect(maps.Keys(files)))
	}
	for _, content := range files {
		lines = slices.AppendSeq(lines, strings.Lines(string(content)))
	}
	slices.Sort(lines)
	return lines
}
