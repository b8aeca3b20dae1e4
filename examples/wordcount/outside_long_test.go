//go:build long

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tezling/tezling/examples/internal/exampletest"
)

func TestBuildsInAnotherModule(t *testing.T) {
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	module := t.TempDir()
	for _, path := range []string{"main.go", "../../go.sum"} {
		content, err := os.ReadFile(path)
		if err == nil {
			err = os.WriteFile(filepath.Join(module, filepath.Base(path)), content, 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	const tezling = "github.com/tezling/tezling"
	for _, args := range [][]string{
		{"go", "mod", "init", "example.com/wordcount"},
		{"go", "mod", "edit", "-require=" + tezling + "@v0.0.0", "-replace=" + tezling + "=" + checkout},
		{"go", "build", "-mod=mod"},
		{"./wordcount", "--local", exampletest.File(t, "a b a\n"), "out"},
	} {
		command := exec.CommandContext(t.Context(), args[0], args[1:]...)
		command.Dir = module
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%q: %v\n%s", args, err, output)
		}
	}
	exampletest.WantLines(t, filepath.Join(module, "out"), "a\t2", "b\t1")
}
