package main

import (
	"context"
	"fmt"
	"path"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// idleAfter is how long after a DAG its containers count as idle.
const idleAfter = 2 * time.Second

// runSession repeats a job's DAG in one session, whose containers stay. A DAG's
// CPU time is the difference between readings just before and just after it.
func (r *rig) runSession(ctx context.Context, w workload, job minicluster.Job, out string, checkOutput func() error) (*minicluster.Result, []figures, error) {
	var dags []figures
	var before *minicluster.Usage
	afterDAG := func(measure func() (minicluster.Usage, error)) error {
		after, err := measure()
		if err != nil {
			return err
		}
		f := figures{
			taskCPU:   totalCPU(after.Tasks) - totalCPU(before.Tasks),
			amCPU:     (after.AM.CPU - before.AM.CPU).Seconds(),
			daemonCPU: (after.DaemonCPU - before.DaemonCPU).Seconds(),
		}
		dags = append(dags, f)
		if len(dags) == 1 {
			f[largestContainer], f[allContainers] = peakMemory(after.Tasks)
		}
		var group errgroup.Group
		if len(dags) == 1 || len(dags) == w.dags {
			group.Go(func() (err error) {
				f[idleMemory], f[idlePrivate], err = largestIdle(measure)
				return err
			})
		}
		group.Go(func() error {
			if err := checkOutput(); err != nil {
				return fmt.Errorf("DAG %d: %w", len(dags), err)
			}
			return r.clearOutput(out)
		})
		return group.Wait()
	}

	hold := strconv.FormatInt(jobTimeout.Milliseconds(), 10)
	job = withSettings(job, map[string]string{
		"tez.am.container.idle.release-timeout-min.millis": hold,
		"tez.am.container.idle.release-timeout-max.millis": hold,
	})
	res, err := run(ctx, r.Cluster, minicluster.Repeat(job, w.dags, func(measure func() (minicluster.Usage, error)) error {
		if before != nil {
			if err := afterDAG(measure); err != nil {
				return err
			}
		}
		syscall.Sync() // or this DAG would pay for the write-back of the last one's files
		now, err := measure()
		before = &now
		return err
	}))
	if err != nil {
		return nil, nil, err
	}
	if len(res.DAGs) != w.dags || len(dags) != w.dags {
		return nil, nil, fmt.Errorf("the AM logged %d DAGs and %d were measured, want %d", len(res.DAGs), len(dags), w.dags)
	}
	return res, dags, addAccounts(dags, res.DAGs)
}

func largestIdle(measure func() (minicluster.Usage, error)) (resident, private float64, err error) {
	time.Sleep(idleAfter)
	idle, err := measure()
	if err != nil {
		return 0, 0, err
	}
	for _, c := range idle.Tasks {
		resident, private = max(resident, float64(c.RSS)/mb), max(private, float64(c.PrivateRSS)/mb)
	}
	if resident == 0 {
		return 0, 0, fmt.Errorf("the session held no container for %v", idleAfter)
	}
	return resident, private, nil
}

// addAccounts adds what the AM knows to each DAG's figures. It fails unless the
// warm DAGs ran most of their tasks in containers that had run one before.
func addAccounts(dags []figures, accounts []minicluster.DAG) error {
	firstUse := make(map[string]int)
	for i, account := range accounts {
		known, cold := len(firstUse), 0
		for _, id := range account.Containers {
			if _, ok := firstUse[id]; !ok {
				firstUse[id] = i
			}
			if firstUse[id] == i {
				cold++
			}
		}
		dags[i][dagTime], dags[i][newContainers] = account.Time.Seconds(), float64(len(firstUse)-known)
		if attempts := len(account.Containers); i > 0 && i >= len(accounts)/2 && (attempts == 0 || 2*cold > attempts) {
			return fmt.Errorf("DAG %d was not warm: %d of its %d attempts ran in new containers", account.Number, cold, attempts)
		}
	}
	return nil
}

// partitionFile is written by TeraSort's client, once, and read by each DAG.
const partitionFile = "_partition.lst"

// clearOutput makes way for the next DAG.
func (r *rig) clearOutput(dir string) error {
	if _, err := r.FS.Stat(path.Join(dir, partitionFile)); err != nil {
		return r.FS.RemoveAll(dir)
	}
	entries, err := r.FS.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.Name() == partitionFile {
			continue
		}
		if err := r.FS.RemoveAll(path.Join(dir, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}
