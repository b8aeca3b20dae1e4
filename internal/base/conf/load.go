package conf

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// hadoopFiles are the files that every Configuration of a Java task holds, in
// the order in which TezChild initializes the classes that add them. Tez's own
// site file is not among them: it reaches a task through tez-conf.pb.
var hadoopFiles = []string{
	"core-default.xml", "core-site.xml", "hadoop-site.xml",
	"mapred-default.xml", "mapred-site.xml",
	"yarn-default.xml", "yarn-site.xml",
	"hdfs-default.xml", "hdfs-rbf-default.xml", "hdfs-site.xml", "hdfs-rbf-site.xml",
}

// Load returns the settings of a container whose working directory is dir,
// given its CLASSPATH and its -D options. It opens no jar: see [Conf.Preload]
// and [Conf.Early].
func Load(dir string, classpath string, properties map[string]string) (*Conf, error) {
	c, err := loadFiles(newClasspath(dir, strings.Split(classpath, ":")), hadoopFiles)
	if err != nil {
		return nil, err
	}
	c.properties = maps.Clone(properties)
	path := filepath.Join(dir, "tez-conf.pb")
	message, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("reading the job's settings: %w", err)
	}
	pairs, err := decodePairs(message)
	if err != nil {
		return nil, fmt.Errorf("reading the job's settings: %s is damaged: %w", path, err)
	}
	// Java reads this file before it has learnt most deprecations, so a current
	// name wins over an old one wherever it stands.
	var old []pair
	for _, p := range pairs {
		if currentName(p.key) != p.key {
			old = append(old, p)
		}
	}
	pairs = slices.DeleteFunc(pairs, func(p pair) bool { return currentName(p.key) != p.key })
	c.setAll(append(old, pairs...))
	return c, nil
}

// LoadDirs returns a client's settings: Hadoop's site files and tez-site.xml,
// each from the first directory that has it. Empty names are skipped, so unset
// environment variables may be passed.
func LoadDirs(dirs ...string) (*Conf, error) {
	dirs = slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return dir == "" })
	return loadFiles(newClasspath(".", dirs), append(slices.Clone(hadoopFiles), "tez-site.xml"))
}

// WithResource returns a copy of c that also holds an XML file of its classpath,
// as the last of its files. A missing file adds nothing.
func (c *Conf) WithResource(name string) (*Conf, error) {
	if c.path == nil {
		return Over(c), nil
	}
	return c.withFileOf(c.path, name)
}

// WithFile is [Conf.WithResource] for a file anywhere on this machine.
func (c *Conf) WithFile(name string) (*Conf, error) {
	return c.withFileOf(newClasspath(".", []string{filepath.Dir(name)}), filepath.Base(name))
}

func (c *Conf) withFileOf(path *classpath, name string) (*Conf, error) {
	added, err := loadFiles(path, []string{name})
	if err != nil {
		return nil, err
	}
	with := Over(c)
	with.files = slices.Concat(with.files, added.files)
	return with, nil
}

func loadFiles(path *classpath, names []string) (*Conf, error) {
	c := &Conf{path: path}
	for _, name := range names {
		f := file{
			name:  name,
			stock: strings.HasSuffix(name, "-default.xml"),
			read:  sync.OnceValues(func() (*resource, error) { return readResource(path, name) }),
		}
		if !f.stock {
			if _, err := f.read(); err != nil {
				return nil, err
			}
		}
		c.files = append(c.files, f)
	}
	return c, nil
}

// file is one XML resource, parsed on first use. A missing file is empty.
type file struct {
	name  string
	stock bool // one of Hadoop's *-default.xml
	read  func() (*resource, error)
}

// files apply in order: a later one wins unless an earlier one said final.
type files []file

func (fs files) lookup(key string) (value string, ok bool, err error) {
	// Hadoop has no defaults for these, and they are most of what a task asks for.
	ours := strings.HasPrefix(key, "tez.") || strings.HasPrefix(key, "tezling.")
	for _, f := range fs {
		if f.stock && ours {
			continue
		}
		r, err := f.read()
		if err != nil {
			return "", false, err
		}
		s := r.settings[key]
		if s.hasValue {
			value, ok = s.value, true
		}
		if s.final {
			break
		}
	}
	return value, ok, nil
}
