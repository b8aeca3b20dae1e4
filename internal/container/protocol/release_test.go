package protocol

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/container/jars"
	"github.com/tezling/tezling/internal/wire/amwire"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// apacheClasspath holds the mini cluster's Tez and Hadoop.
func apacheClasspath(t testing.TB) string {
	if testing.Short() {
		t.Skip("needs Tez's jars")
	}
	classpath, err := exec.Command("../../../scripts/minicluster.sh", "classpath").Output()
	must(t, err)
	return strings.TrimSpace(string(classpath))
}

func jarOf(t testing.TB, entries map[string][]byte) []byte {
	var jar bytes.Buffer
	w := zip.NewWriter(&jar)
	for name, content := range entries {
		entry, err := w.Create(name)
		must(t, err)
		_, err = entry.Write(content)
		must(t, err)
	}
	must(t, w.Close())
	return jar.Bytes()
}

// patch replaces text in the entry whose name ends in a suffix. In a class, that renames
// a constant, so the two must be of one length. With no text, it removes the entry.
type patch struct{ suffix, old, new string }

// repackage writes what is read of the jars to a directory, under a vendor's names.
func repackage(t *testing.T, from *Jars, dir string, p patch) {
	must(t, os.MkdirAll(dir, 0o755))
	for _, module := range modules {
		entries := make(map[string][]byte)
		for name, e := range from.entries {
			content, err := from.read(name)
			must(t, err)
			switch {
			case moduleOf(e.jar) != module:
			case p.suffix == "" || !strings.HasSuffix(name, p.suffix):
				entries[name] = content
			case p.old != "":
				entries[name] = bytes.ReplaceAll(content, []byte(p.old), []byte(p.new))
			}
		}
		must(t, os.WriteFile(filepath.Join(dir, module+"-1-vendor.jar"), jarOf(t, entries), 0o644))
	}
}

func TestReleaseGoesByTheProtocol(t *testing.T) {
	apache, err := OpenJars(".", apacheClasspath(t))
	must(t, err)
	defer apache.Close()
	find := func(p patch) (Release, error) {
		dir := t.TempDir()
		repackage(t, apache, dir, p)
		return FindRelease(dir, "*")
	}
	for p, want := range map[patch]string{
		{versionEntry, "\nversion=", "\nversion=0.10.2-amzn-18\nwas="}: "0.10.2-amzn-18",
		{".class", classMagic + "\x00\x00", classMagic + "\x00\x01"}:   "0.10.", // no checksum is known
		{suffix: versionEntry}:                                "(unnamed)",
		{"/TezEvent.class", "Unknown event", "Strange event"}: "0.10.",
	} {
		got, err := find(p)
		if err != nil || !strings.HasPrefix(got.Version, want) || !got.DataInEvents || !slices.Equal(got.TaskCounters, amwire.TaskCounters) {
			t.Errorf("%q gives %v, %v", p, got, err)
		}
	}
	got, err := find(patch{"/TaskCounter.class", "NUM_SPECULATIONS", "VENDORS_COUNTERS"})
	if err != nil || got.TaskCounters[0] != "VENDORS_COUNTERS" {
		t.Errorf("a vendor's counter gives %v, %v", got, err)
	}
	for p, want := range map[patch]string{
		{"/TezHeartbeatResponse.class", "writeLong", "writeChar"}:          `TezHeartbeatResponse has "writeChar .shouldDie writeBoolean" where Apache's has "writeLong `,
		{"/TezEvent.class", "readLong", "readByte"}:                        `TezEvent has "readByte `,
		{"/EventType.class", "INPUT_FAILED", "INPUT_MOVED_"}:               `EventType has "INPUT_MOVED__EVENT `,
		{"/FileSystemCounter.class", "WRITE_OPS", "OTHER_OPS"}:             `FileSystemCounter has "OTHER_OPS"`,
		{"$DataProto.class", "DATA_FIELD", "BLOB_FIELD"}:                   `DataProto has "BLOB=3 `,
		{"/CounterGroupFactory.class", "/TaskCounter", "/SiteCounter"}:     `CounterGroupFactory has "SiteCounter"`,
		{"/TezChild.class", "newTezChild", "newOwnChild"}:                  `TezChild has "run()`,
		{"/TezGroupedSplit.class", "writeInt", "writeUTF"}:                 `TezGroupedSplit has "writeUTF `,
		{".class", "writeBoolean", "writeBitmask"}:                         "more classes differ",
		{"/TaskSpec.class", classMagic, "text"}:                            "not a class file",
		{"/TaskSpec.class", classMagic, strings.Repeat("x", maxEntrySize)}: "limit of 1 MiB",
		{suffix: "/TaskSpec.class"}:                                        "TaskSpec.class is missing",
		{suffix: "/TaskCounter.class"}:                                     "TaskCounter.class is missing",
	} {
		if _, err := find(p); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %v, want %q", p, err, want)
		}
	}
}

func TestFindReleaseFollowsTheClasspath(t *testing.T) {
	apache, err := OpenJars(".", apacheClasspath(t))
	must(t, err)
	defer apache.Close()
	t.Chdir(t.TempDir())
	repackage(t, apache, "known", patch{})
	repackage(t, apache, "own", patch{"/TaskSpec.class", "writeInt", "writeUTF"})
	repackage(t, apache, "both", patch{})
	must(t, os.Link("own/tez-runtime-internals-1-vendor.jar", "both/tez-runtime-internals-2.jar"))
	must(t, os.Link("known/tez-api-1-vendor.jar", "known/tez-api.jar"))
	must(t, os.WriteFile("known/tez-api-1-tests.jar", jarOf(t, nil), 0o644))
	must(t, os.WriteFile("known/damaged.jar", nil, 0o644))
	must(t, os.WriteFile("tez-common.jar", nil, 0o644))
	const least = "known/tez-api.jar:known/tez-common-1-vendor.jar"
	for classpath, want := range map[string]string{
		":gone/*:gone/tez-api.jar:known/*:own/*":            "",
		least + ":known/tez-runtime-internals-1-vendor.jar": "",
		least:   "no tez-runtime-internals jar",
		"known": "no tez-api jar",
		"own/tez-runtime-internals-1-vendor.jar:known/*": "TaskSpec has",
		"both/*":    "remove one",
		"*:known/*": "tez-common.jar is damaged",
	} {
		_, err := FindRelease(".", classpath)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", classpath, err, want)
		}
	}
}

func FuzzLayouts(f *testing.F) {
	shim, err := zip.NewReader(bytes.NewReader(jars.Shim), int64(len(jars.Shim)))
	must(f, err)
	for _, name := range []string{"io/github/tezling/Replay.class", "io/github/tezling/HandOver.class"} {
		file, err := fs.ReadFile(shim, name)
		must(f, err)
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		c, err := parseClass(file)
		if err != nil {
			return
		}
		for _, p := range parts {
			l := p.layout(c)
			if p.check(l) == nil && !strings.Contains(knownLayouts, p.line(l)) {
				t.Errorf("accepted %s", p.line(l))
			}
		}
		for _, m := range c.methods {
			for opcode := range instructions(m.code) {
				if !slices.Contains(m.code, opcode) {
					t.Errorf("%s has no opcode %#x", m.name, opcode)
				}
			}
		}
	})
}

func FuzzJars(f *testing.F) {
	f.Add(jarOf(f, map[string][]byte{versionEntry: []byte("version=1"), countersClass + ".class": []byte(classMagic)}))
	f.Fuzz(func(t *testing.T, jar []byte) {
		var jars Jars
		for _, module := range modules {
			_ = jars.Add(module+".jar", bytes.NewReader(jar), int64(len(jar))) // a damaged one adds nothing
		}
		if release, err := jars.Release(); err == nil {
			t.Errorf("accepted %v", release)
		}
	})
}

func BenchmarkFindRelease(b *testing.B) {
	classpath := apacheClasspath(b)
	for b.Loop() {
		_, err := FindRelease(".", classpath)
		must(b, err)
	}
}
