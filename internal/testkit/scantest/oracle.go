package scantest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// Oracle runs the commands of a package's testdata/Oracle.java.
func Oracle(t testing.TB, commands ...string) string {
	t.Helper()
	classpath := minicluster.Classpath(t)
	classpath = minicluster.Jars(t, "scripts/hive/pom.xml") + "/*:" + classpath
	java := "java"
	if home := os.Getenv("JAVA_HOME"); home != "" {
		java = filepath.Join(home, "bin", "java")
	}
	options := []string{"-Xmx512m", "-XX:+UseSerialGC", "-Dminicluster.log.level=ERROR"}
	for _, name := range []string{"net", "util", "util.concurrent.atomic"} {
		options = append(options, "--add-opens=java.base/java."+name+"=ALL-UNNAMED")
	}
	if _, ok := t.(*testing.T); ok {
		options = append(options, "-XX:TieredStopAtLevel=1")
	}
	classes := t.TempDir()
	compile := exec.CommandContext(t.Context(), java+"c", "-J-XX:TieredStopAtLevel=1", "-proc:none", "-cp", classpath, "-d", classes, "testdata/Oracle.java")
	if out, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	cmd := exec.CommandContext(t.Context(), java, append(options, "-cp", classes+":"+classpath, "Oracle")...)
	var stderr strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(commands, "\n")), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, &stderr)
	}
	return string(out)
}
