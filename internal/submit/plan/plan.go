// Package plan describes a DAG as plain data, in the terms of Tez's DAGPlan.
// The SDK and the command line make plans; a [Runner] executes them, in this
// process or under a Tez AM. The package also makes the descriptors of Tez's
// stock inputs, outputs and edges.
package plan

import (
	"regexp"
	"strings"
)

// A Descriptor names a Java class, or a part that a Go program registered, with
// its user payload. The zero value means none.
type Descriptor struct {
	Class   string
	Payload []byte
}

// DAG is a valid graph: names are unique, and there is no cycle.
type DAG struct {
	Name     string
	Vertices []*Vertex // every producer before its consumers
	Edges    []Edge    // an edge from a group appears once for each member
	Groups   []Group
	Settings map[string]string // the DAG's own, over the site's
	Files    []File            // for the working directory of every task

	Conditionals []Conditional
}

// Vertex returns the vertex with a name, or nil.
func (d *DAG) Vertex(name string) *Vertex {
	for _, v := range d.Vertices {
		if v.Name == name {
			return v
		}
	}
	return nil
}

// A File is copied from the client's disk, and appears under Name.
type File struct {
	Name    string
	Path    string
	Archive bool // it is unpacked, by the extension of Path, into a directory
}

var archiveSuffix = regexp.MustCompile(`(?i)\.(tar\.gz|tgz|tar|zip|jar)$`)

// ArchiveSuffix returns, in lower case, the extension by which YARN would unpack
// the file. It is empty if there is none.
func (f File) ArchiveSuffix() string { return strings.ToLower(archiveSuffix.FindString(f.Path)) }

// Undecided is the parallelism of a vertex whose tasks are counted at run time:
// by its source's initializer, by a one-to-one edge or by its manager.
const Undecided = -1

// Settings of a vertex that the AM obeys.
const (
	MaxAttempts    = "tez.am.task.max.failed.attempts"
	FailurePercent = "tez.vertex.failures.maxpercent"
)

// MaxTasks is the limit of a vertex's tasks. The AM and every producer keep a
// record for each, so a slip of the keyboard would use up their memory.
const MaxTasks = 1_000_000

// Vertex is a set of tasks with one processor.
type Vertex struct {
	Name        string
	Processor   Descriptor
	Parallelism int
	MemoryMB    int // 0 leaves it to tez.task.resource.memory.mb
	Cores       int // 0 leaves it to tez.task.resource.cpu.vcores
	Sources     []Source
	Sinks       []Sink
	Manager     Descriptor        // without one, the AM chooses by the vertex's edges
	Settings    map[string]string // over the DAG's
}

// A Source is a root input.
type Source struct {
	Name        string
	Input       Descriptor
	Initializer Descriptor
	Paths       []string // the qualified paths or globs that it reads
	Flat        bool     // a directory within one of them would fail it
}

// A Sink is a leaf output.
type Sink struct {
	Name      string
	Output    Descriptor
	Committer Descriptor
	Path      string // the qualified directory that it makes, if any

	// These ask the client to finish the work, once the DAG has succeeded.
	Replaces       bool        // the content of Path takes the place of what else its parent holds
	Partitions     []Partition // if not empty, it does so only for the partitions by these keys that it has
	MarkedByClient bool        // it gets its _SUCCESS only if a vertex that writes it was not skipped
}

// Partition is a level of directories key=value.
type Partition struct {
	Key    string
	Values string // a regular expression for how the sink spells them
}

// Movement says which tasks of a consumer get a producer's output.
type Movement int

// The movements have the numbers of Tez's PlanEdgeDataMovementType.
const (
	OneToOne Movement = iota
	Broadcast
	ScatterGather
	Custom
)

// Edge joins two vertices. It is persisted, and scheduled sequentially.
type Edge struct {
	From, To string
	Movement Movement
	Output   Descriptor // in the tasks of From
	Input    Descriptor // in the tasks of To
	Manager  Descriptor // of a Custom edge
}

// Group is a union of vertices.
type Group struct {
	Name    string
	Members []string
	Sinks   []string              // sinks that every member lists, and that are committed once
	Merged  map[string]Descriptor // by consumer: the input, named as the group, that joins the members' edges
}
