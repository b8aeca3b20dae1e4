package chunk

import (
	"bytes"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// A Compressor returns a piece for some content, in the room of scratch if that is enough. It is safe for concurrent use.
type Compressor func(scratch, content []byte) []byte

// deflateLevel gives about the sizes of the levels that ORC's Java writer takes.
const deflateLevel = 4

type streamEncoder interface {
	io.WriteCloser
	Reset(io.Writer)
}

// viaStream ignores errors, since the levels are valid and memory cannot fail to take bytes.
func viaStream(newEncoder func() streamEncoder) Compressor {
	pool := sync.Pool{New: func() any { return newEncoder() }}
	return func(scratch, content []byte) []byte {
		encoder, out := pool.Get().(streamEncoder), bytes.NewBuffer(scratch[:0])
		defer pool.Put(encoder)
		encoder.Reset(out)
		_, _ = encoder.Write(content)
		_ = encoder.Close()
		return out.Bytes()
	}
}

// sampleSize is how much of a long content is compressed in both ways, to choose one.
const sampleSize = 12 << 10

// deflating takes Huffman's codes alone where repeats save nothing, as in a column of random numbers. That is
// twenty times as fast, and the library would store such a block, though it could lose a quarter.
func deflating(newEncoder func(level int) streamEncoder, level int) Compressor {
	usual := viaStream(func() streamEncoder { return newEncoder(level) })
	codesAlone := viaStream(func() streamEncoder { return newEncoder(flate.HuffmanOnly) })
	lacksRepeats := func(scratch, sample []byte) bool {
		size := len(usual(scratch, sample))
		return len(codesAlone(scratch, sample)) <= size+size/64
	}
	return func(scratch, content []byte) []byte {
		scratch = slices.Grow(scratch[:0], min(len(content), 2*sampleSize))
		if len(content) >= 4*sampleSize && lacksRepeats(scratch, content[len(content)/2:][:sampleSize]) {
			return codesAlone(scratch, content)
		}
		piece := usual(scratch, content)
		if len(piece) < len(content)-len(content)/8 {
			return piece
		}
		piece = slices.Grow(piece, len(piece)+len(piece)/8)
		other := codesAlone(piece[len(piece):], content)
		if len(other) < len(piece) {
			return append(piece[:0], other...)
		}
		return piece
	}
}

var (
	// ToDeflate is the [Compressor] of raw DEFLATE.
	ToDeflate = deflating(func(level int) streamEncoder {
		encoder, _ := flate.NewWriter(nil, level)
		return encoder
	}, deflateLevel)
	// ToGzip is the [Compressor] of a gzip member.
	ToGzip = deflating(func(level int) streamEncoder {
		encoder, _ := gzip.NewWriterLevel(nil, level)
		return encoder
	}, gzip.DefaultCompression)
)

// ToSnappy is the [Compressor] of a raw Snappy block.
func ToSnappy(scratch, content []byte) []byte {
	return s2.EncodeSnappy(scratch[:cap(scratch)], content)
}

// ToLZ4 is the [Compressor] of a raw LZ4 block.
func ToLZ4(scratch, content []byte) []byte {
	bound := lz4.CompressBlockBound(len(content))
	scratch = slices.Grow(scratch[:0], bound)[:bound]
	n, _ := lz4.CompressBlock(content, scratch, nil) // it cannot fail with that much room
	return scratch[:n]
}

var zstdEncoder = sync.OnceValue(func() *zstd.Encoder {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20), zstd.WithEncoderCRC(false), zstd.WithZeroFrames(true))
	return encoder
})

// ToZstd is the [Compressor] of a Zstandard frame.
func ToZstd(scratch, content []byte) []byte { return zstdEncoder().EncodeAll(content, scratch[:0]) }
