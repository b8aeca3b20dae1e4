package seqfile

import (
	"crypto/rand"
	"errors"
	"io"
	"math"

	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/mrio/buffers"
)

const (
	// SyncInterval is Java's distance between the syncs among records.
	SyncInterval = 100 << 10
	// flushSize is how much is gathered for one write to the file.
	flushSize = 64 << 10
	// maxBlockRecords ends a block of records that have no bytes.
	maxBlockRecords = 1 << 24
)

var errTooLarge = errors.New("a SequenceFile cannot hold a record or a block of 2 GiB")

// Writer writes one file. Its first error sticks.
type Writer struct {
	out      io.Writer
	header   Header
	pending  []byte
	flushed  int64
	lastSync int64
	err      error

	pieces     *codec.PieceWriter // nil if nothing is compressed
	compressed buffers.Bytes
	streams    [streamCount]buffers.Bytes
	inBlock    int
	blockSize  int
}

// NewWriter starts a file, with c as the header's codec or nil. A block ends
// once its keys and values have blockSize bytes.
func NewWriter(account *memory.Account, out io.Writer, h Header, c *codec.Codec, blockSize int) *Writer {
	_, _ = rand.Read(h.marker[:]) // it never fails
	w := &Writer{out: out, header: h, pending: h.append(nil), blockSize: blockSize}
	if c != nil {
		w.pieces = c.In(account).NewPieceWriter()
	}
	w.compressed.Account = account
	for i := range w.streams {
		w.streams[i].Account = account
	}
	return w
}

// Write adds a record.
func (w *Writer) Write(key, value []byte) error {
	if w.header.Blocks {
		w.gather(keySizes, keys, key)
		w.gather(valueSizes, values, value)
		w.inBlock++
		if len(w.streams[keys].B)+len(w.streams[values].B) >= w.blockSize || w.inBlock == maxBlockRecords {
			w.writeBlock()
		}
		return w.err
	}
	if w.pieces != nil {
		value = w.compress(value)
	}
	if w.offset() >= w.lastSync+SyncInterval {
		w.sync()
	}
	w.pending = writable.AppendInt32(w.pending, w.size(len(key)+len(value)))
	w.pending = writable.AppendInt32(w.pending, int32(len(key)))
	w.put(key)
	w.put(value)
	return w.err
}

func (w *Writer) gather(sizes, items int, item []byte) {
	if w.err == nil {
		w.err = w.streams[sizes].Grow(writable.MaxVIntLen)
	}
	if w.err == nil {
		w.streams[sizes].B = writable.AppendVInt(w.streams[sizes].B, int64(len(item)))
		_, w.err = w.streams[items].Write(item)
	}
}

func (w *Writer) writeBlock() {
	w.sync()
	w.pending = writable.AppendVInt(w.pending, int64(w.inBlock))
	for i := range w.streams {
		stream := w.compress(w.streams[i].B)
		w.pending = writable.AppendVInt(w.pending, int64(w.size(len(stream))))
		w.put(stream)
		w.streams[i].B = w.streams[i].B[:0]
	}
	w.inBlock = 0
}

func (w *Writer) compress(b []byte) []byte {
	w.compressed.B = w.compressed.B[:0]
	if w.err == nil {
		w.err = w.pieces.Compress(&w.compressed, b)
	}
	return w.compressed.B
}

func (w *Writer) size(n int) int32 {
	if n > math.MaxInt32 && w.err == nil {
		w.err = errTooLarge
	}
	return int32(n)
}

func (w *Writer) offset() int64 { return w.flushed + int64(len(w.pending)) }

func (w *Writer) sync() {
	w.pending = append(append(w.pending, syncEscape...), w.header.marker[:]...)
	w.lastSync = w.offset()
}

func (w *Writer) put(b []byte) {
	if len(w.pending)+len(b) >= flushSize {
		w.flush()
	}
	if len(b) >= flushSize {
		w.write(b)
	} else {
		w.pending = append(w.pending, b...)
	}
}

func (w *Writer) flush() {
	w.write(w.pending)
	w.pending = w.pending[:0]
}

func (w *Writer) write(b []byte) {
	if w.err == nil && len(b) > 0 {
		_, w.err = w.out.Write(b)
		w.flushed += int64(len(b))
	}
}

// Close writes what is left and frees the writer. The file stays open.
func (w *Writer) Close() error {
	if w.inBlock > 0 {
		w.writeBlock()
	}
	w.flush()
	if w.pieces != nil {
		w.pieces.Close()
	}
	w.compressed.Free()
	for i := range w.streams {
		w.streams[i].Free()
	}
	return w.err
}
