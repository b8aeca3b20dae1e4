package orc

import (
	"cmp"
	"fmt"
	"math"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/fs/vfs"
)

const (
	// A scan shares readAheadBudget among its columns, within these bounds for each stream.
	minReadAhead    = 64 << 10
	maxReadAhead    = 256 << 10
	readAheadBudget = 4 << 20
	// batchBytes is about the most that a batch's strings take, if the file's statistics are right.
	batchBytes = 2 << 20
)

type scanner struct {
	file     *File
	source   *source
	store    *columnar.Store
	scratch  scratch
	metadata stream
	hybrid   bool
	stride   int64 // rows in a group; 0 if the file has no row indexes
	maxBatch int

	fields []*column // one that the file lacks has no decoder
	stored []*column
	byID   map[uint32][]*column
	sieve

	share   columnar.Share
	stripes []stripe // those still to come
	stripe  stripe
	ranges  []extent // the stripe's rows that are still to come
	row     int64    // the present batch's first
	size    int
	err     error
}

// scratch is a batch of integers, which the columns use in turn.
type scratch struct {
	store *columnar.Store
	room  []int64
}

func (s *scratch) ints() []int64 {
	if s.room == nil {
		s.room = columnar.Slice[int64](s.store)
	}
	return s.room
}

// Scan returns the rows that a request asks for, or the error of [File.Check]. The scanner must be
// closed, and until then it moves the reader as it likes.
func (f *File) Scan(account *memory.Account, file vfs.Reader, r Request) (columnar.Scanner, error) {
	columns, err := f.match(r)
	if err != nil {
		return nil, err
	}
	store := columnar.NewStore(account)
	s := &scanner{
		file: f, source: f.source(account, file), store: store, scratch: scratch{store: store},
		hybrid: f.isHybrid(r), stride: int64(f.footer.GetRowIndexStride()), byID: make(map[uint32][]*column),
	}
	for i, stored := range columns {
		s.fields = append(s.fields, s.newColumn(stored, r.Fields[i].Type, r))
	}
	s.source.readAhead = min(max(readAheadBudget/max(len(s.stored), 1), minReadAhead), maxReadAhead)
	s.maxBatch = int(min(max(batchBytes/s.meanStringBytes(), 1), columnar.BatchSize))
	s.conditions, s.share = r.Conditions, r.Share
	if !s.fileMayPass() {
		return s, nil
	}
	for _, next := range f.stripes {
		if start := next.streams.start; start >= r.Start && start-r.Start < r.Length && next.rows > 0 {
			s.stripes = append(s.stripes, next)
		}
	}
	return s, nil
}

// newColumn takes nil for a column that the file lacks.
func (s *scanner) newColumn(stored *Column, as columnar.Type, r Request) *column {
	c := &column{Column: stored, as: as}
	switch {
	case stored == nil:
		return c
	case as.Kind.IsNested():
		c.decoder = s.newNested(stored, as, r)
	default:
		c.decoder = s.newDecoder(stored.Type, as, r.Zone)
	}
	s.stored = append(s.stored, c)
	s.byID[uint32(c.id)] = append(s.byID[uint32(c.id)], c)
	return c
}

func (s *scanner) newDecoder(stored, as columnar.Type, zone string) decoder {
	switch stored.Kind {
	case columnar.Boolean:
		return &booleans{}
	case columnar.TinyInt:
		return &tinyInts{}
	case columnar.SmallInt, columnar.Int, columnar.BigInt:
		return &integers{narrow: as.Kind < stored.Kind}
	case columnar.Date:
		return &integers{hybrid: s.hybrid}
	case columnar.Float:
		return &floats{width: 4}
	case columnar.Double:
		return &floats{width: 8}
	case columnar.Decimal:
		return &decimals{scratch: &s.scratch}
	case columnar.Timestamp:
		return &timestamps{scratch: &s.scratch, hybrid: s.hybrid, defaultZone: zone}
	}
	return &texts{stored: stored, as: as, scratch: &s.scratch}
}

// meanStringBytes returns how many bytes the wanted strings of a row have, and at least 1.
func (s *scanner) meanStringBytes() int64 {
	sum := int64(1)
	for _, c := range s.stored {
		if c.Type.Kind.Layout() == columnar.InStrings {
			stats := parseStatistics(at(s.file.footer.Statistics, c.id))
			total := max(stats.GetStrings().GetTotalLength(), stats.GetBinaries().GetTotalLength(), 0)
			sum += min(total/max(s.file.rows, 1), batchBytes)
		}
		if c.inNested {
			const itemBytes = 8
			sum += itemBytes * min(int64(parseStatistics(at(s.file.footer.Statistics, c.id)).GetNumberOfValues()&math.MaxInt64)/max(s.file.rows, 1), batchBytes)
		}
	}
	return sum
}

func (s *scanner) Next() (int, error) {
	for s.err == nil && len(s.ranges) == 0 && len(s.stripes) > 0 {
		s.stripe, s.stripes = s.stripes[0], s.stripes[1:]
		if err := s.beginStripe(); err != nil {
			s.err = fmt.Errorf("stripe %d: %w", s.stripe.number, err)
		}
	}
	s.size = 0
	if s.err != nil || len(s.ranges) == 0 {
		return 0, s.err
	}
	rows := &s.ranges[0]
	s.row, s.size = rows.start, int(min(rows.size(), int64(s.maxBatch)))
	rows.start += int64(s.size)
	if rows.size() == 0 {
		s.ranges = s.ranges[1:]
	}
	return s.size, nil
}

// beginStripe finds the rows of the stripe that may pass, with as little reading as will do.
func (s *scanner) beginStripe() error {
	var own extent
	own.start, own.end = s.share.Of(s.stripe.number, s.stripe.rows, cmp.Or(s.stride, s.stripe.rows))
	if own.size() == 0 {
		return nil
	}
	if len(s.stored) == 0 {
		s.ranges = []extent{own}
		return nil
	}
	mayPass, err := s.stripeMayPass()
	if err != nil || !mayPass {
		return err
	}
	streams, err := s.openStripe()
	if err != nil {
		return err
	}
	ranges, err := s.passingRows(own)
	if err != nil || len(ranges) == 0 {
		return err
	}
	mayPass, err = s.dictionariesMayPass()
	if err != nil || !mayPass {
		return err
	}
	s.ranges = ranges
	return s.fetchSmall(streams)
}

func (s *scanner) Column(field int, rows []columnar.Row) (*columnar.Vector, error) {
	c := s.fields[field]
	if c.vector == nil {
		c.vector = s.store.Vector(c.as)
		if c.decoder == nil {
			c.vector.Fill(columnar.Value{Null: true})
		}
	}
	if s.err == nil && c.decoder != nil {
		c.vector.Reset()
		if err := s.read(c, rows); err != nil {
			s.err = fmt.Errorf("stripe %d, column %s: %w", s.stripe.number, c.Name, err)
		}
	}
	if s.err != nil {
		return nil, s.err
	}
	return c.vector, nil
}

func (s *scanner) read(c *column, rows []columnar.Row) error {
	if len(rows) == 0 {
		return nil
	}
	// The index is worth reading once it saves decoding a whole group.
	if s.stride > 0 && s.row-s.row%s.stride-c.row >= s.stride {
		if err := s.readIndex(c); err != nil {
			return err
		}
	}
	if c.index != nil && s.row/s.stride > c.row/s.stride {
		if err := c.seek(s.row/s.stride, s.stride); err != nil {
			return err
		}
	}
	if err := c.skipTo(s.row); err != nil {
		return err
	}
	// What follows the last wanted row is left to the next skip, which may never come.
	return c.read(int(rows[len(rows)-1])+1, rows)
}

// FirstRow returns how many rows of the file lie before the present batch.
func (s *scanner) FirstRow() int64 { return s.stripe.firstRow + s.row }

func (s *scanner) Close() {
	s.source.Close()
	s.store.Close()
}
