package plan

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Ship checks the files and archives that a job takes along, each given as PATH or PATH#NAME.
// archiveOption is how the user names the latter.
func Ship(plain, archives []string, archiveOption string) (files []File, _ error) {
	for i, entry := range slices.Concat(plain, archives) {
		path, name, _ := strings.Cut(entry, "#")
		f := File{Name: cmp.Or(name, filepath.Base(path)), Path: path, Archive: i >= len(plain)}
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return nil, fmt.Errorf("a file to ship must be on this machine: %w", err)
		case !info.Mode().IsRegular():
			return nil, fmt.Errorf("%s is not a file; pack a directory, and ship it with %s", path, archiveOption)
		case f.Archive && f.ArchiveSuffix() == "":
			return nil, fmt.Errorf("%s: an archive's name must end in .zip, .jar, .tar, .tar.gz or .tgz", path)
		case !filepath.IsLocal(f.Name) || f.Name == "." || strings.Contains(f.Name, "/"):
			return nil, fmt.Errorf("%s: what follows # must be a plain name", entry)
		case f.Name == "tezling" || slices.ContainsFunc(files, func(other File) bool { return other.Name == f.Name }):
			return nil, fmt.Errorf("the name %s is taken in the task's directory; choose another with %s#NAME", f.Name, path)
		}
		files = append(files, f)
	}
	return files, nil
}
