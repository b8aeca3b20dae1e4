package sorter

import (
	"context"

	"github.com/tezling/tezling/internal/base/panics"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/ifile"
)

// endRun returns the filling buffer as a run, once no other is being spilled.
// It returns nil after an error.
func (s *Sorter) endRun() *Run {
	s.awaitSpill()
	if s.err != nil {
		return nil
	}
	b := s.filling
	if b.grouping {
		b.endGrouping()
	}
	s.count()
	s.countedRecords, s.countedBytes = 0, 0
	s.fail(s.config.badPartition)
	s.fail(context.Cause(s.ctx))
	if s.err != nil {
		return nil
	}
	return &Run{Records: b.records, Bytes: b.bytes, buffer: b}
}

// spillAndGoOn gets rid of the filling buffer's records.
//
// The first run has all the memory, since an output that fits needs no merge.
// If more follow, and sorting is what takes the time, the memory is split so
// that one half fills while the other is sorted and spilled.
func (s *Sorter) spillAndGoOn() {
	if s.filling.records == 0 {
		return
	}
	run := s.endRun()
	if run == nil {
		return
	}
	if s.spare != nil {
		s.filling, s.spare = s.spare, s.filling
		s.filling.reset(s.strategy)
		done := make(chan error, 1)
		s.spilling = done
		go func() {
			err := panics.Catch(func() error { return s.sortAndSpill(run, false) })
			if err != nil {
				s.cancel(err) // the producer sees it at its next checkpoint
			}
			done <- err
		}()
		return
	}
	s.fail(s.sortAndSpill(run, s.config.Parallel))
	if block := s.filling.block; s.config.Parallel && s.strategy != groupAlways {
		half := len(block) / 2
		s.filling.block, s.spare = block[:half:half], newBuffer(block[half:], &s.config, groupNever)
	}
	s.filling.reset(s.strategy)
}

func (s *Sorter) awaitSpill() {
	if s.spilling != nil {
		s.fail(<-s.spilling)
		s.spilling = nil
	}
}

// spillAlone makes a run of one record, straight from the caller's memory.
func (s *Sorter) spillAlone(key, value []byte, partition uint32) {
	size := int64(len(key)) + int64(len(value))
	s.fail(ifile.CheckSize(size))
	run := &Run{Records: 1, Bytes: size, key: key, value: value, partition: int(partition)}
	s.fail(s.config.badPartition)
	s.awaitSpill()
	if s.err == nil {
		// For such a record, Java counts the two lengths as well.
		s.config.Count(1, size+int64(writable.SizeVInt(int64(len(key)))+writable.SizeVInt(int64(len(value)))))
		s.fail(s.config.Spill(s.ctx, run))
	}
}

// sortAndSpill hands a run to Spill. With overlap, the start of the run is
// written while the rest is still being sorted.
func (s *Sorter) sortAndSpill(run *Run, overlap bool) error {
	ctx, cancel := context.WithCancelCause(s.ctx)
	// There is room for every report, so the sort never waits.
	progress := make(chan int, len(run.buffer.index)/reportStep+1)
	run.progress = progress
	sort := func() {
		defer close(progress)
		report := func(finished int) bool {
			progress <- finished
			s.config.Tick()
			return ctx.Err() == nil
		}
		err := panics.Catch(func() error {
			(&indexSort{buffer: run.buffer, radix: &s.radix, order: s.config.Order, report: report}).run()
			return nil
		})
		if err != nil {
			cancel(err)
		}
	}
	defer func() {
		cancel(nil)
		for range progress { // the sort must be out of the buffer before it is reused
		}
	}()
	if overlap && len(run.buffer.index) > reportStep {
		go sort()
	} else {
		sort()
	}
	if err := s.config.Spill(ctx, run); err != nil {
		return err
	}
	s.strategy = run.strategy()
	return nil
}
