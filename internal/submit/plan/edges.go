package plan

import (
	"cmp"
	"maps"
	"strconv"

	"github.com/tezling/tezling/internal/base/conf"
)

const library = "org.apache.tez.runtime.library."

// The classes that make one input of the edges from a group.
const (
	ConcatenatedInput = library + "input.ConcatenatedMergedKeyValueInput"
	SortedMergedInput = library + "input.OrderedGroupedMergedKVInput"
)

// OneToOneManager is the class of the manager that the AM gives a vertex with a
// one-to-one edge. An [Undecided] one must name it: otherwise the AM fails if the
// producer's tasks happen to be counted before the vertex is initialized.
const OneToOneManager = "org.apache.tez.dag.library.vertexmanager.InputReadyVertexManager"

// Shuffle is what both ends of an edge must agree on.
type Shuffle struct {
	Key, Value  string // Writable classes
	Partitioner string // Tez's HashPartitioner, if empty
	Settings    map[string]string
}

// Ordered returns an edge that partitions, sorts and groups by key.
func (s Shuffle) Ordered(from, to string) Edge {
	return s.edge(from, to, ScatterGather, "OrderedPartitionedKVOutput", "OrderedGroupedKVInput")
}

// Unordered returns an edge that only partitions.
func (s Shuffle) Unordered(from, to string) Edge {
	return s.edge(from, to, ScatterGather, "UnorderedPartitionedKVOutput", "UnorderedKVInput")
}

// Broadcast returns an edge that gives every record to every task.
func (s Shuffle) Broadcast(from, to string) Edge {
	return s.edge(from, to, Broadcast, "UnorderedKVOutput", "UnorderedKVInput")
}

// OneToOne returns an edge between the tasks of equal index.
func (s Shuffle) OneToOne(from, to string) Edge {
	return s.edge(from, to, OneToOne, "UnorderedKVOutput", "UnorderedKVInput")
}

func (s Shuffle) edge(from, to string, movement Movement, output, input string) Edge {
	payload := encode(map[string]string{
		"tez.runtime.key.class":         s.Key,
		"tez.runtime.value.class":       s.Value,
		"tez.runtime.partitioner.class": cmp.Or(s.Partitioner, library+"partitioner.HashPartitioner"),
	}, s.Settings)
	return Edge{
		From: from, To: to, Movement: movement,
		Output: Descriptor{library + "output." + output, payload},
		Input:  Descriptor{library + "input." + input, payload},
	}
}

// AutoParallelism returns a manager that lowers a vertex's parallelism until
// each task gets about the given bytes.
func (s Site) AutoParallelism(bytesPerTask int64, settings map[string]string) Descriptor {
	return Descriptor{"org.apache.tez.dag.library.vertexmanager.ShuffleVertexManager", encode(s.Stated, settings, map[string]string{
		"tez.shuffle-vertex-manager.enable.auto-parallel":    "true",
		"tez.shuffle-vertex-manager.desired-task-input-size": strconv.FormatInt(bytesPerTask, 10),
	})}
}

// encode returns the payload of some settings, of which the later ones win, also
// where they use a deprecated name.
func encode(layers ...map[string]string) []byte {
	all := make(map[string]string)
	for _, layer := range layers {
		maps.Insert(all, conf.New(layer).Raw())
	}
	// It names a file on the client, which Hadoop's classes would look for on the AM's node.
	delete(all, "mapreduce.job.credentials.binary")
	return conf.EncodePayload(all)
}
