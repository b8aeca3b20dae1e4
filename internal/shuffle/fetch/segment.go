package fetch

import (
	"context"
	"fmt"
	"net"
	"strconv"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/internal/wire/pb/tezpb"
)

// Store is where an input keeps what was fetched. Its methods are called from
// several goroutines.
type Store interface {
	// Reserve returns a buffer for a segment's uncompressed body, or nil to have
	// the segment on disk. A local one is there already. It may wait for room.
	Reserve(ctx context.Context, size int64, local bool) (*memory.Buffer, error)
	// Discard frees the buffer or the temporary file of a segment.
	Discard(*Segment)
	// Add takes over a segment that passed its checksum. It must not block.
	Add(*Segment)
	// Progress says what share of the physical inputs is complete, and how many
	// bytes they have uncompressed. It must not block.
	Progress(share float64, bytes int64)
}

// Segment is an IFile segment in memory or in a file.
type Segment struct {
	Extent ifile.Extent
	// Body holds the uncompressed body, unless the segment is in File.
	Body *memory.Buffer
	// File is a name in the local directories.
	File string
	// Temporary says that the file is the input's own, and not the producer's.
	Temporary bool

	source *source // nil if the input itself wrote the segment
}

// Fetched reports whether the segment is a producer's, and not the result of a merge.
func (s *Segment) Fetched() bool { return s.source != nil }

// Name says where the segment is, for messages.
func (s *Segment) Name() string {
	if s.File != "" {
		return s.File
	}
	return s.source.component
}

// attempt is one attempt of the producer of a physical input.
type attempt struct{ input, version int }

// address is that of a node's shuffle service.
type address struct {
	host string
	port int
}

func (a address) String() string { return net.JoinHostPort(a.host, strconv.Itoa(a.port)) }

// source is a segment that an event announced.
type source struct {
	attempt
	lane      *lane
	component string
	partition int
	data      *tezpb.Data // the segment itself, if the event carried it
	spill     int         // noSpill unless the producer sends its spills one by one
	lastSpill bool
}

const noSpill = -1

// follows reports whether the source comes after another in the same file.
func (s *source) follows(other *source) bool {
	return s.component == other.component && s.partition > other.partition
}

// byOutput splits a batch into the runs of sources that share a file.
func byOutput(batch []*source) (outputs [][]*source) {
	start := 0
	for i := 1; i <= len(batch); i++ {
		if i == len(batch) || !batch[i].follows(batch[i-1]) {
			outputs, start = append(outputs, batch[start:i]), i
		}
	}
	return outputs
}

func (s *source) String() string {
	return fmt.Sprintf("partition %d of %s (input %d, attempt %d) from %s", s.partition, s.component, s.input, s.version, s.lane.address)
}
