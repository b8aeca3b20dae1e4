// Package vfstest holds what the tests of all file systems share: the checks of
// the vfs contract, and Hadoop's own file systems as an oracle.
package vfstest

import (
	"bytes"
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// Data returns n random bytes, the same ones each time.
func Data(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{byte(n)}).Read(data) // never fails
	return data
}

// Around returns the lengths of the shortest files, and those at and beside each boundary.
func Around(boundaries ...int) []int {
	sizes := []int{0, 1}
	for _, at := range boundaries {
		sizes = append(sizes, at-1, at, at+1)
	}
	return sizes
}

// Account returns an account whose buffers must be freed by the test's end.
func Account(t testing.TB) *memory.Account {
	account := memory.NewLedger(1 << 30).Open()
	t.Cleanup(func() {
		if held := account.Held(); held != 0 {
			t.Errorf("%d bytes of buffers were never freed", held)
		}
	})
	return account
}

// Caller returns a caller with counters and an [Account] of its own.
func Caller(t testing.TB, config ipo.Config) vfs.Caller {
	return vfs.Caller{Config: config, Counters: new(ipo.Counters), Account: Account(t)}
}

// Must ends the test if there is an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Write creates or replaces a file.
func Write(ctx context.Context, fsys vfs.FS, p vfs.Path, data []byte) error {
	w, err := fsys.Create(ctx, p, true)
	if err != nil {
		return err
	}
	defer w.Abort()
	if _, err := w.Write(data); err != nil {
		return err
	}
	return w.Close()
}

// Read returns a file's content, as far as it can be read.
func Read(ctx context.Context, fsys vfs.FS, p vfs.Path) ([]byte, error) {
	r, err := fsys.Open(ctx, p, 0, vfs.ToEnd)
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	_, err = io.Copy(&data, r)
	_ = r.Close() // nothing was written
	return data.Bytes(), err
}

// Holds fails the test unless a file has the given content.
func Holds(t testing.TB, fsys vfs.FS, p vfs.Path, want []byte) {
	t.Helper()
	if got, err := Read(t.Context(), fsys, p); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s has %d bytes, and not the %d that were written: %v", p, len(got), len(want), err)
	}
}

// Java is a script for tezling.files.Oracle, with the answers it must give.
type Java struct {
	Cluster *minicluster.Cluster // whose client it is; may be nil

	commands, answers []string
}

// Set adds settings.
func (j *Java) Set(settings map[string]string) {
	for key, value := range settings {
		j.Expect("ok", "set", key, value)
	}
}

// Expect adds a command.
func (j *Java) Expect(answer string, words ...string) {
	j.commands, j.answers = append(j.commands, strings.Join(words, "\t")), append(j.answers, answer)
}

// Holds has Java check a file's content.
func (j *Java) Holds(p vfs.Path, data []byte) {
	j.Expect(fmt.Sprint(len(data), crc32.ChecksumIEEE(data)), "sum", p.String())
}

// Write has Java write a file by the command put or put-unclosed.
func (j *Java) Write(t testing.TB, command string, p vfs.Path, data []byte) {
	source := filepath.Join(t.TempDir(), "data")
	Must(t, os.WriteFile(source, data, 0o600))
	j.Expect("ok", command, p.String(), source)
}

func (j *Java) runner() func(t testing.TB, stdin []byte, class string, args ...string) []byte {
	if j.Cluster == nil {
		return minicluster.Java
	}
	return j.Cluster.Java
}

// Run runs the script in one JVM.
func (j *Java) Run(t testing.TB) {
	t.Helper()
	out := j.runner()(t, []byte(strings.Join(j.commands, "\n")+"\n"), "tezling.files.Oracle")
	got := strings.Split(string(out), "\n")
	if len(got) != len(j.answers)+1 {
		t.Fatalf("Java answered %d commands with:\n%s", len(j.commands), out)
	}
	for i, want := range j.answers {
		if got[i] != want {
			t.Errorf("%q: Java says %q, Go %q", j.commands[i], got[i], want)
		}
	}
}
