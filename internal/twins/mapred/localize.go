package mapred

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"strconv"
	"strings"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/mrio"
)

// localize adds the settings that tell a mapper or reducer which task it is in,
// and where its files are.
func (t *Task) localize(isMap bool) error {
	t.identify(isMap)
	dirs := strings.Join(t.LocalDirs, ",")
	t.Conf.Set("tez.runtime.framework.local.dirs", dirs)
	t.Conf.Set("mapreduce.cluster.local.dir", dirs)
	shared, err := sharedDir(t.LocalDirs)
	if err != nil {
		return fmt.Errorf("making the job's local directory: %w", err)
	}
	t.Conf.Set("tez.mr.framework.job.local.dir", shared)
	t.Conf.Set("mapreduce.job.local.dir", shared)

	const linksKey = "tez.mr.framework.task-local-resource.dir"
	links := t.Conf.Get(linksKey, t.WorkDir)
	t.Conf.Set(linksKey, links)
	for _, kind := range []string{"files", "archives"} {
		var local []string
		for _, uri := range t.Conf.Strings("mapreduce.job.cache." + kind) {
			parsed, err := url.Parse(uri)
			if err != nil {
				return fmt.Errorf("mapreduce.job.cache.%s: %w", kind, err)
			}
			name := parsed.Fragment
			if name == "" {
				name = path.Base(parsed.Path)
			}
			local = append(local, path.Join(strings.TrimPrefix(links, "file:"), name))
		}
		if kind == "files" {
			t.shipped = local
		}
		if local != nil {
			t.Conf.Set("mapreduce.job.cache.local."+kind, strings.Join(local, ","))
		}
	}
	return nil
}

// identify sets MapReduce's ids, which name neither the DAG nor the vertex.
func (t *Task) identify(isMap bool) {
	letter := "r"
	if isMap {
		letter = "m"
	}
	a := t.Attempt
	job := fmt.Sprintf("%d_%04d", a.ClusterTime, a.App)
	task := fmt.Sprintf("%s_%s_%06d", job, letter, a.Task)
	attempt := fmt.Sprintf("attempt_%s_%d", task, a.Attempt)
	t.Conf.Set("mapreduce.job.id", "job_"+job)
	t.Conf.Set("mapreduce.task.id", "task_"+task)
	t.Conf.Set("mapreduce.task.attempt.id", attempt)
	t.Conf.Set("tez.runtime.task.attempt.id", attempt)
	t.Conf.Set("mapreduce.task.partition", strconv.Itoa(a.Task))
	t.Conf.Set("mapreduce.task.ismap", strconv.FormatBool(isMap))
	t.Conf.Set("mapreduce.task.vertex.name", t.VertexName)
	t.Conf.Set("mapreduce.job.application.attempt.id", strconv.Itoa(t.AppAttempt))
}

// sharedDir finds or makes the directory that a job's tasks on one node share.
func sharedDir(localDirs []string) (string, error) {
	for _, dir := range localDirs {
		if _, err := os.Stat(path.Join(dir, "work")); err == nil {
			return path.Join(dir, "work"), nil
		}
	}
	err := errors.New("the container has no local directory")
	for _, dir := range localDirs {
		if err = os.MkdirAll(path.Join(dir, "work"), 0o777); err == nil {
			return path.Join(dir, "work"), nil
		}
	}
	return "", err
}

// setOutputDir names the directory for side files. Tez names one that it never
// commits, as the id in it lacks the vertex.
func (t *Task) setOutputDir(out ipo.Writer) (err error) {
	const key = "mapreduce.task.output.dir"
	dir, ok := t.Conf.Lookup("mapreduce.output.fileoutputformat.outputdir")
	if !ok {
		return nil
	}
	switch part, isLast := out.(mrio.PartFile); {
	case isLast && t.Classic:
		if dir, err = part.SideFileDir(); err != nil {
			return err
		}
	case isLast && t.API == OldAPI:
		own := fmt.Sprintf("%s/_temporary/%d/_temporary/%s", strings.TrimSuffix(dir, "/"), t.AppAttempt, t.Conf.Get("mapreduce.task.attempt.id", ""))
		dir = t.Conf.Get(key, own)
	}
	t.Conf.Set(key, dir)
	return nil
}
