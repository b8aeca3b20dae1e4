package ifile

import (
	"fmt"
	"io"
	"math"

	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/disk"
)

const (
	// WindowSize is the buffer that a Reader of a file holds, unless a record is larger.
	WindowSize = 64 << 10
	// maxRun bounds a run of repeats, so that it is still cached when it is used.
	maxRun = 16 << 10
)

// Reader reads the records of one segment at a time. It lends slices of its
// window, which last until the next call of Next or Repeats. A file's checksum
// is known only at its end, so trust the records once Err has returned nil.
//
// The zero value can read bodies in memory.
type Reader struct {
	// Key and Value are the record that Next found.
	Key, Value []byte

	window    []byte
	pos       int
	repeating bool
	ended     bool
	records   int64
	err       error

	name string
	file *fileSource // nil in a reader of bodies only
}

type fileSource struct {
	account *memory.Account
	codec   *codec.Codec
	room    *Room // nil if the reader is alone
	buffer  *memory.Buffer
	mapped  disk.Mapping // the window, if it found no room
	section io.SectionReader
	body    body
}

// NewReader returns a reader for files, with no segment yet. The codec may be nil.
func NewReader(account *memory.Account, c *codec.Codec) *Reader {
	if c != nil {
		c = new(c.In(account))
	}
	return &Reader{ended: true, file: &fileSource{account: account, codec: c}}
}

// Reset turns to a segment of a file, which errors call name. An extent of no
// bytes has no records.
func (r *Reader) Reset(name string, file io.ReaderAt, e Extent) {
	r.ResetBody(name, nil)
	if e.Part == 0 && e.Empty() {
		r.ended = true
		return
	}
	f := r.file
	f.section = *io.NewSectionReader(file, e.Offset, e.Part)
	if err := f.body.open(&f.section, e, f.codec); err != nil {
		r.fail(err)
	}
}

// ResetBody turns to a body that [Load] has checked, and reads it in place.
func (r *Reader) ResetBody(name string, body []byte) {
	if r.file != nil {
		r.file.body.close()
	}
	*r = Reader{name: name, window: body, file: r.file}
}

// Free gives back the reader's buffers. Err, Records and Reset still work.
func (r *Reader) Free() {
	if r.file != nil {
		r.file.body.close()
		r.file.hold(nil, nil)
	}
	r.Key, r.Value = nil, nil
	r.end()
}

// Err returns what ended the segment early, or nil.
func (r *Reader) Err() error { return r.err }

// Records returns how many records of the segment were read, repeats included.
func (r *Reader) Records() int64 { return r.records }

// Left returns how many bytes of the uncompressed body were not read yet.
func (r *Reader) Left() int64 { return int64(len(r.window)-r.pos) + r.unread() }

// Next moves to the next record that spells out its key, past any repeats that
// were not read. It returns false at the end and after an error.
func (r *Reader) Next() bool {
	if b := r.window[r.pos:]; len(b) >= 2 && b[0]|b[1] < 0x80 && !r.repeating {
		keyEnd := 2 + int(b[0])
		if end := keyEnd + int(b[1]); end <= len(b) {
			r.Key, r.Value = b[2:keyEnd], b[keyEnd:end]
			r.pos += end
			r.records++
			return true
		}
	}
	return r.nextSlow()
}

func (r *Reader) nextSlow() bool {
	for r.MayRepeat() {
		if run, _ := r.Repeats(); run == nil {
			break
		}
	}
	if !r.need(endSize) {
		return false
	}
	if b := r.window[r.pos:]; b[0] == endMarker && b[1] == endMarker {
		if len(b) > endSize || r.unread() > 0 {
			r.fail(corruptf("the segment goes on after its end marker"))
		}
		r.end()
		return false
	}
	keyLength, valueLengthAt := r.length(0)
	valueLength, keyAt := r.length(valueLengthAt)
	end := keyAt + keyLength + valueLength
	if r.ended || !r.need(end) {
		return false
	}
	b := r.window[r.pos:]
	r.Key, r.Value = b[keyAt:keyAt+keyLength], b[keyAt+keyLength:end]
	r.pos += end
	r.records++
	return true
}

// Encoded returns the next bytes of the records as they are in the segment, for
// [Writer.AppendEncoded], or nil at the end. Do not mix it with Next.
func (r *Reader) Encoded() []byte {
	n := int(min(r.Left()-endSize, WindowSize))
	if n <= 0 {
		r.Next() // checks the end
		return nil
	}
	if !r.need(n) {
		return nil
	}
	r.pos += n
	return r.window[r.pos-n : r.pos]
}

// MayRepeat is a cheap test that is false only if Repeats would return nil.
func (r *Reader) MayRepeat() bool {
	return r.repeating || r.pos >= len(r.window) || r.window[r.pos] == repeatMarker
}

// NextRepeat returns one more value of the last key, if it has any.
func (r *Reader) NextRepeat() (value []byte, ok bool) {
	// So many bytes hold a marker and any value whose length is one byte.
	if b := r.window[r.pos:]; len(b) > 0x80 && r.records > 0 {
		if !r.repeating && b[0] == repeatMarker {
			r.repeating, b = true, b[1:]
			r.pos++
		}
		if length := int(b[0]); r.repeating && length < 0x80 {
			r.pos += 1 + length
			r.records++
			return b[1 : 1+length], true
		}
		if r.repeating && b[0] == repeatEndMarker && b[1] != repeatMarker {
			r.repeating = false
			r.pos++
			return nil, false
		}
	}
	run, width := r.Repeats()
	if run == nil {
		return nil, false
	}
	// All but the first are given back.
	r.pos -= len(run) - width
	r.records -= int64(len(run)/width - 1)
	return run[writable.VIntLen(run[0]):width], true
}

// Repeats returns some more values of the last key, or nil when it has no more.
// Each is a VInt length and its bytes, and all take up width bytes.
func (r *Reader) Repeats() (run []byte, width int) {
	for {
		if !r.need(1) {
			return nil, 0
		}
		marker := r.window[r.pos]
		if r.repeating {
			if marker != repeatEndMarker {
				break
			}
		} else if marker != repeatMarker || r.records == 0 {
			return nil, 0
		}
		r.repeating = !r.repeating
		r.pos++
	}
	length, at := r.length(0)
	width = at + length
	if r.ended || !r.need(width) {
		return nil, 0
	}
	b := r.window[r.pos:]
	end, count := width, int64(1)
	if at == 1 {
		// Stepping by the expected width keeps each load from waiting for the last.
		first := b[0]
		for last := min(len(b), maxRun) - width; end <= last && b[end] == first; end += width {
			count++
		}
	}
	r.pos += end
	r.records += count
	return b[:end], width
}

// length decodes the length that is at the given distance from pos, and returns
// the distance of what follows it.
func (r *Reader) length(at int) (length, next int) {
	if !r.need(at+1) || !r.need(at+writable.VIntLen(r.window[r.pos+at])) {
		return 0, 0
	}
	v, n := writable.VInt(r.window[r.pos+at:])
	if v < 0 || v > math.MaxInt32 {
		r.fail(corruptf("a key or value cannot have %d bytes", v))
		return 0, 0
	}
	return int(v), at + n
}

// need makes sure that the window holds n bytes from pos on.
func (r *Reader) need(n int) bool { return n <= len(r.window)-r.pos || r.slide(n) }

func (r *Reader) slide(n int) bool {
	if r.ended {
		return false
	}
	rest := r.window[r.pos:]
	available := r.Left()
	if int64(n) > available {
		return r.fail(corruptf("a record runs past the end of the segment"))
	}
	window, err := r.file.refill(rest, n, available)
	if err != nil {
		return r.fail(err)
	}
	r.window, r.pos = window, 0
	return true
}

// refill returns a window that starts with rest, and has from n to available bytes.
func (f *fileSource) refill(rest []byte, n int, available int64) (window []byte, err error) {
	buffer := f.buffer
	size := int(min(int64(max(n, WindowSize)), available))
	if buffer == nil || len(buffer.B) < size {
		if !f.admits(size) {
			return f.park(rest, size)
		}
		if buffer, err = f.account.Take(memory.Merge, size); err != nil {
			return nil, fmt.Errorf("holding a record of %d bytes: %w", n, err)
		}
	}
	window = buffer.B[:min(int64(len(buffer.B)), available)]
	kept := copy(window, rest)
	f.hold(buffer, nil)
	return window, f.body.fill(window[kept:])
}

func (r *Reader) unread() int64 {
	if r.file == nil {
		return 0
	}
	return r.file.body.left
}

func (r *Reader) fail(err error) bool {
	r.err = fmt.Errorf("reading %s: %w", r.name, err)
	r.end()
	return false
}

func (r *Reader) end() { r.window, r.pos, r.repeating, r.ended = nil, 0, false, true }
