//go:build !amd64 && !arm64

package memory

import "unsafe"

// Prefetch is a hint that this architecture goes without.
func Prefetch(unsafe.Pointer) {}
