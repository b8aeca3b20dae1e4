//go:build !linux

package subprocess

// pendingRequest is FIONREAD, which asks how many bytes are in a pipe.
const pendingRequest = 0x4004667f

// enlarge returns the capacity of a pipe, which cannot be changed here.
func enlarge(int) int { return 16 << 10 }
