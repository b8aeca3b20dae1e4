package tez

import (
	"fmt"
	"reflect"
)

// A Producer is where an edge or a sink gets its records: a pointer to an [Out]
// field, or a [Union] of them. One that is connected several times sends every
// record to each destination.
type Producer[K, V any] interface {
	produces(K, V)
	origin() *origin
}

// An OrderedInput is a pointer to a field that can end an [Ordered] edge: a
// [Groups], a [SortedGroups] or an [In].
type OrderedInput[K, V any] interface {
	field
	takesOrdered(K, V)
}

// A BroadcastInput is a pointer to a field that can end a [Broadcast] edge: a
// [Table] or an [In].
type BroadcastInput[K, V any] interface {
	field
	takesBroadcast(K, V)
}

func (*Out[K, V]) produces(K, V)                          {}
func (*In[K, V]) takesOrdered(K, V)                       {}
func (*Groups[K, V]) takesOrdered(K, V)                   {}
func (*SortedGroups[K, S, V]) takesOrdered(Pair[K, S], V) {}
func (*In[K, V]) takesBroadcast(K, V)                     {}
func (*Table[K, V]) takesBroadcast(K, V)                  {}

// origin is a Producer without its types.
type origin struct {
	outs     []field
	isUnion  bool
	name     string
	invented bool // by the compiler, which has taken the name
}

func (o *Out[K, V]) origin() *origin { return &origin{outs: []field{o}} }

type union[K, V any] struct{ members origin }

func (*union[K, V]) produces(K, V)     {}
func (u *union[K, V]) origin() *origin { return &u.members }

// Union joins outputs of different vertices, as a vertex group of Tez. The other
// end sees one input, merged by key if the edge is ordered; a sink becomes one
// directory. The name must differ from those of vertices and other unions.
func Union[K, V any](name string, members ...*Out[K, V]) Producer[K, V] {
	u := &union[K, V]{origin{isUnion: true, name: name}}
	for _, member := range members {
		u.members.outs = append(u.members.outs, member)
	}
	return u
}

// edgeKind is the name of the function that declares an edge.
type edgeKind string

const (
	orderedEdge   edgeKind = "Ordered"
	unorderedEdge edgeKind = "Unordered"
	broadcastEdge edgeKind = "Broadcast"
	oneToOneEdge  edgeKind = "OneToOne"
)

func (k edgeKind) partitioned() bool { return k == orderedEdge || k == unorderedEdge }

type edgeDecl struct {
	kind     edgeKind
	from     *origin
	to       field
	settings settingMap
	mistakes []string

	combiner, partitioner any
	totalOrder            bool
}

// Ordered adds an edge that sends all records of a key to one task, which gets its
// keys in order. Into a [SortedGroups] it is a secondary sort.
func Ordered[K, V any](d *DAG, from Producer[K, V], to OrderedInput[K, V], options ...EdgeOption) {
	addEdge(d, orderedEdge, from, to, options)
}

// Unordered adds an edge that sends all records of a key to one task, and saves
// the cost of sorting them.
func Unordered[K, V any](d *DAG, from Producer[K, V], to *In[K, V], options ...EdgeOption) {
	addEdge(d, unorderedEdge, from, to, options)
}

// Broadcast adds an edge that sends every record to every task.
func Broadcast[K, V any](d *DAG, from Producer[K, V], to BroadcastInput[K, V], options ...EdgeOption) {
	addEdge(d, broadcastEdge, from, to, options)
}

// OneToOne adds an edge that sends each task's records to the task of equal index.
func OneToOne[K, V any](d *DAG, from Producer[K, V], to *In[K, V], options ...EdgeOption) {
	addEdge(d, oneToOneEdge, from, to, options)
}

func addEdge[K, V any](d *DAG, kind edgeKind, from Producer[K, V], to field, options []EdgeOption) {
	e := &edgeDecl{kind: kind, from: from.origin(), to: to}
	for _, option := range options {
		option.applyToEdge(e)
	}
	key, value := reflect.TypeFor[K](), reflect.TypeFor[V]()
	if _, fits := e.combiner.(Combiner[K, V]); !fits && e.combiner != nil {
		e.mistakes = append(e.mistakes, fmt.Sprintf("%s is no Combiner[%v, %v]", className(e.combiner), key, value))
	}
	if _, fits := e.partitioner.(Partitioner[K]); !fits && e.partitioner != nil {
		e.mistakes = append(e.mistakes, fmt.Sprintf("%s is no Partitioner[%v]", className(e.partitioner), key))
	}
	d.edges = append(d.edges, e)
}

// An EdgeOption configures both ends of an edge. A [Setting] is one.
type EdgeOption interface{ applyToEdge(*edgeDecl) }

type edgeOption func(*edgeDecl)

func (f edgeOption) applyToEdge(e *edgeDecl) { f(e) }

// CombineWith gives an [Ordered] edge a combiner.
func CombineWith[K, V any](c Combiner[K, V]) EdgeOption {
	return edgeOption(func(e *edgeDecl) { e.combiner = c })
}

// PartitionWith gives an [Ordered] or [Unordered] edge a partitioner.
func PartitionWith[K any](p Partitioner[K]) EdgeOption {
	return edgeOption(func(e *edgeDecl) { e.partitioner = p })
}

// TotalOrder makes an [Ordered] edge give each task a range of keys, so that the
// tasks' outputs, taken in the order of their indexes, are sorted as a whole.
//
// The ranges come from a sample of the records, which wait on the producer's disks
// until it is complete. That adds vertices to the running DAG, and one more pass
// over the data. A task that is run again must write the same records as before,
// in any order, and the producer cannot have [TolerateFailures].
func TotalOrder() EdgeOption {
	return edgeOption(func(e *edgeDecl) { e.totalOrder = true })
}
