package yarn

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v3/process"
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
	self := os.Getpid()
	usage.add(self)
	if own := usage.Resident; hasChildren() {
		usage.addDescendants(self, program(self))
		usage.InChildren = usage.Resident - own
	}
	return usage
}

func (u *Usage) add(pid int) {
	p := process.Process{Pid: int32(pid)}
	if memory, err := p.MemoryInfo(); err == nil {
		u.Resident += int64(memory.RSS)
		u.Virtual += int64(memory.VMS)
		u.FileBacked += fileBacked(&p)
	}
}

// addDescendants reads the kernel's lists, where gopsutil would search all
// processes. A child that still has the command line self has not yet left its
// parent's memory.
func (u *Usage) addDescendants(pid int, self string) {
	lists, _ := filepath.Glob("/proc/" + strconv.Itoa(pid) + "/task/*/children")
	for _, name := range lists {
		list, _ := os.ReadFile(name)
		for field := range strings.FieldsSeq(string(list)) {
			if child, err := strconv.Atoi(field); err == nil && program(child) != self {
				u.add(child)
				u.addDescendants(child, self)
			}
		}
	}
}

func program(pid int) string {
	command, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline")
	return string(command)
}
