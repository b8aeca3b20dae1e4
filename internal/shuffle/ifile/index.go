package ifile

import (
	"encoding/binary"
	"hash/crc32"
	"io"
)

const (
	// IndexEntrySize is what an index holds for each partition.
	IndexEntrySize    = 24
	indexChecksumSize = 8
	maxPartitions     = 1 << 24 // far above any vertex's parallelism
)

// Extent says where a segment is in its file. Both lengths are zero for a
// partition that has no segment.
type Extent struct {
	Offset int64
	Raw    int64 // the header and the body before compression
	Part   int64 // the bytes in the file
}

// Empty reports whether the segment holds no record.
func (e Extent) Empty() bool { return e.Raw <= headerSize+endSize }

// BodySize returns the size of the body before compression.
func (e Extent) BodySize() int64 { return e.Raw - headerSize }

// AppendIndex appends the index file of the given segments.
func AppendIndex(b []byte, index []Extent) []byte {
	start := len(b)
	for _, e := range index {
		b = binary.BigEndian.AppendUint64(b, uint64(e.Offset))
		b = binary.BigEndian.AppendUint64(b, uint64(e.Raw))
		b = binary.BigEndian.AppendUint64(b, uint64(e.Part))
	}
	return binary.BigEndian.AppendUint64(b, uint64(crc32.ChecksumIEEE(b[start:])))
}

// ParseIndex decodes an index file.
func ParseIndex(b []byte) ([]Extent, error) {
	if len(b)%IndexEntrySize != indexChecksumSize {
		return nil, corruptf("an index cannot have %d bytes", len(b))
	}
	entries, sum := b[:len(b)-indexChecksumSize], b[len(b)-indexChecksumSize:]
	if binary.BigEndian.Uint64(sum) != uint64(crc32.ChecksumIEEE(entries)) {
		return nil, corruptf("the index fails its checksum")
	}
	index := make([]Extent, len(entries)/IndexEntrySize)
	for i := range index {
		entry := entries[i*IndexEntrySize:]
		e := Extent{
			Offset: int64(binary.BigEndian.Uint64(entry)),
			Raw:    int64(binary.BigEndian.Uint64(entry[8:])),
			Part:   int64(binary.BigEndian.Uint64(entry[16:])),
		}
		if e.Offset|e.Raw|e.Part < 0 {
			return nil, corruptf("the index has a negative number for partition %d", i)
		}
		index[i] = e
	}
	return index, nil
}

// ReadExtent returns one partition's entry in an index file of the given size.
func ReadExtent(file io.ReaderAt, size int64, partition int) (Extent, error) {
	if size > maxPartitions*IndexEntrySize+indexChecksumSize {
		return Extent{}, corruptf("an index cannot have %d bytes", size)
	}
	b := make([]byte, size)
	if n, err := file.ReadAt(b, 0); n < len(b) {
		return Extent{}, err
	}
	index, err := ParseIndex(b)
	if err != nil {
		return Extent{}, err
	}
	if partition >= len(index) {
		return Extent{}, corruptf("the index has %d partitions, and so no partition %d", len(index), partition)
	}
	return index[partition], nil
}
