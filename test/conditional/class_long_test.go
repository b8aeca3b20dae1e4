//go:build long

package conditional

import (
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/tez"
)

// javaClass builds a user's jar, and returns the kind of control vertex that uses it.
func javaClass(t *testing.T) kind {
	classes, jar := t.TempDir(), filepath.Join(t.TempDir(), "my chooser.jar")
	for _, command := range [][]string{
		{"javac", "-cp", "../../internal/container/jars/conditional.jar", "-d", classes, "testdata/ByRecords.java"},
		{"jar", "cf", jar, "-C", classes, "."},
	} {
		if output, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	return func(upstream string, below int64, then, otherwise string) tez.Control {
		return tez.ByJavaClass("ByRecords", fmt.Sprintf("%s %d %s %s", upstream, below, then, otherwise), jar)
	}
}

func TestJavaClassOnYARN(t *testing.T) {
	c := minicluster.Shared(t)
	class, run := javaClass(t), runnerOf(t, c, newSession(t, c, io.Discard))
	run("after a rule", kind(rule).belowLimit) // so the jar comes to an AM that is running
	class.runAll("class", run)
	for says, control := range map[string]tez.Control{
		"the class ByRecords failed: java.lang.IllegalArgumentException: no idea of Down": class("Down", 5, "A", "B"),
		`the choice "C" is not one of the branches A, B`:                                  class("Up", 5, "C", "B"),
		"the class Missing failed":                                                        tez.ByJavaClass("Missing", ""),
	} {
		run("failure", func(j job) {
			j.fork(&numbers{Count: 4}, control)
			j.fail(says)
		})
	}
}
