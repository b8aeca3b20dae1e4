package table

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/fs/vfs"
)

const (
	// maxRecord is the most bytes that a record of CSV or JSON may have. That a quote cannot stay open for longer
	// lets a split find its first record without reading the file from its start.
	maxRecord  = 8 << 20
	textBuffer = 64 << 10
	// maxCounted bounds what a range reads again to number bad rows that do not end the job.
	maxCounted = 16 << 20
)

var errLongRecord = refusef("a record has more than the limit of %d MiB; a quote may not be closed", maxRecord>>20)

// text is a file of CSV or JSON as UTF-8. Its offsets count from after the byte order mark.
type text struct {
	*input
	head       []byte // its first bytes
	start, end int64  // the range owns the records that start within them
	sequential bool   // it is compressed or UTF-16, so it can be read only from its start
	markSize   int64
	onlyCR     bool // its lines end as on old Macs

	main  *textStream
	lines *lineCounter // nil until a line's number is needed
}

func openText(in *input) (*text, error) {
	t := &text{input: in}
	const longestMark = 3
	raw := make([]byte, min(longestMark, in.file.Size()))
	if err := vfs.ReadRanges(in.file, []vfs.Range{{Into: raw}}); err != nil {
		return nil, err
	}
	if string(raw) == "\uFEFF" {
		t.markSize = longestMark
	}
	isUTF16 := bytes.HasPrefix(raw, []byte{0xFF, 0xFE}) || bytes.HasPrefix(raw, []byte{0xFE, 0xFF})
	t.sequential = isUTF16 || in.job.IsCompressed(in.Path)
	t.start, t.end = in.Start-t.markSize, in.Start+in.Length-t.markSize
	if t.sequential {
		t.takeWhole()
	}
	stream, err := t.moveTo(0)
	if err != nil {
		return nil, err
	}
	head, err := stream.Peek(textBuffer)
	t.head = bytes.Clone(head)
	t.close()
	if err != nil && !isEnd(err) {
		return nil, err
	}
	if i := bytes.IndexAny(t.head, "\r\n"); i >= 0 && t.head[i] == '\r' {
		after := bytes.TrimLeft(t.head[i:], "\r")
		t.onlyCR = len(after) == 0 || after[0] != '\n'
	}
	if t.onlyCR {
		t.head = bytes.ReplaceAll(t.head, []byte("\r"), []byte("\n"))
	}
	return t, nil
}

// takeWhole gives all records to the file's first range.
func (t *text) takeWhole() {
	t.start, t.end = 0, math.MaxInt64
	if t.Start > 0 {
		t.end = 0
	}
}

// moveTo ends the main stream, and starts another.
func (t *text) moveTo(offset int64) (_ *textStream, err error) {
	if t.main != nil {
		t.main.close()
	}
	t.main, err = t.streamOf(t.file, offset)
	return t.main, err
}

func (t *text) streamOf(file vfs.Reader, offset int64) (*textStream, error) {
	s := &textStream{source: textSource{content: file, onlyCR: t.onlyCR, offset: offset, limit: math.MaxInt64}}
	s.Reader = bufio.NewReaderSize(&s.source, textBuffer)
	if !t.sequential {
		return s, file.MoveTo(offset+t.markSize, max(t.end-offset, 0)+textBuffer)
	}
	if err := file.MoveTo(0, vfs.ToEnd); err != nil {
		return nil, err
	}
	content, err := t.job.Decompress(t.Path, file)
	if err != nil {
		return nil, err
	}
	s.decoder, s.source.content = content, transform.NewReader(content, unicode.BOMOverride(transform.Nop))
	_, err = io.CopyN(io.Discard, s.source.content, offset)
	return s, err
}

func (t *text) consumed() int64 {
	if t.main == nil || t.sequential {
		return 0
	}
	return max(t.main.offset()-t.start, 0)
}

func (t *text) close() {
	if t.main != nil {
		t.main.close()
	}
	if t.lines != nil {
		t.lines.close()
		_ = t.lines.file.Close() // it was only read
	}
	t.main, t.lines = nil, nil
}

// textStream reads a text from some offset on.
type textStream struct {
	*bufio.Reader
	source  textSource
	decoder io.Closer // may be nil
}

func (s *textStream) offset() int64 { return s.source.offset - int64(s.Buffered()) }

// bound has reads fail soon after a record that starts at an offset has outgrown its limit.
func (s *textStream) bound(offset int64) { s.source.limit = offset + maxRecord + textBuffer }

func (s *textStream) close() {
	if s.decoder != nil {
		_ = s.decoder.Close() // its errors came from Read
		s.decoder = nil
	}
}

type textSource struct {
	content       io.Reader
	onlyCR        bool
	offset, limit int64
	err           error // sticks
}

func (s *textSource) Read(p []byte) (n int, _ error) {
	if s.offset > s.limit {
		s.err = errLongRecord
	}
	if s.err != nil {
		return 0, s.err
	}
	n, s.err = s.content.Read(p)
	s.offset += int64(n)
	for i := 0; i < n && s.onlyCR; i++ {
		if p[i] == '\r' {
			p[i] = '\n'
		}
	}
	return n, s.err
}

func isEnd(err error) bool { return err == io.EOF } //nolint:errorlint // a wrapped EOF is a broken connection

// lineCounter follows behind the records with a reader of its own. A range does not know on which line it
// starts, and only a message needs that.
type lineCounter struct {
	*textStream
	file vfs.Reader
	line int64
}

// lineAt takes offsets in rising order.
func (t *text) lineAt(offset int64) (int64, error) {
	if t.lines == nil {
		file, err := t.FS.Open(t.ctx, t.Path, 0, offset)
		if err != nil {
			return 0, err
		}
		stream, err := t.streamOf(file, 0)
		if err != nil {
			return 0, errors.Join(err, file.Close())
		}
		t.lines = &lineCounter{stream, file, 1}
	}
	for c := t.lines; c.offset() < offset; {
		piece, err := c.Peek(int(min(offset-c.offset(), textBuffer)))
		if err != nil {
			return 0, err
		}
		c.line += int64(bytes.Count(piece, []byte("\n")))
		_, _ = c.Discard(len(piece)) // they are buffered
	}
	return t.lines.line, nil
}

// badRow returns the error of a record at an offset, whose problem lies some lines further.
func (t *text) badRow(offset int64, further int, column string, problem error, content string) error {
	if errors.Is(problem, ipo.ErrFatal) {
		return t.refuseAt(offset, further, problem)
	}
	bad := &rowError{BadRow{Offset: offset + t.markSize, Column: column, Problem: problem.Error(), Text: content}, "line"}
	if t.tolerant && t.start > maxCounted {
		return bad
	}
	line, err := t.lineAt(offset)
	bad.Line = line + int64(further)
	return cmp.Or[error](err, bad)
}

// refuseAt is badRow for a fault after which no record can be trusted.
func (t *text) refuseAt(offset int64, further int, problem error) error {
	line, err := t.lineAt(offset)
	return cmp.Or(err, refusef("line %d: %v", line+int64(further), problem))
}

func (t *text) placeAt(offset int64) string {
	line, err := t.lineAt(offset)
	if err != nil {
		return fmt.Sprint("offset ", offset+t.markSize)
	}
	return fmt.Sprintf("line %d, offset %d", line, offset+t.markSize)
}
