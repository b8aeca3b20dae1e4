package codec

import (
	"bytes"
	"io"
)

// PieceReader decompresses many small streams, one after another, with one state.
type PieceReader struct {
	source bytes.Reader
	reader *reader
}

// NewPieceReader returns a reader that must be closed.
func (c Codec) NewPieceReader() *PieceReader {
	p := new(PieceReader)
	p.reader = c.NewReader(&p.source).(*reader)
	return p
}

// Open returns the content of a whole stream, and ends that of the one before.
func (p *PieceReader) Open(stream []byte) io.Reader {
	p.source.Reset(stream)
	p.reader.decoder.open(p.reader.codec, &p.source)
	p.reader.err = nil
	return p.reader
}

// Close releases the state.
func (p *PieceReader) Close() {
	p.source.Reset(nil)
	_ = p.reader.Close() // it cannot fail
}

// PieceWriter compresses many small streams, one after another, with one state.
type PieceWriter struct{ writer *writer }

// NewPieceWriter returns a writer that must be closed.
func (c Codec) NewPieceWriter() *PieceWriter {
	return &PieceWriter{c.NewWriter(io.Discard).(*writer)}
}

// Compress writes content to w as a whole stream.
func (p *PieceWriter) Compress(w io.Writer, content []byte) error {
	if p.writer.err != nil {
		return p.writer.err
	}
	p.writer.encoder.Reset(w)
	if _, err := p.writer.Write(content); err != nil {
		return err
	}
	p.writer.err = p.writer.encoder.Close()
	return p.writer.err
}

// Close releases the state.
func (p *PieceWriter) Close() {
	if p.writer.encoder != nil {
		p.writer.encoder.Reset(io.Discard)
	}
	_ = p.writer.Close() // errors came from Compress
}
