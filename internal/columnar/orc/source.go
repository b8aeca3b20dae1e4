package orc

import (
	"github.com/tezling/tezling/internal/base/codec/chunk"
	"github.com/tezling/tezling/internal/columnar/buffers"
	"github.com/tezling/tezling/internal/fs/vfs"
)

// extent is a part of the file.
type extent struct{ start, end int64 }

func (e extent) size() int64 { return e.end - e.start }

// source is what the streams of one scan share.
type source struct {
	buffers.Set
	file       vfs.Reader
	decompress chunk.Decompressor // nil if the file has no codec
	blockSize  int                // the most content that a chunk has
	readAhead  int
}

// extend appends more to content, which lies at the start of a buffer.
func (s *source) extend(b *buffers.Buffer, content, more []byte) ([]byte, error) {
	if len(more) > cap(content)-len(content) {
		room, err := s.Reserve(b, len(content)+len(more), content)
		if err != nil {
			return nil, err
		}
		content = room[:len(content)]
	}
	return append(content, more...), nil
}
