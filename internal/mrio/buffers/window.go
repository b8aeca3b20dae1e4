package buffers

import (
	"errors"
	"io"

	"github.com/tezling/tezling/internal/base/memory"
)

const (
	// readSize makes reads large, yet keeps the records in the processor's cache.
	readSize = 256 << 10
	// overshoot is how far past the expected end the first read goes.
	overshoot = 4 << 10
)

// ErrCutShort says that a file ends where it may not.
var ErrCutShort = errors.New("the file ends too early: it is truncated or corrupt")

// Window is the part of a file that is in memory. It grows only as bytes arrive,
// so a wrong length in a small file costs little.
type Window struct {
	data Bytes
	head int // of the unread part of data

	src         io.Reader
	offset, end int64 // in the file: of data's start, and of the expected end
	err         error
}

// Reset turns to src, which reads a file from start on. Reading will probably
// stop soon after end.
func (w *Window) Reset(account *memory.Account, src io.Reader, start, end int64) {
	w.data.Account, w.data.B, w.head = account, w.data.B[:0], 0
	w.src, w.offset, w.end, w.err = src, start, end, nil
}

// Offset returns the position in the file of the next unread byte.
func (w *Window) Offset() int64 { return w.offset + int64(w.head) }

// Unread returns the bytes at hand. They are valid until the next Need or Take.
func (w *Window) Unread() []byte { return w.data.B[w.head:] }

// Skip consumes n of the bytes at hand.
func (w *Window) Skip(n int) { w.head += n }

// Need reads until n bytes are at hand. At the file's end it returns [ErrCutShort].
func (w *Window) Need(n int) error {
	if n <= len(w.data.B)-w.head {
		return nil
	}
	return w.fill(n)
}

// Take consumes n bytes, which are valid until the next Need or Take.
func (w *Window) Take(n int) ([]byte, error) {
	if err := w.Need(n); err != nil {
		return nil, err
	}
	w.head += n
	return w.data.B[w.head-n : w.head : w.head], nil
}

func (w *Window) fill(n int) error {
	b := &w.data
	w.offset += int64(w.head)
	b.B, w.head = b.B[:copy(b.B, b.B[w.head:])], 0
	for len(b.B) < n {
		if w.err != nil {
			return w.err
		}
		// Past the end, each read is as large as all before it.
		left := w.end - w.offset - int64(len(b.B))
		wanted := int(min(max(left, -left), readSize-overshoot)) + overshoot
		w.err = b.Grow(max(wanted-len(b.B), 1))
		if w.err != nil {
			return w.err
		}
		var got int
		got, w.err = w.src.Read(b.B[len(b.B):min(len(b.B)+wanted, cap(b.B))])
		b.B = b.B[:len(b.B)+got]
		if w.err == io.EOF { //nolint:errorlint // a wrapped EOF is a broken connection, not the end
			w.err = ErrCutShort
		}
	}
	return nil
}

// Close frees the memory.
func (w *Window) Close() {
	w.data.Free()
	w.Reset(w.data.Account, nil, w.Offset(), 0)
	w.err = ErrCutShort
}
