//go:build storage

// Package storage runs erasure coding, encryption zones, ViewFS and S3 against real servers.
// Each test starts those that it needs.
package storage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/site/sites"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/vfstest"
	"github.com/tezling/tezling/test/internal/jobtest"
)

type settings = map[string]string

var must = vfstest.Must

func TestMain(m *testing.M) {
	// The provider is pinned everywhere. This is a second guard, for both runtimes.
	_ = os.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	os.Exit(m.Run())
}

func expect(t *testing.T, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if text := fmt.Sprint(got); !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

// site is a cluster, and a Go client of it.
type site struct {
	*minicluster.Cluster
	files *sites.Store
}

func start(t testing.TB, some settings, more ...string) site {
	t.Helper()
	for key, value := range some {
		more = append(more, key+"="+value)
	}
	c, err := minicluster.Start(t.Context(), more...)
	must(t, err)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("the cluster's logs are in", c.Dir)
			must(t, c.Stop())
		} else {
			must(t, c.Close())
		}
	})
	config, err := conf.LoadDirs(c.ConfDir())
	must(t, err)
	t.Setenv("KRB5_CONFIG", c.Krb5Conf())
	t.Setenv("KRB5CCNAME", "FILE:"+c.TicketCache())
	files, err := (&sites.Site{Config: config}).Login()
	must(t, err)
	t.Cleanup(func() { must(t, files.Close()) })
	return site{c, files}
}

func (s site) java() vfstest.Java { return vfstest.Java{Cluster: s.Cluster} }

// subject returns a file system with counters of its own, and a path in it.
func (s site) subject(t testing.TB, path string) vfstest.Subject {
	t.Helper()
	caller := vfstest.Caller(t, s.files.Config)
	fsys, p, err := s.files.Resolve(caller, path)
	must(t, err)
	return vfstest.Subject{FS: fsys, Counters: caller.Counters, Dir: p, Java: s.java()}
}

func (s site) hdfs(path string) string { return "hdfs://" + s.NameNode + path }

func (s site) put(t *testing.T, path string, data []byte) string {
	t.Helper()
	at := s.subject(t, path)
	must(t, vfstest.Write(t.Context(), at.FS, at.Dir, data))
	return path
}

// outputs returns the files of a directory by name, and leaves out directories.
func (s site) outputs(t *testing.T, dir string) map[string][]byte {
	t.Helper()
	at := s.subject(t, dir)
	infos, err := at.FS.List(t.Context(), at.Dir)
	if !errors.Is(err, fs.ErrNotExist) {
		must(t, err)
	}
	files := make(map[string][]byte)
	for _, info := range infos {
		if !info.IsDir {
			files[info.Path.Name()], err = vfstest.Read(t.Context(), at.FS, info.Path)
			must(t, err)
		}
	}
	return files
}

// program runs a Go client that has no Java on its PATH.
func (s site) program(t *testing.T, more settings, binary string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	dir := jobtest.SiteFiles(t, s.Cluster, more)
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Env = []string{"HADOOP_CONF_DIR=" + dir, "TEZ_CONF_DIR=" + dir, "KRB5_CONFIG=" + s.Krb5Conf(), "KRB5CCNAME=FILE:" + s.TicketCache(), "AWS_EC2_METADATA_DISABLED=true"}
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// words returns a text of several cells, and the sorted lines of its word count.
func words() (text []byte, counts []string) {
	tally := make(map[string]int)
	for i := 0; len(text) < 7<<20; i++ {
		word := fmt.Sprint("w", i*i%1009%(1+i%300))
		tally[word]++
		text = append(append(text, word...), " \n"[i%7/6])
	}
	for word, n := range tally {
		counts = append(counts, fmt.Sprintf("%s\t%d\n", word, n))
	}
	slices.Sort(counts)
	return text, counts
}

// checkCounts wants a committed word count, which Java must read as Go does.
func (s site) checkCounts(t *testing.T, java *vfstest.Java, dir string, want []string) {
	t.Helper()
	files := s.outputs(t, dir)
	var lines []string
	for name, content := range files {
		lines = slices.AppendSeq(lines, strings.Lines(string(content)))
		java.Holds(s.subject(t, dir).Dir.Join(name), content)
	}
	slices.Sort(lines)
	if _, committed := files["_SUCCESS"]; !committed || !slices.Equal(lines, want) {
		t.Errorf("%s has %d files with %d lines, which are not the %d counts", dir, len(files), len(lines), len(want))
	}
}

// countWords runs the Go example, whose tasks cannot be handed over.
func (s site) countWords(t *testing.T, java *vfstest.Java, more settings, in, out string, want []string) {
	t.Helper()
	output, err := s.program(t, more, jobtest.Build(t, "examples/wordcount"), in, out)
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	expect(t, output, "NATIVE_TASKS")
	s.checkCounts(t, java, out, want)
}

// failCounting wants the example to say why it fails, and to commit nothing.
func (s site) failCounting(t *testing.T, in, out string, says ...string) {
	t.Helper()
	output, err := s.program(t, settings{"tez.am.task.max.failed.attempts": "1"}, jobtest.Build(t, "examples/wordcount"), in, out)
	expect(t, output, says...)
	if files := s.outputs(t, out); err == nil || len(files) > 0 {
		t.Errorf("the job ended with %v, and left %d files", err, len(files))
	}
}
