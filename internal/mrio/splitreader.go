package mrio

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/formats"
	"github.com/tezling/tezling/internal/mrio/splits"
)

// reportEvery is the number of records between updates of counters and progress,
// and between looks at the context.
const reportEvery = 64

// SplitRecords is the records of a task's split.
type SplitRecords interface {
	ipo.Reader
	// FileSplit returns the split, unless it is grouped or combined.
	FileSplit() (path string, start, length int64, ok bool)
	// DescribeSplit describes it for a message.
	DescribeSplit() string
}

// FormatRecords is records whose format has more to say than their bytes.
type FormatRecords interface {
	ipo.Reader
	// Format returns the format's reader, which must not be moved or closed.
	Format() formats.Reader
	// File returns the path of the latest record's file, or "" after the end.
	File() string
	// Place says for a message where that record lies.
	Place() string
	// Length returns the bytes of the split.
	Length() int64
	// Again returns another reader of the whole split, which may run beside this one. The input closes it.
	Again() (ipo.Reader, error)
}

// CountedRecords is records that their input counts.
type CountedRecords interface {
	// StopCounting keeps the records out of INPUT_RECORDS_PROCESSED, as when Java
	// reads them from the format itself.
	StopCounting()
}

// splitReader yields the records of a split's ranges in order.
type splitReader struct {
	ctx     context.Context
	input   *input
	split   splits.Split
	format  formats.Reader
	files   *opener
	current openFile
	path    string // of current
	ended   bool
	err     error

	done       int64 // bytes in the ranges before the current one
	unreported int64
	count      *ipo.Counter
	progress   *ipo.Progress
	oneOfMany  bool // so its fraction is not the input's
}

func (s *splitReader) Schema() ipo.Schema { return s.format.Schema() }

func (s *splitReader) Format() formats.Reader { return s.format }

func (s *splitReader) Length() int64 { return s.split.Length }

func (s *splitReader) Again() (ipo.Reader, error) {
	format, ranges, err := s.input.plan(s.split, s.input.Counters)
	if err != nil {
		return nil, err
	}
	return s.input.read(s.ctx, s.split, format, ranges, true)
}

func (s *splitReader) File() string {
	if s.ended {
		return ""
	}
	return s.path
}

func (s *splitReader) Place() string {
	if placed, ok := s.format.(formats.Placer); ok {
		return s.path + ", " + placed.Place()
	}
	return fmt.Sprintf("%s, before offset %d", s.path, s.current.Start+s.format.Consumed())
}

func (s *splitReader) Err() error { return s.err }

func (s *splitReader) StopCounting() { s.count = new(ipo.Counter) }

func (s *splitReader) FileSplit() (path string, start, length int64, ok bool) {
	if !s.split.Plain {
		return "", 0, 0, false
	}
	r := s.split.Ranges[0]
	return r.Path, r.Start, r.Length, true
}

func (s *splitReader) DescribeSplit() string { return s.split.String() }

func (s *splitReader) Next() (key, value []byte, ok bool) {
	if s.unreported == reportEvery {
		s.report(min(s.format.Consumed(), s.current.Length))
	}
	for !s.ended {
		if key, value, ok = s.format.Next(); ok {
			s.unreported++
			return key, value, true
		}
		if err := s.format.Err(); err != nil {
			s.fail(fileError("reading", s.current.Path, err))
		} else {
			s.advance()
		}
	}
	return nil, nil, false
}

// advance turns to the next range, or ends the records.
func (s *splitReader) advance() {
	s.done += s.current.Length
	s.current.close()
	s.report(0)
	if s.ended {
		return
	}
	var ok bool
	if s.current, ok = s.files.next(); !ok {
		s.setFraction(1)
		s.end()
		return
	}
	s.path = s.current.Path.String()
	err := s.current.err
	if err == nil {
		err = s.format.Open(s.ctx, s.current.Range, s.current.file)
	}
	if err != nil {
		s.fail(fileError("reading", s.current.Path, err))
	}
}

// report publishes the progress, given that within the current range, and ends
// the records if the attempt is over.
func (s *splitReader) report(consumed int64) {
	s.flushCount()
	s.progress.Tick()
	s.setFraction(float64(s.done+consumed) / float64(max(s.split.Length, 1)))
	if s.ctx.Err() != nil {
		s.fail(context.Cause(s.ctx))
	}
}

func (s *splitReader) setFraction(done float64) {
	if !s.oneOfMany {
		s.progress.SetFraction(done)
	}
}

func (s *splitReader) flushCount() {
	s.count.Add(s.unreported)
	s.unreported = 0
}

func (s *splitReader) fail(err error) {
	s.err = err
	s.end()
}

// end frees the buffers at once, for the task's other parts to use.
func (s *splitReader) end() {
	if s.ended {
		return
	}
	s.ended = true
	s.flushCount()
	s.progress.SetSize(0, s.count.Value()) // Tez reports no bytes for MRInput
	s.format.Close()
	s.current.close()
	s.files.close()
}

// fileError names the file, unless err does.
func fileError(doing string, path vfs.Path, err error) error {
	if named, ok := errors.AsType[*fs.PathError](err); ok && named.Path == path.String() {
		return err
	}
	if obstacle, ok := errors.AsType[*ipo.Unsupported](err); ok {
		return ipo.Unsupportedf(obstacle.Code, "%s %s: %s", doing, path, obstacle.Reason)
	}
	return fmt.Errorf("%s %s: %w", doing, path, err)
}

type emptyReader struct{ schema ipo.Schema }

func (e emptyReader) Schema() ipo.Schema               { return e.schema }
func (emptyReader) Err() error                         { return nil }
func (emptyReader) Next() (key, value []byte, ok bool) { return nil, nil, false }
