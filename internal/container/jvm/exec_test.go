package jvm

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestJarIsBuiltFromTheseSources(t *testing.T) {
	jar, err := zip.NewReader(bytes.NewReader(shimJar), int64(len(shimJar)))
	if err != nil {
		t.Fatal(err)
	}
	sources := func(fsys fs.FS) map[string]string {
		names, _ := fs.Glob(fsys, "io/github/tezling/*.java")
		plugin, _ := fs.Glob(fsys, "io/github/tezling/*/*.java")
		names = append(names, plugin...)
		content := make(map[string]string)
		for _, name := range names {
			b, _ := fs.ReadFile(fsys, name)
			content[name] = string(b)
		}
		return content
	}
	if diff := cmp.Diff(sources(os.DirFS("java")), sources(jar)); diff != "" {
		t.Errorf("shim.jar is stale; run make generate:\n%s", diff)
	}
	const java8 = 52
	if class, err := fs.ReadFile(jar, strings.ReplaceAll(shimClass, ".", "/")+".class"); err != nil || class[7] != java8 {
		t.Errorf("the jar has no %s for Java 8: %v", shimClass, err)
	}
}

func TestJarJoinsTheClassPathInUse(t *testing.T) {
	for given, want := range map[string]string{
		"-Xmx1g | A=1 CLASSPATH=a:b/*":       "-Xmx1g | A=1 CLASSPATH=a:b/*:J",
		"-Xmx1g | A=1":                       "-Xmx1g | A=1 CLASSPATH=.:J",
		"-cp a -classpath b -X | CLASSPATH=": "-cp a -classpath b:J -X | CLASSPATH=",
		"--class-path=a | CLASSPATH=c":       "--class-path=a:J | CLASSPATH=c",
	} {
		before, after, _ := strings.Cut(given, "|")
		options, env := withJar(strings.Fields(before), strings.Fields(after), "J")
		if got := strings.Join(options, " ") + " | " + strings.Join(env, " "); got != want {
			t.Errorf("%s became %s, want %s", given, got, want)
		}
	}
}
