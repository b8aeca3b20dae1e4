package memory

import (
	"fmt"
	"os"
	"reflect"
	"strings"

	"golang.org/x/sys/unix"
)

// UnmapCode takes the program's code out of the process's resident set, to which
// most of it belongs only because a neighbour was run once. The pages stay in the
// page cache while the system can spare them, and come back when they are run.
func UnmapCode() {
	maps, _ := os.ReadFile("/proc/self/maps")
	here := reflect.ValueOf(UnmapCode).Pointer()
	for line := range strings.Lines(string(maps)) {
		var start, end, offset, inode uintptr
		var mode, device string
		_, err := fmt.Sscanf(line, "%x-%x %s %x %s %d", &start, &end, &mode, &offset, &device, &inode)
		// Only pages that the file can give back may go.
		if err == nil && start <= here && here < end && mode == "r-xp" && inode != 0 {
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, end-start, unix.MADV_DONTNEED)
		}
	}
}
