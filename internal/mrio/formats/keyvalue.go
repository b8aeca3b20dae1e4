package formats

import (
	"bytes"
	"context"
	"fmt"
	"unicode/utf16"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/buffers"
)

// KeyValueInput is the twin of KeyValueTextInputFormat.
func KeyValueInput(job Job) (Reader, error) {
	const key = "mapreduce.input.keyvaluelinerecordreader.key.value.separator"
	units := utf16.Encode([]rune(job.Conf.Get(key, "\t")))
	if len(units) == 0 {
		return nil, fmt.Errorf("setting %s is empty, but must be one character", key)
	}
	text, err := newTextReader(job, nil)
	if err != nil {
		return nil, err
	}
	// Java looks for the low byte of the first character alone.
	return &keyValueReader{textReader: text, separator: byte(units[0])}, nil
}

type keyValueReader struct {
	*textReader
	separator byte
	key       buffers.Bytes
	empty     [1]byte
	err       error
}

func (*keyValueReader) Schema() ipo.Schema { return textPairs }

func (r *keyValueReader) Open(ctx context.Context, part Range, file vfs.Reader) error {
	r.key.Account = r.job.Account
	return r.textReader.Open(ctx, part, file)
}

func (r *keyValueReader) Next() (key, value []byte, ok bool) {
	_, line, ok := r.textReader.Next()
	if !ok {
		return nil, nil, false
	}
	content := writable.TextContent(line)
	at := bytes.IndexByte(content, r.separator)
	if at < 0 {
		return line, r.empty[:], true
	}
	r.key.B = r.key.B[:0]
	r.err = r.key.Grow(writable.MaxVIntLen + at)
	if r.err != nil {
		return nil, nil, false
	}
	r.key.B = writable.AppendText(r.key.B, content[:at])
	// The value's length is written over what precedes it.
	size := len(content) - at - 1
	value = line[len(line)-size-writable.SizeVInt(int64(size)):]
	writable.AppendVInt(value[:0], int64(size))
	return r.key.B, value, true
}

func (r *keyValueReader) Err() error {
	if r.err != nil {
		return r.err
	}
	return r.textReader.Err()
}

func (r *keyValueReader) Close() {
	r.key.Free()
	r.textReader.Close()
}
