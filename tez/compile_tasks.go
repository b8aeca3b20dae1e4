package tez

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tezling/tezling/internal/submit/plan"
)

// sortNodes puts each producer before its consumers. After a cycle it returns nil.
func (c *compiler) sortNodes() (sorted []*node) {
	var path []*node // each a consumer of the next
	done, cyclic := make(map[*node]bool), false
	var visit func(*node)
	visit = func(n *node) {
		if start := slices.Index(path, n); start >= 0 {
			names := []string{n.Name}
			for _, member := range slices.Backward(path[start:]) {
				names = append(names, member.Name)
			}
			c.reject("it has a cycle: %s", strings.Join(names, " -> "))
			cyclic = true
			return
		}
		if done[n] {
			return
		}
		path = append(path, n)
		for _, f := range n.feeds {
			visit(f.from)
		}
		for _, earlier := range n.awaits {
			visit(earlier)
		}
		path, done[n], sorted = path[:len(path)-1], true, append(sorted, n)
	}
	for _, n := range c.nodes {
		visit(n)
	}
	if cyclic {
		return nil
	}
	return sorted
}

// countTasks sets a vertex's parallelism, once its producers have theirs.
func (c *compiler) countTasks(n *node) {
	var twins []*node // the producers that it must match
	var partitioned bool
	for _, f := range n.feeds {
		partitioned = partitioned || f.kind.partitioned()
		if f.kind == oneToOneEdge {
			twins = append(twins, f.from)
		}
	}
	given, auto := n.decl.parallelism, n.decl.bytesPerTask > 0
	n.Parallelism = max(given, 1)
	switch {
	case n.decl.virtual:
		n.Parallelism = 0
	case n.controls != nil: // checkControlTask has refused all but one task
	case n.hasFile:
		n.Parallelism, n.sizedBy = plan.Undecided, n
		if given > 0 {
			c.reject("%s has a task for each split of its files, so it takes no parallelism; set tez.grouping.split-count instead", n.Name)
		}
	case auto:
		n.Manager = c.site.AutoParallelism(n.decl.bytesPerTask, layered(c.inherited, n.Settings))
		n.sizedBy = n
		if !partitioned {
			c.reject("%s: AutoParallelism needs an Ordered or Unordered edge to measure", n.Name)
		}
	case given == 0 && len(twins) > 0:
		n.Parallelism, n.sizedBy = twins[0].Parallelism, twins[0].sizedBy
		n.Manager = plan.Descriptor{Class: plan.OneToOneManager}
	}
	for _, twin := range twins {
		if twin.Parallelism != n.Parallelism || twin.sizedBy != n.sizedBy {
			c.reject("%s has %s and %s has %s, but a OneToOne edge needs equal numbers", twin.Name, twin.tasks(), n.Name, n.tasks())
		}
	}
	if partitioned && n.sizedBy != nil && !auto {
		c.reject("%s has %s, but an Ordered or Unordered edge into it needs a fixed number", n.Name, n.tasks())
	}
}

// tasks describes a vertex's parallelism.
func (n *node) tasks() string {
	switch {
	case n.sizedBy == nil:
		return "parallelism " + strconv.Itoa(n.Parallelism)
	case n.sizedBy.hasFile:
		return "a task for each split of " + n.sizedBy.Name
	}
	return "the automatic parallelism of " + n.sizedBy.Name
}
