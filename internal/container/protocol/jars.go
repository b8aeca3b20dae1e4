package protocol

import (
	"archive/zip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/base/conf"
)

// The modules of Tez that hold its protocol. Each one's jar starts with its name.
const (
	api       = "tez-api"
	common    = "tez-common"
	internals = "tez-runtime-internals"
	library   = "tez-runtime-library"
	mapReduce = "tez-mapreduce"
)

var modules = []string{api, common, internals, library, mapReduce}

// maxEntrySize is far above the largest class that is read.
const maxEntrySize = 1 << 20

// moduleOf returns "" for a file that is not a jar of one of the modules.
func moduleOf(path string) string {
	name := strings.ToLower(filepath.Base(path))
	for _, module := range modules {
		if strings.HasPrefix(name, module) && strings.HasSuffix(name, ".jar") {
			return module
		}
	}
	return ""
}

// IsJar reports whether a file is one that [Jars.Add] wants.
func IsJar(path string) bool { return moduleOf(path) != "" }

// Jars gathers what tells a build of Tez from the jars of a class path. The zero
// value is empty.
type Jars struct {
	entries map[string]entry
	modules []string // those whose classes were found
	opened  []*os.File
}

// entry is a file in a jar.
type entry struct {
	*zip.File
	jar string
}

// Add reads the next jar of the class path. As for the JVM, an earlier one wins.
// The jar must stay readable while j is in use.
func (j *Jars) Add(path string, jar io.ReaderAt, size int64) error {
	archive, err := zip.NewReader(jar, size)
	if err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	module := moduleOf(path)
	wanted := entriesOf(module)
	for _, file := range archive.File {
		if !wanted[file.Name] {
			continue
		}
		if err := j.addEntry(path, file); err != nil {
			return err
		}
		if !slices.Contains(j.modules, module) {
			j.modules = append(j.modules, module)
		}
	}
	return nil
}

// Complete reports whether every module has been found.
func (j *Jars) Complete() bool { return len(j.modules) == len(modules) }

func entriesOf(module string) map[string]bool {
	names := map[string]bool{versionEntry: module == api, countersClass + ".class": module == api}
	for _, p := range parts {
		if p.module == module {
			names[p.path()+".class"] = true
		}
	}
	return names
}

func (j *Jars) addEntry(jar string, file *zip.File) error {
	if earlier, found := j.entries[file.Name]; found {
		// A wildcard's jars come in no fixed order, so all in one directory must agree.
		if filepath.Dir(earlier.jar) == filepath.Dir(jar) && earlier.CRC32 != file.CRC32 {
			return fmt.Errorf("%s and %s are different builds of Tez: remove one", earlier.jar, jar)
		}
		return nil
	}
	if j.entries == nil {
		j.entries = make(map[string]entry)
	}
	j.entries[file.Name] = entry{file, jar}
	return nil
}

// read returns the content of an entry.
func (j *Jars) read(name string) ([]byte, error) {
	e, found := j.entries[name]
	if !found {
		return nil, fmt.Errorf("%s is missing", name)
	}
	if e.UncompressedSize64 > maxEntrySize {
		return nil, fmt.Errorf("%s in %s is larger than the limit of %d MiB", name, e.jar, maxEntrySize>>20)
	}
	var content []byte
	r, err := e.Open()
	if err == nil {
		defer r.Close()
		content, err = io.ReadAll(r)
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s in %s: %w", name, e.jar, err)
	}
	return content, nil
}

func (j *Jars) class(name string) (*class, error) {
	content, err := j.read(name + ".class")
	if err != nil {
		return nil, err
	}
	c, err := parseClass(content)
	if err != nil {
		return nil, fmt.Errorf("reading the class %s: %w", name, err)
	}
	return c, nil
}

// OpenJars reads Tez's jars on the CLASSPATH of a container whose working directory
// is workDir. It opens no other jar. The caller must close the result.
func OpenJars(workDir, classpath string) (*Jars, error) {
	j, dir := new(Jars), ""
	for path := range conf.ExpandClasspath(workDir, classpath) {
		if j.Complete() && filepath.Dir(path) != dir {
			break
		}
		if !IsJar(path) {
			continue
		}
		dir = filepath.Dir(path)
		if err := j.addFile(path); err != nil {
			j.Close()
			return nil, err
		}
	}
	return j, nil
}

func (j *Jars) addFile(path string) error {
	info, _ := os.Stat(path)
	if info == nil || info.IsDir() {
		return nil // the JVM skips what it cannot reach
	}
	jar, err := os.Open(path)
	if err != nil {
		return err
	}
	j.opened = append(j.opened, jar)
	return j.Add(path, jar, info.Size())
}

// Close closes the files that [OpenJars] opened.
func (j *Jars) Close() {
	for _, file := range j.opened {
		_ = file.Close() // they were only read
	}
}
