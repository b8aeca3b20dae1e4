package main

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/tezling/tezling/examples/internal/exampletest"
)

func TestWordCount(t *testing.T) {
	in := exampletest.File(t, "to be or\r\nnot to\tbe\n\nλόγος")
	out := filepath.Join(t.TempDir(), "out")
	args, flags := os.Args, flag.CommandLine
	defer func() { os.Args, flag.CommandLine = args, flags }()
	os.Args, flag.CommandLine = []string{"wordcount", "--local", in, out}, flag.NewFlagSet("wordcount", flag.PanicOnError)
	main()
	exampletest.WantLines(t, out, "be\t2", "not\t1", "or\t1", "to\t2", "λόγος\t1")
}
