// Package local runs a plan in this process, on local files. It stands in for the
// AM and for YARN, and for nothing else: each container is a [child.Run] that
// exchanges the umbilical's bytes with it through a function call, and the tasks
// write the shuffle files and part files that they would on a cluster.
//
// A vertex starts when its producers have ended, so a task has all its events from
// the start and never holds a container while it waits.
package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/filesys"
	"github.com/tezling/tezling/internal/shuffle"
	"github.com/tezling/tezling/internal/submit/paths"
	"github.com/tezling/tezling/internal/submit/plan"
	"github.com/tezling/tezling/internal/twins/stock"
)

// taskMemory is the heap of a container of Tez's default size.
const taskMemory = 819 << 20

// Options describe a runner. The zero value runs stock classes on all cores.
type Options struct {
	Catalog    *ipo.Catalog      // the program's own parts
	Settings   map[string]string // in place of the site's files
	Log        *slog.Logger      // of containers and tasks; nil discards it
	Containers int               // how many tasks may run at once
}

// Runner is a [plan.Runner].
type Runner struct {
	site    plan.Site
	files   paths.Files
	shared  ipo.Task // what all tasks have in common
	pool    *pool
	started int64 // stands in for the cluster's time

	mu      sync.Mutex // held while a DAG runs
	scratch string     // made for the first DAG
	dags    int
	closed  bool
}

// New returns a runner, which has made no file and no container yet.
func New(o Options) (*Runner, error) {
	workDir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	name := "nobody"
	if u, err := user.Current(); err == nil {
		name = u.Username
	}
	settings := conf.New(o.Settings)
	settings.Set("fs.defaultFS", "file:///")
	files := filesys.New(name)
	catalog := stock.Catalog(files, shuffle.InProcess())
	if o.Catalog != nil {
		files.Offer(catalog)
		for class, twin := range o.Catalog.All() {
			catalog.Add(class, twin)
		}
	}
	r := &Runner{
		site:    plan.Site{Settings: settings, User: name, WorkDir: "file:" + workDir},
		files:   paths.Files{Set: files, Settings: settings},
		started: time.Now().UnixMilli(),
		shared: ipo.Task{
			AppAttempt: 1, User: name, Host: "localhost", Memory: taskMemory, Threads: 1,
			Config: settings, Catalog: catalog, Log: cmp.Or(o.Log, slog.New(slog.DiscardHandler)),
		},
	}
	r.pool = newPool(cmp.Or(max(o.Containers, 0), runtime.GOMAXPROCS(0)), func() (*container, error) {
		return startContainer(r.shared, r.scratch)
	})
	return r, nil
}

// Site implements [plan.Runner].
func (r *Runner) Site() plan.Site { return r.site }

// Files returns the way to the DAGs' files.
func (r *Runner) Files() paths.Files { return r.files }

// Check implements [plan.Runner].
func (r *Runner) Check(ctx context.Context, dag *plan.DAG) error { return r.files.Check(ctx, dag) }

// Run implements [plan.Runner].
func (r *Runner) Run(ctx context.Context, dag *plan.DAG, report func([]plan.Progress)) (plan.Result, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return plan.Result{}, errors.New("the session is closed")
	}
	if r.scratch == "" {
		scratch, err := os.MkdirTemp("", "tezling-")
		if err != nil {
			return plan.Result{}, err
		}
		// Commands run in other directories, and TMPDIR may be relative.
		if r.scratch, err = filepath.Abs(scratch); err != nil {
			return plan.Result{}, err
		}
		r.shared.LocalDirs = []string{filepath.Join(r.scratch, "dag", "shuffle")}
	}
	r.dags++
	j := &job{
		runner: r, dag: dag, report: report, cache: filepath.Join(r.scratch, "dag", "files"),
		id: ipo.AttemptID{ClusterTime: r.started, App: 1, DAG: r.dags},
	}
	err := errors.Join(os.MkdirAll(r.shared.LocalDirs[0], 0o700), os.MkdirAll(j.cache, 0o700))
	if err == nil {
		err = j.run(ctx)
	}
	if leftover := os.RemoveAll(filepath.Join(r.scratch, "dag")); leftover != nil {
		r.shared.Log.Warn("cannot remove the DAG's scratch files", "error", leftover)
	}
	return j.result(fmt.Sprintf("dag_%d_0001_%d", r.started, r.dags)), err
}

// Close implements [plan.Runner]. It waits for a DAG that is running.
func (r *Runner) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed = true
	r.pool.close()
	return errors.Join(r.files.Close(), os.RemoveAll(r.scratch))
}
