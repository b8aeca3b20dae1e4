package streaming

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/twins/mapred/streaming/typedbytes"
)

// parser is the twin of an OutputReader. It passes on the whole records at the
// start of data, and returns their size and number. At the end of the stream it
// takes all, or fails. It may spoil the bytes that it takes.
type parser func(data []byte, atEnd bool) (size, records int, err error)

// errEndMark is a parser's report of bytes that Hadoop takes for the end of the output.
var errEndMark = errors.New("the output has ended")

func outputFormat(settings *conf.Conf, r role) (func(ipo.Writer) parser, ipo.Schema, error) {
	both := func(t writable.Type) ipo.Schema { return ipo.Schema{Key: t.Class, Value: t.Class} }
	switch class := settings.Trimmed("stream."+r.stage+".output.reader.class", ioPrefix+"TextOutputReader"); class {
	case ioPrefix + "TextOutputReader":
		separator := []byte(settings.Get("stream."+r.stage+".output.field.separator", "\t"))
		fields := settings.Int("stream.num."+r.stage+".output.key.fields", 1)
		return func(out ipo.Writer) parser { return parseText(out, separator, fields) }, both(writable.Text), nil
	case ioPrefix + "KeyOnlyTextOutputReader":
		return parseKeys, ipo.Schema{Key: writable.Text.Class, Value: writable.Null.Class}, nil
	case ioPrefix + "RawBytesOutputReader":
		return parseRawBytes, both(writable.Bytes), nil
	case ioPrefix + "TypedBytesOutputReader":
		return parseTypedBytes, both(typedbytes.Type), nil
	default:
		return nil, ipo.Schema{}, ipo.Unsupportedf(ipo.ReasonSetting, "the output reader %s has no Go twin", class)
	}
}

// parseLines calls each for the lines that end in LF, CRLF or a lone CR.
func parseLines(each func(line []byte) error) parser {
	return func(data []byte, atEnd bool) (at, lines int, err error) {
		find := func(c byte) int {
			if i := bytes.IndexByte(data[at:], c); i >= 0 {
				return at + i
			}
			return len(data)
		}
		for lf, cr := -1, -1; at < len(data) && err == nil; lines++ {
			if lf < at {
				lf = find('\n')
			}
			if cr < at {
				cr = find('\r')
			}
			end, next := lf, lf+1
			if cr < lf {
				end = cr
				if cr+1 < lf {
					next = cr + 1
				}
			}
			if next > len(data) && !atEnd {
				break
			}
			err, at = each(data[at:end]), min(next, len(data))
		}
		return at, lines, err
	}
}

func parseText(out ipo.Writer, separator []byte, keyFields int) parser {
	var record []byte
	return parseLines(func(line []byte) error {
		if len(line) == 0 && len(separator) == 0 {
			return failure("wrote an empty line, which an empty field separator cannot split")
		}
		key, value := splitFields(line, separator, keyFields)
		if framesInPlace(line) {
			return writeInPlace(out, line, len(key), len(value), false)
		}
		record = writable.AppendText(record[:0], key)
		n := len(record)
		record = writable.AppendText(record, value)
		return out.Write(record[:n], record[n:])
	})
}

// splitFields makes a line with too few separators all key.
func splitFields(line, separator []byte, keyFields int) (key, value []byte) {
	for at := 0; ; keyFields-- {
		i := bytes.Index(line[at:], separator)
		if i < 0 {
			return line, nil
		}
		at += i + len(separator)
		if keyFields <= 1 || len(separator) == 0 {
			return line[:at-len(separator)], line[at:]
		}
	}
}

func parseKeys(out ipo.Writer) parser {
	var key []byte
	return parseLines(func(line []byte) error {
		if framesInPlace(line) {
			return writeInPlace(out, line, len(line), 0, true)
		}
		key = writable.AppendText(key[:0], line)
		return out.Write(key, nil)
	})
}

// parseRecords repeats next, which returns io.ErrUnexpectedEOF for a part of a record.
func parseRecords(format string, next func(data []byte, atEnd bool) (size int, err error)) parser {
	return func(data []byte, atEnd bool) (at, records int, _ error) {
		for ; at < len(data); records++ {
			size, err := next(data[at:], atEnd)
			if err == io.ErrUnexpectedEOF { //nolint:errorlint // an output's error may wrap it
				if atEnd {
					return at, records, failuref("ended its output within a %s record, which starts with %.20q", format, data[at:])
				}
				break
			} else if err != nil {
				return at, records, err
			}
			at += size
		}
		return at, records, nil
	}
}

func parseRawBytes(out ipo.Writer) parser {
	length := func(b []byte) int { return int(int32(binary.BigEndian.Uint32(b))) }
	return parseRecords("rawbytes", func(data []byte, atEnd bool) (int, error) {
		switch {
		case len(data) < 4 && atEnd, len(data) >= 4 && length(data) < 0:
			return 0, errEndMark
		case len(data) < 8 || len(data)-8 < length(data):
			return 0, io.ErrUnexpectedEOF
		}
		key, value := data[:4+length(data)], data[4+length(data):]
		if length(value) < 0 {
			return 0, failuref("wrote a rawbytes value of length %d", length(value))
		} else if len(value)-4 < length(value) {
			return 0, io.ErrUnexpectedEOF
		}
		value = value[:4+length(value)]
		return len(key) + len(value), writeRecord(out, key, value)
	})
}

func parseTypedBytes(out ipo.Writer) parser {
	var record []byte
	return parseRecords("typedbytes", func(data []byte, atEnd bool) (int, error) {
		if data[0] == typedbytes.Marker {
			return 0, errEndMark
		}
		keySize, _, err := typedbytes.Measure(data, false)
		var valueSize, unclosed int
		if err == nil {
			valueSize, unclosed, err = typedbytes.Measure(data[keySize:], atEnd)
		}
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return 0, err
		} else if err != nil {
			return 0, failuref("wrote %.20q, which is not typedbytes: %v", data, err)
		}
		record = writable.AppendBytes(record[:0], data[:keySize])
		record = append(writable.AppendInt32(record, int32(valueSize+unclosed)), data[keySize:][:valueSize]...)
		for range unclosed {
			record = append(record, typedbytes.Marker)
		}
		return keySize + valueSize, writeRecord(out, record[:4+keySize], record[4+keySize:])
	})
}

// writeRecord keeps an output's error from being taken for a short record.
func writeRecord(out ipo.Writer, key, value []byte) error {
	if err := out.Write(key, value); err != nil {
		return errors.Join(err)
	}
	return nil
}
