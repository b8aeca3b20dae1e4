package codec

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/s2"
	"github.com/pierrec/lz4/v4"
)

const (
	defaultBufferSize  = 256 << 10
	lz4HighCompression = 1

	// maxWriteChunk is as far back as LZ4 and Java's Snappy look for a match.
	// Larger chunks would mostly cost the reader memory.
	maxWriteChunk = 64 << 10
)

var errCorruptBlock = errors.New("a block does not match its stated size: the data is corrupt or in another format")

func (c Codec) bufferSizeKey() string {
	return "io.compression.codec." + c.format.String() + ".buffersize"
}

// chunkSize is how much to compress at once, so that even incompressible data
// fits Java's buffer.
func (c Codec) chunkSize() int {
	overhead := c.bufferSize/6 + 32
	if c.format == lz4Format {
		overhead = c.bufferSize/255 + 16
	}
	return min(c.bufferSize-overhead, maxWriteChunk)
}

// blockEncoder writes one chunk per block.
type blockEncoder struct {
	w        io.Writer
	compress func(dst, src []byte) (int, error)
	pending  []byte // its capacity is the chunk size
	block    []byte
	started  bool
}

func newBlockEncoder(c Codec) *blockEncoder {
	size := c.chunkSize()
	e := &blockEncoder{
		pending: make([]byte, 0, size),
		block:   make([]byte, 8+max(s2.MaxEncodedLen(size), lz4.CompressBlockBound(size))),
	}
	if c.format == snappyFormat {
		e.compress = func(dst, src []byte) (int, error) { return len(s2.EncodeSnappy(dst, src)), nil }
		return e
	}
	var compressor interface {
		CompressBlock(src, dst []byte) (int, error)
	}
	if c.level == lz4HighCompression {
		compressor = &lz4.CompressorHC{Level: lz4.Level1}
	} else {
		compressor = &lz4.Compressor{}
	}
	e.compress = func(dst, src []byte) (int, error) { return compressor.CompressBlock(src, dst) }
	return e
}

func (e *blockEncoder) Reset(w io.Writer) {
	e.w, e.pending, e.started = w, e.pending[:0], false
}

func (e *blockEncoder) Write(p []byte) (written int, err error) {
	size := cap(e.pending)
	for written < len(p) && err == nil {
		piece := p[written:min(len(p), written+size-len(e.pending))]
		written += len(piece)
		if len(piece) < size {
			e.pending = append(e.pending, piece...)
			piece = e.pending
		}
		if len(piece) == size {
			err = e.emit(piece)
		}
	}
	return written, err
}

func (e *blockEncoder) emit(chunk []byte) error {
	e.pending, e.started = e.pending[:0], true
	n, err := e.compress(e.block[8:], chunk)
	if err != nil {
		return err
	}
	binary.BigEndian.PutUint32(e.block, uint32(len(chunk)))
	binary.BigEndian.PutUint32(e.block[4:], uint32(n))
	_, err = e.w.Write(e.block[:8+n])
	return err
}

func (e *blockEncoder) Close() (err error) {
	if len(e.pending) > 0 {
		err = e.emit(e.pending)
	} else if !e.started { // Java writes an empty stream as one size of 0
		_, err = e.w.Write(make([]byte, 4))
	}
	e.w = nil
	return err
}

// blockDecoder reads chunk by chunk; a block may have many.
type blockDecoder struct {
	codec      Codec
	r          io.Reader
	owed       int    // what the current block's further chunks must hold
	unread     []byte // the rest of the last chunk, within plain
	plain      []byte
	compressed []byte
	word       [4]byte
}

func (d *blockDecoder) open(c Codec, r io.Reader) {
	d.codec, d.r, d.owed, d.unread = c, r, 0, nil
}

func (d *blockDecoder) Read(p []byte) (int, error) {
	if len(d.unread) == 0 {
		size, err := d.readChunk()
		if err != nil {
			return 0, err
		}
		if size <= len(p) {
			return d.decompress(p[:size])
		}
		d.plain = slices.Grow(d.plain[:0], size)[:size]
		n, err := d.decompress(d.plain)
		if err != nil {
			return 0, err
		}
		d.unread = d.plain[:n]
	}
	n := copy(p, d.unread)
	d.unread = d.unread[n:]
	return n, nil
}

// readChunk fills d.compressed and returns the room that its content may need.
func (d *blockDecoder) readChunk() (size int, err error) {
	if d.owed == 0 {
		if d.owed, err = d.readLength(); err != nil {
			return 0, err
		}
		if d.owed == 0 {
			return 0, io.EOF
		}
	}
	length, err := d.readLength()
	if err != nil {
		return 0, cutShort(err)
	}
	if length > d.limit() {
		return 0, d.corruptOrTooLarge()
	}
	d.compressed = slices.Grow(d.compressed[:0], length)[:length]
	if _, err := io.ReadFull(d.r, d.compressed); err != nil {
		return 0, cutShort(err)
	}
	if d.codec.format == lz4Format { // its chunks do not state their size
		return min(d.owed, d.limit()), nil
	}
	size, err = s2.DecodedLen(d.compressed)
	switch {
	case err != nil || size > d.owed:
		return 0, errCorruptBlock
	case size > d.limit():
		return 0, d.corruptOrTooLarge()
	}
	return size, nil
}

func (d *blockDecoder) readLength() (int, error) {
	_, err := io.ReadFull(d.r, d.word[:])
	return int(binary.BigEndian.Uint32(d.word[:])), err
}

func (d *blockDecoder) decompress(dst []byte) (n int, err error) {
	if d.codec.format == lz4Format {
		n, err = lz4.UncompressBlock(d.compressed, dst)
	} else {
		dst, err = s2.Decode(dst, d.compressed)
		n = len(dst)
	}
	switch {
	case err == nil:
		d.owed -= n
		return n, nil
	case d.owed > d.limit():
		return 0, d.corruptOrTooLarge()
	default:
		return 0, errCorruptBlock
	}
}

// limit bounds a chunk, compressed or not.
func (d *blockDecoder) limit() int { return max(d.codec.bufferSize, defaultBufferSize) }

func (d *blockDecoder) corruptOrTooLarge() error {
	return fmt.Errorf("a chunk does not fit in %d bytes: the data is corrupt, in another format, or was written with a larger %s",
		d.limit(), d.codec.bufferSizeKey())
}
