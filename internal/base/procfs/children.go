// Package procfs finds a process's children, and their memory, in Linux's /proc.
package procfs

import (
	"os"
	"strconv"
	"strings"
)

// Children returns the children of a process, and none where there is no /proc.
// It reads the kernel's lists, where gopsutil would search all processes.
func Children(pid int) (pids []int) {
	// A glob would list each thread's directory as well, and this is called often.
	dir := "/proc/" + strconv.Itoa(pid) + "/task/"
	threads, _ := os.ReadDir(dir)
	for _, thread := range threads {
		list, _ := os.ReadFile(dir + thread.Name() + "/children")
		for field := range strings.FieldsSeq(string(list)) {
			if child, err := strconv.Atoi(field); err == nil {
				pids = append(pids, child)
			}
		}
	}
	return pids
}
