package orc

import (
	"bytes"
	"slices"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/codec/chunk"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/buffers"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/wire/pb/orcpb"
)

const (
	magic = "ORC"
	// tailGuess is how much of a file's end is read in the hope that the footer lies in it.
	tailGuess = 16 << 10
	// maxBlockSize is what a chunk's header can state.
	maxBlockSize = 1 << 23
	// maxStripeRows keeps sums and products of row numbers within 64 bits.
	maxStripeRows = 1 << 40
	brotli        = 6
)

// codecs lists the decompressors by their numbers in a postscript.
var codecs = []chunk.Decompressor{nil, chunk.Deflate, chunk.Snappy, chunk.LZO, chunk.LZ4, chunk.Zstd}

// File is what the tail of a file says. It holds no buffer or handle, never changes, and is safe
// for concurrent use.
type File struct {
	refusal error // why no request can be served

	decompress    chunk.Decompressor
	blockSize     int
	writerVersion uint32
	footer        *orcpb.Footer
	columns       []Column
	stripes       []stripe
	rows          int64
	statistics    extent // of the stripes
	firstZone     string // the writer's zone in the first stripe, if the file has timestamps
}

type stripe struct {
	number          int
	streams, footer extent
	firstRow, rows  int64
}

// Open reads the tail of a file that ends at length. A file of no bytes has no rows and no columns.
// What only Java can read is not an error here, but in [File.Check].
func Open(account *memory.Account, file vfs.Reader, length int64) (*File, error) {
	f := &File{}
	if length <= 0 {
		return f, nil
	}
	from := f.source(account, file)
	defer from.Close()
	var tail stream
	tail.open(from, extent{max(length-tailGuess, 0), length})
	whole, err := tail.planWindow()
	if err != nil {
		return nil, err
	}
	if err = vfs.ReadRanges(file, []vfs.Range{whole}); err != nil {
		return nil, err
	}
	footer, err := f.readPostscript(file, whole)
	if err != nil {
		return nil, err
	}
	if f.refusal != nil {
		return f, nil
	}
	from.decompress, from.blockSize = f.decompress, f.blockSize
	tail.extent, tail.next = footer, footer.start // and the window stays
	if err = f.readFooter(&tail); err != nil {
		return nil, err
	}
	return f, nil
}

// Columns returns the top-level columns, which must not be changed. There are none if
// [File.Check] refuses the file's codec or version.
func (f *File) Columns() []Column { return f.columns }

// Rows returns how many rows the whole file has.
func (f *File) Rows() int64 { return f.rows }

func (f *File) source(account *memory.Account, file vfs.Reader) *source {
	return &source{Set: buffers.Set{Account: account}, file: file, decompress: f.decompress, blockSize: f.blockSize, readAhead: maxReadAhead}
}

// readPostscript returns where the footer lies.
func (f *File) readPostscript(file vfs.Reader, tail vfs.Range) (footer extent, err error) {
	last := len(tail.Into) - 1
	start := last - int(tail.Into[last])
	var script orcpb.PostScript
	if start < 0 || unmarshal(tail.Into[start:last], &script) != nil {
		return extent{}, damaged("it does not end with a postscript")
	}
	if string(script.Magic) != magic {
		// The first writers put the mark only at the start.
		head := make([]byte, len(magic))
		if err = vfs.ReadRanges(file, []vfs.Range{{Into: head}}); err != nil {
			return extent{}, err
		}
		if !bytes.Equal(head, []byte(magic)) {
			return extent{}, damaged("it is not marked as ORC")
		}
	}
	end := uint64(tail.Offset) + uint64(start)
	if script.GetFooterLength() > end || script.GetMetadataLength() > end-script.GetFooterLength() {
		return extent{}, damaged("its footer is longer than itself")
	}
	footer = extent{int64(end - script.GetFooterLength()), int64(end)}
	f.statistics = extent{footer.start - int64(script.GetMetadataLength()), footer.start}
	f.writerVersion = script.GetWriterVersion()

	switch codec, version := script.GetCompression(), script.Version; {
	case len(version) > 0 && !slices.Equal(version, []uint32{0, 11}) && !slices.Equal(version, []uint32{0, 12}):
		f.refusal = ipo.Unsupportedf(ipo.ReasonInputFormat, "an ORC file has the format version %v", version)
	case codec == brotli:
		f.refusal = ipo.Unsupportedf(ipo.ReasonInputFormat, "an ORC file is compressed with BROTLI")
	case int(codec) >= len(codecs):
		f.refusal = ipo.Unsupportedf(ipo.ReasonInputFormat, "an ORC file is compressed with codec number %d", codec)
	case codec != 0 && script.GetCompressionBlockSize() > maxBlockSize:
		f.refusal = ipo.Unsupportedf(ipo.ReasonInputFormat, "an ORC file has chunks of %d bytes", script.GetCompressionBlockSize())
	case codec != 0:
		f.decompress, f.blockSize = codecs[codec], int(script.GetCompressionBlockSize())
	}
	return footer, nil
}

func (f *File) readFooter(tail *stream) (err error) {
	f.footer = new(orcpb.Footer)
	if err = tail.parse(f.footer); err != nil {
		return err
	}
	if f.footer.Encryption != nil {
		f.refusal = ipo.Unsupportedf(ipo.ReasonInputFormat, "an ORC file has encrypted columns")
	}
	if f.columns, err = columnsOf(f.footer.Types); err != nil {
		return err
	}
	if err = f.listStripes(); err != nil {
		return err
	}
	f.footer.Stripes = nil
	if len(f.stripes) == 0 || !slices.ContainsFunc(f.columns, func(c Column) bool { return c.Type.Kind == columnar.Timestamp }) {
		return nil
	}
	var first orcpb.StripeFooter
	tail.extent, tail.next = f.stripes[0].footer, f.stripes[0].footer.start
	err = tail.parse(&first)
	f.firstZone = first.GetWriterTimezone()
	return err
}

func (f *File) listStripes() error {
	limit, last := uint64(f.statistics.start), uint64(0)
	for i, s := range f.footer.Stripes {
		start := s.GetOffset()
		footer := start + s.GetIndexLength() + s.GetDataLength()
		end := footer + s.GetFooterLength()
		if start < last || max(start, s.GetIndexLength(), s.GetDataLength(), s.GetFooterLength(), end) > limit {
			return damaged("stripe %d is out of place", i)
		}
		if s.GetNumberOfRows() > maxStripeRows {
			return damaged("stripe %d has %d rows", i, s.GetNumberOfRows())
		}
		rows := int64(s.GetNumberOfRows())
		f.stripes = append(f.stripes, stripe{i, extent{int64(start), int64(footer)}, extent{int64(footer), int64(end)}, f.rows, rows})
		f.rows += rows
		last = end
	}
	if f.footer.NumberOfRows != nil && uint64(f.rows) != f.footer.GetNumberOfRows() {
		return damaged("it has %d rows, but its stripes have %d", f.footer.GetNumberOfRows(), f.rows)
	}
	return nil
}
