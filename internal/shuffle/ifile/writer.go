package ifile

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"math"

	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/panics"
	"github.com/tezling/tezling/internal/base/writable"
)

// The buffer leaves only when it is full to the byte, since the page cache takes
// aligned writes in larger pages.
const writeBufferSize = 256 << 10

// Writer writes segments back to back through one buffer, so that small
// partitions cost no system call each. A segment begins with the first call
// after the previous one's Close. The first error sticks.
type Writer struct {
	body      []byte // pending bytes; those from bodyStart on are the open segment's body
	bodyStart int
	repeating bool
	open      bool
	framing   [2 * writable.MaxVIntLen]byte

	out        sink
	extent     Extent // of the open segment, as far as it has left body
	usual      *codec.Codec
	codec      *codec.Codec // of this file
	compressor io.WriteCloser
	buffer     *memory.Buffer

	// With write-behind, body and spare take turns. While done is not nil, another
	// goroutine has spare, out, extent and the compressor.
	spare []byte
	done  chan struct{}
}

// NewWriter returns a writer to dst. The codec may be nil.
func NewWriter(account *memory.Account, dst io.Writer, c *codec.Codec) (*Writer, error) {
	return newWriter(account, dst, c, writeBufferSize)
}

// NewWriterBehind returns a writer that sums, compresses and writes one buffer on
// another goroutine while its caller fills the next. dst is in use until Close,
// Reset or Free.
func NewWriterBehind(account *memory.Account, dst io.Writer, c *codec.Codec) (*Writer, error) {
	return newWriter(account, dst, c, 2*writeBufferSize)
}

func newWriter(account *memory.Account, dst io.Writer, c *codec.Codec, size int) (*Writer, error) {
	buffer, err := account.Take(memory.Files, size)
	if err != nil {
		return nil, err
	}
	if c != nil {
		c = new(c.In(account))
	}
	w := &Writer{usual: c, buffer: buffer}
	w.Reset(dst)
	return w, nil
}

// Reset drops whatever is pending and starts a new file, at offset zero.
func (w *Writer) Reset(dst io.Writer) { w.ResetWith(dst, true) }

// ResetWith is [Writer.Reset] for a file that may do without the codec.
func (w *Writer) ResetWith(dst io.Writer, compress bool) {
	w.dropCompressor()
	b, rest := w.buffer.B[:0:writeBufferSize], w.buffer.B[writeBufferSize:]
	*w = Writer{body: b, out: sink{dst: dst}, usual: w.usual, buffer: w.buffer}
	if compress && w.usual != nil {
		w.codec = w.usual
		const half = writeBufferSize / 2
		w.body, w.out.pending = b[:0:half], b[half:half]
	}
	if len(rest) > 0 {
		w.spare = rest[:0:cap(w.body)]
	}
}

// Free gives back the buffer, without flushing it. It does nothing on nil.
func (w *Writer) Free() {
	if w != nil {
		w.dropCompressor()
		w.buffer.Free()
		w.body, w.spare, w.out.pending = nil, nil, nil
	}
}

func (w *Writer) dropCompressor() {
	w.await()
	if w.compressor != nil {
		w.out.err = io.ErrClosedPipe // keeps its last words from the file
		_ = w.compressor.Close()
		w.compressor = nil
	}
}

// Err returns the first error of writing. Close and Flush return it too, so
// only a caller that wants to stop early needs it.
func (w *Writer) Err() error {
	if w.done != nil {
		return nil // it had none when it went behind
	}
	return w.out.err
}

// Append writes one record.
func (w *Writer) Append(key, value []byte) {
	if !w.open {
		w.begin()
	}
	w.endRepeat()
	at := len(w.body)
	end := at + 2 + len(key) + len(value)
	// A length under 0x80 is a VInt of one byte, and one OR tests both.
	if len(key)|len(value) >= 0x80 || end > cap(w.body) {
		w.write(AppendLengths(w.framing[:0], key, value))
		w.write(key)
		w.write(value)
		return
	}
	w.body = w.body[:end]
	record := w.body[at:]
	record[0], record[1] = byte(len(key)), byte(len(value))
	copy(record[2:], key)
	copy(record[2+len(key):], value)
}

// AppendEncoded writes bytes of records that have their lengths before them, as
// [AppendLengths] puts them. A record may be split over several calls.
func (w *Writer) AppendEncoded(b []byte) {
	if !w.open {
		w.begin()
	}
	w.write(b)
}

// CheckSize returns an error if a key and value of this size are too large for a record.
func CheckSize(size int64) error {
	if size > math.MaxInt32 {
		return fmt.Errorf("a record of %d bytes is too large for the shuffle, whose limit is 2 GiB", size)
	}
	return nil
}

// AppendLengths appends what precedes a record's key and value in a segment.
func AppendLengths(b, key, value []byte) []byte {
	return writable.AppendVInt(writable.AppendVInt(b, int64(len(key))), int64(len(value)))
}

// Repeat writes one more value for the segment's last key.
func (w *Writer) Repeat(value []byte) {
	w.beginRepeat()
	if len(value) < 0x80 && len(value) < cap(w.body)-len(w.body) {
		w.body = append(append(w.body, byte(len(value))), value...)
		return
	}
	w.write(writable.AppendVInt(w.framing[:0], int64(len(value))))
	w.write(value)
}

// RepeatRun writes any number of further values for the segment's last key, each
// given as its VInt length and its bytes.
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
	w.endRepeat()
	w.writeByte(endMarker)
	w.writeByte(endMarker)
	w.await()
	if w.codec == nil {
		w.account(w.body[w.bodyStart:])
	} else {
		w.consume(w.body, w.bodyStart)
		w.body = w.body[:0]
		w.out.fail(w.compressor.Close())
		w.compressor = nil
	}
	w.open = false
	w.writeOutside(binary.BigEndian.AppendUint32(w.framing[:0], w.out.crc))
	w.extent.Part = w.Offset() - w.extent.Offset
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
	header := append(w.framing[:0], magic+"\x00"...)
	if w.codec != nil {
		header[len(magic)] = 1
	}
	w.writeOutside(header)
	if w.codec != nil {
		w.compressor = w.codec.NewWriter(&w.out)
	}
	w.bodyStart, w.open = len(w.body), true
}

func (w *Writer) beginRepeat() {
	if !w.repeating {
		w.repeating = true
		w.writeByte(repeatMarker)
	}
}

func (w *Writer) endRepeat() {
	if w.repeating {
		w.repeating = false
		w.writeByte(repeatEndMarker)
	}
}

// writeOutside writes what comes before or after a segment's body.
func (w *Writer) writeOutside(b []byte) {
	if w.codec == nil {
		w.write(b)
	} else {
		w.out.write(b)
	}
}

func (w *Writer) writeByte(c byte) {
	if len(w.body) == cap(w.body) {
		w.drain()
	}
	w.body = append(w.body, c)
}

func (w *Writer) write(b []byte) { fill(&w.body, b, w.drain) }

// account adds bytes of an uncompressed body to the segment's length and checksum.
func (w *Writer) account(fresh []byte) {
	w.extent.Raw += int64(len(fresh))
	w.out.crc = crc32.Update(w.out.crc, crc32.IEEETable, fresh)
}

// drain empties the buffer.
func (w *Writer) drain() {
	w.await()
	full, start := w.body, w.bodyStart
	w.body, w.bodyStart = full[:0], 0
	switch {
	case !w.open:
		w.out.send(full)
	case w.spare == nil || w.out.err != nil:
		w.consume(full, start)
	default:
		done := make(chan struct{})
		w.body, w.spare, w.done = w.spare, w.body, done
		go func() {
			defer close(done)
			w.out.fail(panics.Catch(func() error {
				w.consume(full, start)
				return nil
			}))
		}()
	}
}

// consume passes on a buffer, in which the open segment's body begins at start.
func (w *Writer) consume(b []byte, start int) {
	if w.codec == nil {
		w.account(b[start:])
		w.out.send(b)
		return
	}
	w.extent.Raw += int64(len(b))
	_, err := w.compressor.Write(b)
	w.out.fail(err)
}

func (w *Writer) await() {
	if w.done != nil {
		<-w.done
		w.done = nil
	}
}
