// Package murmur has Murmur3 as Hive and ORC have it, which is not quite the usual one.
package murmur

import (
	"encoding/binary"
	"math/bits"
)

// Seed is that of columns and of Bloom filters.
const Seed = 104729

// Sum32 is the 32-bit Murmur3, except that Hive takes the last one to three bytes as signed.
func Sum32(data []byte, hash uint32) int32 {
	scramble := func(k uint32) uint32 { return bits.RotateLeft32(k*0xcc9e2d51, 15) * 0x1b873593 }
	length := uint32(len(data))
	for ; len(data) >= 4; data = data[4:] {
		hash = bits.RotateLeft32(hash^scramble(binary.LittleEndian.Uint32(data)), 13)*5 + 0xe6546b64
	}
	var tail uint32
	for i, b := range data {
		tail ^= uint32(int32(int8(b)) << (8 * i))
	}
	hash ^= scramble(tail) ^ length
	hash = (hash ^ hash>>16) * 0x85ebca6b
	hash = (hash ^ hash>>13) * 0xc2b2ae35
	return int32(hash ^ hash>>16)
}

// Sum64 is one lane of the 128-bit Murmur3, which is not half of its result.
func Sum64(data []byte) uint64 {
	hash, whole := uint64(Seed), data
	for ; len(data) >= 8; data = data[8:] {
		hash = absorb(hash, binary.LittleEndian.Uint64(data))
	}
	if len(whole) < 8 {
		return finish(hash^scramble64(Word(data)), len(whole))
	}
	tail := binary.LittleEndian.Uint64(whole[len(whole)-8:]) >> (64 - 8*len(data))
	return finish(hash^scramble64(tail), len(whole))
}

// Word returns up to eight bytes as a little-endian number. Its loads overlap, which spares a loop.
func Word(data []byte) uint64 {
	switch n := len(data); {
	case n >= 4:
		return uint64(binary.LittleEndian.Uint32(data)) | uint64(binary.LittleEndian.Uint32(data[n-4:]))<<(8*(n-4)&63)
	case n > 0:
		return uint64(data[0]) | uint64(data[n/2])<<(8*(n/2)&63) | uint64(data[n-1])<<(8*(n-1)&63)
	}
	return 0
}

// Sum64Of is Sum64 of a number's big-endian bytes.
func Sum64Of(n uint64) uint64 { return finish(absorb(Seed, bits.ReverseBytes64(n)), 8) }

func scramble64(k uint64) uint64 {
	return bits.RotateLeft64(k*0x87c37b91114253d5, 31) * 0x4cf5ad432745937f
}

func absorb(hash, k uint64) uint64 { return bits.RotateLeft64(hash^scramble64(k), 27)*5 + 0x52dce729 }

func finish(hash uint64, length int) uint64 {
	hash ^= uint64(length)
	hash = (hash ^ hash>>33) * 0xff51afd7ed558ccd
	hash = (hash ^ hash>>33) * 0xc4ceb9fe1a85ec53
	return hash ^ hash>>33
}
