package dfs

import (
	"hash/crc32"

	"golang.org/x/sys/cpu"
)

// The CRC32C instruction takes three cycles, but one can start in every cycle. A
// chunk is too short for hash/crc32 to gain much from that, so several chunks are
// summed side by side.
const lanes, laneStep = 4, 16

// putInterleavedSums does putSums' work for the first chunks, and returns their number.
func putInterleavedSums(table *crc32.Table, chunkSize int, sums, data []byte) int {
	chunks := min(len(data)/chunkSize, len(sums)/sumSize) / lanes * lanes
	if chunks == 0 || chunkSize%laneStep != 0 || !cpu.X86.HasSSE42 || table != crc32.MakeTable(crc32.Castagnoli) {
		return 0
	}
	castagnoliLanes(&sums[0], &data[0], chunkSize, chunks/lanes)
	return chunks
}

//go:noescape
func castagnoliLanes(sums, data *byte, chunkSize, groups int)
