package codec

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/bits"
	"unsafe"

	"github.com/tezling/tezling/internal/base/memory"
)

// A bzip2 file is one or more streams. Only they start at whole bytes:
//
//	"BZh" | digit | { block marker | block }... | end marker | checksum
const (
	blockMarker = 0x314159265359
	endMarker   = 0x177245385090
	markerBits  = 48

	streamMagic      = 'B'<<16 | 'Z'<<8 | 'h'
	streamHeaderSize = 4

	bzip2ReadSize = 64 << 10
)

// Bzip2Reader decompresses a split of a bzip2 file, as BZip2Codec does when it
// reads by block. A split owns the blocks whose markers start in it, except that
// the file's first block belongs to the split at offset 0.
//
// Java skips whatever lies between blocks. Here a block that is followed by no
// marker is an error, and so is a wrong checksum of a stream that is read whole.
type Bzip2Reader struct {
	// Truncated, unless it is nil, makes a cut outside the blocks the end of the
	// file, as it is for Java, and hears of it. Reset clears it.
	Truncated func()

	buffer *memory.Buffer
	block  *bzip2Block
	in     bitReader
	err    error

	start, end int64
	atEnd      func(size int64) // nil once it was called
	size       int64            // of all that was yielded
	blockAt    int64

	inStream    bool // a marker must come next
	wholeStream bool // streamCRC covers all of the stream's blocks
	streamCRC   uint32
}

// NewBzip2Reader returns a reader that is ready for Reset, and must be closed.
func NewBzip2Reader(account *memory.Account) (*Bzip2Reader, error) {
	const stateSize = int(unsafe.Sizeof(bzip2Block{}))
	buffer, err := account.Alloc(memory.Codec, stateSize+bzip2ReadSize)
	if err != nil {
		return nil, fmt.Errorf("decompressing bzip2 data: %w", err)
	}
	return &Bzip2Reader{
		buffer: buffer, block: &memory.View[bzip2Block](buffer.B[:stateSize])[0], in: bitReader{buffer: buffer.B[stateSize:]},
	}, nil
}

// Reset turns to the split from start to end of a file that src reads from start on.
//
// Reading goes on past the split's blocks, so that a record can be finished;
// atEnd gets their decompressed size before that happens. A split that owns no
// block is empty.
func (z *Bzip2Reader) Reset(src io.Reader, start, end int64, atEnd func(size int64)) {
	*z = Bzip2Reader{
		buffer: z.buffer, block: z.block, in: bitReader{src: src, buffer: z.in.buffer, offset: start},
		start: start, end: end, atEnd: atEnd,
	}
	z.block.left, z.block.repeats = 0, 0
}

// Read yields bytes of one block at a time. As in Java, the first byte of each
// block comes alone, except at the start of the file.
func (z *Bzip2Reader) Read(p []byte) (n int, err error) {
	for n == 0 && z.err == nil && len(p) > 0 {
		if z.block.done() {
			err = z.nextBlock()
			if z.size > 0 || z.start > 0 {
				p = p[:1]
			}
		} else {
			n, err = z.block.read(p)
		}
		z.err = err
		if err != nil && err != io.EOF { //nolint:errorlint // only the bare value marks an end
			z.err = fmt.Errorf("decompressing the bzip2 block at offset %d: %w", z.blockAt, err)
		}
	}
	z.size += int64(n)
	return n, z.err
}

// Offset returns the position in the file up to which blocks were taken in.
func (z *Bzip2Reader) Offset() int64 { return z.in.position() / 8 }

// Close frees the reader's memory, and leaves the file open.
func (z *Bzip2Reader) Close() {
	z.buffer.Free()
	*z = Bzip2Reader{err: fs.ErrClosed}
}

func (z *Bzip2Reader) nextBlock() error {
	if err := z.findBlock(); err != nil {
		return err
	}
	z.blockAt = z.Offset()
	if z.blockAt >= z.end && z.atEnd != nil {
		switch {
		case z.size > 0:
			z.atEnd(z.size)
			z.atEnd = nil
		case z.start > 0:
			return io.EOF
		}
	}
	z.in.take(markerBits)
	err := z.block.load(&z.in)
	if cut := z.in.failure(); cut != nil {
		return cut
	}
	z.inStream, z.streamCRC = true, bits.RotateLeft32(z.streamCRC, 1)^z.block.expected
	return err
}

// findBlock stops before the next block marker, or returns io.EOF.
func (z *Bzip2Reader) findBlock() error {
	in := &z.in
	if z.size == 0 && z.start > 0 {
		if z.start <= streamHeaderSize {
			in.take(uint(streamHeaderSize+1-z.start) * 8)
		}
		return z.search()
	}
	for {
		if !z.inStream {
			if z.endsWithinMagic() {
				return z.cut()
			}
			if in.peek(24) != streamMagic {
				return z.searchOutsideStreams()
			}
			in.take(streamHeaderSize * 8)
			z.inStream, z.wholeStream, z.streamCRC = true, true, 0
		}
		z.blockAt = z.Offset()
		switch {
		case !in.has(markerBits):
			return z.cut()
		case in.peek(markerBits) == blockMarker:
			return nil
		case in.take(markerBits) != endMarker:
			return errors.New("its marker is damaged")
		case !in.has(32):
			return z.cut()
		}
		if crc := uint32(in.take(32)); z.wholeStream && crc != z.streamCRC {
			return fmt.Errorf("the stream ends there with a %w", errChecksum)
		}
		in.take(in.count % 8)
		z.inStream, z.wholeStream = false, false
	}
}

// endsWithinMagic reports whether just one or two bytes of a stream are left.
func (z *Bzip2Reader) endsWithinMagic() bool {
	in := &z.in
	switch {
	case in.has(24):
		return false
	case in.has(16):
		return in.peek(16) == streamMagic>>8
	default:
		return in.has(8) && in.peek(8) == streamMagic>>16
	}
}

// cut returns the error for input that ends between a stream's blocks.
func (z *Bzip2Reader) cut() error {
	if z.Truncated == nil || z.in.err != io.EOF { //nolint:errorlint // only the bare value marks an end
		return cutShort(z.in.err)
	}
	z.Truncated()
	return io.EOF
}

// searchOutsideStreams passes over padding as Java does, but does not take a
// file of another format for an empty one.
func (z *Bzip2Reader) searchOutsideStreams() error {
	atStart := z.in.position() == 0 && z.in.has(8)
	err := z.search()
	if atStart && err == io.EOF { //nolint:errorlint // only the bare value marks an end
		return errors.New("the file is not in bzip2 format")
	}
	return err
}

func (z *Bzip2Reader) search() error {
	for ; z.in.has(markerBits); z.in.take(1) {
		if z.in.peek(markerBits) == blockMarker {
			return nil
		}
	}
	return z.in.err
}
