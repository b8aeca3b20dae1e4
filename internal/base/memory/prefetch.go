//go:build amd64 || arm64

package memory

import "unsafe"

// Prefetch asks the processor to load the cache line at p, and does not wait.
//
//go:noescape
func Prefetch(p unsafe.Pointer)
