package streaming

import (
	"os"
	"path/filepath"

	"github.com/tezling/tezling/internal/base/subprocess"
)

// findProgram returns the file that a command's first word names, or "". A
// shipped file comes before those on the task's PATH, and is made executable.
func findProgram(name, workDir, path string) string {
	if filepath.IsAbs(name) {
		if subprocess.IsFile(name) {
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
	return subprocess.SearchPath(name, workDir, path)
}
