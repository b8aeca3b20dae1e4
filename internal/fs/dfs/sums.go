package dfs

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"

	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

// crcTable returns a table for which the processor's instructions are used, or nil.
func crcTable(t hdfspb.Checksum_Type) *crc32.Table {
	switch t {
	case hdfspb.Checksum_CRC32:
		return crc32.IEEETable
	case hdfspb.Checksum_CRC32C:
		return crc32.MakeTable(crc32.Castagnoli)
	default:
		return nil
	}
}

// putSums fills sums with the checksum of each chunk of data.
func putSums(table *crc32.Table, chunkSize int, sums, data []byte) {
	for i := putInterleavedSums(table, chunkSize, sums, data); i*sumSize < len(sums); i++ {
		chunk := data[i*chunkSize : min((i+1)*chunkSize, len(data))]
		binary.BigEndian.PutUint32(sums[i*sumSize:], crc32.Checksum(chunk, table))
	}
}

// firstMismatch returns where the first chunk that fails its checksum starts, or -1.
func firstMismatch(table *crc32.Table, chunkSize int, sums, data []byte) int {
	var buffer [128 * sumSize]byte
	at := 0
	for want := range slices.Chunk(sums, len(buffer)) {
		got, end := buffer[:len(want)], min(at+len(want)/sumSize*chunkSize, len(data))
		putSums(table, chunkSize, got, data[at:end])
		if !bytes.Equal(got, want) {
			i := 0
			for got[i] == want[i] {
				i++
			}
			return at + i/sumSize*chunkSize
		}
		at = end
	}
	return -1
}
