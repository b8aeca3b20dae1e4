package hive

import (
	"errors"
	"io"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/text"
	"github.com/tezling/tezling/internal/mrio/seqfile"
)

// heldText is how many bytes of rows a file of text gathers before it writes them.
const heldText = 256 << 10

// emptyKey is the BytesWritable that Hive puts before each row of a SequenceFile.
var emptyKey = writable.AppendBytes(nil, "")

// textFiles is what the files of a sink share.
type textFiles struct {
	*sink
	printer text.Printer
	codec   *codec.Codec
	line    []byte
}

func (s *sink) textFormat(types []columnar.Type) (format outFormat, err error) {
	files := &textFiles{sink: s}
	files.printer, err = s.newPrinter(s.GetText().GetDelimited(), types)
	files.printer.NestedAsJSON = s.GetText().GetNestedAsJson()
	format.newFile = func(out io.Writer) columnar.Writer { return &textFile{textFiles: files, out: out} }
	if err != nil || s.GetText().GetCodec() == "" {
		return format, err
	}
	found, err := ipo.Find[codec.Codec](s.Catalog, s.GetText().GetCodec())
	if err != nil {
		return format, err
	}
	found, err = found.Configure(s.settings)
	files.codec = &found
	if !s.GetText().GetSequenceFile() {
		format.extension = found.Extension
	}
	return format, err
}

// textFile is a [columnar.Writer] of lines, or of a SequenceFile. Its compressor is made when it is first needed.
type textFile struct {
	*textFiles
	out     io.Writer
	pending []byte // lines, or serialized Texts
	rawSize int64

	compressor io.WriteCloser
	sequence   *seqfile.Writer
}

func (f *textFile) Write(columns []*columnar.Vector, rows []columnar.Row) error {
	for _, row := range rows {
		f.line = f.printer.AppendRow(f.line[:0], columns, row)
		f.rawSize += int64(len(f.line))
		if f.GetText().GetSequenceFile() {
			f.pending = writable.AppendText(f.pending, f.line)
		} else {
			f.pending = append(append(f.pending, f.line...), '\n')
		}
		if len(f.pending) >= heldText {
			if err := f.writePending(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *textFile) writePending() (err error) {
	rest := f.pending
	f.pending = f.pending[:0]
	switch {
	case f.GetText().GetSequenceFile():
		for records := f.records(); len(rest) > 0 && err == nil; {
			length, size := writable.VInt(rest)
			err = records.Write(emptyKey, rest[:size+int(length)])
			rest = rest[size+int(length):]
		}
	case f.codec == nil:
		_, err = f.out.Write(rest)
	case len(rest) > 0 || f.rawSize == 0:
		if f.compressor == nil {
			f.compressor = f.codec.NewWriter(f.out)
		}
		_, err = f.compressor.Write(rest)
	}
	return err
}

func (f *textFile) records() *seqfile.Writer {
	if f.sequence == nil {
		header := seqfile.Header{Schema: ipo.Schema{Key: writable.Bytes.Class, Value: writable.Text.Class}}
		header.Codec, header.Blocks = f.GetText().GetCodec(), f.codec != nil && f.GetText().GetInBlocks()
		f.sequence = seqfile.NewWriter(f.Store.Account(), f.out, header, f.codec, f.settings.Int("io.seqfile.compress.blocksize", 1_000_000))
	}
	return f.sequence
}

func (f *textFile) Held() int64 {
	if f.compressor != nil {
		return int64(cap(f.pending)) + f.codec.Footprint()
	}
	return int64(cap(f.pending))
}

func (f *textFile) RawSize() int64 { return f.rawSize }

// Flush also ends a compressed stream. Readers go on with the one that follows it.
func (f *textFile) Flush() error {
	err := f.writePending()
	if f.compressor != nil {
		err = errors.Join(err, f.compressor.Close())
	}
	f.pending, f.compressor = nil, nil
	return err
}

func (f *textFile) Close() error { return errors.Join(f.Flush(), f.free()) }

// free gives back the compressor, which writes what it has left.
func (f *textFile) free() (err error) {
	if f.compressor != nil {
		err = f.compressor.Close()
	}
	if f.sequence != nil {
		err = f.sequence.Close()
	}
	f.compressor, f.sequence = nil, nil
	return err
}
