package subprocess

import "golang.org/x/sys/unix"

// pendingRequest asks how many bytes are in a pipe.
const pendingRequest = unix.TIOCINQ

// enlarge asks for the largest pipe that Linux grants by default, and returns
// its capacity. A user who has many pipes gets less.
func enlarge(fd int) int {
	_, _ = unix.FcntlInt(uintptr(fd), unix.F_SETPIPE_SZ, 1<<20)
	capacity, _ := unix.FcntlInt(uintptr(fd), unix.F_GETPIPE_SZ, 0)
	return capacity
}
