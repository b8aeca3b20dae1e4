package vfs_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

func answer(value any, err error) string {
	if err != nil {
		return "invalid"
	}
	return fmt.Sprint(value)
}

func TestPathsAndUmasksAsInJava(t *testing.T) {
	const root = "hdfs://nn:9000"
	config := conf.New(map[string]string{"fs.defaultFS": root})
	texts := []string{"", "/", "a:b", "1x:/a", "a b:/c", "./a", "../up", "hdfs://other", "hdfs:///", "file:/", "//host/a", "/a/../b"}
	random := rand.New(rand.NewPCG(3, 4))
	starts := []string{"", "/", "hdfs:/", "hdfs:///", "hdfs://nn/", "hdfs://other:1//", "file:/", "file:///", "s3a://bucket/"}
	names := []string{"a", "a b", "%20", "100%", "#x", "q?", "é数", "[*]", "a+b", `a\b`, ".x", "x/.", "x/y/..", "x/", "x/t=1:2"}
	for range 500 {
		text := starts[random.IntN(len(starts))]
		for range random.IntN(3) {
			text += names[random.IntN(len(names))] + "/"
		}
		texts = append(texts, text+"end"+strings.Repeat("/", random.IntN(3)))
	}
	var java vfstest.Java
	for _, text := range texts {
		java.Expect(answer(vfs.ParsePath(text)), "parse", text)
		fsRoot := root
		if p, _ := vfs.ParsePath(text); p.Scheme != "" && p.Scheme != "hdfs" {
			fsRoot = p.Scheme + ":///"
		}
		if text != "hdfs://other" { // Java leaves its path empty
			java.Expect(answer(vfs.Qualify(config, "me", text)), "qualify", text, fsRoot)
		}
	}
	for _, text := range []string{"022", "0027", "777", "u=rwx,g=rx,o=", "a+rx,u+w", "u=rwx, go=r", "a=rwx,o-w", "088", "rw", "u=q"} {
		mask, err := vfs.Umask(conf.New(map[string]string{"fs.permissions.umask-mode": text}))
		java.Expect(answer(fmt.Sprintf("%03o", uint32(mask)), err), "umask", text)
	}
	java.Run(t)
}

func TestQualify(t *testing.T) {
	wd, err := os.Getwd()
	vfstest.Must(t, err)
	for _, c := range [][3]string{
		{"file:///", "out/x", "file:" + wd + "/out/x"},
		{"local", "/x", "file:/x"},
		{" nn:9000\n", "/x", "hdfs://nn:9000/x"},
		{"hdfs://nn/", ".", "hdfs://nn/user/me"},
		{"file:///", "hdfs://nn", "hdfs://nn/"},
		{"/no/scheme", "/x", "invalid"},
	} {
		if got := answer(vfs.Qualify(conf.New(map[string]string{"fs.defaultFS": c[0]}), "me", c[1])); got != c[2] {
			t.Errorf("%q under %q is %q, want %q", c[1], c[0], got, c[2])
		}
	}
}

func FuzzParsePath(f *testing.F) {
	f.Add("hdfs://nn:1/a b/../%#?")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := vfs.ParsePath(text)
		if err != nil || !strings.HasPrefix(p.Path, "/") {
			return
		}
		if again, err := vfs.ParsePath(p.String()); again != p {
			t.Errorf("%+v comes back as %+v, %v", p, again, err)
		}
		if child := p.Join("x:y"); child.Dir() != p || child.Name() != "x:y" {
			t.Errorf("the child of %+v is %+v", p, child)
		}
	})
}
