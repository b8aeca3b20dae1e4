package orc

import (
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/wire/pb/orcpb"
)

// put returns how many bytes it has written. Its first error sticks.
func (w *fileWriter) put(chunks [][]byte, size int) uint64 {
	for i := 0; i < len(chunks) && w.err == nil; i++ {
		_, w.err = w.out.Write(chunks[i])
	}
	w.written += uint64(size)
	return uint64(size)
}

func (w *fileWriter) putPlain(b []byte) { w.put([][]byte{b}, len(b)) }

func (w *fileWriter) streamOf(message proto.Message) *outStream {
	return &outStream{packer: &w.packer, pending: marshal(message)}
}

func (w *fileWriter) begin() {
	if w.written == 0 {
		w.putPlain([]byte(magic))
	}
}

func (w *fileWriter) Flush() error {
	if w.inStripe == 0 {
		return w.err
	}
	if w.inGroup > 0 {
		w.endGroup()
	}
	w.begin()
	stripe := &orcpb.StripeInformation{Offset: new(w.written), NumberOfRows: new(uint64(w.inStripe))}
	footer := &orcpb.StripeFooter{WriterTimezone: new("UTC")}
	statistics := new(orcpb.StripeStatistics)
	for _, c := range w.columns {
		w.putStreams(footer, c, c.takeIndex(w))
	}
	stripe.IndexLength = new(w.written - stripe.GetOffset())
	for _, c := range w.columns {
		statistics.Columns = append(statistics.Columns, c.statistics(&c.stripe))
		streams, encoding := c.endStripe()
		footer.Columns = append(footer.Columns, encoding)
		w.putStreams(footer, c, streams)
	}
	stripe.DataLength = new(w.written - stripe.GetOffset() - stripe.GetIndexLength())
	stripe.FooterLength = new(w.put(w.streamOf(footer).take()))
	w.stripes, w.statistics.Stripes = append(w.stripes, stripe), append(w.statistics.Stripes, statistics)
	w.events.endStripe()
	w.inStripe = 0
	return w.err
}

func (w *fileWriter) putStreams(footer *orcpb.StripeFooter, c *columnWriter, streams []numbered) {
	for _, stream := range streams {
		footer.Streams = append(footer.Streams, &orcpb.Stream{Kind: new(stream.kind), Column: new(uint32(c.id)), Length: new(w.put(stream.take()))})
	}
}

// takeIndex leaves out the positions among the NULLs of a stripe that has none.
func (c *columnWriter) takeIndex(w *fileWriter) (streams []numbered) {
	var index orcpb.RowIndex
	for _, entry := range c.index {
		positions := entry.start[1]
		if c.stripe.hasNull {
			positions = slices.Concat(entry.start[0], positions)
		}
		index.Entries = append(index.Entries, &orcpb.RowIndexEntry{Positions: positions, Statistics: entry.statistics})
	}
	if w.Stride > 0 {
		streams = append(streams, numbered{indexStream, w.streamOf(&index)})
	}
	if c.hasBloom {
		streams = append(streams, numbered{bloomStream, w.streamOf(&orcpb.BloomFilterIndex{Filters: c.blooms})})
	}
	c.index, c.blooms = nil, nil
	return streams
}

// endStripe returns the streams of the values.
func (c *columnWriter) endStripe() (streams []numbered, encoding *orcpb.ColumnEncoding) {
	if c.stripe.hasNull {
		streams = append(streams, numbered{presentStream, &c.present})
	} else {
		c.present.take()
	}
	streams = append(streams, c.streams()...)
	encoding = &orcpb.ColumnEncoding{Kind: new(uint32(version2Encoding))}
	switch family(c.Kind) {
	case columnar.String:
		if dictionary, size := c.strings.endStripe(c.stripe.values); dictionary != nil {
			streams = append(streams, dictionary...)
			encoding.Kind, encoding.DictionarySize = new(uint32(version2Encoding|dictionaryEncoding)), new(uint32(size))
		}
	case columnar.Boolean, columnar.Double, columnar.Struct:
		*encoding.Kind = 0
	}
	if c.Kind == columnar.TinyInt {
		*encoding.Kind = 0
	}
	if c.hasBloom {
		encoding.BloomEncoding = new(uint32(1)) // its times are in UTC
	}
	c.file.add(&c.stripe)
	c.stripe = newTally()
	return streams, encoding
}

func (w *fileWriter) Close() error {
	_ = w.Flush() // its error sticks
	w.begin()
	footer := &orcpb.Footer{
		HeaderLength: new(uint64(len(magic))), ContentLength: new(w.written), Stripes: w.stripes, Types: w.types,
		NumberOfRows: new(uint64(w.root.file.values)), RowIndexStride: new(uint32(w.Stride)),
		Writer: new(uint32(0)), SoftwareVersion: []byte("tezling"), Calendar: orcpb.Footer_JULIAN_GREGORIAN.Enum(),
	}
	if w.Proleptic {
		footer.Calendar = orcpb.Footer_PROLEPTIC_GREGORIAN.Enum()
	}
	if w.Events {
		footer.Metadata = w.events.items()
	}
	for _, c := range w.columns {
		footer.Statistics = append(footer.Statistics, c.statistics(&c.file))
	}
	postscript := &orcpb.PostScript{
		Compression: new(uint32(w.codec)), CompressionBlockSize: new(uint64(w.blockSize)),
		Version: []uint32{0, 12}, WriterVersion: new(uint32(javaWriter)), Magic: []byte(magic),
	}
	if w.ForOldReaders {
		*postscript.WriterVersion = oldJavaWriter
	}
	postscript.MetadataLength = new(w.put(w.streamOf(&w.statistics).take()))
	postscript.FooterLength = new(w.put(w.streamOf(footer).take()))
	encoded := marshal(postscript)
	w.putPlain(append(encoded, byte(len(encoded))))
	return w.err
}
