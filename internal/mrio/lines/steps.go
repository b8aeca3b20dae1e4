package lines

import (
	"bytes"
	"math"

	"github.com/tezling/tezling/internal/mrio/buffers"
)

// steps finds a delimiter as Java does: in one read of the stream at a time,
// with no look back into the read before. So it misses a delimiter that starts
// inside a false start at the end of a read, like "aab" in "aa|ab". And it gives
// up on a long line only at the end of a read.
type steps struct {
	on   bool
	read buffers.Bytes
	rest []byte // the unscanned end of read
	line buffers.Bytes

	offset, end int64 // in the stream: of the end of read, and of the split's end
	// straddled says that a delimiter lies across the split's end. The next split
	// cannot recognize it, and will discard one more record for it.
	straddled bool
	finished  bool // a line was begun after the reads had passed the split's end
}

// FollowReads makes the present split's records depend on the source's reads as
// Java's do. Each Read must then yield what Java's stream would yield into a
// buffer of the given size.
func (r *Reader) FollowReads(size int) {
	s := &r.steps
	s.read.Account, s.line.Account = r.account, r.account
	s.read.B, s.line.B = s.read.B[:0], s.line.B[:0]
	if r.err == nil {
		r.err = s.read.Grow(size)
	}
	if r.err == nil {
		r.err = s.line.Grow(headroom)
	}
	if r.err == nil {
		*s = steps{on: true, read: s.read, line: s.line, offset: r.pos, end: r.end}
		s.read.B = s.read.B[:size]
	}
}

// readLineInSteps is readLine after FollowReads.
func (r *Reader) readLineInSteps(keep int) line {
	s, d := &r.steps, r.options.Delimiter
	if s.finished {
		return line{}
	}
	s.finished = s.offset > s.end
	patience := int64(math.MaxInt64)
	if !r.toEOF && r.options.MaxLength < math.MaxInt32 {
		patience = max(min(s.end-r.pos, math.MaxInt32), int64(r.options.MaxLength))
	}
	s.line.B = s.line.B[:headroom]
	var size int64
	matched := 0 // how much of the delimiter the bytes so far end with
	for matched < len(d) && size-int64(matched) < patience {
		if len(s.rest) == 0 && !r.step(matched > 0) {
			r.appendToLine(d[:matched])
			matched = 0
			break
		}
		doubtful := d[:matched]
		var n int
		n, matched = match(s.rest, d, matched)
		if content := n - matched; content >= 0 {
			if len(doubtful) > 0 {
				s.straddled = false
				r.appendToLine(doubtful) // Java takes no account of keep here
				keep += len(doubtful)
			}
			r.appendToLine(s.rest[:min(content, keep+headroom-len(s.line.B))])
		}
		s.rest, size = s.rest[n:], size+int64(n)
	}
	if r.err != nil {
		return line{}
	}
	if matched < len(d) {
		size -= int64(matched) // Java loses these bytes when it gives up
	}
	r.pos += size
	r.last = s.end
	if s.straddled && !s.finished {
		r.last = max(s.end, r.pos)
	}
	r.data = s.line.B
	return line{start: headroom, kept: len(s.line.B) - headroom, size: size}
}

// match scans b, before which the given part of d has been seen. It returns how
// far it came, and how much of d ends there: all of it, unless b is used up.
func match(b, d []byte, before int) (n, matched int) {
	n = min(len(d)-before, len(b))
	if before > 0 && bytes.Equal(b[:n], d[before:before+n]) {
		return n, before + n
	}
	if at := bytes.Index(b, d); at >= 0 {
		return at + len(d), len(d)
	}
	matched = min(len(d)-1, len(b))
	for !bytes.HasSuffix(b, d[:matched]) {
		matched--
	}
	return len(b), matched
}

// step reads once. It returns false at the stream's end and after an error.
func (r *Reader) step(inDelimiter bool) bool {
	s := &r.steps
	room := s.read.B
	if left := s.end - s.offset; !r.toEOF && left > 0 {
		room = room[:min(int64(len(room)), left)]
	}
	n := 0
	for n == 0 && !r.eof && r.err == nil {
		var err error
		n, err = r.src.Read(room)
		r.took(n, err)
	}
	if s.offset == s.end && inDelimiter && n > 0 {
		s.straddled = true
	}
	s.rest, s.offset = room[:n], s.offset+int64(n)
	return n > 0 && r.err == nil
}

func (r *Reader) appendToLine(b []byte) {
	if _, err := r.steps.line.Write(b); err != nil && r.err == nil {
		r.err = noRoomForLine(len(r.steps.line.B), err)
	}
}
