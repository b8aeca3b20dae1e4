package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"
	"time"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

const jobTimeout = time.Hour

// rig is a cluster, with the inputs that have been written to it.
type rig struct {
	*minicluster.Cluster
	dir    string            // in HDFS, for all files of this run
	inputs map[string]string // directories, by the inputs' descriptions
}

// forEach prepares a cluster and calls do for each workload, even after one has failed.
func forEach(ctx context.Context, workloads []workload, do func(*rig, workload) error) (err error) {
	progress("Preparing a cluster with HDFS, two NodeManagers and Tez")
	// Shuffle files that outlived their job would be written back during later ones.
	c, err := minicluster.Open(ctx, "yarn.nodemanager.delete.debug-delay-sec=0")
	if err != nil {
		return err
	}
	r := &rig{c, "/compare/" + rand.Text(), make(map[string]string)}
	defer func() { err = errors.Join(err, c.FS.RemoveAll(r.dir), c.Close()) }()

	progress("Building tezling")
	if _, err := c.Bundle(); err != nil {
		return err
	}
	var failed []string
	for _, w := range workloads {
		err := do(r, w)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			progress("%s: %v", w.name, err)
			failed = append(failed, w.name)
		}
	}
	if len(failed) > 0 {
		return fmt.Errorf("%s failed", strings.Join(failed, ", "))
	}
	return nil
}

// inputDir writes an input, unless an earlier workload has.
func (r *rig) inputDir(ctx context.Context, in input) (string, error) {
	if dir, ok := r.inputs[in.description]; ok {
		return dir, nil
	}
	progress("Writing %s to HDFS", in.description)
	dir := r.newDir()
	if err := in.upload(ctx, r.Cluster, dir); err != nil {
		return "", err
	}
	syscall.Sync() // or the first job would pay for the write-back
	r.inputs[in.description] = dir
	return dir, nil
}

func (r *rig) newDir() string { return r.dir + "/" + rand.Text() }

// inputFiles lists the files below an input's directory that a job would read.
func (r *rig) inputFiles(in input) (files []string, err error) {
	err = r.FS.Walk(r.inputs[in.description], func(name string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() && !strings.HasPrefix(info.Name(), "_") {
			files = append(files, name)
		}
		return err
	})
	return files, err
}

// run runs a job that must succeed.
func run(ctx context.Context, c *minicluster.Cluster, job minicluster.Job) (*minicluster.Result, error) {
	job.Timeout = jobTimeout
	res, err := c.Run(ctx, job)
	if err == nil && res.ExitCode != 0 {
		return nil, fmt.Errorf("the job failed on %s:\n%s", job.Runtime, res.Output)
	}
	return res, err
}
