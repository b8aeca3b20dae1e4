//go:build versions

package versions

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/admin"
	"github.com/tezling/tezling/internal/admin/explain"
	"github.com/tezling/tezling/internal/container/protocol"
	"github.com/tezling/tezling/internal/site/findings"
	"github.com/tezling/tezling/internal/site/sites"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

const apacheVersion, vendorVersion = "0.10.2", "0.10.2-vendor-18"

// repackage returns a copy of Apache's jars under a vendor's version, in which one class
// of a module is compiled from another source.
func repackage(t *testing.T, module, class, source string) (jars string) {
	jars, work := t.TempDir(), t.TempDir()
	must(t, os.CopyFS(jars, os.DirFS(jarsOf(t, apacheVersion))))
	run := func(command ...string) string {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Dir = work
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%q: %v\n%s", command, err, output)
		}
		return strings.TrimSpace(string(output))
	}
	jarOf := func(module, version string) string { return filepath.Join(jars, module+"-"+version+".jar") }

	script, err := filepath.Abs("../../scripts/minicluster.sh")
	must(t, err)
	must(t, os.WriteFile(filepath.Join(work, class+".java"), []byte(source), 0o644))
	run("javac", "-proc:none", "-cp", run(script, "classpath"), "-d", "classes", class+".java")
	run("jar", "-uf", jarOf(module, apacheVersion), "-C", "classes", ".")
	for _, module := range []string{"tez-api", "tez-dag"} {
		name := module + "-version-info.properties"
		must(t, os.WriteFile(filepath.Join(work, name), []byte("version="+vendorVersion+"\n"), 0o644))
		run("jar", "-uf", jarOf(module, apacheVersion), name)
	}
	for _, module := range []string{"tez-api", "tez-common", "tez-dag", "tez-mapreduce", "tez-runtime-internals", "tez-runtime-library"} {
		must(t, os.Rename(jarOf(module, apacheVersion), jarOf(module, vendorVersion)))
	}
	return jars
}

// diagnose returns what doctor says of the site's Tez.
func (s site) diagnose(t *testing.T) findings.Finding {
	loaded, err := sites.Load(minicluster.Shared(t).ConfDir(), "", []string{"tez.lib.uris=" + s.settings["tez.lib.uris"]})
	must(t, err)
	diagnosis, err := (&admin.Site{Site: loaded}).Doctor(t.Context())
	must(t, err)
	return diagnosis.Findings[slices.IndexFunc(diagnosis.Findings, func(f findings.Finding) bool { return f.Check == "tez" })]
}

// A counter in front of Apache's moves every ordinal.
func TestVendorWithOwnCounters(t *testing.T) {
	apache, err := protocol.FindRelease(jarsOf(t, apacheVersion), "*")
	must(t, err)
	source := "package org.apache.tez.common.counters; public enum TaskCounter { VENDORS_OWN, " + strings.Join(apache.TaskCounters, ", ") + " }"
	s := install(t, vendorVersion, repackage(t, "tez-api", "TaskCounter", source))
	if found := s.diagnose(t); found.Status != findings.OK || !strings.Contains(found.Message, vendorVersion) {
		t.Errorf("doctor says %+v", found)
	}
	s.matchesTheJVM(t)
}

// ownContext sends a field that Apache's class lacks. An AM with it cannot read Go's calls.
const ownContext = `package org.apache.tez.common;

import java.io.*;
import org.apache.hadoop.io.*;

public class ContainerContext implements Writable {
  private String containerIdentifier;
  private int zone;

  public ContainerContext() {}
  public ContainerContext(String id) { containerIdentifier = id; }
  public String getContainerIdentifier() { return containerIdentifier; }

  public void write(DataOutput out) throws IOException {
    Text.writeString(out, containerIdentifier);
    out.writeInt(zone);
  }

  public void readFields(DataInput in) throws IOException {
    containerIdentifier = Text.readString(in);
    zone = in.readInt();
  }
}`

func TestVendorWithOwnProtocolStaysOnTheJVM(t *testing.T) {
	const difference = `ContainerContext has ".zone writeInt }" where Apache's has`
	s := install(t, vendorVersion, repackage(t, "tez-runtime-internals", "ContainerContext", ownContext))
	if found := s.diagnose(t); found.Status != findings.Failed || !strings.Contains(found.Message, difference) {
		t.Errorf("doctor says %+v", found)
	}
	got := s.run(t, minicluster.Tezling, nil)
	must(t, got.RanOn(minicluster.JVM))
	var logs explain.Logs
	for _, container := range got.Tasks {
		must(t, logs.ReadPath(container.LogDir))
	}
	reasons := logs.Explain().Containers
	if len(reasons) != 1 || reasons[0].Code != "TEZ_VERSION" || !strings.Contains(reasons[0].Reason, difference) {
		t.Errorf("explain says %+v", reasons)
	}
}
