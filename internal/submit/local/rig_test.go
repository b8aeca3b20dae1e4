package local

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/submit/plan"
)

var (
	texts = ipo.Schema{Key: writable.Text.Class, Value: writable.Text.Class}
	edge  = plan.Shuffle{Key: texts.Key, Value: texts.Value}
)

// task is what a test's processor sees: the keys of all its inputs, and a way to
// write a key to all its outputs.
type task struct {
	*ipo.Context
	ctx   context.Context
	keys  []string
	write func(key string)
}

// rig builds a DAG whose processors are functions.
type rig struct {
	*testing.T
	runner  *Runner
	dag     plan.DAG
	work    map[string]func(task) error
	out     string
	scratch string
}

func newRig(t *testing.T, containers int) *rig {
	r := &rig{T: t, work: make(map[string]func(task) error), out: filepath.Join(t.TempDir(), "out"), scratch: t.TempDir()}
	t.Setenv("TMPDIR", r.scratch)
	catalog := new(ipo.Catalog)
	catalog.Add("test", ipo.NewProcessor(func(c *ipo.Context) (ipo.Processor, error) {
		return ipo.ProcessorFunc(func(ctx context.Context, edges *ipo.Edges) error { return r.process(ctx, c, edges) }), nil
	}))
	var err error
	if r.runner, err = New(Options{Catalog: catalog, Containers: containers}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := r.runner.Close(); err != nil {
			t.Error(err)
		}
		if left, _ := os.ReadDir(r.scratch); len(left) > 0 {
			t.Errorf("the runner left %v", left)
		}
	})
	return r
}

func (r *rig) process(ctx context.Context, c *ipo.Context, edges *ipo.Edges) error {
	t := task{Context: c, ctx: ctx}
	for _, in := range edges.Inputs {
		records, err := in.Open()
		if err != nil {
			return err
		}
		t.keys = append(t.keys, readKeys(records)...)
	}
	var writers []ipo.Writer
	for _, out := range edges.Outputs {
		w, err := out.Open(texts)
		if err != nil {
			return err
		}
		writers = append(writers, w)
	}
	t.write = func(key string) {
		for _, w := range writers {
			_ = w.Write(writable.AppendText(nil, key), writable.AppendText(nil, "")) // an error sticks
		}
	}
	if err := r.work[c.VertexName](t); err != nil {
		return err
	}
	return edges.Commit(ctx)
}

// readKeys takes the lines of a text file for its keys.
func readKeys(records ipo.Records) (keys []string) {
	add := func(text []byte) { keys = append(keys, writable.NewDecoder(text).Text()) }
	switch in := records.(type) {
	case ipo.GroupReader:
		for key, ok := in.NextKey(); ok; key, ok = in.NextKey() {
			add(key)
		}
	case ipo.Reader:
		for key, value, ok := in.Next(); ok; key, value, ok = in.Next() {
			if in.Schema() != texts {
				key = value
			}
			add(key)
		}
	}
	return keys
}

func (r *rig) vertex(name string, tasks int, work func(task) error) *plan.Vertex {
	v := &plan.Vertex{Name: name, Parallelism: tasks, Processor: plan.Descriptor{Class: "test"}}
	r.dag.Vertices, r.work[name] = append(r.dag.Vertices, v), work
	return v
}

// last adds a vertex that writes its keys to the output directory.
func (r *rig) last(tasks int, settings map[string]string) *plan.Vertex {
	v := r.vertex("last", tasks, func(t task) error {
		for _, key := range t.keys {
			t.write(key)
		}
		return nil
	})
	v.Sinks = []plan.Sink{plan.Site{}.FileSink("out", plan.TextOutput, "file:"+r.out, texts.Key, texts.Value, settings)}
	return v
}

func (r *rig) run() (plan.Result, error) { return r.runner.Run(r.Context(), &r.dag, nil) }

// parts runs the DAG, and returns the sorted keys of each part file.
func (r *rig) parts() (parts []string) {
	r.Helper()
	if _, err := r.run(); err != nil {
		r.Fatal(err)
	}
	for _, name := range r.names() {
		if !strings.HasPrefix(name, "part-") {
			if name != "_SUCCESS" {
				r.Errorf("the output holds %s", name)
			}
			continue
		}
		data, _ := os.ReadFile(filepath.Join(r.out, name))
		parts = append(parts, strings.Join(slices.Sorted(slices.Values(strings.Fields(string(data)))), " "))
	}
	if !slices.Contains(r.names(), "_SUCCESS") {
		r.Error("the output has no _SUCCESS")
	}
	return parts
}

func (r *rig) names() (names []string) {
	entries, _ := os.ReadDir(r.out)
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".crc") {
			names = append(names, entry.Name())
		}
	}
	return names
}

func writeTree(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, name)
		_ = os.MkdirAll(filepath.Dir(path), 0o755)
		if err := os.WriteFile(path, []byte(files[name]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}
