package tez

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tezling/tezling/internal/submit/plan"
	"github.com/tezling/tezling/tez/internal/totalorder"
)

// secondarySort is a field whose edge must keep the records of a group together.
type secondarySort interface{ partitioning() map[string]string }

func (c *compiler) addEdge(e *edgeDecl) {
	subject := fmt.Sprintf("the %s edge from %s to %s", e.kind, c.nameOf(e.from), c.nameOfField(e.to))
	members, to := c.connectAll(e.from, subject), c.connect(e.to)
	if to == nil {
		c.rejectStray(subject, e.to)
	}
	settings := c.edgeSettings(e, subject)
	if members == nil || to == nil {
		return
	}
	for _, from := range members {
		c.checkCrossing(e, from.node, to.node)
	}
	classes := to.classes()
	shuffle := plan.Shuffle{Key: classes.Key, Value: classes.Value, Settings: settings}
	if e.totalOrder {
		c.addTotalOrder(e, members, to, shuffle)
		return
	}
	for _, from := range members {
		c.join(from.node, to.node, e.kind, shuffle)
		from.edges = append(from.edges, to.node.Name)
	}
	to.edges = []string{members[0].node.Name}
	if len(members) > 1 {
		merge(c.groupOf(e.from, members), to, e.kind)
	}
}

// edgeSettings checks an edge's options, and returns the settings for them.
func (c *compiler) edgeSettings(e *edgeDecl, subject string) settingMap {
	for _, mistake := range e.mistakes {
		c.reject("%s: %s", subject, mistake)
	}
	sorted, isSecondary := e.to.(secondarySort)
	switch {
	case e.kind != orderedEdge && (e.combiner != nil || e.totalOrder):
		c.reject("%s: CombineWith and TotalOrder need an Ordered edge", subject)
	case !e.kind.partitioned() && e.partitioner != nil:
		c.reject("%s: PartitionWith needs an Ordered or Unordered edge", subject)
	case e.totalOrder && e.partitioner != nil:
		c.reject("%s: TotalOrder and PartitionWith exclude each other", subject)
	case isSecondary && (e.totalOrder || e.partitioner != nil):
		c.reject("%s: a secondary sort has its own partitioner, so it takes neither TotalOrder nor PartitionWith", subject)
	}
	settingsOf := func(part any, encode func(any) (map[string]string, error)) settingMap {
		if part == nil || !c.accept(subject, checkRegistered(part)) {
			return nil
		}
		settings, err := encode(part)
		c.accept(subject, err)
		return settings
	}
	settings := layered(e.settings, settingsOf(e.combiner, combinerSettings), settingsOf(e.partitioner, partitionerSettings))
	if isSecondary {
		return layered(settings, sorted.partitioning())
	}
	return settings
}

// join adds an edge to the plan, and returns it until the next is added.
func (c *compiler) join(from, to *node, kind edgeKind, shuffle plan.Shuffle) *plan.Edge {
	if slices.ContainsFunc(to.feeds, func(f feed) bool { return f.from == from }) {
		c.reject("%s has two edges to %s, and Tez allows only one", from.Name, to.Name)
	}
	to.feeds = append(to.feeds, feed{from, kind})
	build := map[edgeKind]func(from, to string) plan.Edge{
		orderedEdge: shuffle.Ordered, unorderedEdge: shuffle.Unordered, broadcastEdge: shuffle.Broadcast, oneToOneEdge: shuffle.OneToOne,
	}[kind]
	c.plan.Edges = append(c.plan.Edges, build(from.Name, to.Name))
	return &c.plan.Edges[len(c.plan.Edges)-1]
}

// merge shows the edges from a group's members to a field as one input.
func merge(group *plan.Group, to *terminal, kind edgeKind) {
	class := plan.ConcatenatedInput
	if kind == orderedEdge {
		class = plan.SortedMergedInput
	}
	group.Merged[to.node.Name] = plan.Descriptor{Class: class}
	to.edges = []string{group.Name}
}

// addTotalOrder adds the vertices and edges that package totalorder draws.
func (c *compiler) addTotalOrder(e *edgeDecl, members []*terminal, to *terminal, last plan.Shuffle) {
	sort := totalorder.Sort{Key: last.Key, Partitions: max(to.node.decl.parallelism, 1)}
	plain := plan.Shuffle{Key: last.Key, Value: last.Value, Settings: e.settings}
	last.Partitioner = totalorder.Partitioner

	split := c.addHelper(to.String()+".split", to.node)
	sort.Splitter = split.Name
	split.Processor = sort.Split()
	var routers []string
	for _, from := range members {
		// The AM can make up a lost task's empty output only for Tez's own classes.
		if share, _ := strconv.ParseFloat(strings.TrimSpace(layered(c.inherited, from.node.Settings)[plan.FailurePercent]), 64); share > 0 {
			c.reject("%s cannot tolerate failures, since it feeds an edge with TotalOrder; put a vertex in between", from.node.Name)
		}
		from.node.Settings[plan.FailurePercent] = "0" // whatever the site says
		route := c.addHelper(from.String()+".route", from.node)
		route.Processor = sort.Route()
		sort.Sample(c.join(from.node, split, unorderedEdge, sort.Samples()))
		c.join(from.node, route, oneToOneEdge, plain)
		c.join(split, route, broadcastEdge, sort.Points())
		c.join(route, to.node, orderedEdge, last)
		from.edges = append(from.edges, split.Name, route.Name)
		routers = append(routers, route.Name)
	}
	to.edges = routers
	if len(routers) > 1 {
		group := c.addGroup(c.invent(to.String() + ".routes"))
		group.Members = routers
		merge(group, to, orderedEdge)
	}
}

// addHelper adds a vertex whose containers are like another's, which it can then
// reuse, and which is skipped with it. It tolerates no failure, since the records
// of a whole task would be lost.
func (c *compiler) addHelper(name string, like *node) *node {
	n := &node{decl: new(vertexDecl), Vertex: &plan.Vertex{
		Name: c.invent(name), MemoryMB: like.MemoryMB, Cores: like.Cores,
		Settings: layered(like.Settings, settingMap{plan.FailurePercent: "0"}),
	}}
	c.nodes = append(c.nodes, n)
	if like.branch != nil {
		like.branch.add(n)
	}
	return n
}
