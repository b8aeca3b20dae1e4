package viewfs

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/vfs"
)

// errReadOnly is the answer to a change above the mount points.
var errReadOnly = fmt.Errorf("the mount table's own directories are read-only: %w", fs.ErrPermission)

// table is a mount table.
type table struct {
	mounts   map[string]vfs.Path // by mount point, of which linkMergeSlash gives the root
	dirs     map[string]bool     // the ancestors of mount points
	fallback *vfs.Path
}

func readTable(c *conf.Conf, root vfs.Path) (*table, error) {
	t := &table{mounts: make(map[string]vfs.Path), dirs: make(map[string]bool)}
	prefix := vfs.MountTablePrefix(c, root)
	// Hadoop expands no variable in a mount table.
	for key, value := range c.RawUnder(prefix) {
		if err := t.add(c, strings.TrimPrefix(key, prefix), value); err != nil {
			return nil, vfs.Unsupportedf("%s %v", key, err)
		}
	}
	_, merged := t.mounts["/"]
	switch {
	case len(t.mounts) == 0 && t.fallback == nil:
		return nil, vfs.Unsupportedf("there is no mount table for %s, since no setting begins with %slink", root, prefix)
	case merged && (len(t.mounts) > 1 || t.fallback != nil):
		return nil, vfs.Unsupportedf("%slinkMergeSlash is not the table's only link", prefix)
	}
	t.dirs["/"] = !merged
	return t, nil
}

func (t *table) add(c *conf.Conf, entry, value string) error {
	kind, point, _ := strings.Cut(entry, ".")
	switch {
	case entry == "homedir":
		return nil
	case entry == "linkMergeSlash":
		point = "/"
	case entry != "linkFallback" && (kind != "link" || !path.IsAbs(point) || path.Clean(point) == "/"):
		return errors.New("is a kind of link that has no Go twin")
	}
	target, err := parseTarget(c, value)
	if err != nil {
		return err
	}
	if entry == "linkFallback" {
		t.fallback = &target
		return nil
	}
	point = path.Clean(point)
	t.mounts[point] = target
	for dir := point; dir != "/"; {
		dir = path.Dir(dir)
		t.dirs[dir] = true
	}
	return nil
}

// parseTarget reads a URI, which unlike a path is percent-encoded.
func parseTarget(c *conf.Conf, text string) (vfs.Path, error) {
	uri, err := url.Parse(text)
	if err != nil || uri.Scheme == "" || uri.Scheme == "viewfs" || uri.Opaque != "" || uri.User != nil || strings.ContainsAny(text, " {?#") {
		return vfs.Path{}, errors.New("is not the URI of another file system")
	}
	return vfs.Qualify(c, "", vfs.Path{Scheme: uri.Scheme, Authority: uri.Host, Path: path.Join("/", uri.Path)}.String())
}

// place is where a path of the view leads.
type place struct {
	point  string   // its mount point, or empty under the fallback
	target vfs.Path // empty for a directory of the table that has no fallback behind it
	own    bool     // it is a directory of the table
}

// find follows the longest mount point.
func (t *table) find(name string) (place, error) {
	for point := name; ; point = path.Dir(point) {
		if target, ok := t.mounts[point]; ok {
			return place{point: point, target: target.Join(name[len(point):])}, t.checkNesting(point, name)
		}
		if point == "/" {
			break
		}
	}
	switch {
	case t.fallback != nil:
		return place{target: t.fallback.Join(name), own: t.dirs[name]}, nil
	case t.dirs[name]:
		return place{own: true}, nil
	}
	return place{}, fmt.Errorf("no mount point leads to it: %w", fs.ErrNotExist)
}

// checkNesting refuses a path that leaves the way from its mount point to a deeper one.
// Hadoop 3.4 forgets the names on that way, and so reaches another file.
func (t *table) checkNesting(point, name string) error {
	if t.dirs[name] {
		return nil
	}
	for dir := path.Dir(name); len(dir) > len(point); dir = path.Dir(dir) {
		if t.dirs[dir] {
			return vfs.Unsupportedf("%s lies between the mount point %s and a deeper one", name, point)
		}
	}
	return nil
}

// children returns the names that the table has in one of its own directories.
func (t *table) children(dir string) (names []string) {
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(t.mounts)), maps.Keys(t.dirs)) {
		if name != "/" && path.Dir(name) == dir {
			names = append(names, path.Base(name))
		}
	}
	return names
}

// roots returns a path of each file system that the table leads to.
func (t *table) roots() []vfs.Path {
	targets := slices.Collect(maps.Values(t.mounts))
	if t.fallback != nil {
		targets = append(targets, *t.fallback)
	}
	for i := range targets {
		targets[i].Path = "/"
	}
	slices.SortFunc(targets, func(a, b vfs.Path) int { return strings.Compare(a.String(), b.String()) })
	return slices.Compact(targets)
}
