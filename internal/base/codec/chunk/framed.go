package chunk

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"

	"github.com/tezling/tezling/internal/base/codec/inflate"
)

var errGzip = errors.New("the gzip data is damaged")

// Gzip is the [Decompressor] of one or more members of gzip.
func Gzip(dst, src []byte) (size int, err error) {
	const trailer = 8
	z := inflaters.Get().(*inflate.Inflater)
	defer inflaters.Put(z)
	for len(src) > 0 {
		body, ok := afterGzipHeader(src)
		if !ok {
			return 0, errGzip
		}
		written, read, err := z.Inflate(dst[size:], body)
		if err != nil {
			return 0, err
		}
		src = body[read:]
		sum := uint64(crc32.ChecksumIEEE(dst[size : size+written]))
		if len(src) < trailer || binary.LittleEndian.Uint64(src) != uint64(written)<<32|sum {
			return 0, errGzip
		}
		src, size = src[trailer:], size+written
	}
	return size, nil
}

func afterGzipHeader(src []byte) (rest []byte, ok bool) {
	const hasSum, hasExtra, hasName, hasComment = 2, 4, 8, 16
	if len(src) < 12 || string(src[:3]) != "\x1f\x8b\x08" {
		return nil, false
	}
	flags, rest := src[3], src[10:]
	if flags&hasExtra != 0 {
		rest = rest[min(len(rest), 2+int(binary.LittleEndian.Uint16(rest))):]
	}
	for _, text := range []byte{hasName, hasComment} {
		if flags&text != 0 {
			_, rest, _ = bytes.Cut(rest, []byte{0})
		}
	}
	if flags&hasSum != 0 {
		rest = rest[min(len(rest), 2):]
	}
	return rest, len(rest) > 0
}

// HadoopLZ4 is the [Decompressor] of LZ4 blocks in Hadoop's frames. Some writers of Parquet store a
// raw block under the same name, so it takes what is not well framed for one.
func HadoopLZ4(dst, src []byte) (int, error) {
	size, ok := framedLZ4(dst, src)
	if ok {
		return size, nil
	}
	return LZ4(dst, src)
}

// framedLZ4 reads frames, each of which is the size of its content and then blocks with their own sizes.
func framedLZ4(dst, src []byte) (size int, ok bool) {
	for end := 0; len(src) >= 4; {
		n := int(binary.BigEndian.Uint32(src))
		src = src[4:]
		if size == end {
			end += n
			continue
		}
		if end > len(dst) || n > len(src) {
			return 0, false
		}
		written, err := LZ4(dst[size:end], src[:n])
		if err != nil {
			return 0, false
		}
		src, size = src[n:], size+written
		ok = size == end
	}
	return size, ok && len(src) == 0
}
