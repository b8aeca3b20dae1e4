package table

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tezling/tezling/internal/columnar/partdir"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/formats"
	"github.com/tezling/tezling/internal/submit/paths"
	"github.com/tezling/tezling/internal/submit/plan"
)

const (
	// checkedFiles is how many files the client opens, spread over all. The tasks check each.
	checkedFiles     = 200
	parallelRequests = 16
)

// Filter keeps the partitions whose directory for a key has some values.
type Filter struct {
	Key  string
	Keep func(value string) bool
}

// Survey is the client's look at a source, before its job starts.
type Survey struct {
	Job       formats.Job
	Files     paths.Files
	Spec      Spec
	Row       reflect.Type
	Filters   []Filter
	Recursive bool // it also enters directories that are no partitions

	found  []formats.Range
	kept   []string // as few paths as stand for the files
	pruned bool
}

// Run lists the files of some qualified globs, and refuses those that do not suit the row. It returns
// the globs that are left to read, which are the same if no filter has dropped anything.
func (s *Survey) Run(ctx context.Context, globs []string) ([]string, error) {
	for _, glob := range globs {
		system, _ := vfs.SplitPath(glob)
		for match, err := range s.Files.Inputs(ctx, glob) {
			if err == nil {
				err = s.list(ctx, system+match)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	if err := s.checkFiles(ctx); err != nil || !s.pruned {
		return globs, err
	}
	return s.kept, nil
}

// list goes down level by level, since that lets many directories be listed at once.
func (s *Survey) list(ctx context.Context, root string) error {
	fsys, p, err := s.Files.Resolve(vfs.Client(s.Job.Conf), root)
	if err != nil {
		return err
	}
	info, err := fsys.Stat(ctx, p)
	if err != nil {
		return err
	}
	names := strings.Split(p.Path, "/")
	if !info.IsDir {
		names = names[:len(names)-1]
	}
	if slices.ContainsFunc(names, s.drops) {
		return nil
	}
	for level := []vfs.Path{p}; len(level) > 0; {
		entries := make([][]vfs.Info, len(level))
		err := inParallel(ctx, len(level), func(ctx context.Context, i int) (err error) {
			entries[i], err = fsys.List(ctx, level[i])
			return err
		})
		var next []vfs.Path
		for i := 0; i < len(level) && err == nil; i++ {
			next, err = s.take(fsys, level[i], entries[i], next)
		}
		if err != nil {
			return err
		}
		level = next
	}
	return nil
}

// take keeps a directory's files, and adds its directories to a list.
func (s *Survey) take(fsys vfs.FS, dir vfs.Path, entries []vfs.Info, dirs []vfs.Path) ([]vfs.Path, error) {
	var files []string
	isLeaf := true
	for _, entry := range entries {
		name := entry.Path.Name()
		_, _, isPartition := partdir.Parse(name)
		switch {
		case paths.Hidden(name):
			continue
		case !entry.IsDir:
			s.found = append(s.found, formats.Range{FS: fsys, Path: entry.Path, Length: entry.Size})
			files = append(files, plan.EscapeGlob(entry.Path.String()))
			continue
		case !isPartition && !s.Recursive:
			return nil, plan.NestedDirError(entry.Path.String())
		case !s.drops(name):
			dirs = append(dirs, entry.Path)
		}
		isLeaf = false
	}
	if len(files) == 0 {
		return dirs, nil
	}
	if isLeaf {
		files = []string{plan.EscapeGlob(dir.String())}
	}
	s.kept = append(s.kept, files...)
	return dirs, s.checkFilters(s.found[len(s.found)-1].Path)
}

func (f Filter) valueIn(name string) (string, bool) {
	key, value, ok := partdir.Parse(name)
	return value, ok && strings.EqualFold(trim(key), trim(f.Key))
}

func (s *Survey) drops(name string) bool {
	for _, f := range s.Filters {
		if value, ok := f.valueIn(name); ok && !f.Keep(value) {
			s.pruned = true
			return true
		}
	}
	return false
}

// checkFilters refuses a file that would pass only because a filter cannot see it.
func (s *Survey) checkFilters(file vfs.Path) error {
	for _, f := range s.Filters {
		hasKey := func(name string) bool {
			_, ok := f.valueIn(name)
			return ok
		}
		if !slices.ContainsFunc(strings.Split(file.Dir().Path, "/"), hasKey) {
			return fmt.Errorf("tez.Where asks for %s, but %s lies in no directory for that key", f.Key, file)
		}
	}
	return nil
}

func (s *Survey) checkFiles(ctx context.Context) error {
	n := min(len(s.found), checkedFiles)
	problems := make([]error, n)
	_ = inParallel(ctx, n, func(ctx context.Context, i int) error {
		r := s.found[i*(len(s.found)-1)/max(n-1, 1)]
		if err := s.check(ctx, r); err != nil {
			problems[i] = fmt.Errorf("%s: %w", r.Path, err)
		}
		return nil // so that the same problem comes first in each run
	})
	if i := slices.IndexFunc(problems, func(err error) bool { return err != nil }); i >= 0 {
		return problems[i]
	}
	return nil
}

func (s *Survey) check(ctx context.Context, r formats.Range) error {
	row, err := shapeOfRow(s.Row, s.Spec.Format)
	if err != nil {
		return err
	}
	file, err := r.FS.Open(ctx, r.Path, 0, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	rows, err := (&input{Range: r, ctx: ctx, job: s.Job, spec: s.Spec, file: file, row: row}).open()
	if err != nil {
		return err
	}
	defer rows.close()
	if objects, ok := rows.(*jsonRows); ok {
		return objects.checkColumns()
	}
	return nil
}

func inParallel(ctx context.Context, n int, do func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelRequests)
	for i := range n {
		group.Go(func() error { return do(ctx, i) })
	}
	return group.Wait()
}
