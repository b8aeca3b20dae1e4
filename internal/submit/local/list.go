package local

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/submit/paths"
	"github.com/tezling/tezling/internal/submit/plan"
)

// localPath returns the name on this machine of a qualified path.
func localPath(qualified string) (string, error) {
	name, ok := strings.CutPrefix(qualified, "file:")
	if !ok || !strings.HasPrefix(name, "/") || strings.HasPrefix(name, "//") && !strings.HasPrefix(name, "///") {
		return "", fmt.Errorf("%s is not on this machine, and a local run has only local files", qualified)
	}
	return filepath.Clean(name), nil
}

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

func listFiles(ctx context.Context, site paths.Files, patterns []string, format string, settings *conf.Conf) ([]file, error) {
	l := lister{
		recursive: settings.Bool(plan.RecursiveKey, false),
		skipDirs:  settings.Bool(plan.SkipDirsKey, false),
		mapFiles:  strings.Contains(format, ".SequenceFile"),
	}
	if filter := settings.Trimmed("mapreduce.input.pathFilter.class", ""); filter != "" {
		return nil, fmt.Errorf("the path filter %s needs a Tez AM", filter)
	}
	for _, qualified := range patterns {
		if _, err := localPath(qualified); err != nil {
			return nil, err
		}
		for match, err := range site.Inputs(ctx, qualified) {
			if err == nil {
				err = l.add(ctx, match, true)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return l.files, nil
}

func (l *lister) add(ctx context.Context, path string, named bool) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !named: // a broken link, which Hadoop does not list
		return nil
	case err != nil:
		return err
	case len(l.files) == plan.MaxTasks:
		return fmt.Errorf("it has more than a local run's limit of %d files", plan.MaxTasks)
	case info.Mode().IsRegular():
		l.files = append(l.files, file{path, info.Size()})
		return nil
	case !info.IsDir():
		return fmt.Errorf("%s is a pipe or a device, and cannot be split; save it to a file", path)
	case named || l.recursive:
		return l.addEntries(ctx, path)
	case l.skipDirs:
		return nil
	case l.mapFiles:
		return l.add(ctx, filepath.Join(path, "data"), true)
	}
	return plan.NestedDirError(path)
}

func (l *lister) addEntries(ctx context.Context, dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if err == nil && !paths.Hidden(entry.Name()) {
			err = l.add(ctx, filepath.Join(dir, entry.Name()), false)
		}
	}
	return err
}
