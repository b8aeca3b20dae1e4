package ifile

import (
	"encoding/binary"
	"hash/crc32"
	"io"

	"github.com/tezling/tezling/internal/codec"
	"github.com/tezling/tezling/internal/memory"
	"github.com/tezling/tezling/internal/writable"
)

const (
	writeBufferSize = 256 << 10
	// maxFraming is the most that one call adds to its keys and values.
	maxFraming = 1 + 2*writable.MaxVIntLen
)

// Writer writes segments back to back through one buffer, so that small
// partitions cost no system call each. A segment begins with the first call
// after the previous one's Close. The first error sticks.
type Writer struct {
	body      []byte // pending bytes; those from bodyStart on are the open segment's body
	bodyStart int
	repeating bool
	open      bool

	out        sink
	extent     Extent // of the open segment, as far as it has left body
	codec      *codec.Codec
	compressor io.WriteCloser
	buffer     *memory.Buffer
}

// NewWriter returns a writer to dst. The codec may be nil.
func NewWriter(account *memory.Account, dst io.Writer, c *codec.Codec) (*Writer, error) {
	buffer, err := account.Alloc(memory.Files, writeBufferSize)
	if err != nil {
		return nil, err
	}
	if c != nil {
		c = new(c.In(account))
	}
	w := &Writer{codec: c, buffer: buffer}
	w.Reset(dst)
	return w, nil
}

// Reset drops whatever is pending and starts a new file, at offset zero.
func (w *Writer) Reset(dst io.Writer) {
	w.dropCompressor()
	b := w.buffer.B
	*w = Writer{body: b[:0], out: sink{dst: dst}, codec: w.codec, buffer: w.buffer}
	if w.codec != nil {
		half := len(b) / 2
		w.body, w.out.pending = b[:0:half], b[half:half]
	}
}

// Free gives back the buffer, without flushing it. It does nothing on nil.
func (w *Writer) Free() {
	if w != nil {
		w.dropCompressor()
		w.buffer.Free()
		w.body, w.out.pending = nil, nil
	}
}

func (w *Writer) dropCompressor() {
	if w.compressor != nil {
		w.out.err = io.ErrClosedPipe // keeps its last words from the file
		_ = w.compressor.Close()
		w.compressor = nil
	}
}

// Err returns the first error of writing. Close and Flush return it too, so
// only a caller that wants to stop early needs it.
func (w *Writer) Err() error { return w.out.err }

// Append writes one record.
func (w *Writer) Append(key, value []byte) {
	if !w.open {
		w.begin()
	}
	fits := w.makeRoom(maxFraming + len(key) + len(value))
	b := w.body
	if w.repeating {
		b, w.repeating = append(b, repeatEndMarker), false
	}
	b = AppendLengths(b, key, value)
	if fits {
		w.body = append(append(b, key...), value...)
		return
	}
	w.body = b
	w.write(key)
	w.write(value)
}

// AppendEncoded writes bytes of records that have their lengths before them, as
// [AppendLengths] puts them. A record may be split over several calls.
func (w *Writer) AppendEncoded(b []byte) {
	if !w.open {
		w.begin()
	}
	w.write(b)
}

// AppendLengths appends what precedes a record's key and value in a segment.
func AppendLengths(b, key, value []byte) []byte {
	return writable.AppendVInt(writable.AppendVInt(b, int64(len(key))), int64(len(value)))
}

// AppendRun writes a key with one or more values, each given as its VInt length
// and its bytes.
func (w *Writer) AppendRun(key, values []byte) {
	length, n := writable.VInt(values)
	end := n + int(length)
	w.Append(key, values[n:end])
	w.RepeatRun(values[end:])
}

// Repeat writes one more value for the segment's last key.
func (w *Writer) Repeat(value []byte) {
	w.beginRepeat()
	w.body = writable.AppendVInt(w.body, int64(len(value)))
	w.write(value)
}

// RepeatRun writes any number of further values for the segment's last key, in
// the form that AppendRun takes.
func (w *Writer) RepeatRun(values []byte) {
	if len(values) > 0 {
		w.beginRepeat()
		w.write(values)
	}
}

// Close ends the segment, which may be empty, and says where it is. Its bytes
// may stay in the buffer until Flush.
func (w *Writer) Close() (Extent, error) {
	if !w.open {
		w.begin()
	}
	w.makeRoom(maxFraming)
	if w.repeating {
		w.body = append(w.body, repeatEndMarker)
	}
	w.body = append(w.body, endMarker, endMarker)
	if w.codec == nil {
		w.account()
		w.body = binary.BigEndian.AppendUint32(w.body, w.out.crc)
		w.extent.Part = w.extent.Raw + checksumSize
	} else {
		w.drain()
		w.out.fail(w.compressor.Close())
		w.compressor = nil
		w.out.makeRoom(checksumSize)
		w.out.pending = binary.BigEndian.AppendUint32(w.out.pending, w.out.crc)
		w.extent.Part = w.Offset() - w.extent.Offset
	}
	w.open, w.repeating = false, false
	return w.extent, w.out.err
}

// Offset returns the size of the file so far. Call it between segments.
func (w *Writer) Offset() int64 {
	return w.out.written + int64(len(w.out.pending)+len(w.body))
}

// Flush writes out all closed segments. Call it between segments.
func (w *Writer) Flush() error {
	w.out.send(w.body)
	w.body = w.body[:0]
	w.out.flush()
	return w.out.err
}

func (w *Writer) begin() {
	w.extent = Extent{Offset: w.Offset(), Raw: headerSize}
	w.out.crc = 0
	if w.codec == nil {
		if cap(w.body)-len(w.body) < headerSize {
			_ = w.Flush() // the error sticks
		}
		w.body = append(w.body, magic+"\x00"...)
	} else {
		w.out.makeRoom(headerSize)
		w.out.pending = append(w.out.pending, magic+"\x01"...)
		w.compressor = w.codec.NewWriter(&w.out)
	}
	w.bodyStart, w.open = len(w.body), true
}

func (w *Writer) beginRepeat() {
	w.makeRoom(maxFraming)
	if !w.repeating {
		w.body, w.repeating = append(w.body, repeatMarker), true
	}
}

// makeRoom reports whether n more bytes fit, after draining if need be.
func (w *Writer) makeRoom(n int) bool {
	if n > cap(w.body)-len(w.body) {
		w.drain()
	}
	return n <= cap(w.body)
}

func (w *Writer) write(b []byte) {
	for room := cap(w.body) - len(w.body); len(b) > room; room = cap(w.body) {
		w.body, b = append(w.body, b[:room]...), b[room:]
		w.drain()
	}
	w.body = append(w.body, b...)
}

// account adds the pending body of an uncompressed segment to its length and checksum.
func (w *Writer) account() {
	fresh := w.body[w.bodyStart:]
	w.extent.Raw += int64(len(fresh))
	w.out.crc = crc32.Update(w.out.crc, crc32.IEEETable, fresh)
}

// drain empties the buffer in the middle of a segment.
func (w *Writer) drain() {
	if w.codec == nil {
		w.account()
		w.out.send(w.body)
	} else {
		w.extent.Raw += int64(len(w.body))
		_, err := w.compressor.Write(w.body)
		w.out.fail(err)
	}
	w.body, w.bodyStart = w.body[:0], 0
}

// sink is the file's end of a Writer. Only a compressor's output is pending here.
type sink struct {
	dst     io.Writer
	pending []byte
	written int64
	crc     uint32
	err     error
}

func (s *sink) Write(b []byte) (int, error) {
	s.crc = crc32.Update(s.crc, crc32.IEEETable, b)
	if s.makeRoom(len(b)); len(b) > cap(s.pending) {
		s.send(b)
	} else {
		s.pending = append(s.pending, b...)
	}
	return len(b), s.err
}

func (s *sink) makeRoom(n int) {
	if n > cap(s.pending)-len(s.pending) {
		s.flush()
	}
}

func (s *sink) flush() {
	s.send(s.pending)
	s.pending = s.pending[:0]
}

func (s *sink) send(b []byte) {
	s.written += int64(len(b))
	if s.err == nil && len(b) > 0 {
		_, s.err = s.dst.Write(b)
	}
}

func (s *sink) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}
