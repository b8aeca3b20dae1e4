package mapred

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
)

// This file does, for a job of tezling stream, the part of a client's work that
// only a task can do.

// largestScript is the size above which a shipped file is taken for data.
const largestScript = 16 << 20

func (t *Task) fromOwnClient() bool { return t.Conf.Bool(conf.OwnClientKey, false) }

// Visible returns the settings that a command sees. Hadoop's client puts the site's
// and the defaults in each job; for ours, which may have no jars, the node's serve.
func (t *Task) Visible() *conf.Conf {
	if !t.fromOwnClient() {
		return t.Conf
	}
	all := conf.Over(t.Config)
	for key, value := range t.Conf.Raw() {
		all.Set(key, value)
	}
	return all
}

// finishSubmission counts the maps, and gathers the shipped files.
func (t *Task) finishSubmission(in *ipo.Source) error {
	maps := in.Physical
	if t.Role == Mapping {
		maps = t.Parallelism
	}
	t.Conf.Set("mapreduce.job.maps", strconv.Itoa(maps))
	for _, name := range t.shipped {
		if err := replaceLink(name); err != nil {
			return fmt.Errorf("copying a shipped file to the task's directory: %w", err)
		}
	}
	return nil
}

// replaceLink puts a copy of a small file in the place of a link to it. YARN keeps
// each file in a directory of its own, and Python, Ruby and Node look for a
// script's neighbours where the link leads.
func replaceLink(name string) error {
	link, err := os.Lstat(name)
	if err != nil || link.Mode()&fs.ModeSymlink == 0 {
		return nil //nolint:nilerr // the command that needs a missing file says so
	}
	source, err := os.Open(name)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() > largestScript {
		return err
	}
	draft := name + ".tezling-copy"
	target, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, info.Mode().Perm()|0o200)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	if err = errors.Join(err, target.Close()); err != nil {
		return err
	}
	return os.Rename(draft, name)
}
