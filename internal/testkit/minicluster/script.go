// Package minicluster runs real Tez and Hadoop for tests, the demo and the
// benchmark, by way of scripts/minicluster.sh. It needs Linux, a JDK and Maven.
//
// [Java] runs a class with Tez's jars and no cluster, as an oracle for formats.
// A [Cluster] runs whole jobs on either runtime, and reports what the Tez AM
// and the operating system saw of them.
package minicluster

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// javaTimeout leaves room for Maven's first download.
const javaTimeout = 10 * time.Minute

// Java runs a main class with Tez's and Hadoop's jars, but no cluster, and
// returns its standard output. A class under scripts/cluster/src is compiled
// when needed. The test fails if the class does, and is skipped under -short.
func Java(t testing.TB, stdin []byte, class string, args ...string) []byte {
	t.Helper()
	return runJava(t, script, stdin, class, args)
}

// Java is [Java] for a client of the cluster.
func (c *Cluster) Java(t testing.TB, stdin []byte, class string, args ...string) []byte {
	t.Helper()
	client := func(ctx context.Context, args ...string) *exec.Cmd {
		return script(ctx, append([]string{"run", c.Dir}, args[1:]...)...)
	}
	return runJava(t, client, stdin, class, args)
}

// HiveJava is [Java] for a class under scripts/hive/src, with Hive's jars too.
func HiveJava(t testing.TB, stdin []byte, class string, args ...string) []byte {
	t.Helper()
	return runJava(t, hiveScript, stdin, class, args)
}

func runJava(t testing.TB, script func(context.Context, ...string) *exec.Cmd, stdin []byte, class string, args []string) []byte {
	t.Helper()
	if testing.Short() {
		t.Skip("needs Java")
	}
	ctx, cancel := context.WithTimeout(t.Context(), javaTimeout)
	defer cancel()
	cmd := script(ctx, append([]string{"java", class}, args...)...)
	cmd.Stdin = bytes.NewReader(stdin)
	out, err := output(cmd)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// OptimizeJava gives a benchmark's calls of [Java] the C2 compiler and the parallel
// collector, in place of the options for a quick start.
func OptimizeJava(b *testing.B) {
	b.Setenv("JAVA_OPTS", "-XX:TieredStopAtLevel=4 -XX:-UseSerialGC -XX:+UseParallelGC")
}

// Jars returns a directory with the dependencies of a Maven project, which is
// named from the module's root. Each property is a -Dkey=value.
func Jars(t testing.TB, pom string, properties ...string) string {
	t.Helper()
	out, err := output(script(t.Context(), append([]string{"fetch", filepath.Join(moduleRoot(), pom)}, properties...)...))
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSuffix(string(out), "\n")
}

// moduleRoot is the nearest directory with the cluster's script, from the
// working directory up. Source paths would not survive -trimpath.
var moduleRoot = sync.OnceValue(func() string {
	start, _ := os.Getwd()
	for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, scriptPath)); err == nil {
			return dir
		}
	}
	return start
})

const scriptPath = "scripts/minicluster.sh"

func script(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(moduleRoot(), scriptPath), args...)
	cmd.WaitDelay = time.Second
	return cmd
}

// output runs cmd and returns its standard output. An error carries all of its
// standard error.
func output(cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, &stderr)
	}
	return out, nil
}
