package local

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/submit/plan"
)

func TestEachAttemptStartsWithOnlyTheShippedFiles(t *testing.T) {
	r := newRig(t, 1)
	r.dag.Files = []plan.File{{Name: "shipped", Path: "isolation_test.go"}}
	r.last(3, nil)
	r.work["last"] = func(t task) error {
		entries, err := os.ReadDir(t.WorkDir)
		for _, entry := range entries {
			t.write(entry.Name())
		}
		return errors.Join(err, os.MkdirAll(filepath.Join(t.WorkDir, "left", "over"), 0o700), os.Remove(filepath.Join(t.WorkDir, "shipped")))
	}
	expect(t, r.parts(), []string{"shipped", "shipped", "shipped"})
}

// hugeFile takes no room on the disk, and minutes to read.
func hugeFile(t *testing.T) string {
	name := filepath.Join(writeTree(t, map[string]string{"huge": ""}), "huge")
	if err := os.Truncate(name, 100<<30); err != nil {
		t.Fatal(err)
	}
	return name
}

func (r *rig) read(format, pattern string, settings map[string]string) {
	source, err := r.runner.Site().FileSource("in", format, []string{"file:" + pattern}, settings)
	if err != nil {
		r.Fatal(err)
	}
	r.last(plan.Undecided, nil).Sources = []plan.Source{source}
}

const nLineInput = "org.apache.hadoop.mapred.lib.NLineInputFormat"

func TestLongPreparationsHeedCancellation(t *testing.T) {
	// Twenty levels of four links make 4^20 paths.
	maze := t.TempDir()
	for range 20 {
		next := maze
		maze = t.TempDir()
		for _, name := range []string{"a", "b", "c", "d"} {
			if err := os.Symlink(next, filepath.Join(maze, name)); err != nil {
				t.Fatal(err)
			}
		}
	}
	for name, prepare := range map[string]func(*rig){
		"matching": func(r *rig) { r.read(plan.TextInput, maze+strings.Repeat("/*", 20)+"/none", nil) },
		"listing": func(r *rig) {
			r.read(plan.TextInput, maze, map[string]string{"mapreduce.input.fileinputformat.input.dir.recursive": "true"})
		},
		"counting lines": func(r *rig) { r.read(nLineInput, hugeFile(r.T), nil) },
		"shipping": func(r *rig) {
			r.last(1, nil)
			r.dag.Files = []plan.File{{Name: "archive", Path: endlessTar(r.T), Archive: true}}
		},
		"running tasks": func(r *rig) { r.last(1_000_000, nil) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 2)
			prepare(r)
			ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
			defer cancel()
			start := time.Now()
			_, err := r.runner.Run(ctx, &r.dag, nil)
			if !errors.Is(err, context.DeadlineExceeded) || time.Since(start) > 10*time.Second {
				t.Errorf("the run ended with %v after %v", err, time.Since(start))
			}
		})
	}
}

// endlessTar returns a named pipe that never brings the archive's first byte.
func endlessTar(t *testing.T) string {
	name := filepath.Join(t.TempDir(), "endless.tar")
	if err := syscall.Mkfifo(name, 0o600); err != nil {
		t.Fatal(err)
	}
	writer, err := os.OpenFile(name, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = writer.Close() })
	return name
}

func TestTooManySplitsAreRefused(t *testing.T) {
	lines := writeTree(t, map[string]string{"lines": strings.Repeat("\n", plan.MaxTasks+1)})
	for format, input := range map[string]string{plan.TextInput: hugeFile(t), nLineInput: lines} {
		r := newRig(t, 2)
		r.read(format, input, map[string]string{"mapreduce.input.fileinputformat.split.maxsize": "1"})
		if _, err := r.run(); err == nil || !strings.Contains(err.Error(), "limit of 1000000 splits") {
			t.Errorf("%s gives %v", format, err)
		}
	}
}
