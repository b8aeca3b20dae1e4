package launch

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"

	"github.com/tezling/tezling/child"
	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/container/jvm"
	"github.com/tezling/tezling/umbilical"
)

// stepAside starts the plain JVM before any task is taken. It returns only if
// that fails.
func (c *container) stepAside(command []string, why error) error {
	code := ipo.ReasonStartUp
	if reason, ok := errors.AsType[*ipo.Unsupported](why); ok {
		code = reason.Code
	}
	fmt.Fprintln(os.Stderr, "tezling: this container is a JVM:", why)
	if c.Launch != nil {
		c.record(nil, jvm.Java, ipo.Unsupported{Code: code, Reason: why.Error()})
	}
	return jvm.Exec(command)
}

// handOver gives the container, and the task that it holds, to the JVM. It
// returns only if that fails.
func (c *container) handOver(ctx context.Context, am *umbilical.Client, h *child.HandOver) error {
	c.record(h.Task, jvm.Java, h.Unsupported)
	dir, err := os.MkdirTemp(c.WorkDir, ".tezling-")
	if err != nil {
		return err
	}
	task := *h.Task
	task.Credentials = c.credentials
	if task.Resources, err = c.resourcesFor(h.Task, dir); err != nil {
		return err
	}
	held, err := am.Relinquish(ctx, &task)
	if err != nil {
		return err
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return jvm.HandOver(c.Launch, dir, held, h.Code)
}

// resourcesFor lists what the JVM must fetch and add to its class path. The AM
// announces each resource once, and an earlier DAG's may be gone from HDFS by
// now, so those that are here already move to dir and are fetched from there.
func (c *container) resourcesFor(task *umbilical.Task, dir string) ([]umbilical.Resource, error) {
	var all []umbilical.Resource
	for _, resource := range task.Resources {
		if c.fetched[resource.Name] != resource {
			all = append(all, resource)
			delete(c.fetched, resource.Name)
		}
	}
	for _, resource := range c.fetched {
		kept := filepath.Join(dir, strconv.Itoa(len(all)))
		if err := os.Rename(filepath.Join(c.WorkDir, resource.Name), kept); err != nil {
			return nil, err
		}
		resource.URI = (&url.URL{Scheme: "file", Path: kept}).String()
		all = append(all, resource)
	}
	return all, nil
}

// record notes where a task runs, or with none the whole container.
func (c *container) record(task *umbilical.Task, runtime string, why ipo.Unsupported) {
	decision := jvm.Decision{Container: c.ContainerID, Runtime: runtime, Code: why.Code, Reason: why.Reason}
	if task != nil {
		decision.Attempt, decision.DAG, decision.Vertex = task.Attempt.String(), task.DAGName, task.VertexName
		decision.Listed = c.listedVertices(task)
	}
	if err := jvm.Record(c.LogDir, decision); err != nil {
		fmt.Fprintln(os.Stderr, "tezling: cannot write the journal:", err)
	}
}

// listedVertices is for explain, since no one task can tell that a name is misspelt.
func (c *container) listedVertices(task *umbilical.Task) []string {
	if c.program {
		return nil
	}
	settings := conf.Over(c.settings)
	for key, value := range task.Config {
		settings.Set(key, value)
	}
	return settings.Strings("tezling.jvm.vertices")
}
