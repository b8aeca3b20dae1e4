// Package lines cuts a part of a text file into records as Hadoop's
// LineRecordReader does. The text input format is its caller.
//
// A split owns the lines that start after its first byte and no later than the
// byte just past its end; the first split also owns the line at offset 0. A line
// ends in LF, CRLF or a lone CR, unless there is a custom delimiter.
//
// A record is a LongWritable offset and a Text. The Text is not copied: its
// length is written over the bytes before the line, which are spent by then.
package lines

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
)

// ToEOF is the end of a split that takes all of a stream, such as a
// decompressed file.
const ToEOF = math.MaxInt64

const byteOrderMark = "\xEF\xBB\xBF"

// Options are the settings that decide where lines end.
type Options struct {
	// Delimiter, unless it is nil, replaces CR and LF.
	Delimiter []byte
	// MaxLength is the size, terminator included, from which on lines are skipped.
	MaxLength int
	// NewAPI selects the reader of the mapreduce package. It gives a record the
	// offset of the skipped lines before it, and yields the head of a line that is
	// too long if that line ends the split.
	NewAPI bool
	// Skipped, unless it is nil, hears of each line that is too long.
	Skipped func(offset, size int64)
}

// Check refuses the options with which Java reads no line.
func (o Options) Check() error {
	switch {
	case o.MaxLength <= 0:
		return errors.New("the maximum line length is not positive")
	case o.Delimiter != nil && len(o.Delimiter) == 0:
		return errors.New("the record delimiter is empty")
	}
	return nil
}

// ReadsMatter reports whether Java's records depend on how its reads happen to
// fall. They are then reproduced only after [Reader.FollowReads].
func (o Options) ReadsMatter() bool {
	d := o.Delimiter
	if len(d) > 1 && o.MaxLength < math.MaxInt32 {
		return true
	}
	for shift := 1; shift < len(d)-1; shift++ {
		if d[shift] == d[0] && !bytes.HasPrefix(d, d[shift:]) {
			return true // it can start inside an incomplete copy of itself
		}
	}
	return false
}

// Reader yields the lines of one split after another, from one buffer.
type Reader struct {
	window
	options Options
	steps   steps

	pos     int64 // the offset of the next line
	end     int64 // the split's end
	last    int64 // the greatest offset at which a line of the split may start
	started bool
	key     [8]byte
}

// NewReader returns a reader whose buffer grows to bufferSize bytes as splits
// need it, and beyond that only for a longer line. The options must pass Check.
func NewReader(account *memory.Account, options Options, bufferSize int) *Reader {
	return &Reader{window: window{account: account, preferredSize: bufferSize}, options: options}
}

// Reset turns to the split from start to end of a file that src reads from start on.
func (r *Reader) Reset(src io.Reader, start, end int64) {
	r.reset(src, end-start)
	r.pos, r.end, r.last, r.started = start, end, end, false
	r.steps.on = false
}

// ResetUnbounded turns to a split whose end shows only while src is read, and
// is then given to EndAt. Offsets count from start.
func (r *Reader) ResetUnbounded(src io.Reader, start int64) {
	r.Reset(src, 0, ToEOF)
	r.pos = start
}

// EndAt sets the split's end. It must be called before src yields the byte there.
func (r *Reader) EndAt(end int64) { r.last, r.steps.end = end, end }

// LastOffset returns the key of the latest record.
func (r *Reader) LastOffset() int64 { return int64(binary.BigEndian.Uint64(r.key[:])) }

// Close frees the buffers.
func (r *Reader) Close() {
	r.steps.read.Free()
	r.steps.line.Free()
	r.steps = steps{}
	r.close()
}

// Next returns the next offset and line, serialized and borrowed until the next
// call. It returns false at the end of the split and after an error.
func (r *Reader) Next() (key, value []byte, ok bool) {
	// Nearly every line is whole in the buffer and ends in LF.
	if r.head < r.nextCR && r.pos <= r.last {
		if n := bytes.IndexByte(r.data[r.head:r.nextCR], '\n'); n >= 0 && n+1 < r.options.MaxLength {
			start, offset := r.head, r.pos
			r.head += n + 1
			r.pos += int64(n + 1)
			return r.record(offset, start, n)
		}
	}
	return r.nextInGeneral()
}

func (r *Reader) nextInGeneral() (key, value []byte, ok bool) {
	if !r.started && r.pos > 0 {
		r.readLine(0) // the split before this one owns it
	}
	r.started = true
	offset, limit := r.pos, r.options.MaxLength
	for r.pos <= r.last {
		if !r.options.NewAPI {
			offset = r.pos
		}
		var l line
		start := r.pos
		if start == 0 {
			l = r.readFirstLine()
		} else {
			l = r.readLine(limit)
		}
		if l.size == 0 || r.err != nil {
			break
		}
		tooLong := l.size >= int64(limit)
		if tooLong && r.options.Skipped != nil {
			r.options.Skipped(start, l.size)
		}
		if !tooLong || r.options.NewAPI && r.pos > r.last {
			return r.record(offset, l.start, l.kept)
		}
	}
	r.last = -1
	return nil, nil, false
}

func (r *Reader) record(offset int64, start, n int) (key, value []byte, ok bool) {
	binary.BigEndian.PutUint64(r.key[:], uint64(offset))
	prefix := start - 1
	if n <= math.MaxInt8 {
		r.data[prefix] = byte(n)
	} else {
		prefix = start - writable.SizeVInt(int64(n))
		writable.AppendVInt(r.data[:prefix], int64(n))
	}
	return r.key[:], r.data[prefix : start+n : start+n], true
}

// line locates a line in the buffer.
type line struct {
	start, kept int   // the part of its content that was asked for
	size        int64 // its bytes in the file, with the terminator
}

func (r *Reader) readFirstLine() line {
	const n = len(byteOrderMark)
	l := r.readLine(r.options.MaxLength + n)
	if l.kept >= n && string(r.data[l.start:l.start+n]) == byteOrderMark {
		return line{start: l.start + n, kept: l.kept - n, size: l.size - int64(n)}
	}
	return l
}

// readLine consumes a line and holds on to its first keep bytes. Its size is
// zero at the end of the file and after an error.
func (r *Reader) readLine(keep int) line {
	if r.steps.on {
		return r.readLineInSteps(keep)
	}
	left := r.end - r.pos
	var dropped int64 // content that is no longer in the buffer
	for from := r.head; r.err == nil; {
		stop, terminator := r.findTerminator(from)
		length := dropped + int64(stop-r.head)
		switch {
		case length >= left && left >= int64(r.options.MaxLength):
			// Java gives up on such a line at the split's end, and takes the rest
			// for a line of its own.
			stop, length, terminator = stop-int(length-left), left, 0
		case terminator > 0:
			// The next split cannot recognize half a delimiter, and will discard
			// one more record for it.
			if r.options.Delimiter != nil && length < left && left < length+int64(terminator) {
				r.last = r.pos + length + int64(terminator)
			}
		case r.eof:
		case length > left && length >= int64(keep):
			// The split is over, and nobody wants more of this line.
		default:
			kept := min(keep, stop-r.head)
			dropped = length - int64(kept)
			from = r.refill(kept, stop)
			continue
		}
		l := line{start: r.head, kept: min(keep, stop-r.head), size: length + int64(terminator)}
		r.head = stop + terminator
		r.pos += l.size
		return l
	}
	return line{}
}

// findTerminator returns the position and size of the first terminator at or
// after from. If there is none yet, it returns where one could still start, and 0.
func (r *Reader) findTerminator(from int) (at, size int) {
	if d := r.options.Delimiter; d != nil {
		if i := bytes.Index(r.data[from:], d); i >= 0 {
			return from + i, len(d)
		}
		if r.eof {
			return len(r.data), 0
		}
		return max(from, len(r.data)-len(d)+1), 0
	}
	if r.nextCR < from {
		r.nextCR = len(r.data)
		if i := bytes.IndexByte(r.data[from:], '\r'); i >= 0 {
			r.nextCR = from + i
		}
	}
	if i := bytes.IndexByte(r.data[from:r.nextCR], '\n'); i >= 0 {
		return from + i, 1
	}
	switch rest := r.data[r.nextCR:]; {
	case len(rest) > 1 && rest[1] == '\n':
		return r.nextCR, 2
	case len(rest) > 1, len(rest) == 1 && r.eof:
		return r.nextCR, 1
	default:
		return r.nextCR, 0
	}
}

// Offset returns the position in the file up to which lines were consumed.
func (r *Reader) Offset() int64 { return r.pos }
