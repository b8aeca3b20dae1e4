package parquet

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/convert"
)

const (
	// maxComparisons bounds the search of a dictionary for a value that passes.
	maxComparisons = 1 << 18
	// With fewer pages than this, or rows if the footer does not count pages, an index is not worth reading.
	minIndexedPages, minIndexedRows = 4, 80_000
)

func (s *scanner) statisticsAdmit() bool {
	for _, condition := range s.request.Conditions {
		c := &s.columns[condition.Field]
		summary := columnar.Summary{OnlyNulls: true}
		if c.Column != nil {
			summary = c.summarize(c.chunk.statistics, c.chunk.values, s.file.createdBy)
		}
		if !condition.Admits(summary) {
			return false
		}
	}
	return true
}

// summarize brings the statistics of some rows to the table's type. It overwrites the vector.
func (c *column) summarize(s statistics, rows int64, createdBy string) columnar.Summary {
	summary := columnar.Summary{OnlyNulls: s.nulls == rows, Span: columnar.Unbounded}
	// A number that does not fit becomes NULL, which only its bounds can rule out.
	summary.NoNulls = s.nulls == 0 && !c.to.Kind.IsInteger() && c.to.Kind != columnar.Decimal &&
		(c.to.Kind.Layout() != columnar.InFloats || c.to.Kind == c.Type.Kind)
	if !s.hasLow || !s.hasHigh || !c.trustsBounds(s.signed, createdBy) {
		return summary
	}
	span := c.span(s.low, s.high)
	if span.Low.Null || span.High.Null {
		summary.Span = span
	} else if span.Low.Compare(span.High) <= 0 {
		summary.Span, summary.NoNulls = span, s.nulls == 0
	}
	return summary
}

func (c *column) trustsBounds(signed bool, createdBy string) bool {
	switch {
	// Bounds do not say whether there is a NaN, which may pass. INT96 has no order.
	case c.to.Kind.Layout() == columnar.InFloats, c.physical == int96s, c.meaning == asOther:
		return false
	case signed:
		return c.physical <= int64s && c.meaning != asUnsigned
	// Under this name, Arrow's library compared the bytes of decimals wrongly.
	case c.meaning == asDecimal && !c.isInteger() && strings.HasPrefix(createdBy, "parquet-cpp version"):
		return false
	}
	return c.ordered
}

func (c *column) span(low, high string) columnar.Span {
	switch c.to.Kind {
	case columnar.Char, columnar.Varchar:
		low, high = widenTexts(low, high, c.to.Length)
		fallthrough
	case columnar.String, columnar.Binary:
		return columnar.Span{Low: columnar.Value{String: low}, High: columnar.Value{String: high}}
	}
	span := columnar.Span{Low: c.bound(low), High: c.bound(high)}
	switch {
	// Before the year 1, the change of calendar does not keep the order.
	case c.to.Kind == columnar.Date && c.hybrid && (span.Low.Null || loadInteger(columnar.Bytes(low), 4, 0) < firstDayOfYear1):
		return columnar.Unbounded
	// Nor does a zone, whose clock may be set back by as much as a day.
	case c.to.Kind == columnar.Timestamp && c.instant:
		margin := convert.Timestamp(2*secondsPerDay, 0)
		span.Low.Int, _ = span.Low.Int.Add(margin.Neg())
		span.High.Int, _ = span.High.Int.Add(margin)
	}
	return span
}

// widenTexts returns bounds that still hold once values are fitted to a length. A value is cut after
// at least so many bytes, or before a space, and its bytes outside ASCII may be replaced.
func widenTexts(low, high string, length int) (string, string) {
	end := 0
	for end < min(len(low), length) && ' ' < low[end] && low[end] < utf8.RuneSelf {
		end++
	}
	if i := strings.IndexFunc(high, func(r rune) bool { return r >= utf8.RuneSelf }); i >= 0 {
		high = high[:i] + "\xff"
	}
	return low[:end], high
}

// bound converts a number as any stored value is. It is NULL if that fails.
func (c *column) bound(stored string) columnar.Value {
	var room [32 + slack]byte
	if stored == "" || len(stored) > 32 || c.width() > 0 && len(stored) != c.width() {
		return columnar.Value{Null: true}
	}
	data := room[:copy(room[:], stored)]
	c.equip()
	c.vector.Reset()
	s := everyValue(0, 1)
	if c.physical == byteArrays {
		c.setBytes(c.vector, 0, data)
	} else if c.fromFixed(c.vector, data, &s) != nil {
		return columnar.Value{Null: true}
	}
	return c.vector.Value(0)
}

// dictionariesAdmit reports false if a chunk has only codes, and none of them passes.
func (s *scanner) dictionariesAdmit() (bool, error) {
	for _, condition := range s.request.Conditions {
		c := &s.columns[condition.Field]
		if c.Column == nil || !c.chunk.onlyCodes || condition.Null && c.chunk.nulls != 0 {
			continue
		}
		c.equip()
		err := c.begin()
		if err != nil {
			return false, c.blame(err)
		}
		if !c.dictionary.admits(condition, c.to.Kind.Layout()) {
			return false, nil
		}
	}
	return true, nil
}

func (d *dictionary) admits(condition columnar.Condition, layout columnar.Layout) bool {
	if d.size == 0 || d.size*len(condition.Spans) > maxComparisons {
		return true
	}
	for code := range d.size {
		x := d.value(layout, code)
		summary := columnar.Summary{NoNulls: !x.Null, OnlyNulls: x.Null, Span: columnar.Span{Low: x, High: x}}
		if math.IsNaN(x.Float) || condition.Admits(summary) {
			return true
		}
	}
	return false
}

// excludePages lists the rows of the pages whose statistics fail a condition.
func (s *scanner) excludePages() error {
	for _, condition := range s.request.Conditions {
		c := &s.columns[condition.Field]
		if c.Column == nil || !c.hasUsefulIndex(s.file.size) {
			continue
		}
		err := s.excludeBy(condition, c)
		if err != nil {
			return c.blame(err)
		}
	}
	slices.SortFunc(s.excluded, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	return nil
}

func (c *column) hasUsefulIndex(fileSize int64) bool {
	many := c.chunk.dataPages >= minIndexedPages || c.chunk.dataPages == 0 && c.chunk.values >= minIndexedRows
	return many && isIndex(c.chunk.columnIndex, fileSize) && isIndex(c.chunk.offsetIndex, fileSize)
}

func (s *scanner) excludeBy(condition columnar.Condition, c *column) error {
	index, err := s.source.readColumnIndex(c.chunk.columnIndex)
	if err != nil {
		return err
	}
	// Most conditions exclude nothing, and then it does not matter where the pages lie.
	for page, stored := range index {
		// The page's size is not known yet, so one of only NULLs is given as one NULL in one row.
		rows := int64(math.MaxInt64)
		if stored.onlyNulls {
			rows, stored.nulls = 1, 1
		}
		if condition.Admits(c.summarize(stored.statistics, rows, s.file.createdBy)) {
			continue
		}
		err = c.readLocations()
		if err != nil {
			return err
		}
		if len(c.locations) != len(index) {
			return damaged("its two indexes have %d and %d pages", len(c.locations), len(index))
		}
		end := c.chunk.values
		if page+1 < len(index) {
			end = c.locations[page+1].firstRow
		}
		s.excluded = append(s.excluded, extent{c.locations[page].firstRow, end})
	}
	return nil
}
