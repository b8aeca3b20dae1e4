package minicluster

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Usage is what a running application has cost so far.
type Usage struct {
	AM        Container
	Tasks     []Container   // with those that have exited
	DaemonCPU time.Duration // see [Cluster.DaemonCPU]
}

// DaemonCPU returns the CPU time of the one JVM that runs HDFS, YARN and the
// shuffle service, since it started. Its child processes are left out.
func (c *Cluster) DaemonCPU() (time.Duration, error) { return daemonCPU(c.Dir) }

func daemonCPU(clusterDir string) (time.Duration, error) {
	pid, err := os.ReadFile(filepath.Join(clusterDir, "pid"))
	if err != nil {
		return 0, err
	}
	return ownCPU(strings.TrimSpace(string(pid)))
}

// usage tries again if a process ends while it is being read.
func (a *application) usage(ctx context.Context) (u Usage, err error) {
	err = poll(ctx, func() (bool, error) {
		u, err = a.readUsage()
		return err == nil, err
	})
	return u, err
}

func (a *application) readUsage() (u Usage, err error) {
	pids := a.pids()
	for _, c := range a.launched() {
		pid := pids[c.ID]
		if c.CPU, err = a.finalCPU(c.ID); err != nil {
			if pid == "" && c.Executable == "" {
				continue // it has yet to start
			}
			if c.CPU, err = treeCPU(pid); err != nil {
				return u, fmt.Errorf("%s: %w", c.ID, err)
			}
			seen := a.container(c.ID)
			c.RSS = seen.sample(pid)
			c.Executable, c.PeakRSS = seen.Executable, seen.PeakRSS
		}
		if c.isAM() {
			u.AM = c
		} else {
			u.Tasks = append(u.Tasks, c)
		}
	}
	u.DaemonCPU, err = daemonCPU(a.clusterDir)
	return u, err
}

// ownCPU reads the clock that clock_getcpuclockid(3) names. The ticks of
// /proc/pid/stat are too coarse for a tiny DAG.
func ownCPU(pid string) (time.Duration, error) {
	const schedulerClock = 2
	id, err := strconv.ParseInt(pid, 10, 32)
	if err != nil {
		return 0, err
	}
	var now unix.Timespec
	err = unix.ClockGettime(^int32(id)<<3|schedulerClock, &now)
	return time.Duration(now.Nano()), err
}

// treeCPU is the CPU time of a process and its descendants, running or reaped.
func treeCPU(pid string) (time.Duration, error) {
	const (
		tick           = 10 * time.Millisecond
		cutime, cstime = 13, 14 // among the fields after the program's name
	)
	total, err := ownCPU(pid)
	if err != nil {
		return 0, err
	}
	dir := filepath.Join("/proc", pid)
	stat, err := os.ReadFile(filepath.Join(dir, "stat"))
	if err != nil {
		return 0, err
	}
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	for _, field := range []int{cutime, cstime} {
		ticks, _ := strconv.Atoi(fields[field])
		total += time.Duration(ticks) * tick
	}
	for _, file := range glob(dir, "task/*/children") {
		children, _ := os.ReadFile(file) // the thread may have ended
		for child := range strings.FieldsSeq(string(children)) {
			cpu, err := treeCPU(child)
			if err != nil {
				return 0, err
			}
			total += cpu
		}
	}
	return total, nil
}
