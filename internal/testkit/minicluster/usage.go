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

	"github.com/tezling/tezling/internal/base/procfs"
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
	text, err := os.ReadFile(filepath.Join(clusterDir, "pid"))
	if err != nil {
		return 0, err
	}
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil {
		return 0, err
	}
	return ownCPU(pid)
}

// UsageOf returns what a running application has cost so far.
func (c *Cluster) UsageOf(ctx context.Context, appID string) (Usage, error) {
	app := newApplication(c.Dir)
	app.id = appID
	return app.usage(ctx)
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
			leader, err := strconv.Atoi(pid)
			if err != nil {
				return u, fmt.Errorf("%s has neither a process nor a final CPU time", c.ID)
			}
			if c.CPU, err = treeCPU(leader); err != nil {
				return u, fmt.Errorf("%s: %w", c.ID, err)
			}
			seen := a.container(c.ID)
			c.PID = leader
			c.RSS, c.PrivateRSS = seen.sample(pid)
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
func ownCPU(pid int) (time.Duration, error) {
	const schedulerClock = 2
	var now unix.Timespec
	err := unix.ClockGettime(^int32(pid)<<3|schedulerClock, &now)
	return time.Duration(now.Nano()), err
}

// treeCPU is the CPU time of a process and its descendants, running or reaped.
func treeCPU(pid int) (time.Duration, error) {
	const (
		tick           = 10 * time.Millisecond
		cutime, cstime = 13, 14 // among the fields after the program's name
	)
	total, err := ownCPU(pid)
	if err != nil {
		return 0, err
	}
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, err
	}
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	for _, field := range []int{cutime, cstime} {
		ticks, _ := strconv.Atoi(fields[field])
		total += time.Duration(ticks) * tick
	}
	for _, child := range procfs.Children(pid) {
		cpu, err := treeCPU(child)
		if err != nil {
			return 0, err
		}
		total += cpu
	}
	return total, nil
}
