// Package commit is the task's half of Hadoop's FileOutputCommitter, for
// MROutput. The AM runs the other half, and finds the files by these names:
//
//	OUT/_temporary/A/_temporary/ATTEMPT   where an attempt writes; A counts the AMs
//	OUT/_temporary/A/TASK                 where algorithm 1 commits that directory to
//	OUT                                   where algorithm 2 commits its entries to
package commit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/vfs"
)

// The names that FileOutputCommitter keeps in an output directory.
const (
	PendingDir    = "_temporary"
	SuccessMarker = "_SUCCESS"
)

const (
	algorithmKey = "mapreduce.fileoutputcommitter.algorithm.version"
	s3Factory    = "org.apache.hadoop.fs.s3a.commit.S3ACommitterFactory"
)

// Task says whose files a committer handles.
type Task struct {
	Attempt    ipo.AttemptID
	AppAttempt int
	Type       string // "m" or "r"
	NewAPI     bool
}

// Committer publishes or discards the files of one attempt.
type Committer struct {
	// WorkDir is where the attempt writes.
	WorkDir vfs.Path

	fs        vfs.FS
	target    vfs.Path
	algorithm int
	cleanUp   bool
}

// New returns the committer for an output directory. It does no I/O, and gives
// an *ipo.Unsupported if the job uses another committer.
func New(settings *conf.Conf, fsys vfs.FS, out vfs.Path, task Task) (*Committer, error) {
	if err := CheckClass(settings, out, task.NewAPI); err != nil {
		return nil, err
	}
	a := task.Attempt
	id := fmt.Sprintf("%d%d_%04d_%s_%06d", a.ClusterTime, a.Vertex, a.App, task.Type, a.Task)
	jobDir := out.Join(PendingDir, strconv.Itoa(task.AppAttempt))
	c := &Committer{
		WorkDir:   jobDir.Join(PendingDir, fmt.Sprintf("attempt_%s_%d", id, a.Attempt)),
		fs:        fsys,
		algorithm: settings.Int(algorithmKey, 2),
		cleanUp:   settings.Bool("mapreduce.fileoutputcommitter.task.cleanup.enabled", false),
	}
	switch c.algorithm {
	case 1:
		c.target = jobDir.Join("task_" + id)
	case 2:
		c.target = out
	default:
		return nil, fmt.Errorf("%s is %d; set it to 1 or 2", algorithmKey, c.algorithm)
	}
	return c, nil
}

// CheckClass returns an *ipo.Unsupported if the job has a committer of its own.
func CheckClass(settings *conf.Conf, out vfs.Path, newAPI bool) error {
	keys, stock := []string{"mapred.output.committer.class"}, "org.apache.hadoop.mapred.FileOutputCommitter"
	if newAPI {
		keys = []string{"mapreduce.outputcommitter.factory.class", "mapreduce.outputcommitter.factory.scheme." + out.Scheme}
		stock = "org.apache.hadoop.mapreduce.lib.output.FileOutputCommitterFactory"
	}
	for _, key := range keys {
		switch class := strings.TrimSpace(settings.Get(key, "")); class {
		case "":
		case stock:
			return nil
		case s3Factory:
			return checkS3Committer(settings, out)
		default:
			return ipo.Unsupportedf(ipo.ReasonCommitter, "%s is %s, which has no Go twin", key, class)
		}
	}
	return nil
}

// checkS3Committer accepts that factory wherever it would choose the stock committer.
func checkS3Committer(settings *conf.Conf, out vfs.Path) error {
	if out.Scheme != "s3a" {
		return ipo.Unsupportedf(ipo.ReasonCommitter, "%s is chosen for %s, which is not in S3", s3Factory, out)
	}
	for _, key := range []string{"fs.s3a.committer.name", "fs.s3a.bucket." + out.Authority + ".committer.name"} {
		if name := settings.Trimmed(key, ""); name != "" && name != "file" {
			return ipo.Unsupportedf(ipo.ReasonCommitter, "%s is %s, which has no Go twin", key, name)
		}
	}
	return nil
}

// Commit publishes the work directory, replacing what other attempts at the
// task have left.
func (c *Committer) Commit(ctx context.Context) error {
	if c.algorithm == 1 {
		return c.replace(ctx, c.WorkDir, c.target)
	}
	if err := c.merge(ctx, c.WorkDir, c.target); err != nil {
		return err
	}
	if c.cleanUp {
		_ = c.Abort(ctx) // only empty directories are left, and the AM removes them too
	}
	return nil
}

// Abort removes the work directory.
func (c *Committer) Abort(ctx context.Context) error { return c.fs.Delete(ctx, c.WorkDir) }

// replace tries the rename first, since the target seldom exists.
func (c *Committer) replace(ctx context.Context, from, to vfs.Path) error {
	err := c.fs.Rename(ctx, from, to, false)
	if !errors.Is(err, fs.ErrExist) {
		return err
	}
	// With nothing to put in its place, the target must stay.
	if _, err := c.fs.Stat(ctx, from); err != nil {
		return err
	}
	if err := c.fs.Delete(ctx, to); err != nil {
		return err
	}
	return c.fs.Rename(ctx, from, to, false)
}

// merge moves the files under one directory into another that exists.
// Directories are never renamed, since other tasks may be filling the same ones.
func (c *Committer) merge(ctx context.Context, from, to vfs.Path) error {
	entries, err := c.fs.List(ctx, from)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		target := to.Join(entry.Path.Name())
		if !entry.IsDir {
			err = c.replace(ctx, entry.Path, target)
		} else if err = c.makeDir(ctx, target); err == nil {
			err = c.merge(ctx, entry.Path, target)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// makeDir makes a directory, if need be in place of a file.
func (c *Committer) makeDir(ctx context.Context, dir vfs.Path) error {
	info, err := c.fs.Stat(ctx, dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil || info.IsDir:
		return err
	default:
		if err := c.fs.Delete(ctx, dir); err != nil {
			return err
		}
	}
	return c.fs.Mkdirs(ctx, dir)
}
