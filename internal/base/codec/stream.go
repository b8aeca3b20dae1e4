package codec

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/memory"
)

const (
	defaultZlibLevel = zlib.DefaultCompression
	defaultZstdLevel = 3

	readAhead = 32 << 10

	// zstdWriteWindow is small because each open reader of a merge holds one.
	zstdWriteWindow = 512 << 10
	// zstdMaxWindow is the most that libzstd, and so Java, will read.
	zstdMaxWindow = 128 << 20
)

// zlibLevels are Hadoop's names for levels -1 to 9.
var zlibLevels = []string{
	"DEFAULT_COMPRESSION", "NO_COMPRESSION", "BEST_SPEED",
	"TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "BEST_COMPRESSION",
}

func zlibLevel(settings *conf.Conf) (int, error) {
	const key = "zlib.compress.level"
	name := settings.Trimmed(key, zlibLevels[0])
	i := slices.Index(zlibLevels, name)
	if i < 0 {
		return 0, fmt.Errorf("setting %s is %q, but must be one of %s", key, name, strings.Join(zlibLevels, ", "))
	}
	return i - 1, nil
}

func zstdLevel(level int) int {
	if level == 0 { // libzstd's way to ask for the default
		level = defaultZstdLevel
	}
	return int(zstd.EncoderLevelFromZstd(level))
}

func (c Codec) newEncoder() (encoder, error) {
	switch c.format {
	case zlibFormat:
		return zlib.NewWriterLevel(nil, c.level)
	case gzipFormat:
		return gzip.NewWriterLevel(nil, c.level)
	case zstdFormat:
		return zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.EncoderLevel(c.level)),
			zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(zstdWriteWindow), zstd.WithZeroFrames(true))
	default:
		return newBlockEncoder(c), nil
	}
}

func (c Codec) newDecoder() decoder {
	d := &streamDecoder{}
	switch c.format {
	case zlibFormat:
		d.begin = d.beginZlib
	case gzipFormat:
		d.begin = d.beginGzip
	case zstdFormat:
		d.begin = d.beginZstd
	default:
		return &blockDecoder{}
	}
	d.input = bufio.NewReaderSize(nil, readAhead)
	return d
}

// streamDecoder reads one or more self-delimiting streams, laid end to end.
type streamDecoder struct {
	input    *bufio.Reader
	account  *memory.Account
	begin    func() error // points stream at the next bytes of input
	stream   io.Reader
	inStream bool
	mayEnd   bool // a whole stream has been read
}

func (d *streamDecoder) open(c Codec, r io.Reader) {
	d.account = c.account
	d.input.Reset(r)
	d.inStream, d.mayEnd = false, false
}

func (d *streamDecoder) Read(p []byte) (int, error) {
	if !d.inStream {
		_, err := d.input.Peek(1)
		if err == io.EOF && d.mayEnd { //nolint:errorlint // only the bare value marks an end
			return 0, io.EOF
		}
		if err == nil {
			err = d.begin()
		}
		if err != nil {
			return 0, cutShort(err)
		}
		d.inStream = true
	}
	n, err := d.stream.Read(p)
	if err == io.EOF {
		d.inStream, d.mayEnd, err = false, true, nil
	}
	return n, err
}

func (d *streamDecoder) beginZlib() error {
	if z, ok := d.stream.(zlib.Resetter); ok {
		return z.Reset(d.input, nil)
	}
	z, err := zlib.NewReader(d.input)
	if err == nil {
		d.stream = z
	}
	return err
}

func (d *streamDecoder) beginGzip() error {
	z, ok := d.stream.(*gzip.Reader)
	if !ok {
		z = new(gzip.Reader)
		d.stream = z
	}
	err := z.Reset(d.input)
	z.Multistream(false) // its own loop can take a cut header for the end
	return err
}

func (d *streamDecoder) beginZstd() error {
	var frame zstd.Header
	if head, _ := d.input.Peek(zstd.HeaderMaxSize); d.account != nil && frame.Decode(head) == nil {
		window := frame.WindowSize
		if frame.SingleSegment {
			window = frame.FrameContentSize
		}
		if err := d.account.Fits(memory.Codec, int64(min(window, zstdMaxWindow))); err != nil {
			return err
		}
	}
	if z, ok := d.stream.(*zstd.Decoder); ok {
		return z.Reset(d.input)
	}
	z, err := zstd.NewReader(d.input, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(zstdMaxWindow))
	if err == nil {
		d.stream = z
	}
	return err
}
