package ipo

import (
	"iter"
	"slices"
	"sync"
	"sync/atomic"
)

// Groups of counters that Tez itself defines.
const (
	// TaskCounters holds counters such as OUTPUT_RECORDS.
	TaskCounters = "org.apache.tez.common.counters.TaskCounter"
	// FileSystemCounters holds counters such as HDFS_BYTES_READ.
	FileSystemCounters = "org.apache.tez.common.counters.FileSystemCounter"
)

// TezlingCounters is the group of tezling's own counters, such as NATIVE_TASKS.
// It is left out where it could take a job past Tez's limits.
const TezlingCounters = "tezling"

// Counter is one running total. It is safe for concurrent use; hot loops should
// count in a variable of their own and add it now and then.
type Counter struct {
	group, name string
	value       atomic.Int64
}

// Group returns the name of the counter's group.
func (c *Counter) Group() string { return c.group }

// Name returns the counter's name within its group.
func (c *Counter) Name() string { return c.name }

// Value returns the current total.
func (c *Counter) Value() int64 { return c.value.Load() }

// Add adds n to the total.
func (c *Counter) Add(n int64) { c.value.Add(n) }

// Set replaces the total.
func (c *Counter) Set(n int64) { c.value.Store(n) }

// Counters is a set of counters. Each part of a task has its own, and the AM
// sees their sums. The zero value is empty, and it is safe for concurrent use.
type Counters struct {
	mu     sync.Mutex
	byName map[[2]string]*Counter
	list   []*Counter
}

// Get returns a counter, which starts at zero on first use.
func (cs *Counters) Get(group, name string) *Counter {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	key := [2]string{group, name}
	c := cs.byName[key]
	if c == nil {
		if cs.byName == nil {
			cs.byName = make(map[[2]string]*Counter)
		}
		c = &Counter{group: group, name: name}
		cs.byName[key] = c
		cs.list = append(cs.list, c)
	}
	return c
}

// All yields the counters in the order of their first use.
func (cs *Counters) All() iter.Seq[*Counter] {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	return slices.Values(cs.list)
}
