package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/tezling/tezling/internal/base/conf"
)

const plugin = "io.github.tezling.conditional."

// Managed returns a copy of the DAG in which the AM's plugin manages the
// conditional groups. The choice of the i-th group is recorded in the file
// records[i], which must not exist.
func (d *DAG) Managed(records []string) (*DAG, error) {
	managed := *d
	managed.Vertices, managed.Edges = slices.Clone(d.Vertices), slices.Clone(d.Edges)
	for i := range d.Conditionals {
		c := &d.Conditionals[i]
		group, err := d.describe(c, records[i])
		if err != nil {
			return nil, err
		}
		for j, v := range d.Vertices {
			if !slices.Contains(c.vertices(), v.Name) {
				continue
			}
			if v.Manager.Class != "" && v.Manager.Class != OneToOneManager {
				return nil, fmt.Errorf("vertex %s is in the conditional group %s, so it cannot have the manager %s", v.Name, c.Control, v.Manager.Class)
			}
			own, manager, tasks := *v, "BranchManager", v.Parallelism
			if v.Name == c.Control {
				manager, tasks = "ControlManager", 1
				own.Processor.Class = cmp.Or(v.Processor.Class, library+"processor.SleepProcessor") // Tez wants a name
			}
			own.Parallelism = Undecided
			splits := slices.ContainsFunc(v.Sources, func(s Source) bool { return s.Initializer.Class != "" })
			own.Manager = Descriptor{plugin + manager, encode(group, map[string]string{"tasks": strconv.Itoa(tasks), "splits": strconv.FormatBool(splits)})}
			managed.Vertices[j] = &own
			if err := managed.fixPartitions(v.Name, tasks); err != nil {
				return nil, err
			}
		}
	}
	return &managed, nil
}

// fixPartitions lets producers run while their consumer's tasks are undecided.
func (d *DAG) fixPartitions(consumer string, tasks int) error {
	for i, e := range d.Edges {
		if e.To != consumer || e.Movement != ScatterGather {
			continue
		}
		if tasks < 1 {
			return fmt.Errorf("vertex %s is in a conditional group and reads partitions of %s, so it needs a fixed parallelism", consumer, e.From)
		}
		d.Edges[i].Movement = Custom
		d.Edges[i].Manager = Descriptor{plugin + "FixedPartitions", conf.EncodePayload(map[string]string{"tasks": strconv.Itoa(tasks)})}
	}
	return nil
}

// describe returns the settings that the plugin's class Spec reads.
func (d *DAG) describe(c *Conditional, record string) (map[string]string, error) {
	s := map[string]string{"control": c.Control, "record": record}
	if c.Class != "" {
		s["class"], s["argument"] = c.Class, c.Argument
	}
	for i, branch := range c.Branches {
		for j, name := range branch {
			s[fmt.Sprintf("branch.%d.%d", i, j)] = name
		}
	}
	for i, name := range c.Upstreams {
		meter := d.Meter(c, name)
		if meter == "" {
			return nil, fmt.Errorf("the conditional group %s measures %s, which has no edge into the group", c.Control, name)
		}
		s[fmt.Sprintf("upstream.%d", i)], s[fmt.Sprintf("meter.%d", i)] = name, meter
	}
	for i, option := range c.Rule {
		s[fmt.Sprintf("case.%d", i)] = option.Branch
		for j, limit := range option.Limits {
			unit := "bytes"
			if limit.Records {
				unit = "records"
			}
			s[fmt.Sprintf("limit.%d.%d", i, j)] = fmt.Sprintf("%d %s %s", limit.Below, unit, limit.Upstream)
		}
	}
	return s, nil
}
