package codec

import (
	"fmt"
	"io"
	"io/fs"
	"sync"
)

// decoder is the reusable state of a reader.
type decoder interface {
	io.Reader
	// open starts a new stream without reading. A nil r drops the last one.
	open(c Codec, r io.Reader)
}

// encoder is the reusable state of a writer.
type encoder interface {
	io.WriteCloser
	Reset(w io.Writer)
}

var (
	decoders [formatCount]sync.Pool
	encoders sync.Map // Codec to *sync.Pool, since settings shape an encoder
)

func encoderPool(c Codec) *sync.Pool {
	pool, ok := encoders.Load(c)
	if !ok {
		pool, _ = encoders.LoadOrStore(c, new(sync.Pool))
	}
	return pool.(*sync.Pool)
}

// reader lends out a decoder. It is not pooled itself, so that a call after
// Close cannot reach another stream.
type reader struct {
	codec   Codec
	decoder decoder
	err     error
}

func (r *reader) Read(p []byte) (n int, err error) {
	for n == 0 && r.err == nil && len(p) > 0 {
		n, r.err = r.decoder.Read(p)
		if r.err != nil && r.err != io.EOF { //nolint:errorlint // only the bare value marks an end
			r.err = fmt.Errorf("decompressing %s data: %w", r.codec.format, r.err)
		}
	}
	return n, r.err
}

func (r *reader) Close() error {
	if r.decoder != nil {
		r.decoder.open(Codec{}, nil)
		decoders[r.codec.format].Put(r.decoder)
		r.codec.note(-1)
		r.decoder, r.err = nil, fs.ErrClosed
	}
	return nil
}

// writer lends out an encoder, as reader does a decoder.
type writer struct {
	codec   Codec
	pool    *sync.Pool
	encoder encoder
	err     error
}

func (w *writer) Write(p []byte) (n int, err error) {
	switch {
	case w.err != nil:
	case w.encoder == nil:
		return 0, fs.ErrClosed
	default:
		n, w.err = w.encoder.Write(p)
	}
	return n, w.err
}

func (w *writer) Close() error {
	if w.encoder != nil {
		w.codec.note(-1)
	}
	if w.encoder != nil && w.err == nil {
		w.err = w.encoder.Close()
		if w.err == nil {
			w.pool.Put(w.encoder)
		}
	}
	w.encoder = nil
	return w.err
}

// cutShort is for places where a stream may not end.
func cutShort(err error) error {
	if err == io.EOF { //nolint:errorlint // only the bare value marks an end
		return io.ErrUnexpectedEOF
	}
	return err
}
