package conf

import (
	"archive/zip"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// homeJars gives the name prefixes of the jars in which Hadoop ships each file.
// Only those are opened, since a classpath has hundreds.
var homeJars = map[string][]string{
	"core-default.xml":     {"hadoop-common"},
	"hdfs-default.xml":     {"hadoop-hdfs"},
	"hdfs-rbf-default.xml": {"hadoop-hdfs-rbf"},
	"mapred-default.xml":   {"hadoop-mapreduce-client-core"},
	"yarn-default.xml":     {"hadoop-yarn-api", "hadoop-yarn-common"},
}

// shadedJar holds the files of every module.
const shadedJar = "hadoop-client-api"

// classpath finds resources as the JVM's class loader does.
type classpath struct {
	workDir  string
	entries  []string
	expanded func() []string // entries, with each wildcard replaced by its jars
}

func newClasspath(workDir string, entries []string) *classpath {
	p := &classpath{workDir: workDir}
	for _, entry := range entries {
		p.entries = append(p.entries, p.resolve(entry))
	}
	p.expanded = sync.OnceValue(func() []string { return slices.Collect(p.expand) })
	return p
}

func (p *classpath) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.workDir, path)
}

// ExpandClasspath yields the entries of a CLASSPATH as a JVM started in workDir
// sees them, with each wildcard replaced by its jars. It lists a directory only
// when it gets there.
func ExpandClasspath(workDir, classpath string) iter.Seq[string] {
	return newClasspath(workDir, strings.Split(classpath, ":")).expand
}

func (p *classpath) expand(yield func(string) bool) {
	for _, entry := range p.entries {
		if filepath.Base(entry) != "*" {
			if !yield(entry) {
				return
			}
			continue
		}
		dir := filepath.Dir(entry)
		children, _ := os.ReadDir(dir) // the JVM skips what it cannot list
		for _, child := range children {
			if isJar(child.Name()) && !yield(filepath.Join(dir, child.Name())) {
				return
			}
		}
	}
}

func isJar(name string) bool {
	return strings.HasSuffix(name, ".jar") || strings.HasSuffix(name, ".JAR")
}

// document is the content of a file, and where it came from.
type document struct {
	origin string
	data   []byte
}

// find returns the first resource called name, or nil. It looks in directories
// and, for Hadoop's own files, in their home jars.
func (p *classpath) find(name string) (*document, error) {
	homes, stock := homeJars[name]
	entries := p.entries
	if stock {
		entries = p.expanded()
	}
	for _, entry := range entries {
		var doc *document
		var err error
		switch {
		case !isJar(entry):
			doc, err = readFile(filepath.Join(entry, name))
		case stock && isHome(filepath.Base(entry), homes):
			doc, err = readFromJar(entry, name)
		}
		if doc != nil || err != nil {
			return doc, err
		}
	}
	return nil, nil
}

// isHome accepts MODULE.jar and MODULE-VERSION.jar, but not MODULE-client.jar.
func isHome(jar string, modules []string) bool {
	isModule := func(module string) bool {
		rest, ok := strings.CutPrefix(jar, module)
		return ok && (rest == ".jar" || rest[0] == '-' && '0' <= rest[1] && rest[1] <= '9')
	}
	return isModule(shadedJar) || slices.ContainsFunc(modules, isModule)
}

// readFile returns nil if there is no such file.
func readFile(path string) (*document, error) {
	if !exists(path) {
		return nil, nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := readLimited(f)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	return &document{path, data}, nil
}

// exists is Java's File.exists: a path that cannot be reached is not there.
func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// readFromJar returns nil if there is no such jar or entry.
func readFromJar(jar, name string) (*document, error) {
	if !exists(jar) {
		return nil, nil
	}
	archive, err := zip.OpenReader(jar)
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", jar, err)
	}
	defer archive.Close()
	i := slices.IndexFunc(archive.File, func(f *zip.File) bool { return f.Name == name })
	if i < 0 {
		return nil, nil
	}
	doc := &document{origin: jar + "!/" + name}
	entry, err := archive.File[i].Open()
	if err == nil {
		defer entry.Close()
		doc.data, err = readLimited(entry)
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", doc.origin, err)
	}
	return doc, nil
}
