package shuffle

import (
	"context"

	"github.com/tezling/tezling/internal/shuffle/disk"
	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/internal/wire/pb/tezpb"
)

// stream is the collector of an output with one partition. Records go straight
// to the file that is served, in the order of their writing, unless they are so
// few that the event can carry them.
type stream struct {
	tally
	writer *ifile.Writer
	file   lateFile
}

func newStream(ctx context.Context, o *unorderedOutput) *stream {
	s := &stream{tally: tally{out: o, ctx: ctx}, writer: o.spills.writer, file: lateFile{spills: o.spills, limit: o.eventLimit}}
	s.writer.Reset(&s.file)
	return s
}

func (s *stream) Write(key, value []byte) error {
	size := len(key) + len(value)
	if s.refuses(size) {
		return s.err
	}
	s.writer.Append(key, value)
	if s.took(size) {
		return s.check()
	}
	return nil
}

func (s *stream) Flush() error {
	if err := s.check(); err != nil {
		return err
	}
	o, spills := s.out, s.out.spills
	extent, _ := s.writer.Close() // Flush returns the same error
	if err := s.writer.Flush(); err != nil {
		return err
	}
	index := []ifile.Extent{extent}
	payload := o.announcer.location(o.UniqueID, index)
	if s.file.file == nil {
		payload.Data = &tezpb.Data{RawLength: new(int32(extent.Raw)), CompressedLength: new(int32(extent.Part)), Data: s.file.held}
		o.counter("DATA_BYTES_VIA_EVENT").Add(extent.Part)
	} else if err := s.file.file.Close(); err != nil {
		return err
	} else if err := spills.writeIndex(o.UniqueID, index); err != nil {
		return err
	}
	if !extent.Empty() {
		spills.measure(index)
		o.counters.rawBytes.Add(extent.Raw)
		o.counters.fileBytes.Add(ifile.IndexEntrySize)
	}
	spills.events = append(spills.events, o.announcer.movement(payload))
	return nil
}

func (s *stream) Close() {
	_ = s.fail(errOutputClosed)
	s.writer.Free() // it may still be writing
	if s.file.file != nil {
		_ = s.file.file.Close() // Flush has done so, unless the output failed
	}
}

// lateFile is the output's data file, which is made only once it outgrows limit.
type lateFile struct {
	spills *spills
	limit  int
	held   []byte
	file   *disk.File
}

func (f *lateFile) Write(p []byte) (n int, err error) {
	if f.file == nil {
		if len(f.held)+len(p) <= f.limit {
			f.held = append(f.held, p...)
			return len(p), nil
		}
		s := f.spills
		s.served = append(s.served, s.UniqueID)
		if f.file, err = s.dirs.Create(s.edge.dataFile(s.UniqueID), int64(len(f.held)+len(p))); err != nil {
			return 0, err
		}
		if _, err := f.file.Write(f.held); err != nil {
			return 0, err
		}
	}
	return f.file.Write(p)
}
