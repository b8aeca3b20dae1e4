package shuffle

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/shuffle/disk"
	"github.com/tezling/tezling/internal/shuffle/fetch"
	"github.com/tezling/tezling/internal/shuffle/ifile"
)

const (
	// maxFetchMemory caps the fetched data in memory, whatever the grant. Beyond
	// it, files in the page cache are about as fast, and the system can take
	// their memory back.
	maxFetchMemory = 32 << 20
	// segmentOverhead is charged for each segment in memory. It covers the
	// bookkeeping, and keeps a merge of tiny segments from growing too wide.
	segmentOverhead = 2 << 10
	// maxOpenSegments bounds the files of one merge, whatever the sort factor.
	maxOpenSegments = 400
)

// sortedStore is the [fetch.Store] of the ordered input. It holds the segments,
// and says when some of them must be merged.
type sortedStore struct {
	account  *memory.Account
	dirs     *disk.Dirs
	progress *ipo.Progress
	budget   int64 // for segments in memory
	factor   int   // the most files in one merge
	// recordRoom is for the large records that one merge holds.
	recordRoom int64
	// few says that the final merge can open every source, so that a segment with
	// no room in memory is better put on disk than merged twice.
	few bool

	mu       sync.Mutex
	changed  sync.Cond
	inMemory []*fetch.Segment
	onDisk   []*fetch.Segment // the largest first
	waiting  int64            // the charges of inMemory
	used     int64            // those, and the charges of segments being fetched or merged
	sealed   bool             // nothing more will be fetched
}

func newSortedStore(account *memory.Account, dirs *disk.Dirs, c *ipo.Context, e *edge, grant int64) *sortedStore {
	const fewestFiles = 8
	factor := min(e.mergeWidth(grant/2, fewestFiles), maxOpenSegments)
	s := &sortedStore{
		account: account, dirs: dirs, progress: c.Progress,
		budget: min(grant/2, maxFetchMemory), factor: factor, recordRoom: grant / 4, few: c.Physical <= factor,
	}
	s.changed.L = &s.mu
	return s
}

// await waits, with the lock held, until ready is true or ctx ends.
func (s *sortedStore) await(ctx context.Context, ready func() bool) error {
	if !ready() {
		defer context.AfterFunc(ctx, func() { s.update(func() {}) })()
		for !ready() && ctx.Err() == nil {
			s.changed.Wait()
		}
	}
	return context.Cause(ctx)
}

func (s *sortedStore) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.changed.Broadcast()
}

// Reserve implements [fetch.Store].
func (s *sortedStore) Reserve(ctx context.Context, size int64, local bool) (*memory.Buffer, error) {
	if size > s.budget/4-segmentOverhead || s.account.Pressed() || local && s.few && size > ifile.WindowSize {
		return nil, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	fits := func() bool { return s.used+size+segmentOverhead <= s.budget }
	if s.few && !fits() {
		return nil, nil
	}
	// Room will come: three quarters of the budget are taken, and half starts a merge.
	if err := s.await(ctx, fits); err != nil {
		return nil, err
	}
	buffer, err := s.account.Take(memory.Fetch, int(size))
	if err != nil {
		return nil, nil //nolint:nilerr // the container is short of memory, and the disk will do
	}
	s.used += charge(buffer)
	return buffer, nil
}

func charge(body *memory.Buffer) int64 { return int64(len(body.B)) + segmentOverhead }

// Discard implements [fetch.Store].
func (s *sortedStore) Discard(seg *fetch.Segment) {
	if freed := discard(s.dirs, seg); freed > 0 {
		s.update(func() { s.used -= freed })
	}
}

// Add implements [fetch.Store].
func (s *sortedStore) Add(seg *fetch.Segment) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if seg.Body != nil {
		s.inMemory = append(s.inMemory, seg)
		s.waiting += charge(seg.Body)
	} else {
		at, _ := slices.BinarySearchFunc(s.onDisk, seg, func(a, b *fetch.Segment) int { return cmp.Compare(b.Extent.Raw, a.Extent.Raw) })
		s.onDisk = slices.Insert(s.onDisk, at, seg)
	}
	if s.memoryFull() || s.diskFull() {
		s.changed.Broadcast()
	}
}

// Progress implements [fetch.Store]. Fetching counts as half of the input's work.
func (s *sortedStore) Progress(share float64, bytes int64) {
	s.progress.SetFraction(share / 2)
	s.progress.SetSize(bytes, 0)
}

func (s *sortedStore) memoryFull() bool { return !s.few && s.waiting > s.budget/2 }

// diskFull holds once a full merge is sure to be needed.
func (s *sortedStore) diskFull() bool { return len(s.onDisk) >= 2*s.factor-1 }

func (s *sortedStore) seal() { s.update(func() { s.sealed = true }) }

// nextFromMemory waits for segments in memory that must go to disk. It returns
// none once the store is sealed.
func (s *sortedStore) nextFromMemory(ctx context.Context) ([]*fetch.Segment, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.await(ctx, func() bool { return s.sealed || s.memoryFull() }); err != nil || s.sealed {
		return nil, err
	}
	taken := s.inMemory
	s.inMemory, s.waiting = nil, 0
	return taken, nil
}

// nextFromDisk waits for files that must be merged. It returns none once the
// store is sealed and one merge can take all that are left.
func (s *sortedStore) nextFromDisk(ctx context.Context) ([]*fetch.Segment, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.await(ctx, func() bool { return s.sealed || s.diskFull() }); err != nil || len(s.onDisk) <= s.factor {
		return nil, err
	}
	n := s.factor
	if s.sealed {
		// The one merge that is not full comes first, so that the least is read twice.
		n = (len(s.onDisk)-s.factor-1)%(s.factor-1) + 2
	}
	keep := len(s.onDisk) - n
	taken := slices.Clone(s.onDisk[keep:])
	s.onDisk = s.onDisk[:keep]
	return taken, nil
}

// takeAll empties the store.
func (s *sortedStore) takeAll() []*fetch.Segment {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := slices.Concat(s.inMemory, s.onDisk)
	s.inMemory, s.onDisk, s.waiting = nil, nil, 0
	return all
}
