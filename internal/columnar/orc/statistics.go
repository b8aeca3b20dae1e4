package orc

import (
	"bytes"
	"math"
	"math/big"
	"strings"
	"unicode/utf8"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/convert"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/wire/pb/orcpb"
)

// The versions of writer from which on some statistics are right.
const (
	mergesStatistics   = 1 // before, the bounds of stripes and files could be wrong, and strings went by UTF-16
	countsNullDecimals = 4
	timestampsInUTC    = 6 // in Java's writer, this version alone has wrong bounds for short decimals
)

// longBound is the size from which a writer may have cut a string's bound.
const longBound = 1000

// parseStatistics returns nil, which says nothing, for statistics that are missing or damaged.
func parseStatistics(stored []byte) *orcpb.ColumnStatistics {
	stats := new(orcpb.ColumnStatistics)
	if unmarshal(stored, stats) != nil || stats.NumberOfValues == nil {
		return nil
	}
	return stats
}

// summarize returns what can be trusted of a column's statistics, in the table's type.
func (s *scanner) summarize(c *column, stored []byte) columnar.Summary {
	stats, version := parseStatistics(stored), s.file.writerVersion
	summary := columnar.Summary{Span: columnar.Unbounded}
	if stats == nil || version < mergesStatistics || c.as.Kind == columnar.Decimal && version < countsNullDecimals {
		return summary
	}
	summary.NoNulls = !stats.GetHasNull()
	if stats.GetNumberOfValues() == 0 {
		// Rows with neither values nor NULLs come from a writer that did not count.
		return columnar.Summary{OnlyNulls: stats.HasNull != nil && *stats.HasNull, Span: columnar.Unbounded}
	}
	switch family(c.as.Kind) {
	case columnar.Boolean:
		summary.Span = booleanSpan(stats)
	case columnar.BigInt:
		summary.Span = integerSpan(stats.Integers)
		summary.NoNulls = summary.NoNulls && c.as.Kind >= c.Type.Kind
	case columnar.Date:
		// A change of calendar does not keep the order of days.
		if !s.hybrid || stats.Dates.GetMinimum() >= convert.FirstGregorianDay {
			summary.Span = integerSpan(stats.Dates)
		}
	case columnar.Double:
		if c.as.Kind >= c.Type.Kind {
			summary.Span = doubleSpan(stats.Doubles)
		}
	case columnar.String:
		summary.Span = stringSpan(stats.Strings, c.decoder.(*texts))
	case columnar.Timestamp:
		if version >= timestampsInUTC {
			summary.Span = timestampSpan(stats.Timestamps)
		}
	case columnar.Decimal:
		if version != timestampsInUTC || s.file.footer.GetWriter() != 0 || c.Type.Precision > decimal.NarrowPrecision {
			summary.Low = decimalBound(stats.Decimals.GetMinimum(), c.as)
			summary.High = decimalBound(stats.Decimals.GetMaximum(), c.as)
		}
		// A value that does not fit is read as NULL.
		summary.NoNulls = summary.NoNulls && !summary.Low.Null && !summary.High.Null
	}
	if !summary.Low.Null && !summary.High.Null && summary.Low.Compare(summary.High) > 0 {
		return columnar.Summary{Span: columnar.Unbounded}
	}
	return summary
}

func spanOf(low, high int64) columnar.Span {
	return columnar.Span{Low: columnar.Value{Int: decimal.From(low)}, High: columnar.Value{Int: decimal.From(high)}}
}

func booleanSpan(stats *orcpb.ColumnStatistics) columnar.Span {
	switch trues := stats.Booleans.GetCount(); {
	case len(trues) == 1 && trues[0] == 0:
		return spanOf(0, 0)
	case len(trues) == 1 && trues[0] == stats.GetNumberOfValues():
		return spanOf(1, 1)
	}
	return spanOf(0, 1)
}

func integerSpan(stats *orcpb.IntegerStatistics) columnar.Span {
	if stats == nil || stats.Minimum == nil || stats.Maximum == nil {
		return columnar.Unbounded
	}
	return spanOf(*stats.Minimum, *stats.Maximum)
}

// doubleSpan needs the sum, since only that shows a NaN among the values.
func doubleSpan(stats *orcpb.DoubleStatistics) columnar.Span {
	if stats == nil || stats.Minimum == nil || stats.Maximum == nil || stats.Sum == nil ||
		math.IsNaN(*stats.Sum) || math.IsNaN(*stats.Minimum) || math.IsNaN(*stats.Maximum) {
		return columnar.Unbounded
	}
	return columnar.Span{Low: columnar.Value{Float: *stats.Minimum}, High: columnar.Value{Float: *stats.Maximum}}
}

func stringSpan(stats *orcpb.StringStatistics, d *texts) columnar.Span {
	// Java writes bounds through a String, which replaces what is not UTF-8.
	intact := func(bound []byte) bool {
		return bound != nil && len(bound) < longBound && !bytes.ContainsRune(bound, utf8.RuneError)
	}
	span := columnar.Unbounded
	// Cutting can only lower a value, so the upper bound holds. The lower one holds if it is cut too,
	// and has nothing that sorts before the padding or that takes several bytes.
	if high := stats.GetMaximum(); intact(high) {
		span.High = columnar.Value{String: string(high)}
	}
	unusual := func(r rune) bool { return r < ' ' || r >= utf8.RuneSelf }
	if low := stats.GetMinimum(); intact(low) && (!d.cuts() || !bytes.ContainsFunc(low, unusual)) {
		span.Low = columnar.Value{String: d.cut(string(low))}
	}
	return span
}

// timestampSpan allows a day on each side, since writers differ in which zone's clock they mean.
func timestampSpan(stats *orcpb.TimestampStatistics) columnar.Span {
	const margin = convert.SecondsPerDay
	if stats == nil || stats.MinimumUtc == nil || stats.MaximumUtc == nil {
		return columnar.Unbounded
	}
	low, high := *stats.MinimumUtc/1000-margin, *stats.MaximumUtc/1000+margin
	if low < convert.FirstGregorianDay*convert.SecondsPerDay {
		return columnar.Unbounded
	}
	return columnar.Span{Low: columnar.Value{Int: convert.Timestamp(low, 0)}, High: columnar.Value{Int: convert.Timestamp(high, 0)}}
}

// decimalBound reads a bound in plain notation, and rounds it as the values are rounded.
func decimalBound(text []byte, as columnar.Type) columnar.Value {
	if len(text) > 2*decimal.MaxPrecision {
		return columnar.Value{Null: true}
	}
	whole, fraction, _ := strings.Cut(string(text), ".")
	digits, ok := new(big.Int).SetString(whole+fraction, 10)
	var x decimal.Int128
	if ok {
		x, ok = decimal.FromBig(digits)
	}
	if ok {
		x, ok = convert.Decimal(x, len(fraction), as)
	}
	return columnar.Value{Null: !ok, Int: x}
}
