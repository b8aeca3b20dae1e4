package parquet

import (
	"fmt"
	"slices"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/buffers"
	"github.com/tezling/tezling/internal/fs/vfs"
)

const (
	// The windows of a scan's columns share windowBudget, within these bounds for each.
	minReadAhead, maxReadAhead = 64 << 10, 1 << 20
	windowBudget               = 8 << 20
	// batchBytes is about the most that the strings of a batch should take.
	batchBytes = 2 << 20
	// shareStep is how many rows most writers put in a page, so two shares seldom decode the same.
	shareStep = 20_000
)

type scanner struct {
	file    *File
	request Request
	source  source
	work    workspace
	columns []column
	groups  []rowGroup // that are still to come
	err     error      // sticks

	rows, batchSize int64    // of the present row group
	batch           extent   // its rows that Column decodes
	excluded        []extent // its later rows that fail a condition, in the order of their starts
}

// Scan returns the rows that a request asks for, or the error of [File.Check]. The scanner must be
// closed, and until then it moves the reader as it likes.
func (f *File) Scan(account *memory.Account, file vfs.Reader, r Request) (columnar.Scanner, error) {
	conversions, err := f.match(&r)
	if err != nil {
		return nil, err
	}
	// Statistics describe leaves, and say nothing of a nested value.
	r.Conditions = slices.DeleteFunc(slices.Clone(r.Conditions), func(c columnar.Condition) bool { return conversions[c.Field].nested != nil })
	s := &scanner{file: f, request: r, groups: f.groups, columns: make([]column, len(conversions))}
	readAhead := min(max(windowBudget/max(len(conversions), 1), minReadAhead), maxReadAhead)
	s.source = source{Set: buffers.Set{Account: account}, file: file, readAhead: readAhead}
	store := columnar.NewStore(account)
	s.work.store = store
	if len(conversions) > 0 {
		s.work.codes, s.work.unpacked = columnar.Slice[uint32](store), columnar.Slice[uint32](store)
		s.work.rows, s.work.from = columnar.Slice[columnar.Row](store), columnar.Slice[columnar.Row](store)
	}
	for i := range s.columns {
		s.connect(&s.columns[i], conversions[i])
	}
	return s, nil
}

func (s *scanner) connect(c *column, as conversion) {
	c.conversion, c.work = as, &s.work
	c.pages.source, c.values.source = &s.source, &s.source
	if as.nested != nil {
		c.assembler = s.newAssembler(as.nested)
	}
}

func (s *scanner) Close() {
	s.source.Close()
	s.work.store.Close()
}

func (s *scanner) Next() (int, error) {
	for s.err == nil {
		start, end := s.batch.end, s.rows
		for len(s.excluded) > 0 && s.excluded[0].start <= start {
			start, s.excluded = max(start, s.excluded[0].end), s.excluded[1:]
		}
		if len(s.excluded) > 0 {
			end = s.excluded[0].start
		}
		if start < end {
			s.batch = extent{start, min(end, start+s.batchSize)}
			return int(s.batch.size()), nil
		}
		s.rows, s.batch, s.excluded = 0, extent{}, nil
		if len(s.groups) == 0 {
			break
		}
		s.err = s.enter(&s.groups[0])
		s.groups = s.groups[1:]
	}
	return 0, s.err
}

// enter sets the scanner's rows, unless a row group is of no use.
func (s *scanner) enter(group *rowGroup) error {
	first, end := s.request.Share.Of(len(s.groups), group.rows, shareStep)
	if !s.request.owns(group) || first == end {
		return nil
	}
	var stored, stringBytes int64
	for i := range s.columns {
		c := &s.columns[i]
		if c.Column == nil {
			continue
		}
		if c.assembler != nil {
			size, err := c.assembler.enter(group, s.file.size)
			if err != nil {
				return c.blame(err)
			}
			stringBytes += size / group.rows
			continue
		}
		chunk := &group.chunks[c.leaf]
		if !chunk.within(s.file.size) || chunk.values != group.rows {
			return c.blame(damaged("a chunk lies outside the file, or has %d values for %d rows", chunk.values, group.rows))
		}
		c.enter(chunk)
		stored += chunk.size()
		if c.physical >= byteArrays {
			stringBytes += min(max(chunk.contentSize, 0), maxRows) / group.rows
		}
	}
	if !s.statisticsAdmit() {
		return nil
	}
	if stored <= maxReadAhead {
		err := s.readWhole()
		if err != nil {
			return err
		}
	}
	admitted, err := s.dictionariesAdmit()
	if err != nil || !admitted {
		return err
	}
	s.rows, s.batchSize = group.rows, min(batchBytes/(stringBytes+1)+1, columnar.BatchSize)
	s.excluded = []extent{{0, first}, {end, group.rows}}
	return s.excludePages()
}

// readWhole fetches small chunks together, since a request costs more than their bytes.
func (s *scanner) readWhole() error {
	ranges := make([]vfs.Range, 0, len(s.columns))
	for i := range s.columns {
		c := &s.columns[i]
		if c.Column == nil || c.assembler != nil {
			continue
		}
		whole, err := c.pages.plan(c.chunk.extent)
		if err != nil {
			return err
		}
		ranges = append(ranges, whole)
	}
	return vfs.ReadRanges(s.source.file, ranges)
}

func (s *scanner) Column(field int, rows []columnar.Row) (*columnar.Vector, error) {
	c := &s.columns[field]
	c.equip()
	if s.err == nil && c.Column != nil {
		s.err = c.blame(c.read(s.batch.start, rows))
	}
	if s.err != nil {
		return nil, s.err
	}
	return c.vector, nil
}

func (c *column) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("reading the column %s: %w", c.Name, err)
}
