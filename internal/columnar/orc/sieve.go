package orc

import (
	"slices"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/wire/pb/orcpb"
)

// maxDictionaryTests is the most comparisons that are spent on finding that no entry of a dictionary passes.
const maxDictionaryTests = 1 << 16

// sieve is what a scanner needs to leave out rows that fail a condition.
type sieve struct {
	conditions []columnar.Condition
	byStripe   *orcpb.Metadata // nil until it is needed
}

// at returns an element of a list in the file, or nothing if the list is too short.
func at[T any](list []T, i int) (element T) {
	if i < len(list) {
		return list[i]
	}
	return element
}

// summary returns what the statistics of all columns say of a condition's field.
func (s *scanner) summary(condition columnar.Condition, statistics [][]byte) columnar.Summary {
	c := s.fields[condition.Field]
	if c.decoder == nil {
		return columnar.Summary{OnlyNulls: true, Span: columnar.Unbounded}
	}
	return s.summarize(c, at(statistics, c.id))
}

func (s *scanner) mayPass(statistics [][]byte) bool {
	for _, condition := range s.conditions {
		if !condition.Admits(s.summary(condition, statistics)) {
			return false
		}
	}
	return true
}

func (s *scanner) fileMayPass() bool { return s.mayPass(s.file.footer.GetStatistics()) }

func (s *scanner) stripeMayPass() (bool, error) {
	if len(s.conditions) == 0 || len(s.file.stripes) == 1 {
		return true, nil
	}
	if s.byStripe == nil {
		s.byStripe = new(orcpb.Metadata)
		s.metadata.open(s.source, s.file.statistics)
		if err := s.metadata.parse(s.byStripe); err != nil {
			return false, err
		}
	}
	return s.mayPass(s.stripeStatistics()), nil
}

func (s *scanner) stripeStatistics() [][]byte {
	switch {
	case len(s.file.stripes) == 1:
		return s.file.footer.Statistics
	case len(s.byStripe.Stripes) != len(s.file.stripes):
		return nil
	}
	return s.byStripe.Stripes[s.stripe.number].Columns
}

// passingRows returns some of the stripe's rows, less the groups whose statistics fail a condition.
func (s *scanner) passingRows(rows extent) ([]extent, error) {
	var useful []columnar.Condition
	for _, condition := range s.conditions {
		c := s.fields[condition.Field]
		if c.decoder == nil || s.stride == 0 || s.stripe.rows <= s.stride || allPass(condition, s.summary(condition, s.stripeStatistics())) {
			continue
		}
		if err := s.readIndex(c); err != nil {
			return nil, err
		}
		if c.index != nil {
			useful = append(useful, condition)
		}
	}
	if len(useful) == 0 {
		return []extent{rows}, nil
	}
	var ranges []extent
	for start := rows.start; start < rows.end; start += s.stride {
		fails := func(condition columnar.Condition) bool {
			c := s.fields[condition.Field]
			return !condition.Admits(s.summarize(c, c.index[start/s.stride].Statistics))
		}
		if slices.ContainsFunc(useful, fails) {
			continue
		}
		if len(ranges) == 0 || ranges[len(ranges)-1].end != start {
			ranges = append(ranges, extent{start: start})
		}
		ranges[len(ranges)-1].end = min(start+s.stride, s.stripe.rows)
	}
	return ranges, nil
}

// allPass reports whether a summary shows that no part of its rows can be left out.
func allPass(condition columnar.Condition, s columnar.Summary) bool {
	return (condition.Null || s.NoNulls) && slices.ContainsFunc(condition.Spans, func(span columnar.Span) bool {
		fromLow := span.Low.Null || !s.Low.Null && span.Low.Compare(s.Low) <= 0
		return fromLow && (span.High.Null || !s.High.Null && span.High.Compare(s.High) >= 0)
	})
}

// dictionariesMayPass reports false if a condition admits no entry of the stripe's dictionary.
func (s *scanner) dictionariesMayPass() (bool, error) {
	for _, condition := range s.conditions {
		c := s.fields[condition.Field]
		d, ok := c.decoder.(*texts)
		if !ok || !d.byDictionary || condition.Null && c.hasNulls() || d.entryCount*max(len(condition.Spans), 1) > maxDictionaryTests {
			continue
		}
		if err := d.loadDictionary(); err != nil {
			return false, err
		}
		passes := func(entry string) bool {
			value := columnar.Value{String: entry}
			return condition.Admits(columnar.Summary{NoNulls: true, Span: columnar.Span{Low: value, High: value}})
		}
		if !slices.ContainsFunc(d.entries, passes) {
			return false, nil
		}
	}
	return true, nil
}
