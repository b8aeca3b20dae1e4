package hdfsio

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

func TestFileSystemsCreateAndOpen(t *testing.T) {
	files, ctx, config := NewFileSystems("me"), t.Context(), conf.New(nil)
	path := t.TempDir() + "/new dir/100%#?"
	w, err := files.Create(ctx, config, path)
	vfstest.Must(t, err)
	_, err = io.WriteString(w, "text")
	vfstest.Must(t, errors.Join(err, w.Close(), files.Close()))
	r, err := files.Open(ctx, config, "file://"+path)
	vfstest.Must(t, err)
	if got, err := io.ReadAll(r); string(got) != "text" {
		t.Errorf("read %q, %v", got, err)
	}
	vfstest.Must(t, r.Close())
}

func TestPositionedReads(t *testing.T) {
	path, content := t.TempDir()+"/file", vfstest.Data(3000)
	vfstest.Must(t, os.WriteFile(path, content, 0o600))
	file, err := NewFileSystems("me").OpenFile(t.Context(), conf.New(nil), path)
	vfstest.Must(t, err)
	vfstest.Must(t, iotest.TestReader(io.NewSectionReader(file, 0, file.Size()), content))
	if n, err := file.ReadAt(make([]byte, 10), 2995); n != 5 || !errors.Is(err, io.EOF) {
		t.Errorf("at the end it read %d bytes, %v", n, err)
	}
	vfstest.Must(t, errors.Join(file.Close(), file.Close()))
	if _, err := file.ReadAt(content, 0); !errors.Is(err, os.ErrClosed) {
		t.Errorf("after Close it gave %v", err)
	}
}

func TestFileSystemsWithoutTwin(t *testing.T) {
	config := conf.New(map[string]string{"fs.defaultFS": "viewfs://table", "fs.file.impl": "org.apache.hadoop.fs.RawLocalFileSystem"})
	for _, path := range []string{"gs://bucket/key", "s3a://id:secret@bucket/key", "/mounted", "file:/raw"} {
		_, _, err := NewFileSystems("me").set().Resolve(vfs.Client(config), path)
		if u, ok := errors.AsType[*ipo.Unsupported](err); !ok || u.Code != "FILE_SYSTEM" || strings.Contains(u.Reason, "secret") {
			t.Errorf("%s gave %v", path, err)
		}
	}
}
