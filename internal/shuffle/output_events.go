package shuffle

import (
	"bytes"
	"compress/flate"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"
	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/internal/wire/pb/tezpb"
)

// statsDetail is how closely partitions' sizes are reported to the AM.
type statsDetail int

const (
	noStats statsDetail = iota
	bucketStats
	preciseStats
)

// announcer makes the events that tell the AM and the consumers of an output's files.
type announcer struct {
	vertex, host string
	port         int
	partitions   int
	listEmpty    bool // consumers learn of empty partitions from the event, not by fetching
	detail       statsDetail
	// records, if set, is the count that each event tells the consumers.
	records *int64
}

func newAnnouncer(c *ipo.Context, e *edge) (announcer, error) {
	a := announcer{
		vertex:     c.Name,
		host:       c.Host,
		partitions: c.Physical,
		listEmpty:  e.conf.Bool("tez.runtime.empty.partitions.info-via-events.enabled", true),
	}
	const setting = "tez.runtime.report.partition.stats"
	switch detail := e.conf.Get(setting, "memory_optimized"); strings.ToLower(detail) {
	case "none", "false":
	case "memory_optimized", "true":
		a.detail = bucketStats
	case "precise":
		a.detail = preciseStats
	default:
		return a, fmt.Errorf("%s is %q; set it to memory_optimized, precise or none", setting, detail)
	}
	return a, nil
}

// location returns the payload that leads to a path component.
func (a *announcer) location(component string, index []ifile.Extent) *tezpb.DataMovementEventPayload {
	payload := &tezpb.DataMovementEventPayload{}
	if a.listEmpty {
		if slices.ContainsFunc(index, ifile.Extent.Empty) {
			payload.EmptyPartitions = emptyPartitions(index)
		}
		if !slices.ContainsFunc(index, func(e ifile.Extent) bool { return !e.Empty() }) {
			return payload
		}
	}
	payload.Host, payload.Port, payload.PathComponent = &a.host, new(int32(a.port)), &component
	return payload
}

func (a *announcer) movement(payload *tezpb.DataMovementEventPayload) ipo.Event {
	payload.RunDuration = new(int32(0))
	if a.records != nil {
		payload.NumRecord = new(int32(*a.records))
	}
	return ipo.CompositeDataMovement{Count: a.partitions, Payload: marshalPayload(payload)}
}

// sizes returns the event from which the consumers' vertex manager picks a parallelism.
func (a *announcer) sizes(bytes, records int64, partitionSizes []int64) ipo.Event {
	payload := &tezpb.VertexManagerEventPayload{OutputSize: &bytes, NumRecord: &records}
	switch {
	case len(partitionSizes) == 0:
	case a.detail == bucketStats:
		payload.PartitionStats = sizeBuckets(partitionSizes)
	case a.detail == preciseStats:
		stats := &tezpb.DetailedPartitionStats{}
		for _, size := range partitionSizes {
			stats.SizeInMb = append(stats.SizeInMb, mebibytes(size))
		}
		payload.DetailedPartitionStats = stats
	}
	return ipo.VertexManager{Vertex: a.vertex, Payload: marshalPayload(payload)}
}

// noSizes returns the sizes of an output that was never started.
func (a *announcer) noSizes() ipo.Event {
	return ipo.VertexManager{Vertex: a.vertex, Payload: marshalPayload(&tezpb.VertexManagerEventPayload{OutputSize: new(int64(0))})}
}

// nothing returns the payload of an output that has no files at all.
func (a *announcer) nothing() *tezpb.DataMovementEventPayload {
	return &tezpb.DataMovementEventPayload{EmptyPartitions: emptyPartitions(make([]ifile.Extent, a.partitions))}
}

// emptyPartitions returns a deflated bitmap whose last byte has the first partitions.
func emptyPartitions(index []ifile.Extent) []byte {
	bitmap := make([]byte, (len(index)+7)/8)
	for i, e := range index {
		if e.Empty() {
			bitmap[len(bitmap)-1-i/8] |= 1 << (i % 8)
		}
	}
	return deflate(bytes.TrimLeft(bitmap, "\x00"))
}

// sizeBuckets returns a deflated bitmap with one bit set of each partition's five.
func sizeBuckets(sizes []int64) []byte {
	floors := []int32{1000, 100, 10, 1, 0}
	bitmap := roaring.New()
	for i, size := range sizes {
		bucket := slices.IndexFunc(floors, func(floor int32) bool { return mebibytes(size) >= floor })
		bitmap.AddInt(i*len(floors) + bucket)
	}
	b, _ := bitmap.ToBytes() // writing to memory cannot fail
	return deflate(b)
}

func mebibytes(size int64) int32 { return int32((size + 1<<20 - 1) >> 20) }

// deflaters are kept, since each takes a megabyte.
var deflaters = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	return w
}}

func deflate(b []byte) []byte {
	// Writing to memory cannot fail.
	var out bytes.Buffer
	w := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(w)
	w.Reset(&out)
	_, _ = w.Write(b)
	_ = w.Close()
	return out.Bytes()
}

func marshalPayload(m proto.Message) []byte {
	b, _ := proto.Marshal(m) // fails only for required fields, and these messages have none
	return b
}
