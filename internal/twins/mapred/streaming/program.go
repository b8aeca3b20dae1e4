package streaming

import (
	"os"
	"path/filepath"
	"strings"
)

// findProgram returns the file that a command's first word names, or "". A
// shipped file comes before those on the task's PATH, and is made executable.
func findProgram(name, workDir, path string) string {
	if filepath.IsAbs(name) {
		if isFile(name) {
			return name
		}
		return ""
	}
	shipped := workDir + "/./" + name // as the command sees it under Java
	if info, err := os.Stat(shipped); err == nil && info.Mode().IsRegular() {
		if info.Mode()&0o111 != 0o111 {
			_ = os.Chmod(shipped, info.Mode()|0o111) // a file of YARN's public cache is not ours to change
		}
		return shipped
	}
	return searchPath(name, workDir, path)
}

func searchPath(name, workDir, path string) string {
	for _, dir := range filepath.SplitList(path) {
		if file := resolve(workDir, strings.TrimSpace(dir)) + "/" + name; isFile(file) {
			return file
		}
	}
	return ""
}

func resolve(workDir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(workDir, name)
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}
