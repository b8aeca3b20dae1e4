package tez

import (
	"fmt"
	"math"
	"strconv"

	"github.com/tezling/tezling/internal/submit/plan"
)

type vertexDecl struct {
	name      string
	processor any  // a Processor or a Chooser
	virtual   bool // it is a control vertex with no task
	settings  settingMap
	mistakes  []string

	parallelism     int // 0 if it was not given
	bytesPerTask    int64
	memoryMB, cores int
}

// Vertex adds a vertex, whose tasks each run a copy of p. Every vertex needs a
// processor of its own, all of whose inputs and outputs must be connected.
//
// A vertex that reads files has a task for each split, and one at the end of a
// [OneToOne] edge has as many as its producer. Any other has one task, unless
// [Parallelism] or [AutoParallelism] says otherwise.
func (d *DAG) Vertex(name string, p Processor, options ...VertexOption) {
	v := &vertexDecl{name: name, processor: p}
	for _, option := range options {
		option.applyToVertex(v)
	}
	d.vertices = append(d.vertices, v)
}

// A VertexOption configures a vertex. A [Setting] is one.
type VertexOption interface{ applyToVertex(*vertexDecl) }

type vertexOption func(*vertexDecl)

func (f vertexOption) applyToVertex(v *vertexDecl) { f(v) }

// Parallelism sets the number of a vertex's tasks.
func Parallelism(tasks int) VertexOption {
	return vertexOption(func(v *vertexDecl) { v.parallelism, v.bytesPerTask = v.count("Parallelism", tasks), 0 })
}

// AutoParallelism lets the AM choose the number of tasks, up to a limit, once it
// can estimate what the vertex's [Ordered] and [Unordered] edges will bring. A
// task then gets several neighbouring partitions. A local run uses the limit.
func AutoParallelism(limit int, bytesPerTask int64) VertexOption {
	return vertexOption(func(v *vertexDecl) {
		v.parallelism, v.bytesPerTask = v.count("the limit of AutoParallelism", limit), bytesPerTask
		if bytesPerTask < 1 {
			v.mistakes = append(v.mistakes, fmt.Sprintf("AutoParallelism needs at least 1 byte per task, not %d", bytesPerTask))
		}
	})
}

// MemoryMB sets the size of the vertex's containers on YARN, in place of
// tez.task.resource.memory.mb.
func MemoryMB(mb int) VertexOption {
	return vertexOption(func(v *vertexDecl) { v.memoryMB = v.count("MemoryMB", mb) })
}

// Cores sets the virtual cores of the vertex's containers on YARN, in place of
// tez.task.resource.cpu.vcores.
func Cores(n int) VertexOption {
	return vertexOption(func(v *vertexDecl) { v.cores = v.count("Cores", n) })
}

// Attempts sets how many attempts at a task may fail before the task does. Tez's
// default is 4.
func Attempts(n int) VertexOption {
	return vertexOption(func(v *vertexDecl) { v.settings.put(Set(plan.MaxAttempts, strconv.Itoa(v.count("Attempts", n)))) })
}

// TolerateFailures lets a vertex succeed although up to a percentage of its tasks
// have failed. Their records are then missing from the result.
func TolerateFailures(percent float64) VertexOption {
	return vertexOption(func(v *vertexDecl) {
		if valid := percent >= 0 && percent <= 100; !valid {
			v.mistakes = append(v.mistakes, fmt.Sprintf("TolerateFailures needs a percentage from 0 to 100, not %v", percent))
		}
		v.settings.put(Set(plan.FailurePercent, strconv.FormatFloat(percent, 'f', -1, 64)))
	})
}

// count returns n if it is a positive Java int, and else notes a mistake.
func (v *vertexDecl) count(what string, n int) int {
	if n < 1 || n > math.MaxInt32 {
		v.mistakes = append(v.mistakes, fmt.Sprintf("%s must be from 1 to %d, not %d", what, math.MaxInt32, n))
		return 0
	}
	return n
}
