package yarn

import (
	"os"
	"strconv"

	"github.com/shirou/gopsutil/v3/process"
	"golang.org/x/sys/unix"

	"github.com/tezling/tezling/internal/base/procfs"
)

func (u *Usage) addTree(self int) {
	u.add(self)
	if own := u.Resident; hasChildren() {
		u.addDescendants(self, commandLine(self))
		u.InChildren = u.Resident - own
	}
}

func (u *Usage) add(pid int) {
	p := process.Process{Pid: int32(pid)}
	if memory, err := p.MemoryInfoEx(); err == nil {
		u.Resident += int64(memory.RSS)
		u.Virtual += int64(memory.VMS)
		u.FileBacked += int64(memory.Shared)
	}
}

// hasChildren asks without waiting for any, and without reaping one.
func hasChildren() bool {
	return unix.Waitid(unix.P_ALL, 0, new(unix.Siginfo), unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil) == nil
}

// addDescendants skips a child that still has our own command line, since it has
// not yet left its parent's memory.
func (u *Usage) addDescendants(pid int, own string) {
	for _, child := range procfs.Children(pid) {
		if commandLine(child) != own {
			u.add(child)
			u.addDescendants(child, own)
		}
	}
}

func commandLine(pid int) string {
	command, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline")
	return string(command)
}
