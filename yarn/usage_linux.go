package yarn

import (
	"github.com/shirou/gopsutil/v3/process"
	"golang.org/x/sys/unix"
)

// hasChildren asks without waiting for any, and without reaping one.
func hasChildren() bool {
	return unix.Waitid(unix.P_ALL, 0, new(unix.Siginfo), unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil) == nil
}

func fileBacked(p *process.Process) int64 {
	memory, err := p.MemoryInfoEx()
	if err != nil {
		return 0
	}
	return int64(memory.Shared)
}
