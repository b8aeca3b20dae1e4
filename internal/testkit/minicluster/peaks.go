package minicluster

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/tezling/tezling/internal/base/procfs"
)

// ResetPeaks makes the peak memory of the session's containers count from now.
func (h *Hive) ResetPeaks() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, c := range h.app.containers {
		c.PeakRSS = 0
	}
	var errs []error
	for id, text := range h.app.pids() {
		leader, err := strconv.Atoi(text)
		if err != nil {
			continue // the launch script has yet to write it
		}
		for _, pid := range append(procfs.Children(leader), leader) {
			errs = append(errs, resetPeak(pid, id))
		}
	}
	return errors.Join(errs...)
}

// resetPeak leaves a process alone unless it still is the container's.
func resetPeak(pid int, container string) error {
	const highWaterMark = "5" // see clear_refs in proc(5)
	dir := filepath.Join("/proc", strconv.Itoa(pid))
	cwd, _ := os.Readlink(filepath.Join(dir, "cwd"))
	if filepath.Base(cwd) != container {
		return nil
	}
	err := os.WriteFile(filepath.Join(dir, "clear_refs"), []byte(highWaterMark), 0)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ESRCH) {
		return nil
	}
	return err
}
