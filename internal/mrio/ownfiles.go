package mrio

import (
	"fmt"

	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/formats"
)

// OwnFiles is the writer of MROutput's twin, to a processor that encodes its files itself.
type OwnFiles interface {
	// Job returns the output's settings.
	Job() formats.Job
	// CreateFile starts a file that is committed or removed with the output. Its directory is relative,
	// and may be empty. The caller must close or abort it before the commit.
	CreateFile(dir, extension string) (vfs.Writer, error)
	// CountRecords reports records that were written, and that the task is alive.
	CountRecords(n int64)
}

func (w singleWriter) Job() formats.Job { return w.out.job }

func (w singleWriter) CreateFile(dir, extension string) (vfs.Writer, error) {
	name := fmt.Sprintf("%s-c%03d%s", w.path.Name(), w.out.ownFiles, extension)
	w.out.ownFiles++
	w.out.sideFiles = true
	return w.fs.Create(w.ctx, w.out.committer.WorkDir.Join(dir, name), false)
}

func (w singleWriter) CountRecords(n int64) {
	w.unreported += n
	w.report()
}
