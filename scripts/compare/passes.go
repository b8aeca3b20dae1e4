package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

const (
	// A session gets a container on each of the cluster's two nodes.
	benchContainers, benchHeapMB = 2, 2048
	// freshIdle outlasts a container's usual waits within a query.
	freshIdle = 3 * time.Second
)

// pass is a step for each query of a set.
type pass []step

// benchSettings are the same for both runtimes. A container is released once it has been idle for so long.
func (r *rig) benchSettings(c contender, idle time.Duration) map[string]string {
	site := read(filepath.Join(r.ConfDir(), "yarn-site.xml"))
	nodeMB, _ := strconv.Atoi(find(`minicluster\.yarn\.nodemanager\.resource\.memory-mb</name><value>(\d+)`, site))
	// No node has room for two. If the size is wrong all the same, checkContainers says so.
	containerMB := max(nodeMB/2+1, benchHeapMB*5/4)
	hold := strconv.FormatInt(idle.Milliseconds(), 10)
	return map[string]string{
		"hive.tez.container.size": strconv.Itoa(containerMB),
		"hive.tez.java.opts":      fmt.Sprintf("-Xmx%dm %s", benchHeapMB, c.jvmOption()),
		"tezling.strict":          "true",

		"tez.am.container.idle.release-timeout-min.millis": hold,
		"tez.am.container.idle.release-timeout-max.millis": hold,
		// On one machine, no task should wait for a nearer container. With no delay at all, the AM spins.
		"tez.am.container.reuse.locality.delay-allocation-millis": "5",
		"tez.am.container.reuse.non-local-fallback.enabled":       "true",
		// Or tasks could fill both containers before their sources, and be killed to make room.
		"tez.am.dag.scheduler.class": "org.apache.tez.dag.app.dag.impl.DAGSchedulerNaturalOrderControlled",
		// That scheduler still lets some scans start before the sources of their broadcast tables.
		"tez.root-input-vertex-manager.enable.slow-start": "true",
		"tez.root-input-vertex-manager.min-src-fraction":  "1",
		"tez.root-input-vertex-manager.max-src-fraction":  "1",
	}
}

// runPasses runs a set's queries count times in one session. Unless its containers are to stay
// warm, each query waits until those of the last have gone.
func (r *rig) runPasses(ctx context.Context, set loadedSet, c contender, warm bool, count int) (passes []pass, err error) {
	idle := freshIdle
	if warm {
		idle = jobTimeout
	}
	syscall.Sync() // or the first queries would pay for the write-back of the tables
	options := minicluster.HiveOptions{Runtime: c.runtime, Warehouse: set.warehouse, Settings: r.benchSettings(c, idle)}
	if warm {
		// Preemption would kill a warm container. New ones can go to waiting tasks first, and so need it.
		options.Settings["tez.am.preemption.percentage"] = "0"
	}
	res, err := r.inSession(ctx, options, func(s hiveSession) error {
		err := s.do(ctx, set.setup...)
		for i := 0; i < count && err == nil; i++ {
			progress("Running %s on %s (pass %d of %d)", set.workloadName(), column{c.name, warm}, i+1, count)
			var p pass
			p, err = s.runPass(ctx, set.statements, warm)
			passes = append(passes, p)
		}
		return err
	})
	if err == nil {
		err = errors.Join(res.RanOn(c.runtime), checkContainers(passes, warm))
	}
	if err == nil && warm {
		err = workload{}.verify(res, c)
	}
	if err != nil {
		return nil, fmt.Errorf("on %s: %w", column{c.name, warm}, err)
	}
	return passes, nil
}

func (s hiveSession) runPass(ctx context.Context, statements []statement, warm bool) (p pass, err error) {
	for _, st := range statements {
		if !warm {
			if err := s.awaitNoContainers(ctx); err != nil {
				return nil, err
			}
		}
		done, err := s.measure(ctx, st)
		if err == nil && st.table != "" {
			err = s.takeStock(ctx, st.table, &done)
		}
		if err != nil {
			return nil, err
		}
		progress("  %s: %s", st.name, done.figures.list(queryMetrics...))
		p = append(p, done)
	}
	return p, nil
}

func (s hiveSession) awaitNoContainers(ctx context.Context) error {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		usage, err := s.Usage(ctx)
		if err != nil || !slices.ContainsFunc(usage.Tasks, func(c minicluster.Container) bool { return c.RSS > 0 }) {
			return err
		}
	}
	return errors.New("the session still holds idle containers")
}

// checkContainers proves by their ids that containers were warm, having run tasks in the first
// pass, or else that no two queries shared one.
func checkContainers(passes []pass, warm bool) error {
	used := make(map[string]bool)
	for i, p := range passes {
		for j, s := range p {
			ids := containersOf(s.Answer)
			switch {
			case len(ids) == 0:
				return fmt.Errorf("query %d ran no task", j+1)
			case !warm && slices.ContainsFunc(ids, func(id string) bool { return used[id] }):
				return fmt.Errorf("query %d was not fresh: it reused a container", j+1)
			case warm && i > 0 && slices.ContainsFunc(ids, func(id string) bool { return !used[id] }):
				return fmt.Errorf("query %d of pass %d was not warm: it ran in a new container", j+1, i+1)
			}
			for _, id := range ids {
				used[id] = true
			}
		}
	}
	if warm && len(used) != benchContainers {
		return fmt.Errorf("the session used %d containers, want %d", len(used), benchContainers)
	}
	return nil
}
