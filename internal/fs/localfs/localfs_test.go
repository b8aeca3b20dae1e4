package localfs

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

func setUp(t testing.TB, counters *ipo.Counters, settings map[string]string) (vfs.FS, vfs.Path) {
	fsys, err := New(vfs.Caller{Config: conf.New(settings), Counters: counters, Account: vfstest.Account(t)})
	vfstest.Must(t, err)
	return fsys, vfs.Path{Scheme: "file", Path: t.TempDir()}
}

func TestContract(t *testing.T) {
	counters := new(ipo.Counters)
	fsys, dir := setUp(t, counters, nil)
	vfstest.Contract(t, vfstest.Subject{FS: fsys, Counters: counters, Dir: dir})
}

func TestChecksumFileIsJavas(t *testing.T) {
	fsys, dir := setUp(t, nil, map[string]string{"file.bytes-per-checksum": "1000"})
	var java vfstest.Java
	java.Expect("ok", "set", "file.bytes-per-checksum", "1000")
	files := map[string][]byte{"empty": nil, "whole": vfstest.Data(1000), "long": vfstest.Data(600_001)}
	for name, data := range files {
		java.Write(t, "put", dir.Join("java", name), data)
		vfstest.Must(t, vfstest.Write(t.Context(), fsys, dir.Join("go", name), data))
	}
	java.Run(t)
	for name := range files {
		want, err := os.ReadFile(sumsPath(dir.Join("java", name)))
		vfstest.Must(t, err)
		if got, err := os.ReadFile(sumsPath(dir.Join("go", name))); !bytes.Equal(got, want) {
			t.Errorf("the checksums of %s differ from Java's: %v", name, err)
		}
	}
}

func TestDamage(t *testing.T) {
	data := vfstest.Data(100_000)
	flipped := bytes.Clone(data)
	flipped[70_000] ^= 1
	for name, damaged := range map[string][]byte{"flipped": flipped, "cut": data[:90_001], "grown": append(bytes.Clone(data), data...)} {
		fsys, dir := setUp(t, nil, nil)
		ctx, p := t.Context(), dir.Join(name)
		vfstest.Must(t, vfstest.Write(ctx, fsys, p, data))
		vfstest.Must(t, os.WriteFile(p.Path, damaged, 0o600))
		if got, err := vfstest.Read(ctx, fsys, p); !errors.Is(err, vfs.ErrChecksum) || !bytes.HasPrefix(data, got) {
			t.Errorf("%s: read %d bytes, then %v", name, len(got), err)
		}
		unchecked, _ := setUp(t, nil, map[string]string{"fs.file.checksum.verify": " False"})
		vfstest.Holds(t, unchecked, p, damaged)
	}
}

func TestRenameDropsStaleChecksums(t *testing.T) {
	fsys, dir := setUp(t, nil, nil)
	vfstest.Must(t, vfstest.Write(t.Context(), fsys, dir.Join("old"), []byte("old")))
	vfstest.Must(t, os.WriteFile(dir.Join("plain").Path, []byte("new"), 0o600))
	vfstest.Must(t, fsys.Rename(t.Context(), dir.Join("plain"), dir.Join("old"), true))
	vfstest.Holds(t, fsys, dir.Join("old"), []byte("new"))
}

func TestUmask(t *testing.T) {
	fsys, dir := setUp(t, nil, map[string]string{"fs.permissions.umask-mode": "007"})
	vfstest.Must(t, vfstest.Write(t.Context(), fsys, dir.Join("a", "b", "f"), nil))
	for name, want := range map[string]fs.FileMode{"a": 0o770, "a/b": 0o770, "a/b/f": 0o660, "a/b/.f.crc": 0o660} {
		info, err := os.Stat(dir.Join(name).Path)
		vfstest.Must(t, err)
		if info.Mode().Perm() != want {
			t.Errorf("%s has the mode %v, want %v", name, info.Mode(), want)
		}
	}
}

func FuzzChecksumFile(f *testing.F) {
	f.Add([]byte("crc\x00\x00\x00\x00\x02abcd"))
	fsys, dir := setUp(f, nil, nil)
	p, data := dir.Join("file"), []byte("content")
	vfstest.Must(f, os.WriteFile(p.Path, data, 0o600))
	f.Fuzz(func(t *testing.T, sums []byte) {
		vfstest.Must(t, os.WriteFile(sumsPath(p), sums, 0o600))
		if got, err := vfstest.Read(t.Context(), fsys, p); err == nil && !bytes.Equal(got, data) {
			t.Errorf("read %q", got)
		}
	})
}
