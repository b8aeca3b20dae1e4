//go:build !amd64

package dfs

import "hash/crc32"

func putInterleavedSums(*crc32.Table, int, []byte, []byte) int { return 0 }
