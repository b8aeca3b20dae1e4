//go:build !linux

package yarn

import "github.com/shirou/gopsutil/v3/process"

// addTree leaves the descendants out: only the local runner runs here.
func (u *Usage) addTree(self int) {
	p := process.Process{Pid: int32(self)}
	if memory, err := p.MemoryInfo(); err == nil {
		u.Resident, u.Virtual = int64(memory.RSS), int64(memory.VMS)
	}
}
