package lines

import (
	"fmt"
	"io"

	"github.com/tezling/tezling/internal/base/memory"
)

const (
	// headroom leaves space for the length of the buffer's first line.
	headroom = 5
	// overshoot is how far past a split the first look for a line's end goes.
	overshoot = 4 << 10
)

// window is the part of a stream that is in memory.
type window struct {
	account       *memory.Account
	preferredSize int
	buffer        *memory.Buffer

	src    io.Reader
	unread int64 // bytes of the split still in src; negative once past its end
	toEOF  bool  // the split's length is not known
	eof    bool
	err    error

	data []byte // the filled part of the buffer
	head int    // where the next line starts in data
	// nextCR is the position of the first CR at or after head, or len(data) if
	// there is none. It is below head while that is not known.
	nextCR int
}

func (w *window) reset(src io.Reader, length int64) {
	w.src, w.unread, w.toEOF, w.eof = src, length, length == ToEOF, false
	w.data, w.head, w.nextCR = nil, 0, -1
}

// Err returns the error that ended the lines early, or nil.
func (w *window) Err() error { return w.err }

func (w *window) close() {
	w.buffer.Free()
	w.buffer = nil
	w.reset(nil, 0)
	w.eof = true
}

// refill moves the kept bytes at head, and all from tail on, to the buffer's
// start, and reads more behind them. It returns where the tail is now.
func (w *window) refill(kept, tail int) int {
	movedTail := headroom + kept
	used := movedTail + len(w.data) - tail
	// Past the split, each read is as large as all before it, to finish a long line soon.
	wanted := min(max(w.unread, -w.unread), 1<<40) + overshoot

	buffer := w.buffer
	if size := w.sizeFor(used, wanted); size > 0 {
		var err error
		if buffer, err = w.account.Take(memory.Files, size); err != nil {
			w.err = noRoomForLine(kept, err)
			return 0
		}
	}
	copy(buffer.B[headroom:], w.data[w.head:w.head+kept])
	copy(buffer.B[movedTail:], w.data[tail:])
	if buffer != w.buffer {
		w.buffer.Free()
		w.buffer = buffer
	}

	room := buffer.B[used:]
	n, err := w.src.Read(room[:min(int64(len(room)), wanted)])
	w.data, w.head, w.nextCR = buffer.B[:used+n], headroom, -1
	w.took(n, err)
	return movedTail
}

// took notes the outcome of a read.
func (w *window) took(n int, err error) {
	w.unread -= int64(n)
	switch {
	case err != io.EOF: //nolint:errorlint // a wrapped EOF is a broken connection, not the end
		w.err = err
	case w.unread > 0 && !w.toEOF:
		w.err = fmt.Errorf("the file ends %d bytes before its split does; it was truncated or replaced after the job started", w.unread)
	default:
		w.eof = true
	}
}

func noRoomForLine(size int, cause error) error {
	return fmt.Errorf("holding a line of at least %d bytes: %w; "+
		"or skip such lines with mapreduce.input.linerecordreader.line.maxlength", size, cause)
}

// sizeFor returns the size of a better buffer for the used bytes and the wanted
// ones, or 0 if the present one will do.
func (w *window) sizeFor(used int, wanted int64) int {
	size := 0
	if w.buffer != nil {
		size = len(w.buffer.B)
	}
	needed := int(min(int64(w.preferredSize), int64(used)+wanted))
	switch {
	case used >= size-size/4:
		return max(2*size, 2*used, needed)
	case size < needed:
		return min(max(2*size, needed), w.preferredSize)
	default:
		return 0
	}
}
