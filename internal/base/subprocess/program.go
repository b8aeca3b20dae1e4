// Package subprocess runs users' commands as a Java task does: their words, their environment, their pipes,
// and the end of all that they start. It serves Hadoop Streaming and Hive's TRANSFORM.
package subprocess

import (
	"os"
	"path/filepath"
	"strings"
)

// SearchPath returns the first file of a name in the folders of a PATH, or "".
func SearchPath(name, workDir, path string) string {
	for _, dir := range filepath.SplitList(path) {
		if file := Resolve(workDir, strings.TrimSpace(dir)) + "/" + name; IsFile(file) {
			return file
		}
	}
	return ""
}

// Resolve returns the file that a name means to a command.
func Resolve(workDir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(workDir, name)
}

// IsFile reports whether a name is that of a regular file.
func IsFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}
