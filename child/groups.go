package child

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/umbilical"
)

// group is the inputs from a vertex group, which the processor sees as one.
type group struct {
	umbilical.Group
	merged ipo.MergedInput
}

func (a *attempt) buildGroups() error {
	for _, spec := range a.spec.Groups {
		merged, err := ipo.Find[ipo.MergedInput](a.task.Catalog, spec.Class)
		if err != nil {
			return err
		}
		a.groups = append(a.groups, group{spec, merged})
	}
	return nil
}

// previewGroups gives each group the schema of its members.
func (a *attempt) previewGroups(inputs map[string]ipo.Schema) error {
	for _, g := range a.groups {
		for _, member := range g.Members {
			schema, known := inputs[member]
			if first, ok := inputs[g.Name]; known && ok && schema != first {
				return ipo.Unsupportedf(ipo.ReasonRecordType, "the group %s mixes records of %v and of %v", g.Name, first, schema)
			} else if known {
				inputs[g.Name] = schema
			}
		}
	}
	return nil
}

// sources returns the inputs as the processor sees them, with groups in place of
// their members. The watchers tell when a group is ready, until ctx is done.
func (a *attempt) sources(ctx context.Context, watchers *sync.WaitGroup) (sources []*ipo.Source) {
	byName := make(map[string]*ipo.Source)
	for _, in := range a.inputs {
		byName[in.id.Edge] = in.source()
	}
	for _, g := range a.groups {
		var members []*ipo.Source
		for _, name := range g.Members {
			if byName[name] == nil {
				a.end(system, fmt.Errorf("the group %s has the member %s, which is no input of this task", g.Name, name))
				return nil
			}
			members = append(members, byName[name])
		}
		ready := make(chan struct{})
		watchers.Go(func() {
			if g.await(ctx, members) == nil {
				close(ready)
			}
		})
		sources = append(sources, a.groupSource(g, members, ready))
	}
	for _, in := range a.inputs {
		if !slices.ContainsFunc(a.groups, func(g group) bool { return slices.Contains(g.Members, in.id.Edge) }) {
			sources = append(sources, byName[in.id.Edge])
		}
	}
	return sources
}

func (g group) await(ctx context.Context, members []*ipo.Source) error {
	if g.merged.AwaitsAll {
		return ipo.AwaitAll(ctx, members...)
	}
	_, err := ipo.AwaitAny(ctx, members...)
	return err
}

func (a *attempt) groupSource(g group, members []*ipo.Source, ready <-chan struct{}) *ipo.Source {
	start := func() error {
		for _, member := range members {
			if err := member.Start(); err != nil {
				return err
			}
		}
		return nil
	}
	open := sync.OnceValues(func() (ipo.Records, error) {
		if err := start(); err != nil {
			return nil, err
		}
		records, err := g.merged.Open(members)
		if err != nil {
			return nil, fmt.Errorf("input %s: %w", g.Name, err)
		}
		a.merged.Store(g.Name, records)
		return records, nil
	})
	return &ipo.Source{Name: g.Name, Start: start, Ready: ready, Open: open}
}

// checkGroups ends the attempt if a group's records were cut short.
func (a *attempt) checkGroups() {
	for name, records := range a.merged.Range {
		if err := records.(ipo.Records).Err(); err != nil {
			a.end(system, fmt.Errorf("input %s: %w", name, err))
		}
	}
}
