package seqfile

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/mrio/buffers"
)

// The streams of a block, in their order.
const (
	keySizes = iota
	keys
	valueSizes
	values
	streamCount
)

// Split is the part of a file that a reader is to yield.
type Split struct {
	Start, End int64
	FileSize   int64
}

// Reader yields the records of one split after another. The zero value has none.
type Reader struct {
	// Truncated, unless it is nil, hears of a file that ends within a block's keys
	// or before them. As in Java, that ends the records and is no error.
	Truncated func()

	in                   fields
	header               Header
	split                Split
	keyShape, valueShape shape
	more                 bool

	pieces  *codec.PieceReader // nil if nothing is compressed
	streams [streamCount]buffers.Bytes
	rest    [streamCount][]byte // what is unread of each
	inBlock int                 // records that are left in the block
}

// Reset turns to a split. The window is at the split's start or at the header's
// end, and c is the header's codec or nil.
func (r *Reader) Reset(account *memory.Account, w *buffers.Window, h Header, c *codec.Codec, split Split) {
	r.closePieces()
	r.in, r.header, r.split, r.inBlock = fields{Window: w}, h, split, 0
	r.keyShape, r.valueShape = shapeOf(h.Key), shapeOf(h.Value)
	if c != nil {
		r.pieces = c.In(account).NewPieceReader()
	}
	for i := range r.streams {
		r.streams[i].Account = account
	}
	if split.Start > h.size {
		r.more = r.findSync()
	} else {
		r.in.take(int(h.size - w.Offset()))
		r.more = h.size < split.End
	}
}

// findSync moves to the split's first sync, if it has one.
func (r *Reader) findSync() bool {
	for r.in.Offset() < r.split.End {
		if err := r.in.Need(syncSize); err != nil {
			if !errors.Is(err, buffers.ErrCutShort) {
				r.in.err = err
			}
			return false
		}
		b := r.in.Unread()
		if i := bytes.Index(b[len(syncEscape):], r.header.marker[:]); i >= 0 {
			r.in.Skip(i)
			return r.in.Offset() < r.split.End
		}
		r.in.Skip(len(b) - syncSize + 1)
	}
	return false
}

// Next returns the next record, which is borrowed until the next call.
func (r *Reader) Next() (key, value []byte, ok bool) {
	switch {
	case !r.more:
		return nil, nil, false
	case r.header.Blocks:
		key, value, ok = r.nextInBlock()
	default:
		key, value, ok = r.nextRecord()
	}
	if ok && (!r.keyShape.fits(key) || !r.valueShape.fits(value)) {
		r.in.corrupt("a record does not have the classes that the header names")
	}
	r.more = ok && r.in.err == nil
	if !r.more {
		return nil, nil, false
	}
	return key, value, true
}

func (r *Reader) nextRecord() (key, value []byte, ok bool) {
	at := r.in.Offset()
	if at >= r.split.FileSize {
		return nil, nil, false
	}
	size := r.in.int32()
	if size == -1 {
		r.checkMarker()
		if at >= r.split.End || r.in.Offset() >= r.split.FileSize {
			return nil, nil, false
		}
		size = r.in.int32()
		if size == -1 { // Java takes this for the file's end
			return nil, nil, false
		}
	}
	keySize := r.in.int32()
	if keySize < 0 || keySize > size {
		r.in.corrupt("a record's sizes do not agree")
	}
	record := r.in.take(int(size))
	if r.in.err != nil {
		return nil, nil, false
	}
	key, value = record[:keySize:keySize], record[keySize:]
	if r.pieces != nil {
		value = r.decompress(values, value)
	}
	return key, value, true
}

func (r *Reader) checkMarker() {
	if !bytes.Equal(r.in.take(markerSize), r.header.marker[:]) {
		r.in.corrupt("a sync marker is wrong")
	}
}

func (r *Reader) decompress(stream int, compressed []byte) []byte {
	if r.in.err != nil || len(compressed) == 0 {
		return nil
	}
	plain := &r.streams[stream]
	if err := plain.Load(r.pieces.Open(compressed)); err != nil {
		r.in.err = fmt.Errorf("before offset %d: %w", r.in.Offset(), err)
	}
	return plain.B
}

func (r *Reader) nextInBlock() (key, value []byte, ok bool) {
	if r.inBlock == 0 && !r.readBlock() {
		return nil, nil, false
	}
	r.inBlock--
	return r.cut(keySizes, keys), r.cut(valueSizes, values), true
}

func (r *Reader) readBlock() bool {
	if r.in.Offset() >= min(r.split.End, r.split.FileSize) {
		return false
	}
	r.in.take(len(syncEscape))
	r.checkMarker()
	r.inBlock = r.in.size()
	if r.inBlock == 0 {
		r.in.corrupt("a block is empty")
	}
	r.readStream(keySizes)
	r.readStream(keys)
	if errors.Is(r.in.err, buffers.ErrCutShort) {
		r.in.err = nil
		if r.Truncated != nil {
			r.Truncated()
		}
		return false
	}
	r.readStream(valueSizes)
	r.readStream(values)
	return r.in.err == nil
}

func (r *Reader) readStream(stream int) {
	compressed := r.in.take(r.in.size())
	r.rest[stream] = r.decompress(stream, compressed)
}

// cut takes the next item off a stream, and its size off another.
func (r *Reader) cut(sizes, items int) []byte {
	n, width := writable.VInt(r.rest[sizes])
	if width == 0 || n < 0 || n > int64(len(r.rest[items])) {
		r.in.corrupt("a block holds less than it says")
		return nil
	}
	item := r.rest[items][:n:n]
	r.rest[sizes], r.rest[items] = r.rest[sizes][width:], r.rest[items][n:]
	return item
}

// Err returns what ended the records early, or nil.
func (r *Reader) Err() error { return r.in.err }

// Close frees all but the window.
func (r *Reader) Close() {
	r.closePieces()
	for i := range r.streams {
		r.streams[i].Free()
	}
	r.more = false
}

func (r *Reader) closePieces() {
	if r.pieces != nil {
		r.pieces.Close()
		r.pieces = nil
	}
}
