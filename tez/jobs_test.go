package tez_test

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/tez"
)

// This file has the parts from which the tests of sources and sinks make local jobs.

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, got any, parts ...string) {
	t.Helper()
	text, _ := got.(string)
	if err, ok := got.(error); ok {
		text = err.Error()
	}
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in: %v", part, got)
		}
	}
}

// tree makes a directory from names and contents.
func tree(t *testing.T, files ...string) string {
	dir := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		name := filepath.Join(dir, file[0])
		must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		must(t, os.WriteFile(name, []byte(file[1]), 0o644))
	}
	return dir
}

var partName = regexp.MustCompile(`part-[\w-]+`)

// listing returns the names of all files and empty directories, without checksums and the numbers of parts.
func listing(t *testing.T, dir string) string {
	var names []string
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if entries, _ := os.ReadDir(filepath.Join(dir, name)); err == nil && name != "." && entry.Name()[0] != '.' && len(entries) == 0 {
			names = append(names, partName.ReplaceAllString(name, "part"))
		}
		return err
	}))
	return strings.Join(slices.Compact(names), " ")
}

// Emit writes its rows, and then fails if it is told to.
type Emit[Row any] struct {
	Rows []Row
	Fail bool
	Out  tez.Out[tez.Nothing, Row]
}

func (p *Emit[Row]) Run(*tez.Task) error {
	for _, row := range p.Rows {
		p.Out.Write(tez.Nothing{}, row)
	}
	if p.Fail {
		return errors.New("told to fail")
	}
	return nil
}

// Print writes each row as JSON.
type Print[Row any] struct {
	In    tez.In[tez.Nothing, Row]
	Lines tez.Out[string, tez.Nothing]
}

func (p *Print[Row]) Run(*tez.Task) error {
	for _, row := range p.In.All() {
		p.Lines.Write(asJSON(row), tez.Nothing{})
	}
	return nil
}

func asJSON(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func runLocally(t *testing.T, dag *tez.DAG, options ...tez.RunOption) (result tez.Result, report string, err error) {
	var text strings.Builder
	result, err = tez.Run(context.WithoutCancel(t.Context()), dag, append(options, tez.Local(true), tez.ReportTo(&text))...)
	return result, text.String(), err
}

type (
	sink[Row any]   func(*tez.DAG, tez.Producer[tez.Nothing, Row], string, ...tez.SinkOption)
	source[Row any] func(*tez.DAG, *tez.In[tez.Nothing, Row], string, ...tez.SourceOption)
)

func emit[Row any](t *testing.T, p *Emit[Row], write sink[Row], dir string, options ...tez.SinkOption) error {
	tez.Init(p)
	dag := tez.NewDAG("emit")
	dag.Vertex("Emit", p)
	write(dag, &p.Out, dir, options...)
	_, _, err := runLocally(t, dag)
	return err
}

// printed returns the rows of a source as sorted lines of JSON.
func printed[Row any](t *testing.T, read source[Row], path string, options ...tez.SourceOption) ([]string, error) {
	p, dag, out := new(Print[Row]), tez.NewDAG("print"), filepath.Join(t.TempDir(), "out")
	tez.Init(p)
	dag.Vertex("Print", p)
	read(dag, &p.In, path, options...)
	tez.WriteText(dag, &p.Lines, out)
	if _, _, err := runLocally(t, dag); err != nil {
		return nil, err
	}
	return linesIn(t, out), nil
}

func linesIn(t *testing.T, dir string) (lines []string) {
	names, err := filepath.Glob(filepath.Join(dir, "part-*"))
	must(t, err)
	for _, name := range names {
		content, err := os.ReadFile(name)
		must(t, err)
		for line := range strings.Lines(string(content)) {
			lines = append(lines, strings.TrimSuffix(line, "\n"))
		}
	}
	slices.Sort(lines)
	return lines
}

func wantRows[Row any](t *testing.T, read source[Row], path string, want []Row, options ...tez.SourceOption) {
	t.Helper()
	got, err := printed(t, read, path, options...)
	must(t, err)
	var lines []string
	for _, row := range want {
		lines = append(lines, asJSON(row))
	}
	slices.Sort(lines)
	if !slices.Equal(got, lines) {
		t.Errorf("got %d rows:\n%.2000s\nwant %d:\n%.2000s", len(got), strings.Join(got, "\n"), len(lines), strings.Join(lines, "\n"))
	}
}
