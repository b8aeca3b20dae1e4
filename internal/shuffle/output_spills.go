package shuffle

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/shuffle/disk"
	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/internal/wire/pb/tezpb"
)

// minMergeWidth is how many spills a merge may read at once however small its grant.
const minMergeWidth = 16

// maxHeldExtents bounds the spills' indexes in memory. Later ones wait on disk.
const maxHeldExtents = 1 << 20 / ifile.IndexEntrySize

// maxPlainScratch is how much of an output's first runs is not compressed. Such files are mostly merged and
// deleted before they leave the page cache, and compressing them would double the codec's work.
const maxPlainScratch = 256 << 20

// spills turns an output's runs into the files that are served.
type spills struct {
	*output
	join   joiner
	dirs   *disk.Dirs
	writer *ifile.Writer
	width  int // the most spills to merge at once
	// recordRoom is for the large records that one merge holds.
	recordRoom int64

	runs           int     // the runs written so far
	named          int     // the scratch files made so far
	scratchBytes   int64   // of the runs that went to them
	unmerged       []spill // what awaits the final merge
	inLastMerge    bool
	served         []string
	announced      int         // of served, by pipelining
	events         []ipo.Event // one for each served file, unless sent already
	partitionSizes []int64
	rawBytes       int64 // their sum
}

// spill is a closed file of segments, one for each partition.
type spill struct {
	file  *disk.File
	index []ifile.Extent // nil while it is in a file
	codec *codec.Codec
}

// segmentWriter appends one partition's records and reports whether there were any.
type segmentWriter func(partition int) (bool, error)

// joiner appends the records of one partition's segments to w.
type joiner func(ctx context.Context, w *ifile.Writer, segments []*ifile.Reader) error

func newSpills(ctx context.Context, o *output, grant int64, join joiner) (*spills, error) {
	writer, err := o.edge.newWriter(nil, o.Threads)
	if err != nil {
		return nil, err
	}
	return &spills{
		output:         o,
		join:           join,
		dirs:           disk.New(o.LocalDirs, o.Counters),
		writer:         writer,
		width:          o.edge.mergeWidth(grant, minMergeWidth),
		recordRoom:     grant / 2,
		partitionSizes: make([]int64, o.announcer.partitions),
	}, nil
}

// add writes a run of about size bytes. One that needs no merge goes straight to
// where it is served; for another, add returns the size of its scratch file.
func (s *spills) add(size int64, empty, last bool, segments segmentWriter) (scratch int64, err error) {
	run := s.runs
	s.runs++
	switch {
	case !s.finalMerge:
		payload, err := s.serve(fmt.Sprintf("%s_%d", s.UniqueID, run), size, segments)
		if err != nil {
			return 0, err
		}
		payload.SpillId, payload.LastEvent = new(int32(run)), &last
		if event := s.announcer.movement(payload); s.pipelined && !last {
			s.Send(event)
			s.announced++
		} else {
			s.events = append(s.events, event)
		}
	case last && run == 0:
		return 0, s.serveWhole(size, segments)
	case !empty:
		s.scratchBytes += size
		written, err := s.writeScratch(size, s.scratchBytes > maxPlainScratch, segments)
		if err != nil {
			return 0, err
		}
		s.unmerged = append(s.unmerged, written)
		return written.file.Size(), nil
	}
	return 0, nil
}

// finish merges what needs it, and returns the events that are yet to be sent.
func (s *spills) finish(ctx context.Context) ([]ipo.Event, error) {
	for len(s.unmerged) > s.width {
		// Merging the smallest, and first just enough of them that later merges
		// are full, moves the fewest bytes.
		slices.SortStableFunc(s.unmerged, func(a, b spill) int { return cmp.Compare(a.file.Size(), b.file.Size()) })
		err := s.merge(ctx, (len(s.unmerged)-2)%(s.width-1)+2, func(size int64, segments segmentWriter) error {
			written, err := s.writeScratch(size, true, segments)
			if err == nil {
				s.unmerged = append(s.unmerged, written)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if len(s.unmerged) > 0 {
		s.inLastMerge = true
		if err := s.merge(ctx, len(s.unmerged), s.serveWhole); err != nil {
			return nil, err
		}
	}
	return s.events, nil
}

// merge gives the merged segments of the first n spills to write, then deletes those.
func (s *spills) merge(ctx context.Context, n int, write func(size int64, segments segmentWriter) error) error {
	sources := s.unmerged[:n]
	files, readers := make([]*disk.File, n), make([]*ifile.Reader, n)
	paths, indexes := make([]string, n), make([][]ifile.Extent, n)
	room := ifile.NewRoom(s.recordRoom, func(size int64) (*disk.File, error) {
		return s.dirs.Create(path.Join(s.edge.scratchDir(s.UniqueID), "record.out"), size)
	})
	var size int64
	for i, source := range sources {
		file, err := s.dirs.Open(source.file.Name())
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }() // it is only read
		files[i], paths[i], readers[i] = file, file.Path(), room.NewReader(s.edge.account, source.codec)
		defer readers[i].Free()
		size += file.Size()
		if indexes[i], err = s.indexOf(source); err != nil {
			return err
		}
	}
	var active []*ifile.Reader
	err := write(size, func(partition int) (bool, error) {
		active = active[:0]
		for i, index := range indexes {
			if extent := index[partition]; !extent.Empty() {
				readers[i].Reset(paths[i], files[i], extent)
				active = append(active, readers[i])
			}
		}
		if len(active) == 0 {
			return false, nil
		}
		return true, s.join(ctx, s.writer, active)
	})
	if err != nil {
		return err
	}
	s.counters.spillBytesRead.Add(size)
	for _, source := range sources {
		warnOfLeftovers(s.Context, source.file.Remove())
	}
	s.unmerged = s.unmerged[n:]
	return nil
}

func (s *spills) writeScratch(size int64, compress bool, segments segmentWriter) (spill, error) {
	s.named++
	written, err := s.write(path.Join(s.edge.scratchDir(s.UniqueID), fmt.Sprintf("spill_%d.out", s.named)), size, compress, segments)
	if err == nil && s.named*len(written.index) > maxHeldExtents {
		err = s.dirs.WriteFile(written.file.Name()+".index", ifile.AppendIndex(nil, written.index))
		written.index = nil
	}
	return written, err
}

func (s *spills) indexOf(source spill) ([]ifile.Extent, error) {
	if source.index != nil {
		return source.index, nil
	}
	file, err := s.dirs.Open(source.file.Name() + ".index")
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it is only read
	b := make([]byte, file.Size())
	if _, err := file.ReadAt(b, 0); err != nil {
		return nil, err
	}
	return ifile.ParseIndex(b)
}

// write makes a file of about the given size before compression.
func (s *spills) write(name string, size int64, compress bool, segments segmentWriter) (spill, error) {
	var used *codec.Codec
	if compress && s.edge.codec != nil {
		used = s.edge.codec
		size /= 4 // a guess that is too low only makes the file move on
	}
	file, err := s.dirs.Create(name, size)
	if err != nil {
		return spill{}, err
	}
	defer func() { _ = file.Close() }() // for the paths that have an error already
	s.writer.ResetWith(file, compress)
	defer s.writer.Reset(nil) // on those, it may still be writing
	index := make([]ifile.Extent, s.announcer.partitions)
	for partition := range index {
		switch filled, err := segments(partition); {
		case err != nil:
			return spill{}, err
		case filled || !s.announcer.listEmpty:
			if index[partition], err = s.writer.Close(); err != nil {
				return spill{}, err
			}
		default:
			index[partition].Offset = s.writer.Offset()
		}
	}
	if err := s.writer.Flush(); err != nil {
		return spill{}, err
	}
	return spill{file, index, used}, file.Close()
}

// serveWhole writes the output's one and only file.
func (s *spills) serveWhole(size int64, segments segmentWriter) error {
	payload, err := s.serve(s.UniqueID, size, segments)
	if err == nil {
		s.events = append(s.events, s.announcer.movement(payload))
	}
	return err
}

// serve writes the two files of a path component, and returns the way to them.
func (s *spills) serve(component string, size int64, segments segmentWriter) (*tezpb.DataMovementEventPayload, error) {
	s.served = append(s.served, component)
	written, err := s.write(s.edge.dataFile(component), size, true, segments)
	if err != nil {
		return nil, err
	}
	if err := s.writeIndex(component, written.index); err != nil {
		return nil, err
	}
	s.measure(written.index)
	return s.announcer.location(component, written.index), nil
}

func (s *spills) writeIndex(component string, index []ifile.Extent) error {
	return s.dirs.WriteFile(s.edge.indexFile(component), ifile.AppendIndex(nil, index))
}

// measure adds segments that consumers will get to the output's sizes.
func (s *spills) measure(index []ifile.Extent) {
	for partition, extent := range index {
		s.partitionSizes[partition] += extent.Raw
		s.rawBytes += extent.Raw
		s.counters.fileBytes.Add(extent.Part)
	}
}

// free gives back the buffer and deletes the scratch files.
func (s *spills) free() {
	s.writer.Free()
	if s.named > 0 {
		warnOfLeftovers(s.Context, s.dirs.RemoveAll(s.edge.scratchDir(s.UniqueID)))
	}
}

// removeServed spares what was announced, which consumers may be fetching.
func (s *spills) removeServed() {
	for _, component := range s.served[s.announced:] {
		warnOfLeftovers(s.Context, s.dirs.RemoveAll(s.edge.outputDir(component)))
	}
}
