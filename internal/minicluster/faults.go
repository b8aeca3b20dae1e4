package minicluster

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
)

// StopNodeManager stops a NodeManager for good, with its containers and its
// shuffle service. The ResourceManager notices only after
// yarn.nm.liveness-monitor.expiry-interval-ms. The cluster must come from [Start].
func (c *Cluster) StopNodeManager(ctx context.Context, index int) error {
	return c.stopDaemon(ctx, "nodemanager-"+strconv.Itoa(index))
}

// StopDataNode stops a DataNode for good. The NameNode is not told. The cluster
// must come from [Start].
func (c *Cluster) StopDataNode(ctx context.Context, index int) error {
	return c.stopDaemon(ctx, "datanode-"+strconv.Itoa(index))
}

// stopDaemon is the client of Control.java.
func (c *Cluster) stopDaemon(ctx context.Context, daemon string) error {
	if !c.owned {
		return fmt.Errorf("stop %s: others may use the cluster in %s; start one for this test", daemon, c.Dir)
	}
	file := filepath.Join(c.Dir, "tmp", "control", daemon)
	if err := os.WriteFile(file+".stop", nil, 0o644); err != nil {
		return err
	}
	return poll(ctx, func() (bool, error) {
		answer, err := os.ReadFile(file + ".done")
		if len(answer) > 0 {
			err = fmt.Errorf("stop %s: %s", daemon, answer)
		}
		return !errors.Is(err, fs.ErrNotExist), err
	})
}

// Signal sends a signal to the processes of a running container.
func (c *Cluster) Signal(containerID string, signal syscall.Signal) error {
	for _, local := range newApplication(c.Dir).localDirs {
		for _, file := range glob(local, "nmPrivate/*/"+containerID+"/*.pid") {
			text, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
			if err != nil {
				return err
			}
			// The system reuses process ids.
			if cwd, _ := os.Readlink(fmt.Sprintf("/proc/%d/cwd", pid)); filepath.Base(cwd) == containerID {
				return syscall.Kill(-pid, signal)
			}
		}
	}
	return fmt.Errorf("%s is not running", containerID)
}

// AMContainer returns the id of an application's latest AM container.
func (c *Cluster) AMContainer(appID string) (id string, err error) {
	for _, logs := range newApplication(c.Dir).logDirs {
		for _, dir := range glob(filepath.Join(logs, appID), "container_*") {
			if (Container{LogDir: dir}).isAM() {
				id = max(id, filepath.Base(dir))
			}
		}
	}
	if id == "" {
		return "", fmt.Errorf("%s has no AM", appID)
	}
	return id, nil
}

var nodeOfLocalDir = regexp.MustCompile(`-nm-(\d+)_\d+$`)

// ShuffleFile returns the data file that a task attempt with one output has
// written, and the index of the NodeManager that serves it.
func (c *Cluster) ShuffleFile(attemptID string) (file string, node int, err error) {
	for _, local := range newApplication(c.Dir).localDirs {
		if files := glob(local, "usercache/*/appcache/*/output/"+attemptID+"_*/file.out"); len(files) > 0 {
			node, err = strconv.Atoi(nodeOfLocalDir.FindStringSubmatch(local)[1])
			return files[0], node, err
		}
	}
	return "", 0, fmt.Errorf("%s has left no shuffle file", attemptID)
}
