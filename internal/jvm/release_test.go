package jvm

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/amwire"
)

// enumClass returns as much of a compiled enum as is read, with a constant that
// takes two places and a field that is not one of the enum's constants.
func enumClass(names []string) []byte {
	class := []byte(classMagic)
	put := func(values ...int) {
		for _, v := range values {
			class = binary.BigEndian.AppendUint16(class, uint16(v))
		}
	}
	put(0, 52, len(names)+3)
	class = append(class, tagLong, 0, 0, 0, 0, 0, 0, 0, 7)
	for _, name := range names {
		class = append(class, tagUTF8)
		put(len(name))
		class = append(class, name...)
	}
	put(0, 0, 0, 1, 0, len(names)+1)
	put(0x101A, 3, 0, 1, 0, 0, 2, 0)
	for i := range names {
		put(enumFlag|0x19, i+3, 0, 0)
	}
	return class
}

func jarOf(t testing.TB, entries map[string]string) []byte {
	var jar bytes.Buffer
	w := zip.NewWriter(&jar)
	for name, content := range entries {
		entry, err := w.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = entry.Write([]byte(content))
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return jar.Bytes()
}

func tezAPI(t testing.TB, version string, counters []string) []byte {
	return jarOf(t, map[string]string{
		versionEntry:  "# version=0\r\nbuildjavaversion=1.8\r\nversion=" + version + "\r\n",
		countersEntry: string(enumClass(counters)),
	})
}

func TestReadReleaseRefuses(t *testing.T) {
	swapped := slices.Clone(amwire.TaskCounters)
	swapped[3], swapped[4] = swapped[4], swapped[3]
	class := string(enumClass(amwire.TaskCounters))
	for _, c := range []struct {
		jar  []byte
		want string
	}{
		{tezAPI(t, "0.10.6", amwire.TaskCounters), `this is Tez "0.10.6"`},
		{tezAPI(t, "0.10.2-vendor-1", amwire.TaskCounters), `this is Tez "0.10.2-vendor-1"`},
		{tezAPI(t, "0.10.5", swapped), "other task counters"},
		{tezAPI(t, "0.9.2", amwire.TaskCounters), "other task counters"},
		{tezAPI(t, "", amwire.TaskCounters), "names no version"},
		{jarOf(t, map[string]string{countersEntry: class}), versionEntry},
		{jarOf(t, map[string]string{countersEntry: class[:len(class)-1], versionEntry: "version=0.10.5"}), countersEntry},
		{jarOf(t, map[string]string{countersEntry: strings.Repeat("x", maxEntrySize+1)}), "limit"},
		{jarOf(t, nil), "not tez-api"},
		{[]byte("text"), "damaged"},
	} {
		if _, err := ReadRelease(bytes.NewReader(c.jar), int64(len(c.jar))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got error %v, want one with %q", err, c.want)
		}
	}
}

func TestFindRelease(t *testing.T) {
	dir := t.TempDir()
	current, old := tezAPI(t, "0.10.5", amwire.TaskCounters), tezAPI(t, "0.9.2", knownCounters("0.9.2"))
	for name, jar := range map[string][]byte{
		"new/damaged.jar": nil, "new/tez-api-0.10.5-tests.jar": jarOf(t, nil), "new/tez-api-0.10.5.jar": current, "new/tez-api.jar": current,
		"old/tez-api.jar":    old,
		"both/tez-api-a.jar": current, "both/tez-api-b.jar": old,
		"next/tez-api.jar": tezAPI(t, "1.0.0", nil),
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, jar, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for classpath, want := range map[string]string{
		":*:gone/*:gone/tez-api.jar:new/*:old/*": "0.10.5",
		dir + "/old/tez-api.jar:new/*":           "0.9.2",
	} {
		got, err := FindRelease(dir, classpath)
		if err != nil || got.Version != want || !slices.Equal(got.TaskCounters, knownCounters(want)) {
			t.Errorf("%s: got %v, %v; want Tez %s", classpath, got, err, want)
		}
	}
	for classpath, want := range map[string]string{
		"new":          "no tez-api*.jar",
		"next/*:new/*": `next/tez-api.jar: tezling supports`,
		"both/*":       "both Tez 0.10.5 and Tez 0.9.2",
	} {
		if _, err := FindRelease(dir, classpath); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got error %v, want one with %q", classpath, err, want)
		}
	}
}

func FuzzEnumConstants(f *testing.F) {
	f.Add(enumClass([]string{"A", "B"}))
	f.Fuzz(func(t *testing.T, class []byte) {
		const fieldSize = 8
		if names, err := enumConstants(class); err == nil && len(names)*fieldSize > len(class) {
			t.Errorf("%d constants from %d bytes", len(names), len(class))
		}
	})
}

func FuzzReadRelease(f *testing.F) {
	f.Add(tezAPI(f, "0.10.5", amwire.TaskCounters))
	f.Fuzz(func(t *testing.T, jar []byte) {
		release, err := ReadRelease(bytes.NewReader(jar), int64(len(jar)))
		if err == nil && knownCounters(release.Version) == nil {
			t.Errorf("accepted Tez %q", release.Version)
		}
	})
}

// BenchmarkFindRelease reads the jars on CLASSPATH.
func BenchmarkFindRelease(b *testing.B) {
	classpath := os.Getenv("CLASSPATH")
	if classpath == "" {
		b.Skip("set CLASSPATH to the output of: scripts/minicluster.sh classpath")
	}
	for b.Loop() {
		if _, err := FindRelease(".", classpath); err != nil {
			b.Fatal(err)
		}
	}
}
