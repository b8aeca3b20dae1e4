package sorter

import (
	"context"
	"errors"
	"fmt"
	"math"
	"unsafe"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
)

// Config says how to sort and where the runs go.
type Config struct {
	Order      writable.Order
	Partitions int
	Partition  func(key, value []byte) int
	// ByKey says that Partition looks at the key alone, which allows grouping.
	ByKey bool
	// Memory is the most to take from the ledger, though never under 8 KiB.
	Memory  int64
	Account *memory.Account
	// Parallel allows work on other goroutines, beside the caller's.
	Parallel bool

	// Spill takes each run, one at a time, and perhaps on another goroutine.
	Spill func(context.Context, *Run) error
	// Count is told now and then of further records and their bytes.
	Count func(records, bytes int64)
	// Tick is called now and then during long work, from any goroutine.
	Tick func()

	badPartition error
}

func (c *Config) partitionOf(key, value []byte) uint32 {
	p := c.Partition(key, value)
	if uint(p) >= uint(c.Partitions) {
		c.badPartition = fmt.Errorf("the partitioner chose partition %d, but the output has %d", p, c.Partitions)
		return 0
	}
	return uint32(p)
}

const (
	minMemory  = 8 << 10
	maxMemory  = math.MaxUint32 // offsets have 32 bits
	maxScratch = 512 << 10      // stays in the cache
	// A run ends at this many records, so that a group's count cannot overflow.
	maxRunRecords = 1 << 31
	// The most that a record needs in a buffer besides its key and value.
	maxOverhead = entrySize + groupHeaderSize + longHeaderSize
	// checkInterval is the work, in bytes or so, between two checkpoints.
	checkInterval = 256 << 10
)

var errClosed = errors.New("the sorted output is closed")

// Sorter is the ipo.Writer of an ordered output. It belongs to one goroutine.
type Sorter struct {
	batch        [batchSize]smallRecord
	waiting      uint // records in batch
	waitingBytes int
	batching     bool // small records may go to the batch
	work         int
	err          error

	config  Config
	ctx     context.Context
	cancel  context.CancelCauseFunc
	holder  *memory.Holder
	memory  *memory.Buffer
	radix   radix
	filling *buffer
	// spare is the other half of the memory, once that has been split.
	spare    *buffer
	spilling chan error // not nil while spare is being spilled
	strategy strategy   // written by a spill, and read after waiting for it

	// What Count has been told of the filling buffer.
	countedRecords, countedBytes int64
	keySpace                     [16]byte
	valueSpace                   [8]byte
}

// New returns an empty sorter, whose memory becomes resident as it is used. The
// caller must Close it.
func New(ctx context.Context, config Config) (*Sorter, error) {
	s := &Sorter{config: config, holder: config.Account.Spillable(memory.Sort)}
	if err := s.allocate(int(min(max(config.Memory, minMemory), maxMemory))); err != nil {
		s.holder.Close()
		return nil, err
	}
	s.ctx, s.cancel = context.WithCancelCause(ctx)
	s.batching = s.filling.grouping
	return s, nil
}

func (s *Sorter) allocate(size int) (err error) {
	size &^= 2*cacheLine - 1
	if s.memory, err = s.holder.Reuse(size); err != nil {
		return err
	}
	scratch := min(size/16, maxScratch) &^ (2*cacheLine - 1)
	s.radix.scratch = memory.View[entry](s.memory.B[:scratch])
	s.filling, s.spare = newBuffer(s.memory.B[scratch:], &s.config, s.strategy), nil
	return nil
}

// shrink spills, and goes on in half the memory.
func (s *Sorter) shrink() {
	defer s.holder.Spilled(s.filling.records > 0)
	s.spillAndGoOn()
	s.awaitSpill()
	if s.err != nil {
		return
	}
	size := len(s.memory.B) / 2
	s.memory.Free()
	s.fail(s.allocate(size))
}

// Write adds a record. The first error sticks, though it may be returned some
// records late, or only by Flush.
func (s *Sorter) Write(key, value []byte) error {
	if !s.batching || len(key) > maxShortKey || len(value) > maxShortValue {
		return s.writeNow(key, value)
	}
	var id keyID
	// The bytes beyond the key's length are masked away, but may be another goroutine's.
	if cap(key) >= 16 && !memory.RaceDetector {
		id = identifyWide(key)
	} else {
		id = identify(key)
	}
	hash, t := id.hash(), &s.filling.table
	r := &s.batch[s.waiting%batchSize]
	r.id, r.value, r.hash = id, values(pack(value)|uint64(len(value))<<56), hash
	s.waitingBytes += len(key) + len(value)
	s.waiting++
	if s.waiting < batchSize {
		memory.Prefetch(unsafe.Pointer(&t.slots[hash>>(t.shift&63)]))
		return nil
	}
	s.drainBatch()
	return s.checkpoint(batchSize * entrySize)
}

func (s *Sorter) writeNow(key, value []byte) error {
	s.add(key, value)
	return s.checkpoint(entrySize + len(key) + len(value))
}

func (s *Sorter) drainBatch() {
	rest := s.batch[:s.waiting]
	if s.err == nil && s.filling.grouping {
		rest = s.filling.addRepeats(rest, s.waitingBytes)
	}
	s.waiting, s.waitingBytes = 0, 0
	for i := range rest {
		s.add(rest[i].id.short(&s.keySpace), rest[i].value.short(&s.valueSpace))
	}
}

func (s *Sorter) add(key, value []byte) {
	if s.err != nil || s.filling.add(key, value) {
		return
	}
	// Spilling makes no room for a record that is larger than the buffer.
	if len(key)+len(value)+maxOverhead <= len(s.filling.block) {
		s.spillAndGoOn()
		if s.err != nil || s.filling.add(key, value) {
			return
		}
	}
	s.spillAlone(key, value, s.config.partitionOf(key, value))
}

// checkpoint does what is too slow to do for each record, once enough work has
// added up.
func (s *Sorter) checkpoint(work int) error {
	s.work += work
	if s.work >= checkInterval {
		s.check()
	}
	s.batching = s.err == nil && s.filling.grouping
	return s.err
}

func (s *Sorter) check() {
	s.work = 0
	s.fail(context.Cause(s.ctx))
	if s.err != nil {
		return
	}
	s.count()
	s.fail(s.config.badPartition)
	switch {
	case s.err != nil:
	case s.holder.Asked():
		s.shrink()
	case s.filling.records >= maxRunRecords:
		s.spillAndGoOn()
	}
}

func (s *Sorter) count() {
	b := s.filling
	s.config.Count(b.records-s.countedRecords, b.bytes-s.countedBytes)
	s.countedRecords, s.countedBytes = b.records, b.bytes
}

func (s *Sorter) fail(err error) {
	if err != nil && s.err == nil {
		s.err, s.batching = err, false
	}
}

// Flush hands on the last run, and returns once all have been spilled.
func (s *Sorter) Flush() error {
	s.drainBatch()
	if run := s.endRun(); run != nil {
		run.Last = true
		s.fail(s.sortAndSpill(run, s.config.Parallel))
	}
	err := s.err
	s.fail(errClosed)
	return err
}

// Close stops any spill and frees the memory. It may be called again.
func (s *Sorter) Close() {
	s.fail(errClosed)
	s.cancel(errClosed)
	s.awaitSpill()
	s.memory.Recycle()
	s.holder.Close()
}
