package main

import (
	"context"
	"errors"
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

// Run profiles each task of the workloads that move much data, and of the queries.
func (p profileCommand) Run(ctx context.Context) error {
	chosen, err := p.choose(slices.DeleteFunc(workloads(p.Scale), func(w workload) bool { return !w.large && w.check == nil && w.sql == nil }))
	if err != nil {
		return err
	}
	return forEach(ctx, chosen, func(r *rig, w workload) error {
		if w.sql != nil {
			return r.profileQueries(ctx, *w.sql, p.Runs, filepath.Join(p.Dir, w.name))
		}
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
	return errors.Join(saveProfiles(res, dir), r.FS.RemoveAll(out))
}

func (r *rig) profileQueries(ctx context.Context, queries querySet, runs int, dir string) error {
	set, err := r.load(ctx, queries)
	if err != nil {
		return err
	}
	settings := r.benchSettings(contender{collector: defaultCollector}, jobTimeout)
	settings["tezling.profile"] = "true"
	options := minicluster.HiveOptions{Runtime: minicluster.Tezling, Warehouse: set.warehouse, Settings: settings}
	res, err := r.inSession(ctx, options, func(s hiveSession) error {
		err := s.do(ctx, set.setup...)
		for run := 0; run < runs && err == nil; run++ {
			progress("Profiling %s (%d of %d)", set.workloadName(), run+1, runs)
			_, err = s.runPass(ctx, set.statements, true)
		}
		return err
	})
	if err != nil {
		return err
	}
	return saveProfiles(res, dir)
}

func saveProfiles(res *minicluster.Result, dir string) error {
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
	return nil
}
