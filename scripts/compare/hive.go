package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// statement is one of Hive's, without its semicolon.
type statement struct {
	name, text string
	table      string // that it creates, if it is a load
}

// step is what a statement gave, and what it cost.
type step struct {
	minicluster.Answer
	figures figures
}

// hiveSession measures statements in one session of Hive.
type hiveSession struct {
	*minicluster.Hive
	cluster *minicluster.Cluster
}

// inSession calls use in a new session, and returns the session's account once its containers have gone.
func (r *rig) inSession(ctx context.Context, options minicluster.HiveOptions, use func(hiveSession) error) (*minicluster.Result, error) {
	hive, err := r.StartHive(ctx, options)
	if err != nil {
		return nil, err
	}
	useErr := use(hiveSession{hive, r.Cluster})
	if useErr != nil {
		useErr = fmt.Errorf("%w\nHive's log is %s", useErr, hive.LogFile)
	}
	res, err := hive.Close()
	return res, errors.Join(useErr, err)
}

func (s hiveSession) do(ctx context.Context, texts ...string) (err error) {
	for i := 0; i < len(texts) && err == nil; i++ {
		_, err = s.Query(ctx, texts[i])
	}
	return err
}

// measure takes a statement's CPU time from readings just before and just after it.
func (s hiveSession) measure(ctx context.Context, st statement) (step, error) {
	ctx, cancel := context.WithTimeout(ctx, jobTimeout)
	defer cancel()
	if err := s.ResetPeaks(); err != nil {
		return step{}, err
	}
	before, err := s.Usage(ctx)
	if err != nil {
		return step{}, err
	}
	answer, err := s.Query(ctx, st.text)
	if answer.Error != "" {
		return step{}, fmt.Errorf("%s failed: %.2000s", st.name, answer.Error)
	}
	if err != nil {
		return step{}, err
	}
	after, err := s.Usage(ctx)
	f := figures{taskCPU: totalCPU(after.Tasks) - totalCPU(before.Tasks), dagTime: 0}
	f[largestContainer], _ = peakMemory(slices.DeleteFunc(after.Tasks, func(c minicluster.Container) bool {
		return !slices.Contains(containersOf(answer), c.ID)
	}))
	for _, dag := range answer.DAGs {
		f[dagTime] += dag.Time.Seconds()
	}
	return step{answer, f}, err
}

// containersOf lists where each attempt of a statement started.
func containersOf(answer minicluster.Answer) (ids []string) {
	for _, dag := range answer.DAGs {
		ids = append(ids, dag.Containers...)
	}
	return ids
}

// total sums the costs of statements that ran one after another.
func total(steps []step) figures {
	sum := figures{}
	for _, s := range steps {
		for m, value := range s.figures {
			if m == largestContainer {
				sum[m] = max(sum[m], value)
			} else {
				sum[m] += value
			}
		}
	}
	return sum
}

// tableDirs returns the HDFS directory of each table in a database.
func (s hiveSession) tableDirs(ctx context.Context, database string) (map[string]string, error) {
	tables, err := s.Query(ctx, "SHOW TABLES IN "+database)
	if err != nil {
		return nil, err
	}
	dirs := make(map[string]string)
	for _, table := range tables.Rows {
		dirs[table], err = s.TableDir(ctx, database+"."+table)
		if err != nil {
			return nil, err
		}
	}
	return dirs, nil
}
