package hive

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/fs/vfs"
)

const (
	// discardTimeout bounds the removal of unfinished files. Hive removes what is left when the query ends.
	discardTimeout = 10 * time.Second

	unwrittenRows memory.Purpose = "rows for files"
	// leastFlush keeps other holders of memory from pressing files into tiny stripes.
	leastFlush = 1 << 20
)

// outFile is a file of a sink. It is not created before it has bytes, so that a task can write to very many.
type outFile struct {
	columnar.Writer // nil once it is closed
	content         lateFile
	partition       *outPartition
	final           string
	property        int64 // the second field of its rows' ROW__ID

	waiting        []columnar.Row // of the present batch
	rows, rawSize  int64
	held           int64
	closed, exists bool
}

// lateFile creates a file at the first write.
type lateFile struct {
	ctx  context.Context
	fs   vfs.FS
	path vfs.Path
	file vfs.Writer

	abandoned bool
}

func (l *lateFile) create() error {
	if l.abandoned {
		return fs.ErrClosed
	}
	if l.file != nil {
		return nil
	}
	file, err := l.fs.Create(l.ctx, l.path, true)
	if err == nil {
		l.file = file
	}
	return err
}

func (l *lateFile) Write(b []byte) (int, error) {
	err := l.create()
	if err != nil {
		return 0, err
	}
	return l.file.Write(b)
}

func (l *lateFile) close() error {
	err := l.create()
	if err != nil {
		return err
	}
	return l.file.Close()
}

func (l *lateFile) abandon() {
	l.abandoned = true
	if l.file != nil {
		l.file.Abort()
	}
}

func joinPath(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "/")
}

func (s *sink) addFile(p *outPartition, bucket int) (_ *outFile, err error) {
	file := &outFile{partition: p, content: lateFile{ctx: s.ctx, fs: s.fs}}
	file.final = joinPath(s.GetDirectory(), p.name, s.GetInner(), s.fileName(bucket)+s.format.extension)
	if s.hasEvents() {
		file.final, file.property, err = s.eventFile(p.name, bucket)
	}
	work := file.final
	if s.GetWorkDirectory() != "" {
		work = joinPath(s.GetWorkDirectory(), p.name, s.GetInner(), s.GetWorkPrefix()+s.fileName(bucket))
	}
	if err == nil {
		_, file.content.path, err = s.resolve(work)
	}
	if err != nil {
		return nil, err
	}
	file.Writer = s.format.newFile(&file.content)
	p.files, p.byBucket[bucket] = append(p.files, file), file
	s.outFiles.open = append(s.outFiles.open, file)
	s.files++
	return file, nil
}

// closeFile follows Hive for a file without rows. A delta has none, and a plain file of ORC no bytes.
func (s *sink) closeFile(file *outFile) error {
	if file.closed {
		return nil
	}
	defer s.outFiles.forget(file)
	s.outFiles.note(file, 0)
	if file.rows == 0 && s.hasEvents() && !s.GetTransaction().GetOverwrites() {
		return nil
	}
	if file.rows > 0 || s.GetOrc() == nil || s.hasEvents() {
		err := file.Close()
		if err != nil {
			return err
		}
	}
	file.rawSize, file.exists = file.RawSize(), true
	err := file.content.close()
	if err == nil && s.hasEvents() {
		s.markVersion(file)
	}
	return errors.Join(err, s.tick())
}

func (s *sink) moveIntoPlace(file *outFile) error {
	if s.GetWorkDirectory() == "" {
		return nil
	}
	_, final, err := s.resolve(file.final)
	// Hive's client has made the sink's own directory, so that a task which outlives its query publishes nothing.
	if err == nil && s.GetPartitions() != nil {
		err = s.fs.Mkdirs(s.ctx, final.Dir())
	}
	if err != nil {
		return err
	}
	return errors.Join(s.fs.Rename(s.ctx, file.content.path, final, true), s.tick())
}

// discard removes what a failed attempt has begun.
func (s *sink) discard() {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(s.ctx), discardTimeout)
	defer cancel()
	var failure error
	for file := range s.allFiles() {
		file.content.abandon()
		s.outFiles.forget(file)
		if file.content.file != nil && !s.published {
			failure = cmp.Or(failure, s.fs.Delete(ctx, file.content.path))
		}
	}
	if failure != nil {
		s.Log.Warn("An unfinished file stays until the query ends", "error", failure)
	}
}

// outFiles holds the rows that all of a task's files keep in memory to one budget.
type outFiles struct {
	account      *memory.Account
	budget, held int64
	open         []*outFile
}

func (o *outFiles) note(file *outFile, held int64) {
	o.account.Note(unwrittenRows, held-file.held)
	o.held += held - file.held
	file.held = held
}

// settle follows a write. It has the largest files end their stripes if memory is short.
func (o *outFiles) settle(written *outFile) error {
	o.note(written, written.Held())
	for o.held > o.budget || o.held > leastFlush && o.account.Fits(unwrittenRows, leastFlush) != nil {
		largest := slices.MaxFunc(o.open, func(a, b *outFile) int { return cmp.Compare(a.held, b.held) })
		// The file's stream needs memory too, and gets that which is about to be freed.
		o.note(largest, 0)
		err := largest.Flush()
		if err != nil {
			return err
		}
	}
	return nil
}

func (o *outFiles) forget(file *outFile) {
	if file.closed {
		return
	}
	if text, ok := file.Writer.(*textFile); ok {
		_ = text.free() // only an abandoned file has anything left
	}
	o.note(file, 0)
	o.open = slices.DeleteFunc(o.open, func(other *outFile) bool { return other == file })
	file.closed, file.Writer, file.waiting = true, nil, nil
}
