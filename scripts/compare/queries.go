package main

import (
	"context"
	"errors"
	"fmt"
)

var (
	queryMetrics = []metric{taskCPU, dagTime, largestContainer}
	duckDB       = column{"DuckDB", true}
)

// queryOutcomes is all that was measured of a set of queries.
type queryOutcomes struct {
	workload
	each       []outcome
	total      outcome
	rows       [][]string // stock Hive's, for each query
	agreements []agreement
}

func newQueryOutcomes(w workload, statements []statement, stock pass) *queryOutcomes {
	named := func(name string) outcome {
		return outcome{workload: workload{name: name}, columns: make(map[column]series)}
	}
	q := &queryOutcomes{workload: w, total: named("All"), agreements: make([]agreement, len(statements))}
	for i, st := range statements {
		q.each, q.rows = append(q.each, named(st.name)), append(q.rows, stock[i].Rows)
	}
	return q
}

func (q *queryOutcomes) add(c column, passes []pass) {
	for _, p := range passes {
		for i, s := range p {
			q.each[i].add(c, s.figures)
		}
		q.total.add(c, total(p))
	}
}

func (q *queryOutcomes) checkRows(c column, passes []pass) error {
	for _, p := range passes {
		for i, s := range p {
			how, err := agree(q.rows[i], s.Rows)
			if err != nil {
				return fmt.Errorf("%s on %s: %w", q.each[i].name, c, err)
			}
			q.agreements[i] = max(q.agreements[i], how)
		}
	}
	return nil
}

// measureWarm runs its sessions one after another, since each fills the cluster.
func (r *rig) measureWarm(ctx context.Context, set loadedSet, collector string, runs int) (*queryOutcomes, error) {
	both := bothRuntimes(collector)
	native, err := r.runPasses(ctx, set, both[1], true, 1+runs)
	if err != nil {
		return nil, err
	}
	warm, err := r.runPasses(ctx, set, both[0], true, 1+runs)
	if err != nil {
		return nil, err
	}
	q := newQueryOutcomes(set.workload(), set.statements, warm[0])
	q.add(tezlingWarm, native[1:])
	q.add(jvmWarm, warm[1:])
	return q, errors.Join(q.checkRows(tezlingWarm, native), q.checkRows(jvmWarm, warm))
}

// benchQueries prints a report, and returns what it shows, even if fresh Hive or DuckDB fail. Fresh Hive is slow, and gets one pass.
func (r *rig) benchQueries(ctx context.Context, queries querySet, collector string, runs int) (*queryOutcomes, error) {
	set, err := r.load(ctx, queries)
	if err != nil {
		return nil, err
	}
	q, err := r.measureWarm(ctx, set, collector, runs)
	if err != nil {
		return nil, err
	}
	if set.loads {
		fmt.Print(loadReport(q))
		return q, nil
	}
	if set.brief {
		fmt.Print(queryReport(q))
		return q, nil
	}
	fresh, freshErr := r.runPasses(ctx, set, bothRuntimes(collector)[0], false, 1)
	if err := q.checkRows(jvmFresh, fresh); err != nil {
		return nil, err
	}
	q.add(jvmFresh, fresh)
	limit, limitErr := r.runDuckDB(ctx, set, runs, q.rows)
	q.add(duckDB, limit)
	fmt.Print(queryReport(q))
	return q, errors.Join(freshErr, limitErr)
}
