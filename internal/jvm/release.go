package jvm

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/amwire"
	"github.com/tezling/tezling/internal/conf"
)

const (
	versionEntry  = "tez-api-version-info.properties"
	countersEntry = "org/apache/tez/common/counters/TaskCounter.class"
	maxEntrySize  = 1 << 20 // both entries are a few KiB
)

var versionLine = regexp.MustCompile(`(?m)^[ \t]*version[ \t]*[=:][ \t]*(\S+)`)

// errNotTezAPI marks a jar that only has the name, such as that of tez-api's tests.
var errNotTezAPI = errors.New("the jar is not tez-api: it has no class TaskCounter")

// Release is a supported release of Tez.
type Release struct {
	Version string
	// TaskCounters lists the enum TaskCounter, whose ordinals the AM expects.
	TaskCounters []string
}

// knownCounters returns a release's TaskCounter, or nil if it is not supported.
func knownCounters(version string) []string {
	switch version {
	case "0.10.0", "0.10.1", "0.10.2", "0.10.3", "0.10.4", "0.10.5":
		return amwire.TaskCounters
	case "0.9.2":
		later := []string{"WALL_CLOCK_MILLISECONDS", "APPROXIMATE_INPUT_RECORDS", "DATA_BYTES_VIA_EVENT"}
		return slices.DeleteFunc(slices.Clone(amwire.TaskCounters), func(name string) bool { return slices.Contains(later, name) })
	}
	return nil
}

// ReadRelease tells the release of a tez-api jar. It fails for one that is not
// supported, or whose counters are not those of the Apache release it names.
func ReadRelease(jar io.ReaderAt, size int64) (Release, error) {
	archive, err := zip.NewReader(jar, size)
	if err != nil {
		return Release{}, fmt.Errorf("the jar is damaged: %w", err)
	}
	class, err := readEntry(archive, countersEntry)
	if errors.Is(err, fs.ErrNotExist) {
		return Release{}, errNotTezAPI
	}
	if err != nil {
		return Release{}, err
	}
	properties, err := readEntry(archive, versionEntry)
	if err != nil {
		return Release{}, err
	}
	line := versionLine.FindSubmatch(properties)
	if line == nil {
		return Release{}, fmt.Errorf("%s names no version", versionEntry)
	}
	version := string(line[1])
	known := knownCounters(version)
	if known == nil {
		return Release{}, fmt.Errorf("tezling supports Tez 0.9.2 and 0.10.0 to 0.10.5, and this is Tez %.64q", version)
	}
	counters, err := enumConstants(class)
	if err != nil {
		return Release{}, fmt.Errorf("reading %s: %w", countersEntry, err)
	}
	if !slices.Equal(counters, known) {
		return Release{}, fmt.Errorf("this build of Tez %s has other task counters than the Apache release, so its protocol is unknown", version)
	}
	return Release{version, counters}, nil
}

func readEntry(archive *zip.Reader, name string) ([]byte, error) {
	// archive.Open would first sort all the names.
	i := slices.IndexFunc(archive.File, func(f *zip.File) bool { return f.Name == name })
	if i < 0 {
		return nil, fmt.Errorf("reading %s: %w", name, fs.ErrNotExist)
	}
	if archive.File[i].UncompressedSize64 > maxEntrySize {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, maxEntrySize>>20)
	}
	var data []byte
	entry, err := archive.File[i].Open()
	if err == nil {
		defer entry.Close()
		data, err = io.ReadAll(entry)
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", name, err)
	}
	return data, nil
}

// FindRelease tells the release of the first tez-api jar on the CLASSPATH of a
// container whose working directory is workDir. It opens no other jar.
func FindRelease(workDir, classpath string) (Release, error) {
	var found Release
	var foundAt string
	for path := range conf.ExpandClasspath(workDir, classpath) {
		// A wildcard's jars come in no fixed order, so all in the directory must agree.
		if foundAt != "" && filepath.Dir(path) != filepath.Dir(foundAt) {
			break
		}
		if name := strings.ToLower(filepath.Base(path)); !strings.HasPrefix(name, "tez-api") || !strings.HasSuffix(name, ".jar") {
			continue
		}
		release, err := releaseAt(path)
		switch {
		case errors.Is(err, errNotTezAPI):
		case err != nil:
			return Release{}, fmt.Errorf("%s: %w", path, err)
		case foundAt == "":
			found, foundAt = release, path
		case release.Version != found.Version:
			return Release{}, fmt.Errorf("%s holds both Tez %s and Tez %s: remove one", filepath.Dir(path), found.Version, release.Version)
		}
	}
	if foundAt == "" {
		return Release{}, errors.New("the version of Tez is unknown: there is no tez-api*.jar on the container's CLASSPATH")
	}
	return found, nil
}

func releaseAt(path string) (Release, error) {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return Release{}, errNotTezAPI // the JVM skips what it cannot reach
	}
	jar, err := os.Open(path)
	if err != nil {
		return Release{}, err
	}
	defer jar.Close()
	return ReadRelease(jar, info.Size())
}
