package jars

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func filesOf(t *testing.T, fsys fs.FS, suffix string) map[string]string {
	files := make(map[string]string)
	err := fs.WalkDir(fsys, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, suffix) {
			return err
		}
		content, err := fs.ReadFile(fsys, name)
		files[name] = string(content)
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("no files end in %s: %v", suffix, err)
	}
	return files
}

func TestJarsAreBuiltFromTheirSources(t *testing.T) {
	for name, content := range map[string][]byte{"shim": Shim, "conditional": Conditional, "hive": Hive} {
		jar, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(filesOf(t, os.DirFS("../../../java/"+name), ".java"), filesOf(t, jar, ".java")); diff != "" {
			t.Errorf("%s.jar is stale; run make generate:\n%s", name, diff)
		}
		const java8 = 52
		for class, code := range filesOf(t, jar, ".class") {
			if code[7] != java8 {
				t.Errorf("%s is not for Java 8", class)
			}
		}
	}
}
