package local

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/mrio/commit"
	"github.com/tezling/tezling/internal/submit/paths"
	"github.com/tezling/tezling/internal/submit/plan"
)

// sink is a directory under the job's half of FileOutputCommitter.
type sink struct {
	dir    string
	marked bool // it gets a _SUCCESS
}

// jobDir holds the attempts' files, and under algorithm 1 the committed tasks'.
func (s sink) jobDir() string { return filepath.Join(s.dir, commit.PendingDir, "1") }

type sinks []sink

// sinks lists each directory once, although a group's members all name it.
func (j *job) sinks() (all sinks, _ error) {
	for _, v := range j.vertices {
		for _, described := range v.Sinks {
			if described.Committer.Class == "" {
				continue
			}
			s, err := newSink(described, j.runner.site.Settings)
			if err != nil {
				return nil, &plan.Failure{Vertex: v.Name, Message: fmt.Sprintf("output %s: %v", described.Name, err)}
			}
			if !slices.Contains(all, s) {
				all = append(all, s)
			}
		}
	}
	return all, nil
}

func newSink(described plan.Sink, site *conf.Conf) (sink, error) {
	if class := described.Committer.Class; class != plan.FileCommitter {
		return sink{}, fmt.Errorf("the committer %s needs a Tez AM", class)
	}
	settings, err := conf.WithPayload(site, described.Output.Payload)
	if err != nil {
		return sink{}, err
	}
	dir, err := localPath(described.Path)
	return sink{dir, settings.Bool("mapreduce.fileoutputcommitter.marksuccessfuljobs", true)}, err
}

func (all sinks) setUp() error {
	for _, s := range all {
		if err := os.MkdirAll(s.jobDir(), 0o755); err != nil {
			return err
		}
	}
	return nil
}

func (all sinks) commit(ctx context.Context, site paths.Files) error {
	for _, s := range all {
		if err := s.commit(context.WithoutCancel(ctx), site); err != nil {
			return fmt.Errorf("committing %s: %w", s.dir, err)
		}
	}
	return nil
}

func (s sink) commit(ctx context.Context, site paths.Files) error {
	tasks, err := os.ReadDir(s.jobDir())
	if err != nil {
		return err
	}
	for _, task := range tasks {
		if strings.HasPrefix(task.Name(), "task_") {
			if err := moveFiles(filepath.Join(s.jobDir(), task.Name()), s.dir); err != nil {
				return err
			}
		}
	}
	if err := os.RemoveAll(filepath.Join(s.dir, commit.PendingDir)); err != nil || !s.marked {
		return err
	}
	marker, err := site.Create(ctx, site.Settings, "file://"+filepath.Join(s.dir, commit.SuccessMarker))
	if err != nil {
		return err
	}
	return marker.Close()
}

// moveFiles merges one tree into another.
func moveFiles(from, to string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, name), 0o755)
		}
		return os.Rename(filepath.Join(from, name), filepath.Join(to, name))
	})
}

// abort leaves, as Hadoop does, the directory and what algorithm 2 has put in it.
func (all sinks) abort() (err error) {
	for _, s := range all {
		err = errors.Join(err, os.RemoveAll(filepath.Join(s.dir, commit.PendingDir)))
	}
	return err
}
