package minicluster

import (
	"context"
	"crypto/rand"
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
	return c.command(ctx, "stop-nodemanager", index)
}

// StopDataNode stops a DataNode. The NameNode is not told. The cluster
// must come from [Start].
func (c *Cluster) StopDataNode(ctx context.Context, index int) error {
	return c.command(ctx, "stop-datanode", index)
}

// RestartDataNode starts a DataNode again, stopped or not, with its port and its
// replicas.
func (c *Cluster) RestartDataNode(ctx context.Context, index int) error {
	return c.command(ctx, "restart-datanode", index)
}

// DataNodeAddress returns the ip:port at which a DataNode transfers blocks.
func (c *Cluster) DataNodeAddress(ctx context.Context, index int) (string, error) {
	return c.ask(ctx, "datanode-address", index)
}

// Replicas returns the DataNodes that the NameNode lists for a block of a file.
// For a block that is being written, they are its pipeline.
func (c *Cluster) Replicas(ctx context.Context, file string, block int) (dataNodes []int, err error) {
	answer, err := c.ask(ctx, "replicas", file, block)
	for word := range strings.FieldsSeq(answer) {
		index, err := strconv.Atoi(word)
		if err != nil {
			return nil, err
		}
		dataNodes = append(dataNodes, index)
	}
	return dataNodes, err
}

// CorruptReplica overwrites a few bytes of one DataNode's copy of a block.
func (c *Cluster) CorruptReplica(ctx context.Context, file string, block, dataNode int) error {
	return c.command(ctx, "corrupt-replica", file, block, dataNode)
}

// Failover makes the NameNodes of an [HA] cluster swap their roles. c.FS avoids a
// NameNode for five seconds after an error, so it may fail after two quick changes.
func (c *Cluster) Failover(ctx context.Context) error { return c.command(ctx, "failover") }

// CrashNameNode stops the active NameNode of an [HA] cluster for good, and then
// activates the other.
func (c *Cluster) CrashNameNode(ctx context.Context) error { return c.command(ctx, "crash-namenode") }

func (c *Cluster) command(ctx context.Context, words ...any) error {
	if !c.owned {
		return fmt.Errorf("%v: others may use the cluster in %s; start one for this test", words, c.Dir)
	}
	_, err := c.ask(ctx, words...)
	return err
}

// ask is the client of Control.java.
func (c *Cluster) ask(ctx context.Context, words ...any) (string, error) {
	var request []byte
	for _, word := range words {
		request = fmt.Appendln(request, word)
	}
	file := filepath.Join(c.Dir, "tmp", "control", rand.Text())
	if err := errors.Join(os.WriteFile(file, request, 0o644), os.Rename(file, file+".request")); err != nil {
		return "", err
	}
	var answer []byte
	err := poll(ctx, func() (done bool, err error) {
		if failure, err := os.ReadFile(file + ".failed"); err == nil {
			return true, fmt.Errorf("%v: %s", words, failure)
		}
		answer, err = os.ReadFile(file + ".done")
		return !errors.Is(err, fs.ErrNotExist), err
	})
	return string(answer), err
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
