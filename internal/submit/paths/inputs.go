package paths

import (
	"context"
	"fmt"
	"io/fs"
	"iter"
	"path"
	"strings"

	"github.com/tezling/tezling/internal/fs/filesys"
	"github.com/tezling/tezling/internal/fs/glob"
	"github.com/tezling/tezling/internal/fs/vfs"
)

// Hidden reports whether Hadoop's input formats pass over a file or a directory.
func Hidden(name string) bool { return strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".") }

// Inputs yields the files and directories that a qualified pattern gives to a job,
// without their scheme. If there is none, it yields an error that matches
// [fs.ErrNotExist]. An error is the last thing it yields.
func (f Files) Inputs(ctx context.Context, input string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		system, pattern := vfs.SplitPath(input)
		problem := "does not exist"
		if strings.ContainsAny(pattern, "*?[{") {
			problem = "matches nothing"
		}
		found := false
		for match, err := range glob.Matches(ctx, fileSystem{f, system}, pattern) {
			switch {
			case err != nil:
				yield("", fmt.Errorf("the input %.300s: %w", input, err))
				return
			case Hidden(path.Base(match)):
				problem = "is hidden: Hadoop reads no name that starts with _ or a dot"
			case !yield(match, nil):
				return
			default:
				found = true
			}
		}
		if !found {
			yield("", pathError{fmt.Sprintf("the input %s %s", input, problem), fs.ErrNotExist})
		}
	}
}

// fileSystem is one of a site's, as a [glob.FS].
type fileSystem struct {
	files  Files
	system string
}

func (f fileSystem) Stat(ctx context.Context, name string) (glob.Entry, error) {
	info, err := f.files.Stat(ctx, f.files.Settings, f.system+name)
	return entryOf(info), onlyJava(f.system+name, err)
}

func (f fileSystem) List(ctx context.Context, dir string) ([]glob.Entry, error) {
	infos, err := f.files.List(ctx, f.files.Settings, f.system+dir)
	entries := make([]glob.Entry, len(infos))
	for i, info := range infos {
		entries[i] = entryOf(info)
	}
	return entries, onlyJava(f.system+dir, err)
}

func entryOf(info filesys.FileInfo) glob.Entry {
	_, name := vfs.SplitPath(info.Path)
	return glob.Entry{Path: name, IsDir: info.Mode.IsDir()}
}
