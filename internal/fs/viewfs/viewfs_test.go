package viewfs

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"slices"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/localfs"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

type options = map[string]string

const prefix = "fs.viewfs.mounttable.t."

func at(path string) vfs.Path { return vfs.Path{Scheme: "viewfs", Authority: "t", Path: path} }

// setUp mounts directories below a local one. Each link is a key's end, and a name there.
func setUp(t *testing.T, links, more options) (vfstest.Subject, vfs.Path) {
	root, settings := vfs.Path{Scheme: "file", Path: t.TempDir()}, maps.Collect(maps.All(more))
	for key, name := range links {
		settings[prefix+key] = (&url.URL{Scheme: "file", Path: root.Join(name).Path}).String()
		vfstest.Must(t, os.MkdirAll(root.Join(name).Path, 0o755))
	}
	caller := vfstest.Caller(t, conf.New(settings))
	fsys, err := New(caller.Config, at("/"), func(vfs.Path) (vfs.FS, error) { return localfs.New(caller) })
	vfstest.Must(t, err)
	s := vfstest.Subject{FS: fsys, Counters: caller.Counters}
	s.Java.Set(settings)
	return s, root
}

func TestContract(t *testing.T) {
	s, root := setUp(t, options{"link./a/b": "there"}, nil)
	s.Dir, s.Target = at("/a/b"), root.Join("there")
	vfstest.Contract(t, s)
}

func TestPathsLeadWhereJavasDo(t *testing.T) {
	for name, links := range map[string]options{
		"nested": {"link./a": "1", "link./a/b": "2", "link./a/c/d": "3", "link./ab/x.y": "with space", "linkFallback": "rest"},
		"merged": {"linkMergeSlash": "all"},
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := setUp(t, links, nil)
			for _, path := range []string{"/a/f", "/a/b/f", "/a/b/c/f", "/a/bb/f", "/a/c/d/f", "/ab/x.y/f", "/ab/f", "/f", "/other/deep/f"} {
				vfstest.Must(t, vfstest.Write(t.Context(), s.FS, at(path), []byte(path)))
				s.Java.Holds(at(path), []byte(path))
			}
			for _, dir := range []string{"/", "/ab", "/a", "/a/b", "/a/b/f"} {
				infos, err := s.FS.List(t.Context(), at(dir))
				vfstest.Must(t, err)
				s.Java.Expect(fmt.Sprint(len(infos)), "list", at(dir).String())
				for _, info := range infos {
					if again, err := s.FS.Stat(t.Context(), info.Path); again != info {
						t.Errorf("%s lists %+v, which is %+v, %v", dir, info, again, err)
					}
				}
			}
			s.Java.Run(t)
		})
	}
}

func TestTheTableIsReadOnly(t *testing.T) {
	s, _ := setUp(t, options{"link./a/b": "1"}, nil)
	ctx := t.Context()
	vfstest.Must(t, errors.Join(s.FS.Mkdirs(ctx, at("/a")), s.FS.Mkdirs(ctx, at("/a/b")), s.FS.Delete(ctx, at("/none")), s.FS.Inspect(ctx, at("/none"))))
	for i, err := range []error{
		s.FS.Delete(ctx, at("/a/b")), s.FS.Delete(ctx, at("/a")), s.FS.Mkdirs(ctx, at("/a/c")),
		vfstest.Write(ctx, s.FS, at("/f"), nil), s.FS.Rename(ctx, at("/a/b"), at("/a/c"), false),
	} {
		if !errors.Is(err, errReadOnly) {
			t.Errorf("change %d gave %v", i, err)
		}
	}
	if _, err := s.FS.Stat(ctx, at("/a/c")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestRenamesAcrossMounts(t *testing.T) {
	for strategy, allowed := range map[string][]string{
		"SAME_MOUNTPOINT": {"a"}, "SAME_TARGET_URI_ACROSS_MOUNTPOINT": {"a", "same"}, "SAME_FILESYSTEM_ACROSS_MOUNTPOINT": {"a", "same", "other"},
	} {
		s, _ := setUp(t, options{"link./a": "1", "link./same": "1", "link./other": "2"}, options{strategyKey: strategy})
		for _, to := range []string{"a", "same", "other"} {
			vfstest.Must(t, vfstest.Write(t.Context(), s.FS, at("/a/f"), nil))
			if err := s.FS.Rename(t.Context(), at("/a/f"), at("/"+to+"/g"), true); (err == nil) != slices.Contains(allowed, to) {
				t.Errorf("%s, to %s: %v", strategy, to, err)
			}
		}
	}
}

func TestWhatIsLeftToJava(t *testing.T) {
	var errs []error
	for _, settings := range []options{
		{}, {prefix + "linkRegex.^/(x)": "file:///$1"}, {prefix + "linkNfly../a": "file:///a,file:///b"}, {prefix + "linkMerge./a": "file:///a"},
		{prefix + "link./a": "/no/scheme"}, {prefix + "link./a": "file:///${user.name}"}, {prefix + "link./a": "viewfs://t/a"},
		{prefix + "link./a": "file:///a", prefix + "linkMergeSlash": "file:///b"}, {prefix + "link./a": "file:///a", "fs.viewfs.impl": "own.View"},
	} {
		_, err := New(conf.New(settings), at("/"), nil)
		errs = append(errs, err)
	}
	s, _ := setUp(t, options{"link./a": "1", "link./a/b/c": "2"}, nil)
	for i, err := range append(errs, s.FS.Inspect(t.Context(), at("/a/b/x"))) {
		if !errors.As(err, new(*ipo.Unsupported)) {
			t.Errorf("case %d gave %v", i, err)
		}
	}
}

func TestDefaultTableAndHome(t *testing.T) {
	c := conf.New(options{"fs.defaultFS": "viewfs:///", "fs.viewfs.mounttable.default.homedir": "/home", "fs.viewfs.mounttable.default.link./home": "hdfs://nn/users"})
	p, err := vfs.Qualify(c, "ann", "notes")
	vfstest.Must(t, err)
	fsys, err := New(c, p, nil)
	vfstest.Must(t, err)
	if got := fsys.(vfs.Linker).Target(p).String(); got != "hdfs://nn/users/ann/notes" {
		t.Errorf("%s leads to %s", p, got)
	}
}
