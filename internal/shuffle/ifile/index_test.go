package ifile_test

import (
	"bytes"
	"errors"
	"io"
	"testing"

	"github.com/tezling/tezling/internal/shuffle/ifile"
)

type countingFile struct {
	io.ReaderAt
	read int
}

func (f *countingFile) ReadAt(p []byte, offset int64) (int, error) {
	f.read += len(p)
	return f.ReaderAt.ReadAt(p, offset)
}

func TestLargeIndexIsReadWholeOnlyToConfirmAnEmptyPartition(t *testing.T) {
	index := make([]ifile.Extent, 5000)
	for i := range index {
		index[i] = ifile.Extent{Offset: 104 * int64(i), Raw: 100, Part: 104}
	}
	b := ifile.AppendIndex(nil, index)
	file := &countingFile{ReaderAt: bytes.NewReader(b)}
	if got, err := ifile.ReadExtent(file, int64(len(b)), 7); err != nil || got != index[7] || file.read != ifile.IndexEntrySize {
		t.Errorf("got %v, %v after reading %d bytes", got, err, file.read)
	}
	clear(b[7*ifile.IndexEntrySize:][:ifile.IndexEntrySize])
	if got, err := ifile.ReadExtent(file, int64(len(b)), 7); !errors.Is(err, ifile.ErrCorrupt) {
		t.Errorf("a wiped entry gave %v, %v", got, err)
	}
}
