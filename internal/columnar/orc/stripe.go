package orc

import (
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/wire/pb/orcpb"
)

// The kinds of stream, by their numbers in a file.
const (
	presentStream    = 0
	dataStream       = 1
	lengthStream     = 2
	dictionaryStream = 3
	secondaryStream  = 5
	indexStream      = 6
	bloomStream      = 8
)

// The bits of an encoding's number.
const (
	dictionaryEncoding = 1
	version2Encoding   = 2
)

// layout is what a stripe's footer says of a column.
type layout struct {
	streams        [indexStream + 1]extent // empty where there is none
	encoding       uint32
	dictionarySize int
	zone           string
}

func (l *layout) byDictionary() bool { return l.encoding&dictionaryEncoding != 0 }
func (l *layout) version2() bool     { return l.encoding&version2Encoding != 0 }

// openStripe reads a stripe's footer and turns the columns to it. It returns their streams.
func (s *scanner) openStripe() ([]*stream, error) {
	var footer orcpb.StripeFooter
	s.metadata.open(s.source, s.stripe.footer)
	if err := s.metadata.parse(&footer); err != nil {
		return nil, err
	}
	if err := s.layOut(&footer); err != nil {
		return nil, err
	}
	var all []*stream
	for _, c := range s.stored {
		streams, err := c.open(s.source)
		if err != nil {
			return nil, err
		}
		all = append(all, streams...)
	}
	return all, nil
}

func (s *scanner) layOut(footer *orcpb.StripeFooter) error {
	for _, c := range s.stored {
		if c.id >= len(footer.Columns) {
			return damaged("the column %s has no encoding", c.Name)
		}
		encoding := footer.Columns[c.id]
		c.layout = layout{encoding: encoding.GetKind(), dictionarySize: int(encoding.GetDictionarySize()), zone: footer.GetWriterTimezone()}
		if c.layout.encoding > dictionaryEncoding|version2Encoding || c.layout.byDictionary() && family(c.Type.Kind) != columnar.String {
			return damaged("the column %s has the encoding %d", c.Name, c.layout.encoding)
		}
	}
	start := s.stripe.streams.start
	for _, listed := range footer.Streams {
		if listed.GetLength() > uint64(s.stripe.streams.end-start) {
			return damaged("a stream reaches beyond its stripe")
		}
		end := start + int64(listed.GetLength())
		if listed.GetKind() <= indexStream {
			for _, c := range s.byID[listed.GetColumn()] {
				c.layout.streams[listed.GetKind()] = extent{start, end}
			}
		}
		start = end
	}
	return nil
}

// fetchSmall reads the short streams together, which costs less than a request for each.
func (s *scanner) fetchSmall(streams []*stream) error {
	var ranges []vfs.Range
	for _, short := range streams {
		if short.size() == 0 || short.size() > minReadAhead || short.window != nil {
			continue
		}
		whole, err := short.planWindow()
		if err != nil {
			return err
		}
		ranges = append(ranges, whole)
	}
	return vfs.ReadRanges(s.source.file, ranges)
}

// readIndex reads a column's row index in the present stripe, once.
func (s *scanner) readIndex(c *column) error {
	if c.indexRead {
		return nil
	}
	c.indexRead = true
	var index orcpb.RowIndex
	s.metadata.open(s.source, c.layout.streams[indexStream])
	if err := s.metadata.parse(&index); err != nil {
		return err
	}
	if int64(len(index.Entries)) == (s.stripe.rows+s.stride-1)/s.stride {
		c.index = index.Entries
	}
	return nil
}
