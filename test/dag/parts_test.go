// Package dag runs every shape that the builder can make: locally and, with the
// tag long, also under the real AM, with this test binary as the container.
package dag

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/tez"
)

func TestMain(m *testing.M) {
	tez.Init(new(generate), new(words), new(relay), new(total), new(tag), new(add), new(byLength), new(tally))
	minicluster.Main(m)
}

// generate writes the numbers below Count, as keys of equal length in a scattered
// order. The tasks from FailFrom on fail, unless that is 0.
type generate struct {
	Prefix          string
	Count, FailFrom int
	Out             tez.Out[string, int64]
}

func (p *generate) Run(t *tez.Task) error {
	if p.FailFrom > 0 && t.Index() >= p.FailFrom {
		return errors.New("out of luck")
	}
	for i := t.Index(); i < p.Count; i += t.Parallelism() {
		p.Out.Write(fmt.Sprintf("%s%06d", p.Prefix, i*7919%p.Count), 1)
	}
	return nil
}

type words struct {
	Lines tez.In[int64, string]
	Out   tez.Out[string, int64]
}

func (p *words) Run(*tez.Task) error {
	for _, line := range p.Lines.All() {
		for word := range strings.FieldsSeq(line) {
			p.Out.Write(word, 1)
		}
	}
	return nil
}

type relay struct {
	In  tez.In[string, int64]
	Out tez.Out[string, int64]
}

func (p *relay) Run(*tez.Task) error {
	for key, value := range p.In.All() {
		p.Out.Write(key, value)
	}
	return nil
}

type total struct {
	In  tez.Groups[string, int64]
	Out tez.Out[string, int64]
}

func (p *total) Run(*tez.Task) error {
	for key, values := range p.In.All() {
		p.Out.Write(key, new(add).Combine(key, values))
	}
	return nil
}

// tag writes each key with the task's index, and the setting test.mark before it.
type tag struct {
	In  tez.In[string, int64]
	Out tez.Out[string, int64]
}

func (p *tag) Run(t *tez.Task) error {
	mark, _ := t.Setting("test.mark")
	for key := range p.In.All() {
		p.Out.Write(mark+key, int64(t.Index()))
	}
	return nil
}

type add struct{}

func (*add) Combine(_ string, values *tez.Values[int64]) (sum int64) {
	for n := range values.All() {
		sum += n
	}
	return sum
}

type byLength struct{}

func (*byLength) Partition(key string, partitions int) int { return len(key) % partitions }

// tally is a custom output that counts its records.
type tally struct{ Counter string }

func (o *tally) NewOutput(c *ipo.Context) (ipo.Output, error) {
	return tallying{c.Counters.Get("test", o.Counter)}, nil
}

type tallying struct{ count *ipo.Counter }

func (tallying) Init(context.Context) (ipo.MemoryRequest, error)        { return ipo.MemoryRequest{}, nil }
func (tallying) Start(context.Context, int64) error                     { return nil }
func (o tallying) Open(context.Context, ipo.Schema) (ipo.Writer, error) { return o, nil }
func (o tallying) Write(_, _ []byte) error                              { o.count.Add(1); return nil }
func (tallying) Close(context.Context) ([]ipo.Event, error)             { return nil, nil }
func (tallying) Abort()                                                 {}

// job is one DAG under test. Its files are local, which the mini cluster can reach too.
type job struct {
	*testing.T
	*tez.DAG
	session *tez.Session
	dir     string
	onYARN  bool
}

func (j job) path(name string) string { return "file:" + filepath.Join(j.dir, name) }

func (j job) put(name, content string) string {
	j.Helper()
	path := filepath.Join(j.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		j.Fatal(err)
	}
	return j.path(name)
}

func (j job) run() tez.Result {
	j.Helper()
	result, err := j.session.Run(j.Context(), j.DAG)
	if err != nil {
		j.Fatal(err)
	}
	if n := result.Counters["tezling"]["JVM_TASKS"]; n != 0 {
		j.Errorf("%d tasks ran in a JVM", n)
	}
	return result
}

// parts returns the lines of each file of a committed directory, in the files' order.
func (j job) parts(name string) (parts [][]string) {
	j.Helper()
	if _, err := os.Stat(filepath.Join(j.dir, name, "_SUCCESS")); err != nil {
		j.Fatal(err)
	}
	paths, _ := filepath.Glob(filepath.Join(j.dir, name, "part-*"))
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			j.Fatal(err)
		}
		parts = append(parts, strings.Fields(strings.ReplaceAll(string(content), "\t", "=")))
	}
	return parts
}

// want checks a directory's lines, given as key=value in sorted order.
func (j job) want(name, lines string) {
	j.Helper()
	got := slices.Concat(j.parts(name)...)
	slices.Sort(got)
	if strings.Join(got, " ") != lines {
		j.Errorf("%s holds %q, want %s", name, got, lines)
	}
}
