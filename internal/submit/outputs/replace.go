package outputs

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/columnar/partdir"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/commit"
	"github.com/tezling/tezling/internal/submit/paths"
	"github.com/tezling/tezling/internal/submit/plan"
)

const stagingPrefix = "_tezling-"

// StagingDir returns a new name for the directory in which a DAG writes what is to replace the content
// of dir. It lies within dir, where readers pass over it, and so has its encryption zone and its policies.
func StagingDir(dir string) string { return dir + "/" + stagingPrefix + rand.Text()[:10] }

// checkReplacement refuses what would destroy more than an earlier result.
func (o *output) checkReplacement(ctx context.Context, dag *plan.DAG, files paths.Files) error {
	target := o.dir.Dir()
	if target == target.Dir() {
		return fmt.Errorf("the output %s is the root directory, which cannot be replaced", target)
	}
	entries, err := o.fs.List(ctx, target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case len(entries) == 1 && entries[0].Path == target:
		return fmt.Errorf("the output %s is a file, and only a directory can be replaced", target)
	}
	if err := o.checkInputs(ctx, dag, files); err != nil || len(o.Partitions) == 0 {
		return err
	}
	return o.checkLayout(ctx, entries, o.Partitions)
}

// checkInputs refuses a DAG that reads what it replaces, since a filter or a slip would then lose data.
func (o *output) checkInputs(ctx context.Context, dag *plan.DAG, files paths.Files) error {
	target := realPath(files, o.dir.Dir().String())
	for _, v := range dag.Vertices {
		for _, source := range v.Sources {
			for _, glob := range source.Paths {
				system, _ := vfs.SplitPath(glob)
				for match, err := range files.Inputs(ctx, glob) {
					if err == nil && strings.HasPrefix(realPath(files, system+match)+"/", target+"/") {
						return fmt.Errorf("replacing %s would remove the input %s; name another directory", o.dir.Dir(), system+match)
					}
				}
			}
		}
	}
	return nil
}

// realPath follows mount tables and local links, as far as they lead.
func realPath(files paths.Files, qualified string) string {
	if target, err := files.Target(files.Settings, qualified); err == nil {
		qualified = target
	}
	if local, ok := strings.CutPrefix(qualified, "file:"); ok {
		if target, err := filepath.EvalSymlinks(local); err == nil {
			return "file:" + target
		}
	}
	return qualified
}

// checkLayout refuses directories beside which the new ones would stand, and not in their place.
func (o *output) checkLayout(ctx context.Context, entries []vfs.Info, levels []plan.Partition) error {
	entries = slices.DeleteFunc(entries, func(entry vfs.Info) bool { return paths.Hidden(entry.Path.Name()) })
	if err := o.checkNames(entries, levels); err != nil || len(levels) == 0 {
		return err
	}
	if len(levels) == 1 { // one partition shows whether there is a further level
		entries = entries[:min(len(entries), 1)]
	}
	for _, entry := range entries {
		inner, err := o.fs.List(ctx, entry.Path)
		if err == nil {
			err = o.checkLayout(ctx, inner, levels[1:])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (o *output) checkNames(entries []vfs.Info, levels []plan.Partition) error {
	var level plan.Partition // with no key below the last
	if len(levels) > 0 {
		level = levels[0]
	}
	values := regexp.MustCompile(level.Values)
	for _, entry := range entries {
		key, value, isPartition := partdir.Parse(entry.Path.Name())
		if !isPartition || !entry.IsDir {
			key = ""
		}
		switch {
		case key != level.Key:
			return fmt.Errorf("%s shows that the output is not partitioned by the same columns, so its partitions cannot be replaced", entry.Path)
		case key != "" && value != "" && (!values.MatchString(value) || partdir.Name(key, value) != entry.Path.Name()):
			return fmt.Errorf("the sink would spell the value of %s in another way, and so not replace it; rename that directory, or make the field a string", entry.Path)
		}
	}
	return nil
}

type move struct{ from, to vfs.Path }

// replace moves the old entries aside and the new ones in, and only then removes the old.
// _SUCCESS is the first to go and the last to come.
func (o *output) replace(ctx context.Context) error {
	aside := o.dir.Dir().Join(o.dir.Name() + ".old")
	moves, err := o.planMoves(ctx, aside)
	done := 0
	for err == nil && done < len(moves) {
		if err = o.rename(ctx, moves[done].from, moves[done].to); err == nil {
			done++
		}
	}
	if err == nil {
		if err := errors.Join(o.fs.Delete(ctx, aside), o.fs.Delete(ctx, o.dir)); err != nil {
			return fmt.Errorf("%s is complete, but its old files were not removed: %w", o.dir.Dir(), err)
		}
		return nil
	}
	for _, m := range slices.Backward(moves[:done]) {
		if undone := o.rename(ctx, m.to, m.from); undone != nil {
			return fmt.Errorf("%s is partly replaced; its other old files are in %s, and the other new ones in %s: %w", o.dir.Dir(), aside, o.dir, errors.Join(err, undone))
		}
	}
	return fmt.Errorf("%s was not replaced; the new files are in %s: %w", o.dir.Dir(), o.dir, err)
}

func (o *output) rename(ctx context.Context, from, to vfs.Path) error {
	if err := o.fs.Mkdirs(ctx, to.Dir()); err != nil {
		return err
	}
	return o.fs.Rename(ctx, from, to, false)
}

func (o *output) planMoves(ctx context.Context, aside vfs.Path) (moves []move, _ error) {
	target := o.dir.Dir()
	fresh, err := o.names(ctx, o.dir, "", max(len(o.Partitions), 1))
	if err != nil {
		return nil, err
	}
	old, err := o.outgoing(ctx, target, fresh)
	if err != nil {
		return nil, err
	}
	for _, name := range old {
		moves = append(moves, move{target.Join(name), aside.Join(name)})
	}
	for _, name := range slices.Backward(fresh) {
		moves = append(moves, move{o.dir.Join(name), target.Join(name)})
	}
	return moves, nil
}

func (o *output) outgoing(ctx context.Context, target vfs.Path, fresh []string) (old []string, _ error) {
	if len(o.Partitions) == 0 {
		return o.names(ctx, target, "", 1)
	}
	for _, name := range fresh {
		found, err := o.exists(ctx, target.Join(name))
		if err != nil {
			return nil, err
		}
		if found {
			old = append(old, name)
		}
	}
	return old, nil
}

// names lists the relative paths at some depth, and the files above it. _SUCCESS comes first.
func (o *output) names(ctx context.Context, root vfs.Path, dir string, depth int) (names []string, _ error) {
	entries, err := o.fs.List(ctx, root.Join(dir))
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Path.Name()); {
		case strings.HasPrefix(name, stagingPrefix):
		case name == commit.SuccessMarker:
			names = slices.Insert(names, 0, name)
		case depth == 1 || !entry.IsDir:
			names = append(names, name)
		default:
			inner, err := o.names(ctx, root, name, depth-1)
			if err != nil {
				return nil, err
			}
			names = append(names, inner...)
		}
	}
	return names, nil
}
