package minicluster

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tezling/tezling/internal/base/procfs"
)

// Container is what the operating system saw of one YARN container.
type Container struct {
	ID     string
	Node   int // the index of its NodeManager
	LogDir string

	// Executable is the base name of the last program that its process ran,
	// such as "java" or "tezling". It is empty for a container that was stopped
	// before its launch script got that far.
	Executable string
	// Started is when the launch script ran the container's command.
	Started time.Time
	// CPU is user plus system time, with the launch script and child processes.
	CPU time.Duration
	// PeakRSS is the high-water mark of its process's resident memory, in bytes.
	PeakRSS int64
	// RSS is that memory now, and PrivateRSS the part that is no file's pages. They
	// are set only in a [Usage].
	RSS, PrivateRSS int64
	PID             int // likewise, while it runs
}

// application follows the containers of one YARN application. It finds them by
// the NodeManagers' files for that application, so no other job's can mix in.
type application struct {
	id         string
	clusterDir string
	localDirs  []string
	logDirs    []string
	containers map[string]*Container
}

func newApplication(clusterDir string) *application {
	nodes := filepath.Join(clusterDir, "yarn", "nodes")
	return &application{
		clusterDir: clusterDir,
		localDirs:  glob(nodes, "*/*-localDir-*"),
		logDirs:    glob(nodes, "*/*-logDir-*"),
		containers: make(map[string]*Container),
	}
}

// glob matches a well-formed pattern below dir, whose own name may hold any
// character.
func glob(dir, pattern string) []string {
	names, _ := fs.Glob(os.DirFS(dir), pattern)
	for i, name := range names {
		names[i] = filepath.Join(dir, name)
	}
	return names
}

func (a *application) container(id string) *Container {
	if a.containers[id] == nil {
		a.containers[id] = &Container{ID: id}
	}
	return a.containers[id]
}

// sample looks at the process of each container that is running.
func (a *application) sample() {
	for id, pid := range a.pids() {
		a.container(id).sample(pid)
	}
}

// pids returns the first process of each container that YARN has yet to clean up.
func (a *application) pids() map[string]string {
	pids := make(map[string]string)
	for _, local := range a.localDirs {
		for _, file := range glob(filepath.Join(local, "nmPrivate", a.id), "*/*.pid") {
			if pid, err := os.ReadFile(file); err == nil {
				pids[filepath.Base(filepath.Dir(file))] = strings.TrimSpace(string(pid))
			}
		}
	}
	return pids
}

var residentMemory = regexp.MustCompile(`VmHWM:\s*(\d+) kB\s+VmRSS:\s*(\d+) kB\s+RssAnon:\s*(\d+) kB`)

// sample looks at the container's first process. That is a shell while the
// launch script runs, and stays one if it starts a JVM, which is its child. It
// returns the resident memory and its private part, or 0 if there is no process to look at.
func (c *Container) sample(pid string) (rss, private int64) {
	name := program(pid)
	if name == "bash" || name == "setsid" {
		shell, _ := strconv.Atoi(pid)
		children := procfs.Children(shell)
		i := slices.IndexFunc(children, func(child int) bool { return program(strconv.Itoa(child)) == "java" })
		if i < 0 {
			return 0, 0
		}
		pid, name = strconv.Itoa(children[i]), "java"
	}
	status, _ := os.ReadFile(filepath.Join("/proc", pid, "status"))
	cwd, _ := os.Readlink(filepath.Join("/proc", pid, "cwd"))
	memory := residentMemory.FindSubmatch(status)
	if memory == nil || filepath.Base(cwd) != c.ID {
		return 0, 0 // the process has gone, or its id has been reused
	}
	peakKB, _ := strconv.ParseInt(string(memory[1]), 10, 64)
	nowKB, _ := strconv.ParseInt(string(memory[2]), 10, 64)
	privateKB, _ := strconv.ParseInt(string(memory[3]), 10, 64)
	c.Executable, c.PeakRSS = name, max(c.PeakRSS, peakKB<<10)
	return nowKB << 10, privateKB << 10
}

func program(pid string) string {
	exe, _ := os.Readlink(filepath.Join("/proc", pid, "exe"))
	return filepath.Base(exe)
}

// await samples until each container that was seen has exited.
func (a *application) await(ctx context.Context) error {
	return poll(ctx, func() (bool, error) {
		a.sample()
		for id, c := range a.containers {
			var err error
			if c.CPU, err = a.finalCPU(id); err != nil {
				return false, fmt.Errorf("%s has not exited: %w", id, err)
			}
		}
		return true, nil
	})
}

// finalCPU fails until the container has exited.
func (a *application) finalCPU(id string) (time.Duration, error) {
	return readCPU(filepath.Join(a.clusterDir, "yarn", "cpu", id))
}

// readCPU reads what TimedExecutor has bash's "times" print: the shell's own
// user and system time, then those of its children.
func readCPU(file string) (time.Duration, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return 0, err
	}
	times := strings.Fields(strings.ReplaceAll(string(data), ",", "."))
	if len(times) != 4 {
		return 0, fmt.Errorf("%s is incomplete", file)
	}
	return time.ParseDuration(times[2] + times[3])
}

// launched lists the containers that have logs, in the order of their ids.
func (a *application) launched() []Container {
	var all []Container
	for node, logs := range a.logDirs {
		for _, dir := range glob(filepath.Join(logs, a.id), "container_*") {
			// YARN has killed such a container before its start, or is about to start it.
			if len(glob(dir, "*")) == 0 {
				continue
			}
			c := a.container(filepath.Base(dir))
			c.Node, c.LogDir = node, dir
			// The launch script's last words go to this file.
			if info, err := os.Stat(filepath.Join(dir, "prelaunch.out")); err == nil {
				c.Started = info.ModTime()
			}
			all = append(all, *c)
		}
	}
	slices.SortFunc(all, func(a, b Container) int { return strings.Compare(a.ID, b.ID) })
	return all
}

// report fills in the containers and DAGs of a finished application.
func (a *application) report(res *Result) error {
	for _, c := range a.launched() {
		if !c.isAM() {
			res.Tasks = append(res.Tasks, c)
			continue
		}
		res.AM = c
		log, err := c.Log()
		if err != nil {
			return err
		}
		res.DAGs = append(res.DAGs, parseDAGs(log)...)
	}
	return nil
}

// isAM asks the launch script. An AM's id need not end in 1: a reservation on a
// full node uses up an id.
func (c Container) isAM() bool {
	launch, _ := os.ReadFile(filepath.Join(c.LogDir, "launch_container.sh"))
	return strings.Contains(string(launch), " org.apache.tez.dag.app.DAGAppMaster ")
}

// Log returns the container's syslog files, joined in the order of their names.
func (c Container) Log() (string, error) {
	var log strings.Builder
	for _, file := range glob(c.LogDir, "syslog*") {
		data, err := os.ReadFile(file)
		if err != nil {
			return "", err
		}
		log.Write(data)
	}
	return log.String(), nil
}
