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
	smallIndex        = 16 << 10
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
		var err error
		if index[i], err = parseExtent(entries[i*IndexEntrySize:], i); err != nil {
			return nil, err
		}
	}
	return index, nil
}

// ReadExtent returns one partition's entry in an index file of the given size.
// The caller must check the segment, whose checksum vouches for the entry where
// the index is too large to be read once for each partition. A compressed
// segment vouches for the raw length only once it is decompressed.
func ReadExtent(file io.ReaderAt, size int64, partition int) (Extent, error) {
	entries := size - indexChecksumSize
	if entries < 0 || entries%IndexEntrySize != 0 || entries > maxPartitions*IndexEntrySize {
		return Extent{}, corruptf("an index cannot have %d bytes", size)
	}
	if count := entries / IndexEntrySize; int64(partition) >= count {
		return Extent{}, corruptf("the index has %d partitions, and so no partition %d", count, partition)
	}
	var b [IndexEntrySize]byte
	if n, err := file.ReadAt(b[:], int64(partition)*IndexEntrySize); n < len(b) {
		return Extent{}, err
	}
	e, err := parseExtent(b[:], partition)
	if err == nil && (entries <= smallIndex || e.Empty() || e.Part == 0) {
		err = checkIndex(file, entries)
	}
	return e, err
}

// checkIndex reads an index without holding it.
func checkIndex(file io.ReaderAt, entries int64) error {
	crc := crc32.NewIEEE()
	if _, err := io.CopyN(crc, io.NewSectionReader(file, 0, entries), entries); err != nil {
		return err
	}
	var sum [indexChecksumSize]byte
	if n, err := file.ReadAt(sum[:], entries); n < len(sum) {
		return err
	}
	if binary.BigEndian.Uint64(sum[:]) != uint64(crc.Sum32()) {
		return corruptf("the index fails its checksum")
	}
	return nil
}

func parseExtent(entry []byte, partition int) (Extent, error) {
	e := Extent{
		Offset: int64(binary.BigEndian.Uint64(entry)),
		Raw:    int64(binary.BigEndian.Uint64(entry[8:])),
		Part:   int64(binary.BigEndian.Uint64(entry[16:])),
	}
	if e.Offset|e.Raw|e.Part < 0 {
		return Extent{}, corruptf("the index has a negative number for partition %d", partition)
	}
	return e, nil
}
