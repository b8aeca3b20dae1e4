// Package codec reads and writes the streams of Hadoop's compression codecs,
// for shuffle segments and for compressed files.
//
//	DefaultCodec, DeflateCodec   zlib streams, one or more
//	GzipCodec                    gzip members, one or more
//	ZStandardCodec               zstd frames, one or more
//	SnappyCodec, Lz4Codec        blocks, up to the end of input or a size of 0:
//
//	    i32 uncompressed size | { i32 length | raw Snappy or LZ4 block }...
//
// A stream that is cut short gives [io.ErrUnexpectedEOF], where the format lets
// that be seen: a cut exactly between blocks or members does not. As in Java, an
// input of no bytes is empty for the block codecs and cut short for the others,
// and bytes after the last stream, member or frame are an error.
//
// Segments are many and small, so the state behind readers and writers is
// pooled. None of them starts a goroutine.
package codec

import (
	"fmt"
	"io"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/memory"
)

const hadoopPackage = "org.apache.hadoop.io.compress."

// Codec is the twin of one Java codec class. Take it from [All].
type Codec struct {
	// Class is the Java class name.
	Class string
	// Extension ends the names of the codec's files, and includes the dot.
	Extension string

	format     format
	level      int // in the format's own scale
	account    *memory.Account
	bufferSize int // Java's, which bounds a block codec's chunks
}

type format int

const (
	zlibFormat format = iota
	gzipFormat
	snappyFormat
	lz4Format
	zstdFormat
	formatCount
)

func (f format) String() string {
	return [formatCount]string{"zlib", "gzip", "snappy", "lz4", "zstd"}[f]
}

// All lists the codecs, with Hadoop's default settings.
var All = []Codec{
	{Class: hadoopPackage + "DefaultCodec", Extension: ".deflate", format: zlibFormat, level: defaultZlibLevel},
	{Class: hadoopPackage + "DeflateCodec", Extension: ".deflate", format: zlibFormat, level: defaultZlibLevel},
	{Class: hadoopPackage + "GzipCodec", Extension: ".gz", format: gzipFormat, level: defaultZlibLevel},
	{Class: hadoopPackage + "Lz4Codec", Extension: ".lz4", format: lz4Format, bufferSize: defaultBufferSize},
	{Class: hadoopPackage + "SnappyCodec", Extension: ".snappy", format: snappyFormat, bufferSize: defaultBufferSize},
	{Class: hadoopPackage + "ZStandardCodec", Extension: ".zst", format: zstdFormat, level: zstdLevel(defaultZstdLevel)},
}

// Kind names this sort of twin in the catalog.
func (Codec) Kind() string { return "codec" }

// Configure returns c with the levels and buffer sizes of settings. A block
// codec needs this on both ends: Java cannot read a chunk above its buffer size.
func (c Codec) Configure(settings *conf.Conf) (Codec, error) {
	settings = conf.Over(settings) // so that Err is about the codec's keys alone
	var err error
	switch c.format {
	case zlibFormat, gzipFormat:
		c.level, err = zlibLevel(settings)
	case zstdFormat:
		c.level = zstdLevel(settings.Int("io.compression.codec.zstd.level", defaultZstdLevel))
	default:
		c.level = 0
		if c.format == lz4Format && settings.Bool("io.compression.codec.lz4.use.lz4hc", false) {
			c.level = lz4HighCompression
		}
		c.bufferSize = settings.Int(c.bufferSizeKey(), defaultBufferSize)
		if c.chunkSize() < 1 {
			err = fmt.Errorf("setting %s is %d, too small to hold any data: the default is %d", c.bufferSizeKey(), c.bufferSize, defaultBufferSize)
		}
	}
	if err == nil {
		err = settings.Err()
	}
	return c, err
}

// In returns c with its open readers and writers counted in an account.
func (c Codec) In(account *memory.Account) Codec {
	c.account = account
	return c
}

// footprints is about what a reader or writer of each format holds.
var footprints = [formatCount]int64{zlibFormat: 512 << 10, gzipFormat: 512 << 10, snappyFormat: 256 << 10, lz4Format: 384 << 10, zstdFormat: 2 << 20}

// InBlocks reports whether the stream is a row of blocks. Java takes a cut in such
// a stream for its end, and a reader's reads end where Java's do.
func (c Codec) InBlocks() bool { return c.format == snappyFormat || c.format == lz4Format }

// Footprint returns about what an open reader or writer holds.
func (c Codec) Footprint() int64 { return footprints[c.format] }

// note counts n more readers or writers, or fewer.
func (c Codec) note(n int64) {
	if c.account != nil {
		c.account.Note(memory.Codec, n*footprints[c.format])
	}
}

// NewReader returns the decompressed content of r, which it may read to the
// end. Close releases the reader's state and leaves r open.
func (c Codec) NewReader(r io.Reader) io.ReadCloser {
	d, ok := decoders[c.format].Get().(decoder)
	if !ok {
		d = c.newDecoder()
	}
	d.open(c, r)
	c.note(1)
	return &reader{codec: c, decoder: d}
}

// NewWriter returns a writer that compresses into w. Close finishes the stream,
// releases the writer's state and leaves w open.
func (c Codec) NewWriter(w io.Writer) io.WriteCloser {
	pool := encoderPool(c.In(nil))
	e, ok := pool.Get().(encoder)
	if !ok {
		var err error
		if e, err = c.newEncoder(); err != nil {
			return &writer{err: err}
		}
	}
	e.Reset(w)
	c.note(1)
	return &writer{codec: c, pool: pool, encoder: e}
}
