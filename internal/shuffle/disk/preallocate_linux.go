package disk

import (
	"os"

	"golang.org/x/sys/unix"
)

// preallocate is a hint. A disk that is really full fails the write.
func preallocate(f *os.File, offset, length int64) {
	_ = unix.Fallocate(int(f.Fd()), unix.FALLOC_FL_KEEP_SIZE, offset, length)
}
