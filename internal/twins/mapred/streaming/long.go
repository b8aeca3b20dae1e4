package streaming

import (
	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/twins/mapred/streaming/typedbytes"
)

const (
	// longRecord is the size from which a record is not copied on its way to or
	// from a command, since each copy would hold as much memory again.
	longRecord = bufferSize
	// framingRoom is what the lengths of a key and a value can take.
	framingRoom = 2 * writable.MaxVIntLen
)

// view returns the part of a serialized key or value that its encoder would append.
type view func(b []byte) []byte

// viewOf returns nil unless the input writer passes on a class's content as it is.
func viewOf(writer, class string) view {
	text := writer == ioPrefix+"TextInputWriter" || writer == ioPrefix+"KeyOnlyTextInputWriter"
	binary := class == writable.Bytes.Class || class == typedbytes.Type.Class
	switch {
	case text && class == writable.Text.Class:
		return writable.TextContent
	case binary && writer == ioPrefix+"RawBytesInputWriter":
		return func(b []byte) []byte { return b }
	case binary && text, class == typedbytes.Type.Class:
		return func(b []byte) []byte { return b[4:] }
	}
	return nil
}

// addLong sends the record's large fields from where they lie.
func (f *feeder) addLong(key, value []byte) error {
	if err := f.addField(f.format.key, f.format.keyView, key, f.format.separator); err != nil {
		return err
	}
	if err := f.addField(f.format.value, f.format.valueView, value, f.format.end); err != nil {
		return err
	}
	return f.flush()
}

func (f *feeder) addField(encode encoder, content view, field []byte, end string) error {
	if content == nil {
		f.buffer = append(encode(f.buffer, field), end...)
		return nil
	}
	if err := f.flush(); err != nil {
		return err
	}
	f.buffer = append(f.buffer, end...)
	return f.send(content(field))
}

// framesInPlace reports whether a line is for writeInPlace.
func framesInPlace(line []byte) bool {
	return len(line) >= longRecord && cap(line)-len(line) >= framingRoom
}

// writeInPlace makes Texts of a line's start and end by moving them apart, to
// fit their lengths in. It spoils the line, and restores the bytes behind it.
func writeInPlace(out ipo.Writer, line []byte, keySize, valueSize int, keyOnly bool) error {
	room := line[:len(line)+framingRoom]
	behind := [framingRoom]byte(room[len(line):])
	defer copy(room[len(line):], behind[:])

	keyAt := writable.SizeVInt(int64(keySize))
	keyEnd := keyAt + keySize
	valueAt := keyEnd + writable.SizeVInt(int64(valueSize))
	copy(room[valueAt:], line[len(line)-valueSize:])
	copy(room[keyAt:], line[:keySize])
	writable.AppendVInt(room[:0], int64(keySize))
	writable.AppendVInt(room[:keyEnd], int64(valueSize))
	if keyOnly {
		return out.Write(room[:keyEnd], nil)
	}
	return out.Write(room[:keyEnd], room[keyEnd:valueAt+valueSize])
}
