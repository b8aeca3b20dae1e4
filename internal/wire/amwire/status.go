package amwire

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tezling/tezling/internal/base/writable"
)

// TaskCounters lists the enum TaskCounter of Tez 0.10, in order.
var TaskCounters = []string{
	"NUM_SPECULATIONS", "REDUCE_INPUT_GROUPS", "REDUCE_INPUT_RECORDS", "REDUCE_OUTPUT_RECORDS",
	"REDUCE_SKIPPED_GROUPS", "REDUCE_SKIPPED_RECORDS", "SPLIT_RAW_BYTES", "COMBINE_INPUT_RECORDS",
	"COMBINE_OUTPUT_RECORDS", "SPILLED_RECORDS", "NUM_SHUFFLED_INPUTS", "NUM_SKIPPED_INPUTS",
	"NUM_FAILED_SHUFFLE_INPUTS", "MERGED_MAP_OUTPUTS", "GC_TIME_MILLIS", "CPU_MILLISECONDS",
	"WALL_CLOCK_MILLISECONDS", "PHYSICAL_MEMORY_BYTES", "VIRTUAL_MEMORY_BYTES", "COMMITTED_HEAP_BYTES",
	"INPUT_RECORDS_PROCESSED", "INPUT_SPLIT_LENGTH_BYTES", "OUTPUT_RECORDS", "APPROXIMATE_INPUT_RECORDS",
	"OUTPUT_LARGE_RECORDS", "SKIPPED_RECORDS", "OUTPUT_BYTES", "OUTPUT_BYTES_WITH_OVERHEAD",
	"OUTPUT_BYTES_PHYSICAL", "ADDITIONAL_SPILLS_BYTES_WRITTEN", "ADDITIONAL_SPILLS_BYTES_READ", "ADDITIONAL_SPILL_COUNT",
	"SHUFFLE_CHUNK_COUNT", "INPUT_GROUPS", "SHUFFLE_BYTES", "SHUFFLE_BYTES_DECOMPRESSED",
	"SHUFFLE_BYTES_TO_MEM", "SHUFFLE_BYTES_TO_DISK", "SHUFFLE_BYTES_DISK_DIRECT", "NUM_MEM_TO_DISK_MERGES",
	"NUM_DISK_TO_DISK_MERGES", "SHUFFLE_PHASE_TIME", "MERGE_PHASE_TIME", "FIRST_EVENT_RECEIVED",
	"LAST_EVENT_RECEIVED", "DATA_BYTES_VIA_EVENT",
}

// FileSystemCounters lists the start of the enum FileSystemCounter, which is
// all that every version of Tez agrees on.
var FileSystemCounters = []string{"BYTES_READ", "BYTES_WRITTEN", "READ_OPS", "LARGE_READ_OPS", "WRITE_OPS"}

// Status is the body of a StatusUpdate.
type Status struct {
	Progress   float32
	Alive      bool
	Counters   *Counters // if nil, the AM keeps those it has
	Statistics []Statistic
}

// Statistic is how much one input or output has handled.
type Statistic struct {
	Name           string
	Bytes, Records int64
}

// Counters is a TezCounters.
type Counters struct {
	Task       Ordinals
	FileSystem map[string]Ordinals         // by upper-case scheme
	Generic    map[string]map[string]int64 // by group and name
}

// Ordinals holds counters by their place in a Java enum.
type Ordinals map[int64]int64

// NewCounters returns an empty set.
func NewCounters() *Counters {
	return &Counters{Ordinals{}, map[string]Ordinals{}, map[string]map[string]int64{}}
}

const (
	countersVersion = 1
	frameworkGroup  = 0
	fileSystemGroup = 1
	taskCounterID   = 0
)

// AppendStatus appends a status.
func AppendStatus(b []byte, s Status) []byte {
	b = writable.AppendBool(writable.AppendFloat32(b, s.Progress), s.Alive)
	b = writable.AppendBool(b, s.Counters != nil)
	if s.Counters != nil {
		b = appendCounters(b, s.Counters)
	}
	b = writable.AppendBool(b, s.Statistics != nil)
	if s.Statistics == nil {
		return b
	}
	return AppendList(b, s.Statistics, func(b []byte, io Statistic) []byte {
		return writable.AppendInt64(writable.AppendInt64(writable.AppendText(b, io.Name), io.Bytes), io.Records)
	})
}

// ReadStatus reads a status.
func ReadStatus(d *writable.Decoder) Status {
	s := Status{Progress: d.Float32(), Alive: d.Bool(), Counters: ReadOptional(d, readCounters)}
	if d.Bool() {
		s.Statistics = ReadList(d, func(d *writable.Decoder) Statistic { return Statistic{d.Text(), d.Int64(), d.Int64()} })
	}
	return s
}

func appendCounters(b []byte, c *Counters) []byte {
	b = append(b, countersVersion, byte(min(len(c.Task), 1)+min(len(c.FileSystem), 1)))
	if len(c.Task) > 0 {
		b = appendOrdinals(append(b, frameworkGroup, taskCounterID), c.Task)
	}
	if len(c.FileSystem) > 0 {
		b = appendMap(append(b, fileSystemGroup), c.FileSystem, func(b []byte, scheme string, values Ordinals) []byte {
			return appendOrdinals(writable.AppendBytes(b, scheme), values)
		})
	}
	return appendMap(b, c.Generic, func(b []byte, group string, values map[string]int64) []byte {
		b = writable.AppendText(writable.AppendText(b, group), group) // the second is the display name
		return appendMap(b, values, func(b []byte, name string, value int64) []byte {
			return writable.AppendVInt(writable.AppendBool(writable.AppendText(b, name), false), value)
		})
	})
}

func appendOrdinals(b []byte, values Ordinals) []byte {
	return appendMap(b, values, func(b []byte, ordinal, value int64) []byte {
		return writable.AppendVInt(writable.AppendVInt(b, ordinal), value)
	})
}

func appendMap[K string | int64, V any](b []byte, m map[K]V, appendEntry func([]byte, K, V) []byte) []byte {
	b = writable.AppendVInt(b, int64(len(m)))
	for _, key := range slices.Sorted(maps.Keys(m)) {
		b = appendEntry(b, key, m[key])
	}
	return b
}

// ReadMap reads a count as a vint, and then each entry.
func ReadMap[K comparable, V any](d *writable.Decoder, readEntry func() (K, V)) map[K]V {
	m := map[K]V{}
	for n := d.Count(d.VInt()); n > 0 && d.Err() == nil; n-- {
		key, value := readEntry()
		m[key] = value
	}
	return m
}

func readCounters(d *writable.Decoder) *Counters {
	if version := d.VInt(); version != countersVersion {
		d.Fail(fmt.Errorf("counters have the unknown version %d", version))
	}
	c := NewCounters()
	ordinals := func() Ordinals { return ReadMap(d, func() (int64, int64) { return d.VInt(), d.VInt() }) }
	for n := d.Count(d.VInt()); n > 0 && d.Err() == nil; n-- {
		if d.VInt() == fileSystemGroup {
			c.FileSystem = ReadMap(d, func() (string, Ordinals) { return string(d.Bytes()), ordinals() })
		} else if id, values := d.VInt(), ordinals(); id == taskCounterID {
			c.Task = values
		}
	}
	c.Generic = ReadMap(d, func() (string, map[string]int64) {
		group, _ := d.Text(), d.Text()
		return group, ReadMap(d, func() (string, int64) {
			name, _ := d.Text(), ReadOptional(d, (*writable.Decoder).Text)
			return name, d.VInt()
		})
	})
	return c
}
