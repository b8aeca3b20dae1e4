package local

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tezling/tezling/internal/conf"
)

// localPath returns the name on this machine of a qualified path.
func localPath(qualified string) (string, error) {
	name, ok := strings.CutPrefix(qualified, "file:")
	if !ok || !strings.HasPrefix(name, "/") || strings.HasPrefix(name, "//") && !strings.HasPrefix(name, "///") {
		return "", fmt.Errorf("%s is not on this machine, and a local run has only local files", qualified)
	}
	return filepath.Clean(name), nil
}

func hidden(name string) bool { return strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".") }

type file struct {
	path string
	size int64
}

// lister finds the files of a source as FileInputFormat does.
type lister struct {
	recursive, skipDirs bool
	mapFiles            bool // a directory stands for the file "data" in it
	files               []file
}

func listFiles(patterns []string, format string, settings *conf.Conf) ([]file, error) {
	const key = "mapreduce.input.fileinputformat.input.dir."
	l := lister{
		recursive: settings.Bool(key+"recursive", false),
		skipDirs:  settings.Bool(key+"nonrecursive.ignore.subdirs", false),
		mapFiles:  strings.Contains(format, ".SequenceFile"),
	}
	if filter := settings.Trimmed("mapreduce.input.pathFilter.class", ""); filter != "" {
		return nil, fmt.Errorf("the path filter %s needs a Tez AM", filter)
	}
	for _, qualified := range patterns {
		pattern, err := localPath(qualified)
		if err != nil {
			return nil, err
		}
		matches, err := glob(pattern)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", qualified, err)
		}
		found := false
		for _, match := range matches {
			if hidden(filepath.Base(match)) {
				continue
			}
			found = true
			if err := l.add(match, true); err != nil {
				return nil, err
			}
		}
		switch {
		case len(matches) == 0:
			return nil, fmt.Errorf("%s: %w", qualified, fs.ErrNotExist)
		case !found:
			return nil, fmt.Errorf("%s is hidden: Hadoop reads no name that starts with _ or a dot", qualified)
		}
	}
	return l.files, nil
}

func (l *lister) add(path string, named bool) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !named: // a broken link, which Hadoop does not list
		return nil
	case err != nil:
		return err
	case info.Mode().IsRegular():
		l.files = append(l.files, file{path, info.Size()})
		return nil
	case !info.IsDir():
		return fmt.Errorf("%s is a pipe or a device, and cannot be split; save it to a file", path)
	case named || l.recursive:
		return l.addEntries(path)
	case l.skipDirs:
		return nil
	case l.mapFiles:
		return l.add(filepath.Join(path, "data"), true)
	}
	return fmt.Errorf("%s is a directory; to read it too, set mapreduce.input.fileinputformat.input.dir.recursive=true", path)
}

func (l *lister) addEntries(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if err == nil && !hidden(entry.Name()) {
			err = l.add(filepath.Join(dir, entry.Name()), false)
		}
	}
	return err
}
