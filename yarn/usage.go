package yarn

import (
	"os"
	"syscall"
	"time"
)

// Usage is what the container consumes.
type Usage struct {
	CPU               time.Duration // since it started, with children that have ended
	Resident, Virtual int64         // bytes of the whole process tree, as YARN counts them
	InChildren        int64         // the part of Resident that is other processes'
	FileBacked        int64         // the part of Resident that is mapped files
}

// ReadUsage measures the calling process and its descendants. Page cache is not
// usage. What the system does not tell is 0.
func ReadUsage() Usage {
	var usage Usage
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var spent syscall.Rusage
		if syscall.Getrusage(who, &spent) == nil {
			usage.CPU += time.Duration(spent.Utime.Nano() + spent.Stime.Nano())
		}
	}
	usage.addTree(os.Getpid())
	return usage
}
