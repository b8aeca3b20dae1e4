package table

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar/orc"
	"github.com/tezling/tezling/internal/columnar/parquet"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/formats"
)

const avro Format = "Avro"

// formatByStart returns the format that a file may have, by its first bytes. A text can start so too.
func formatByStart(head []byte) Format {
	for mark, f := range map[string]Format{"PAR1": Parquet, "ORC": ORC, "Obj\x01": avro} {
		if bytes.HasPrefix(head, []byte(mark)) {
			return f
		}
	}
	return ""
}

// identify returns a file's format if it has a valid footer or header of a binary one. It moves the reader.
func identify(file vfs.Reader) Format {
	head := make([]byte, min(file.Size(), textBuffer))
	if vfs.ReadRanges(file, []vfs.Range{{Into: head}}) != nil {
		return ""
	}
	f, valid := formatByStart(head), false
	switch f {
	case Parquet:
		_, err := parquet.Open(memory.Unlimited(), file)
		valid = err == nil
	case ORC:
		_, err := orc.Open(memory.Unlimited(), file, file.Size())
		valid = err == nil
	case avro:
		// The header is a map, whose keys follow their doubled lengths.
		valid = bytes.Contains(head, []byte("\x16avro.schema"))
	}
	if !valid {
		return ""
	}
	return f
}

func wrongFormat(actual Format) error {
	if actual == avro {
		return refusef("it is a file of Avro, for which there is no source; convert it to Parquet for tez.ReadParquet, or read it with tez.ReadSplits")
	}
	return refusef("it is a file of %s; read it with tez.Read%[1]s", actual)
}

// plainText is the text format, but refuses the files that would yield garbage.
type plainText struct{ textFormat }

type textFormat interface {
	formats.Reader
	formats.Placer
}

func newPlainText(job formats.Job) (formats.Reader, error) {
	lines, err := formats.TextInput(job)
	if err != nil {
		return nil, err
	}
	return plainText{lines.(textFormat)}, nil
}

// Open spares a small file a second request, by looking at the bytes that are read anyway.
func (p plainText) Open(ctx context.Context, r formats.Range, file vfs.Reader) error {
	head := make([]byte, min(file.Size(), int64(len("PAR1"))))
	var err error
	if r.Start == 0 {
		_, err = io.ReadFull(file, head)
	} else {
		err = vfs.ReadRanges(file, []vfs.Range{{Into: head}})
	}
	if err != nil {
		return err
	}
	if r.Start == 0 && formatByStart(head) == "" {
		return p.textFormat.Open(ctx, r, &unread{file, head})
	}
	if formatByStart(head) != "" {
		if actual := identify(file); actual != "" {
			return wrongFormat(actual)
		}
	}
	return errors.Join(file.MoveTo(r.Start, r.Length), p.textFormat.Open(ctx, r, file))
}

// unread is a file with its first bytes put back.
type unread struct {
	vfs.Reader
	head []byte
}

func (u *unread) Read(p []byte) (int, error) {
	if len(u.head) == 0 {
		return u.Reader.Read(p)
	}
	n := copy(p, u.head)
	u.head = u.head[n:]
	return n, nil
}
