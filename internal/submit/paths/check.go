// Package paths looks at the files that a plan names, before any task runs.
package paths

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/filesys"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/submit/plan"
)

// Files is a client's way to the file systems that tasks will use.
type Files struct {
	*filesys.Set
	Settings *conf.Conf
}

// Check refuses a DAG with an input that matches nothing, an output that exists, a
// path that Go cannot reach, or too many tasks. It reports all of them together.
func (f Files) Check(ctx context.Context, dag *plan.DAG) error {
	var problems []error
	owners := make(map[string]string) // of output directories; the members of a group share one
	for _, v := range dag.Vertices {
		if v.Parallelism > plan.MaxTasks {
			problems = append(problems, fmt.Errorf("vertex %s has %d tasks, more than the limit of %d", v.Name, v.Parallelism, plan.MaxTasks))
		}
		for _, source := range v.Sources {
			for _, input := range source.Paths {
				if err := f.checkInput(ctx, input, source.Flat); err != nil {
					problems = append(problems, fmt.Errorf("vertex %s: %w", v.Name, err))
				}
			}
		}
		for _, sink := range v.Sinks {
			if _, seen := owners[sink.Path]; seen || sink.Path == "" {
				continue
			}
			owners[sink.Path] = v.Name
			if err := f.checkOutput(ctx, sink.Path); err != nil {
				problems = append(problems, fmt.Errorf("vertex %s: %w", v.Name, err))
			}
		}
	}
	return errors.Join(problems...)
}

// checkInput stops at the first match. The rest is for whoever computes the splits.
func (f Files) checkInput(ctx context.Context, input string, flat bool) error {
	system, _ := vfs.SplitPath(input)
	if strings.Contains(input, "${") { // only the AM knows what its variables stand for
		return f.stat(ctx, system+"/")
	}
	for match, err := range f.Inputs(ctx, input) {
		if err == nil && flat {
			err = f.checkFlat(ctx, system+match)
		}
		return err
	}
	return nil
}

func (f Files) checkFlat(ctx context.Context, input string) error {
	entries, err := f.List(ctx, f.Settings, input)
	for _, entry := range entries {
		if entry.Mode.IsDir() && !Hidden(path.Base(entry.Path)) {
			return plan.NestedDirError(entry.Path)
		}
	}
	return err
}

func (f Files) checkOutput(ctx context.Context, dir string) error {
	switch err := f.stat(ctx, dir); {
	case err == nil:
		return pathError{fmt.Sprintf("the output directory %s already exists; remove it or name another", dir), fs.ErrExist}
	case errors.Is(err, fs.ErrNotExist):
		return nil
	default:
		return err
	}
}

func (f Files) stat(ctx context.Context, path string) error {
	if strings.Contains(path, "${") {
		return fmt.Errorf("the path %s holds ${, which Hadoop would take for a variable", path)
	}
	_, err := f.Stat(ctx, f.Settings, path)
	return onlyJava(path, err)
}

func onlyJava(path string, err error) error {
	if _, ok := errors.AsType[*ipo.Unsupported](err); ok {
		return fmt.Errorf("only Java can use the path %s: %w", path, err)
	}
	return err
}

// pathError matches an error of package fs without repeating its words.
type pathError struct {
	message string
	kind    error
}

func (e pathError) Error() string { return e.message }
func (e pathError) Unwrap() error { return e.kind }
