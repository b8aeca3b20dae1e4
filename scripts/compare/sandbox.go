package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// sandbox is a directory in HDFS with one side's copies of all that a user's statements name. So no
// write is applied twice, and none reaches the originals.
type sandbox struct {
	*rig
	dir   string
	named map[string]bool // the copies that statements have named
}

func (r *rig) newSandbox() sandbox { return sandbox{r, r.newDir(), make(map[string]bool)} }

var pathURI = regexp.MustCompile(`^(?:(\w+):(?://([^/]*))?)?(.*)$`)

// parsePath returns whether a path is on this machine's disk, rather than in the cluster's HDFS.
func parsePath(uri, nameNode string) (local bool, name string, err error) {
	parts := pathURI.FindStringSubmatch(uri)
	if parts != nil {
		scheme, host := strings.ToLower(parts[1]), parts[2]
		inHDFS := (scheme == "" || scheme == "hdfs") && (host == "" || host == nameNode)
		if path.IsAbs(parts[3]) && (inHDFS || scheme == "file" && host == "") {
			return !inHDFS, path.Clean(parts[3]), nil
		}
	}
	return false, "", fmt.Errorf("%q is not an absolute path in file:// or in the demo's HDFS", uri)
}

// copyOf returns where a path lies in the sandbox. It copies the files there, unless an earlier
// statement has named the path, or one above it.
func (b sandbox) copyOf(uri string) (string, error) {
	local, name, err := parsePath(uri, b.NameNode)
	if err != nil {
		return "", err
	}
	root, walk, put := b.dir+"/hdfs", b.FS.Walk, b.copyFile
	if local {
		root, walk = b.dir+"/file", walkLocal
		put = func(from, to string) error { return putFile(b.Cluster, from, to) }
	}
	isNamed := func(name string) bool {
		for ; name != "/"; name = path.Dir(name) {
			if b.named[root+name] {
				return true
			}
		}
		return false
	}
	err = walk(name, func(file string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() || isNamed(file) {
			return err
		}
		return put(file, root+file)
	})
	b.named[root+name] = true
	if errors.Is(err, fs.ErrNotExist) {
		err = nil // Hive makes it, or says that it is missing
	}
	return "hdfs://" + b.NameNode + root + name, err
}

// walkLocal follows a link at the root.
func walkLocal(root string, visit filepath.WalkFunc) error {
	info, err := os.Stat(root)
	if err == nil && info.IsDir() {
		root += "/"
	}
	return filepath.Walk(root, visit)
}

func (r *rig) copyFile(from, to string) error {
	file, err := r.FS.Open(from)
	if err != nil {
		return err
	}
	defer file.Close()
	return r.Put(to, file)
}

// adopt points a session's own metastore at copies of a suite's tables, and has new tables made in the sandbox.
func (b sandbox) adopt(ctx context.Context, s hiveSession) error {
	databases, err := s.Query(ctx, "SHOW DATABASES")
	if err != nil {
		return err
	}
	for _, database := range databases.Rows {
		tables, err := s.tableDirs(ctx, database)
		if err != nil {
			return err
		}
		err = s.do(ctx, fmt.Sprintf("ALTER DATABASE `%s` SET LOCATION 'hdfs://%s%s/databases/%[1]s'", database, b.NameNode, b.dir))
		if err != nil {
			return err
		}
		for table, dir := range tables {
			own, err := b.copyOf(dir)
			if err != nil {
				return err
			}
			err = s.do(ctx, fmt.Sprintf("ALTER TABLE `%s`.`%s` SET LOCATION '%s'", database, table, own))
			if err != nil {
				return err
			}
		}
	}
	return nil
}
