package procfs

import (
	"os"
	"strconv"
	"strings"
)

// DescendantsShare adds up [Share] for a process's descendants.
func DescendantsShare(pid int) (total int64, ok bool) {
	for _, child := range Children(pid) {
		own, ownOK := Share(child)
		below, belowOK := DescendantsShare(child)
		if !ownOK || !belowOK {
			return 0, false
		}
		total += own + below
	}
	return total, true
}

// Share returns a process's memory, in which a page that n processes have counts
// as one nth. Mapped files are left out, unless the kernel is too old to tell them
// apart. It returns false if the kernel does not give the figure.
//
// The kernel walks the process's page tables for this, so it is slow.
func Share(pid int) (bytes int64, ok bool) {
	dir := "/proc/" + strconv.Itoa(pid)
	table, err := os.ReadFile(dir + "/smaps_rollup")
	if err != nil { // before Linux 4.14
		table, err = os.ReadFile(dir + "/smaps")
	}
	if err != nil {
		// A process that has ended since it was listed holds nothing.
		sizes, _ := os.ReadFile(dir + "/statm")
		return 0, len(sizes) == 0 || sizes[0] == '0'
	}
	return sumShares(string(table)), true
}

func sumShares(table string) (bytes int64) {
	for line := range strings.Lines(table) {
		name, size, _ := strings.Cut(line, ":")
		if name != "Pss" && name != "Pss_File" {
			continue
		}
		kilobytes, _ := strconv.ParseInt(strings.Trim(size, " kB\n"), 10, 64)
		if name == "Pss_File" {
			kilobytes = -kilobytes
		}
		bytes += kilobytes << 10
	}
	return bytes
}
