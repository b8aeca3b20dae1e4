package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

type profileCommand struct {
	selection
	Dir string `arg:"" type:"path" help:"Where to put the CPU profiles, in a directory for each workload."`
}

// Run profiles each task of the workloads that move much data.
func (p profileCommand) Run(ctx context.Context) error {
	chosen, err := p.choose(slices.DeleteFunc(workloads(p.Scale), func(w workload) bool { return !w.large && w.check == nil }))
	if err != nil {
		return err
	}
	return forEach(ctx, chosen, func(r *rig, w workload) error {
		for run := range p.Runs {
			progress("Profiling %s (%d of %d)", w.name, run+1, p.Runs)
			if err := r.profile(ctx, w, filepath.Join(p.Dir, w.name)); err != nil {
				return err
			}
		}
		return nil
	})
}

func (r *rig) profile(ctx context.Context, w workload, dir string) error {
	in, err := r.inputDir(ctx, w.input)
	if err != nil {
		return err
	}
	out := r.newDir()
	job := withSettings(w.job(in, out), map[string]string{"tezling.profile": "true"})
	job.Runtime = minicluster.Tezling
	res, err := run(ctx, r.Cluster, job)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	saved := 0
	for _, task := range res.Tasks {
		names, _ := fs.Glob(os.DirFS(task.LogDir), "cpu_*.pprof")
		for _, name := range names {
			data, err := os.ReadFile(filepath.Join(task.LogDir, name))
			if err != nil {
				return err
			}
			if err := os.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
				return err
			}
			saved++
		}
	}
	if saved == 0 {
		return fmt.Errorf("no task of %s wrote a profile", res.AppID)
	}
	return r.FS.RemoveAll(out)
}
