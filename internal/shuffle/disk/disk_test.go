package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tezling/tezling/child/ipo"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func content(t *testing.T, d *Dirs, name string) (text, root string) {
	t.Helper()
	f, err := d.Open(name)
	must(t, err)
	b := make([]byte, f.Size())
	_, err = f.ReadAt(b, 0)
	must(t, errors.Join(err, f.Close()))
	return string(b), f.root
}

func TestFilesSpreadOverWorkingDirectories(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	broken := filepath.Join(t.TempDir(), "not a directory")
	must(t, os.WriteFile(broken, nil, 0o600))
	var counters ipo.Counters
	d := New([]string{t.TempDir(), broken, t.TempDir()}, &counters)
	used := map[string]bool{}
	for i := range 6 {
		name := fmt.Sprint("a/b/", i)
		must(t, d.WriteFile(name, []byte(name)))
		text, root := content(t, d, name)
		info, err := os.Stat(filepath.Join(root, name))
		must(t, err)
		if text != name || info.Mode().Perm() != 0o640 {
			t.Errorf("%s holds %q with mode %v", name, text, info.Mode())
		}
		for _, dir := range []string{"a", "a/b"} {
			info, err := os.Stat(filepath.Join(root, dir))
			must(t, err)
			if info.Mode().Perm() != 0o750 {
				t.Errorf("the directory %s has mode %v", dir, info.Mode())
			}
		}
		used[root] = true
	}
	if len(used) != 2 {
		t.Errorf("used %v", used)
	}
	for _, name := range []string{"FILE_BYTES_READ", "FILE_BYTES_WRITTEN"} {
		if got := counters.Get(ipo.FileSystemCounters, name).Value(); got != 30 {
			t.Errorf("%s = %d, want 30", name, got)
		}
	}
	must(t, d.RemoveAll("a"))
	if _, err := d.Open("a/b/0"); err == nil {
		t.Error("a file outlived its folder")
	}
}

func TestFileMovesOnWhenItsDiskFills(t *testing.T) {
	d := New([]string{t.TempDir(), t.TempDir()}, new(ipo.Counters))
	full := map[string]bool{}
	d.Fault = func(op Op, path string) error {
		if op == OpWrite && full[filepath.Dir(path)] {
			return syscall.ENOSPC
		}
		return nil
	}
	f, err := d.Create("file", 0)
	must(t, err)
	_, err = f.Write([]byte("first "))
	must(t, err)
	before := f.Path()
	full[f.root] = true
	_, err = f.Write([]byte("second"))
	must(t, err)
	if text, _ := content(t, d, "file"); text != "first second" {
		t.Errorf("the file holds %q", text)
	}
	if _, err := os.Stat(before); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the old copy stayed: %v", err)
	}

	full[f.root] = true
	if _, err = f.Write([]byte("third")); !errors.Is(err, syscall.ENOSPC) || !strings.Contains(err.Error(), f.Path()) {
		t.Errorf("with every disk full, got %v", err)
	}
	must(t, f.Remove())
}

func TestRefusals(t *testing.T) {
	d := New([]string{t.TempDir()}, new(ipo.Counters))
	if _, err := d.Create("huge", math.MaxInt64); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("creating a file larger than the disk: %v", err)
	}
	if _, err := d.Open("missing"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("opening a missing file: %v", err)
	}
	if _, err := d.Open("../001"); err == nil || !strings.Contains(err.Error(), "leads out") {
		t.Errorf("opening a name outside the directories: %v", err)
	}
	if _, err := New(nil, new(ipo.Counters)).Create("file", 0); err == nil {
		t.Error("created a file with no directory")
	}
}

func TestAClosedFileKeepsNoSpareRoom(t *testing.T) {
	f, err := New([]string{t.TempDir()}, new(ipo.Counters)).Create("big", 0)
	must(t, err)
	const size = 5*reserveFrom + 5
	for range 5 {
		_, err = f.Write(make([]byte, size/5))
		must(t, err)
	}
	must(t, f.Close())
	var stat syscall.Stat_t
	must(t, syscall.Stat(f.Path(), &stat))
	if stat.Size != size || stat.Blocks*512 > size+reserveFrom/2 {
		t.Errorf("a file of %d bytes has the size %d and takes %d", size, stat.Size, stat.Blocks*512)
	}
}

func TestNamelessFileMovesAndLeavesNothing(t *testing.T) {
	roots := []string{t.TempDir(), t.TempDir()}
	d := New(roots, new(ipo.Counters))
	f, err := d.CreateNameless("rows")
	must(t, err)
	_, err = f.Write([]byte("ab"))
	must(t, err)
	full := f.Path()
	d.Fault = func(op Op, path string) error {
		if op == OpWrite && path == full {
			return syscall.ENOSPC
		}
		return nil
	}
	_, err = f.Write([]byte("cd"))
	must(t, err)
	b := make([]byte, 4)
	_, err = f.ReadAt(b, 0)
	must(t, err)
	if _, err := d.Open("rows"); string(b) != "abcd" || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("read %q, and looking for the file gave %v", b, err)
	}
	must(t, f.Close())
}
