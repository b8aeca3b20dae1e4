//go:build !linux

package memory

// UnmapCode does nothing on a system that runs no containers.
func UnmapCode() {}
