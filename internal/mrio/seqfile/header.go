// Package seqfile reads and writes Hadoop's SequenceFiles, for the formats of
// that name. Strings are Texts; other numbers are big-endian.
//
//	header   "SEQ" 6, key class, value class, bool compressed, bool in blocks,
//	         codec class if compressed, int32 n, n pairs of strings, 16-byte marker
//	sync     int32 -1, the marker
//	record   int32 size of key and value, int32 size of key, key, value
//	block    sync, VInt number of records, and four times VInt size and stream:
//	         the keys' sizes as VInts, the keys, the values' sizes, the values
//
// After the header come either records, with a sync now and then, or blocks. If
// records are compressed, each value is a stream of its own.
//
// A split owns what follows each sync that starts within it. The header's end
// counts as a sync.
package seqfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/mrio/buffers"
)

const (
	// Magic starts every file.
	Magic   = "SEQ"
	version = 6

	syncEscape = "\xFF\xFF\xFF\xFF"
	markerSize = 16
	syncSize   = len(syncEscape) + markerSize

	// maxClassName is the JVM's limit.
	maxClassName = math.MaxUint16
)

var (
	errNotSequenceFile = errors.New("it is not a SequenceFile")
	errCorrupt         = errors.New("the SequenceFile is corrupt")
)

// Header describes a file.
type Header struct {
	ipo.Schema
	Codec  string // empty if nothing is compressed
	Blocks bool

	marker [markerSize]byte
	size   int64
}

// ReadHeader consumes the start of a file. The versions from before Hadoop 0.11
// give an *ipo.Unsupported.
func ReadHeader(w *buffers.Window) (Header, error) {
	in := fields{Window: w}
	start := in.take(len(Magic) + 1)
	switch {
	case in.err != nil && !errors.Is(in.err, buffers.ErrCutShort):
		return Header{}, in.err
	case in.err != nil || string(start[:len(Magic)]) != Magic:
		return Header{}, errNotSequenceFile
	case start[len(Magic)] != version:
		return Header{}, ipo.Unsupportedf(ipo.ReasonInputFormat, "it is a SequenceFile of version %d, not %d", start[len(Magic)], version)
	}
	var h Header
	h.Key, h.Value = in.className(), in.className()
	compressed := in.bool()
	h.Blocks = in.bool()
	if compressed {
		h.Codec = in.className()
	}
	if compressed && h.Codec == "" || h.Blocks && !compressed {
		in.corrupt("its header names no codec")
	}
	pairs := int64(in.int32())
	if pairs < 0 {
		in.corrupt("its header has a negative count")
	}
	for n := 2 * pairs; n > 0 && in.err == nil; n-- {
		in.take(in.size())
	}
	copy(h.marker[:], in.take(markerSize))
	h.size = w.Offset()
	return h, in.err
}

func (h *Header) append(b []byte) []byte {
	b = append(append(b, Magic...), version)
	b = writable.AppendText(writable.AppendText(b, h.Key), h.Value)
	b = writable.AppendBool(writable.AppendBool(b, h.Codec != ""), h.Blocks)
	if h.Codec != "" {
		b = writable.AppendText(b, h.Codec)
	}
	return append(writable.AppendInt32(b, 0), h.marker[:]...)
}

// fields decodes from a file. Its first error sticks, and later reads give zero.
type fields struct {
	*buffers.Window
	err error
}

func (f *fields) corrupt(what string) {
	if f.err == nil {
		f.err = fmt.Errorf("%w before offset %d: %s", errCorrupt, f.Offset(), what)
	}
}

func (f *fields) take(n int) (b []byte) {
	if f.err == nil {
		b, f.err = f.Take(n)
	}
	return b
}

func (f *fields) bool() bool {
	b := f.take(1)
	return f.err == nil && b[0] != 0
}

func (f *fields) int32() int32 {
	if b := f.take(4); f.err == nil {
		return int32(binary.BigEndian.Uint32(b))
	}
	return 0
}

// size reads a VInt that counts something.
func (f *fields) size() int {
	if f.err == nil {
		f.err = f.Need(1)
	}
	if f.err != nil {
		return 0
	}
	n, _ := writable.VInt(f.take(writable.VIntLen(f.Unread()[0])))
	if n < 0 || n > math.MaxInt32 {
		f.corrupt("a size is out of range")
		return 0
	}
	return int(n)
}

func (f *fields) className() string {
	n := f.size()
	if n > maxClassName {
		f.corrupt("a class name is too long")
	}
	return string(f.take(n))
}
