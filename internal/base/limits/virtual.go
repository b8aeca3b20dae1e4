package limits

import (
	"fmt"
	"math"

	"github.com/tezling/tezling/internal/base/conf"
)

// reservedMB is the address space that an idle Go process has. Unmapping any of
// it could let the runtime overwrite other memory, so it stays.
const reservedMB = 1280

// VirtualTrap returns why YARN's check of virtual memory may kill a container of
// the given size, and the fix. Both are empty if it will not.
func VirtualTrap(settings *conf.Conf, sizeMB int64) (cause, fix string) {
	const checkKey, ratioKey = "yarn.nodemanager.vmem-check-enabled", "yarn.nodemanager.vmem-pmem-ratio"
	ratio := settings.Float(ratioKey, 2.1)
	needed := float64(reservedMB + sizeMB*3/4) // with full buffers
	if !settings.Bool(checkKey, true) || float64(sizeMB)*ratio >= needed || sizeMB <= 0 {
		return "", ""
	}
	cause = fmt.Sprintf("Go reserves %d MB of address space, so a NodeManager that enforces %s may kill a container of %d MB, "+
		"which is allowed %.0f MB; a JVM reserves more still", reservedMB, checkKey, sizeMB, float64(sizeMB)*ratio)
	fix = fmt.Sprintf("on the nodes, set %s to false or %s to %.0f; or use containers of 1024 MB", checkKey, ratioKey, math.Ceil(needed/float64(sizeMB)))
	return cause, fix
}
