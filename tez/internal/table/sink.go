package table

import (
	"cmp"
	"fmt"
	"path"
	"reflect"
	"slices"
	"unsafe"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/packed"
	"github.com/tezling/tezling/internal/columnar/partdir"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio"
)

const (
	maxOpenFiles  = 8
	maxPartitions = 100_000 // of one task
	// stepBytes is how much is written between looks at the memory, and about the most that a batch holds.
	stepBytes = 1 << 20
)

// Sink writes one task's rows. A few partitions have open files. The others' rows wait in memory, and when that
// is short the largest get files in turn. So rows may come in any order, and files are as large as memory allows.
type Sink struct {
	*layout
	encoder
	files   mrio.OwnFiles
	store   *columnar.Store
	vectors []*columnar.Vector
	budget  int64

	key        []byte
	byKey      map[string]*partition
	partitions []*partition
	open       []*partition // the one that was written last comes last

	waiting, noted        int64 // bytes of rows in memory, and of all that the ledger knows of
	stepRows, stepWritten int
}

type partition struct {
	dir   string
	rows  []byte // their items, one after another
	count int

	file   vfs.Writer // nil unless it is open
	writer columnar.Writer
}

// NewSink returns a sink for the structs of a type. It must be closed or aborted.
func NewSink(task *ipo.Task, files mrio.OwnFiles, spec Spec, t reflect.Type) (_ *Sink, err error) {
	// Tez leaves 30% of a task's memory to its processor.
	s := &Sink{files: files, budget: max(task.Memory/8, memory.MinShrunk), byKey: make(map[string]*partition)}
	if s.layout, err = layoutOf(t, spec); err != nil {
		return nil, err
	}
	s.store = columnar.NewStore(files.Job().Account)
	for _, f := range s.stored {
		s.vectors = append(s.vectors, s.store.Vector(f.sql))
	}
	s.encoder, err = s.layout.encoder(files.Job(), s.store)
	if err == nil && len(s.keys) == 0 && task.Attempt.Task == 0 { // an empty result still shows its columns
		_, err = s.addPartition()
	}
	if err != nil {
		s.Abort()
		return nil, err
	}
	return s, nil
}

// Write takes the address of a struct, and keeps nothing of it.
func (s *Sink) Write(row unsafe.Pointer) (err error) {
	if s.key, err = packFields(s.key[:0], s.keys, row); err != nil {
		return refusef("the column %v", err)
	}
	p := s.byKey[string(s.key)]
	if p == nil {
		if p, err = s.addPartition(); err != nil {
			return err
		}
	}
	rows, err := packFields(p.rows, s.stored, row)
	if err != nil {
		return refusef("the column %v", err)
	}
	s.waiting += int64(cap(rows) - cap(p.rows))
	s.stepRows, s.stepWritten = s.stepRows+1, s.stepWritten+len(rows)-len(p.rows)
	p.rows, p.count = rows, p.count+1
	if isBatch := p.count >= columnar.BatchSize || len(rows) >= stepBytes; isBatch && (p.file != nil || len(s.open) < maxOpenFiles) {
		err = s.drain(p)
	}
	if err == nil && (s.stepRows == columnar.BatchSize || s.stepWritten >= stepBytes) {
		err = s.step()
	}
	return err
}

func (s *Sink) addPartition() (*partition, error) {
	if len(s.partitions) == maxPartitions {
		return nil, refusef("a task has more than the limit of %d partitions; partition by coarser values, or shuffle by them first", maxPartitions)
	}
	p := new(partition)
	var cell packed.Cell
	for i, item := range packed.All(string(s.key)) {
		value := string(appendCell(nil, cell.With(s.keys[i].sql, item), 0))
		p.dir = path.Join(p.dir, partdir.Name(s.keys[i].column, cmp.Or(value, partdir.Default)))
	}
	s.byKey[string(s.key)], s.partitions = p, append(s.partitions, p)
	return p, nil
}

// step reports progress, and brings the memory within the budget.
func (s *Sink) step() (err error) {
	s.files.CountRecords(int64(s.stepRows))
	s.stepRows, s.stepWritten = 0, 0
	limit := s.budget
	if s.store.Account().Pressed() {
		limit = max(s.noted/2, memory.MinShrunk)
	}
	// The rounds are counted, since a writer may hold something even after a flush.
	for round := 0; s.note() > limit && round < 2*maxOpenFiles && err == nil; round++ {
		if s.waiting < s.noted/2 {
			err = slices.MaxFunc(s.open, func(a, b *partition) int { return cmp.Compare(a.writer.Held(), b.writer.Held()) }).writer.Flush()
		} else {
			err = s.drainLargest()
		}
	}
	return err
}

// note tells the ledger what the sink holds, and returns that.
func (s *Sink) note() int64 {
	held := s.waiting
	for _, p := range s.open {
		held += p.writer.Held()
	}
	s.store.Account().Note(memory.Vectors, held-s.noted)
	s.noted = held
	return held
}

// drainLargest frees the partitions that hold at least the average, so that one pass over all does much.
func (s *Sink) drainLargest() error {
	holders := slices.DeleteFunc(slices.Clone(s.partitions), func(p *partition) bool { return cap(p.rows) == 0 })
	average := s.waiting / int64(len(holders))
	for _, p := range holders {
		if int64(cap(p.rows)) < average {
			continue
		}
		if p.count > 0 {
			if err := s.drain(p); err != nil {
				return err
			}
		}
		s.release(p)
	}
	return nil
}

func (s *Sink) release(p *partition) {
	s.waiting -= int64(cap(p.rows))
	p.rows = nil
}

// drain hands a partition's rows to its file.
func (s *Sink) drain(p *partition) error {
	if err := s.use(p); err != nil {
		return err
	}
	for items := columnar.Borrow(p.rows); items != ""; {
		for _, v := range s.vectors {
			v.Reset()
		}
		n, size := 0, len(items)
		for ; items != "" && n < columnar.BatchSize && size-len(items) < stepBytes; n++ {
			for _, v := range s.vectors {
				var item packed.Item
				item, items = packed.Next(items)
				item.Store(v, columnar.Row(n))
			}
		}
		if err := p.writer.Write(s.vectors, columnar.FirstRows(n)); err != nil {
			return p.blame(err)
		}
	}
	s.files.CountRecords(0)
	p.rows, p.count = p.rows[:0], 0
	return nil
}

// use gives a partition an open file, if need be in place of the one that has rested longest.
func (s *Sink) use(p *partition) error {
	s.open = slices.DeleteFunc(s.open, func(other *partition) bool { return other == p })
	if len(s.open) == maxOpenFiles {
		if err := s.closeOldest(); err != nil {
			return err
		}
	}
	if p.file == nil {
		file, err := s.files.CreateFile(p.dir, s.extension)
		if err != nil {
			return err
		}
		p.file, p.writer = file, s.newFile(file)
	}
	s.open = append(s.open, p)
	return nil
}

func (s *Sink) closeOldest() error {
	p := s.open[0]
	s.open = slices.Delete(s.open, 0, 1)
	err := p.writer.Close()
	if err == nil {
		err = p.file.Close()
	}
	p.file.Abort()
	p.file, p.writer = nil, nil
	return p.blame(err)
}

func (p *partition) blame(err error) error {
	if err == nil || p.dir == "" {
		return err
	}
	return fmt.Errorf("the partition %s: %w", p.dir, err)
}

// Close completes all files.
func (s *Sink) Close() error {
	defer s.Abort()
	s.files.CountRecords(int64(s.stepRows))
	for _, p := range slices.Concat(s.open, s.partitions) { // the open ones first, or they would get a second file
		if p.count == 0 && (len(s.keys) > 0 || p.file != nil) {
			continue
		}
		if err := s.drain(p); err != nil {
			return err
		}
		s.release(p)
	}
	for len(s.open) > 0 {
		if err := s.closeOldest(); err != nil {
			return err
		}
	}
	return nil
}

// Abort gives up the open files, and frees the sink. It may be called again.
func (s *Sink) Abort() {
	for _, p := range s.open {
		p.file.Abort()
		_ = p.writer.Close() // frees a codec; the aborted file takes no more bytes
	}
	s.open, s.partitions, s.waiting = nil, nil, 0
	s.note()
	s.store.Close()
}
