package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// streamHere runs a local job in a new directory of files that each hold their own
// name. It returns the exit code, and the output's sorted words or else the error.
func streamHere(t *testing.T, files []string, args ...string) (code int, result string) {
	t.Chdir(t.TempDir())
	for _, name := range files {
		if err := os.WriteFile(name, []byte(name+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var stderr strings.Builder
	args = slices.Concat([]string{"stream", "--local", "--quiet", "--output", "out"}, args)
	code = run(args, console{}, &stderr)
	if code != exitOK {
		return code, stderr.String()
	}
	parts, _ := filepath.Glob("out/part-*")
	var words []string
	for _, part := range parts {
		content, err := os.ReadFile(part)
		if err != nil {
			t.Fatal(err)
		}
		words = append(words, strings.Fields(string(content))...)
	}
	slices.Sort(words)
	return code, strings.Join(words, " ")
}

func TestLocalPatternsAndLimits(t *testing.T) {
	files := []string{"log-1", "log_2", "log.3", "_hidden"}
	for _, test := range []struct {
		args []string
		code int
		says string
	}{
		{[]string{"--input", "log[-_]*"}, exitOK, "log-1 log_2"},
		{[]string{"--input", "log*4"}, exitInput, "log*4 matches nothing"},
		{[]string{"-input", "log-1"}, exitInput, "-input is Hadoop's spelling; write --input"},
		{[]string{"--input", "*hidden"}, exitInput, "is hidden"},
		{[]string{"--input", "log[1"}, exitInput, "has no ]"},
		{[]string{"--input", strings.Repeat("{a,b}", 30)}, exitInput, "limit of 1000000 choices"},
		{[]string{"--input", "log-1", "--reducers", "2147483647"}, exitInput, "limit of 1000000"},
		{[]string{"--input", "log-1", "-Dmapreduce.job.reduces=1000001"}, exitInput, "limit of 1000000"},
	} {
		t.Run(fmt.Sprintf("%.40s", test.args), func(t *testing.T) {
			code, result := streamHere(t, files, append(test.args, "--mapper", "cat")...)
			if code != test.code || !strings.Contains(result, test.says) || code == exitOK && result != test.says {
				t.Errorf("got exit code %d and %q; want %d and %q", code, result, test.code, test.says)
			}
			if _, err := os.Stat("out"); code != exitOK && err == nil {
				t.Error("the job was started")
			}
		})
	}
}

func TestLocalTasksShareNoDirectory(t *testing.T) {
	_, got := streamHere(t, strings.Fields("a b c d e f"), "--input", "?", "--mapper", "sh -c 'cat >>buffer; cat buffer'")
	if want := "a b c d e f"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLocalRunKeepsTheUmask(t *testing.T) {
	before := syscall.Umask(0o077)
	_, got := streamHere(t, []string{"a"}, "--input", "a", "--mapper", "cat", "--reducer", "sh -c 'cat; umask'")
	if after := syscall.Umask(before); after != 0o077 || got != "0077 a" {
		t.Errorf("the umask 077 became %03o, and the reducer printed %q", after, got)
	}
}
