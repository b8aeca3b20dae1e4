package parquet

import (
	"github.com/tezling/tezling/internal/columnar/buffers"
	"github.com/tezling/tezling/internal/fs/vfs"
)

// slack bytes of capacity follow all data that is decoded, so that its end can be loaded in whole words.
const slack = 40

// source is what the columns of one scan share.
type source struct {
	buffers.Set
	file      vfs.Reader
	readAhead int
	index     buffers.Buffer
}

// room returns n bytes of a buffer, with slack. They begin with keep.
func (s *source) room(b *buffers.Buffer, n int, keep []byte) ([]byte, error) {
	all, err := s.Reserve(b, n+slack, keep)
	if err != nil {
		return nil, err
	}
	return all[:n], nil
}

// window holds some bytes of the file.
type window struct {
	source *source
	end    int64 // nothing is read beyond it
	start  int64
	data   []byte
	buffer buffers.Buffer
}

// plan makes room for an extent, and returns the range that the caller must then read.
func (w *window) plan(e extent) (vfs.Range, error) {
	var err error
	w.start = e.start
	w.data, err = w.source.room(&w.buffer, int(e.size()), nil)
	return vfs.Range{Offset: e.start, Into: w.data}, err
}

// from returns the bytes from an offset on: at least n of them, or all that are left.
func (w *window) from(offset int64, n int) ([]byte, error) {
	if offset >= w.end {
		return nil, errEnded
	}
	var have []byte
	if skipped := offset - w.start; skipped >= 0 && skipped < int64(len(w.data)) {
		have = w.data[skipped:]
	}
	left := int(w.end - offset)
	if len(have) >= min(n, left) {
		return have, nil
	}
	w.data = nil
	data, err := w.source.room(&w.buffer, min(max(n+headerGuess, w.source.readAhead), left), have)
	if err != nil {
		return nil, err
	}
	err = vfs.ReadRanges(w.source.file, []vfs.Range{{Offset: offset + int64(len(have)), Into: data[len(have):]}})
	if err != nil {
		return nil, err
	}
	w.start, w.data = offset, data
	return data, nil
}
