package parquet

import (
	"cmp"
	"slices"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/fs/vfs"
)

// maxIndexSize is far more than an index takes for a chunk of any usual size. A larger one is ignored.
const maxIndexSize = 1 << 20

func isIndex(e extent, fileSize int64) bool {
	return e.within(fileSize) && e.size() > 0 && e.size() <= maxIndexSize
}

// pageLocation is an entry of an offset index.
type pageLocation struct{ offset, firstRow int64 }

// pageStatistics is an entry of a column index.
type pageStatistics struct {
	statistics
	onlyNulls bool
}

// readIndex returns bytes that last until the next index is read.
func (s *source) readIndex(e extent) (*input, error) {
	err := s.Account.Fits(memory.Scan, e.size()*parsedGrowth)
	if err != nil {
		return nil, err
	}
	data, err := s.room(&s.index, int(e.size()), nil)
	if err != nil {
		return nil, err
	}
	return &input{data: data}, vfs.ReadRanges(s.file, []vfs.Range{{Offset: e.start, Into: data}})
}

func (s *source) readColumnIndex(e extent) ([]pageStatistics, error) {
	in, err := s.readIndex(e)
	if err != nil {
		return nil, err
	}
	readText := func(in *input) string { return string(in.bytes()) }
	var onlyNulls []byte
	var lows, highs []string
	var nulls []int64
	for f := in.fields(); f.next(); {
		switch f.id {
		case 1:
			onlyNulls = in.take(uint64(f.list(wireTrue)))
		case 2:
			lows = readList(&f, wireBytes, readText)
		case 3:
			highs = readList(&f, wireBytes, readText)
		case 5:
			nulls = readList(&f, wireI64, (*input).zigzag)
		}
	}
	if in.err != nil || len(lows) != len(onlyNulls) || len(highs) != len(onlyNulls) {
		return nil, damaged("a column index is not well formed")
	}
	index := make([]pageStatistics, len(lows))
	for i := range index {
		page := statistics{low: lows[i], high: highs[i], nulls: -1}
		if len(nulls) == len(index) {
			page.nulls = nulls[i]
		}
		empty := onlyNulls[i] == wireTrue
		page.hasLow, page.hasHigh = !empty, !empty
		// A writer that keeps no statistics may mark every page as empty, but then counts no NULLs.
		index[i] = pageStatistics{page, empty && page.nulls > 0}
	}
	return index, nil
}

func readLocation(in *input) (l pageLocation) {
	for f := in.fields(); f.next(); {
		switch f.id {
		case 1:
			l.offset = f.int64()
		case 3:
			l.firstRow = f.int64()
		}
	}
	return l
}

func (c *column) readLocations() error {
	if c.locations != nil {
		return nil
	}
	in, err := c.pages.source.readIndex(c.chunk.offsetIndex)
	if err != nil {
		return err
	}
	var locations []pageLocation
	for f := in.fields(); f.next(); {
		if f.id == 1 {
			locations = readList(&f, wireStruct, readLocation)
		}
	}
	if in.err != nil || len(locations) == 0 || locations[0].firstRow != 0 {
		return damaged("an offset index is not well formed")
	}
	last := pageLocation{offset: c.chunk.start - 1}
	for _, l := range locations {
		if l.offset <= last.offset || l.offset >= c.chunk.end || l.firstRow < last.firstRow || l.firstRow > c.chunk.values {
			return damaged("an offset index is out of order")
		}
		last = l
	}
	c.locations = locations
	return nil
}

// jump goes to just before a row's page by the offset index, if that is likely to spare reads.
func (c *column) jump(row int64) error {
	if row <= c.pageEnd {
		return nil
	}
	if c.locations == nil {
		from := c.pages.source
		behind := float64(row-c.pageEnd) / float64(c.chunk.values) * float64(c.chunk.size())
		if behind < 2*float64(from.readAhead) || !isIndex(c.chunk.offsetIndex, from.file.Size()) {
			return nil
		}
		err := c.readLocations()
		if err != nil {
			return err
		}
	}
	after, _ := slices.BinarySearchFunc(c.locations, row+1, func(l pageLocation, row int64) int { return cmp.Compare(l.firstRow, row) })
	if target := c.locations[after-1]; target.offset > c.pages.next && target.firstRow > c.pageEnd {
		c.pages.next, c.pageEnd = target.offset, target.firstRow
	}
	return nil
}
