package memory

import "golang.org/x/sys/unix"

// adviseHugePages saves page faults and TLB misses where the kernel agrees.
func adviseHugePages(b []byte) { _ = unix.Madvise(b, unix.MADV_HUGEPAGE) }
