// Package chunk compresses and decompresses the pieces in which columnar files are stored. A piece is whole in
// memory, and has a known largest size.
package chunk

import (
	"errors"
	"sync"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/tezling/tezling/internal/base/codec/inflate"
)

// A Decompressor writes the content of src to the start of dst, and returns its size. Content that
// does not fit is an error. It may change all of dst, and is safe for concurrent use.
type Decompressor func(dst, src []byte) (int, error)

var errNoRoom = errors.New("the compressed data is larger than expected")

var inflaters = sync.Pool{New: func() any { return new(inflate.Inflater) }}

// Deflate is the [Decompressor] of raw DEFLATE.
func Deflate(dst, src []byte) (int, error) {
	z := inflaters.Get().(*inflate.Inflater)
	defer inflaters.Put(z)
	n, _, err := z.Inflate(dst, src)
	return n, err
}

// Snappy is the [Decompressor] of a raw Snappy block.
func Snappy(dst, src []byte) (int, error) {
	n, err := s2.DecodedLen(src)
	if err != nil {
		return 0, err
	}
	if n > len(dst) {
		return 0, errNoRoom
	}
	_, err = s2.Decode(dst, src)
	return n, err
}

// LZ4 is the [Decompressor] of a raw LZ4 block.
func LZ4(dst, src []byte) (int, error) { return lz4.UncompressBlock(src, dst[:len(dst):len(dst)]) }

var zstdDecoders sync.Pool

// Zstd is the [Decompressor] of Zstandard frames.
func Zstd(dst, src []byte) (n int, err error) {
	z, ok := zstdDecoders.Get().(*zstd.Decoder)
	if !ok {
		z, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true))
		if err != nil {
			return 0, err
		}
	}
	defer zstdDecoders.Put(z)
	content, err := z.DecodeAll(src, dst[:0:len(dst)])
	if err != nil {
		return 0, err
	}
	if len(content) > len(dst) {
		return 0, errNoRoom
	}
	// The library moves to a buffer of its own if it wants spare room. If it did not, this is free.
	return copy(dst, content), nil
}
