package yarn

import (
	"os"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v3/process"
)

// Usage is what the container consumes.
type Usage struct {
	CPU               time.Duration // since it started, with children that have ended
	Resident, Virtual int64         // bytes
}

// ReadUsage measures the calling process. What the system does not tell is 0.
func ReadUsage() Usage {
	var usage Usage
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var spent syscall.Rusage
		if syscall.Getrusage(who, &spent) == nil {
			usage.CPU += time.Duration(spent.Utime.Nano() + spent.Stime.Nano())
		}
	}
	self := process.Process{Pid: int32(os.Getpid())}
	if memory, err := self.MemoryInfo(); err == nil {
		usage.Resident, usage.Virtual = int64(memory.RSS), int64(memory.VMS)
	}
	return usage
}
