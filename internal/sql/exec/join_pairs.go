package exec

import (
	"errors"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/hold"
)

// pairUp walks each probe row's chain, a batch of pairs at a time. With pad, a row's pairs
// are followed by one with no held row, which stays if none of them has matched.
func (j *joiner) pairUp(chains []int32, pad bool) error {
	settledByOne := j.settledByOne()
	j.pairs = 0
	for _, row := range j.in.Rows {
		j.matches[row] = hold.None
		held := j.first[row]
		for held != hold.None && (!settledByOne || j.matches[row] == hold.None) {
			err := j.addPair(row, held)
			if err != nil {
				return err
			}
			if chains == nil {
				break
			}
			held = chains[held]
		}
		if pad && (j.first[row] == hold.None || len(j.residuals) > 0) {
			err := j.addPair(row, hold.None)
			if err != nil {
				return err
			}
		}
	}
	return j.pushPairs()
}

func (j *joiner) addPair(row columnar.Row, held int32) error {
	j.probeAt[j.pairs], j.buildAt[j.pairs] = row, held
	j.pairs++
	if j.pairs < columnar.BatchSize {
		return nil
	}
	return j.pushPairs()
}

func (j *joiner) pushPairs() error {
	if len(j.residuals) > 0 {
		// Very many pairs may be tried for each that is yielded.
		err := errors.Join(j.query.check(), j.dropMismatches())
		if err != nil {
			return err
		}
	}
	j.out.Rows = columnar.FirstRows(j.pairs)
	j.pairs = 0
	if j.settledByOne() {
		return nil
	}
	j.markUsed(j.out.Rows)
	j.resetOutputs()
	return j.next.Push(&j.out)
}

// dropMismatches applies the residuals to the pairs, and records each probe row's first match.
func (j *joiner) dropMismatches() error {
	j.out.Rows = j.real[:0]
	for _, pair := range columnar.FirstRows(j.pairs) {
		if j.buildAt[pair] != hold.None {
			j.out.Rows = append(j.out.Rows, pair)
		}
	}
	j.resetOutputs()
	for _, residual := range j.residuals {
		if len(j.out.Rows) == 0 {
			break
		}
		err := residual.Apply(&j.out)
		if err != nil {
			return err
		}
	}
	passed, kept := j.out.Rows, 0
	for _, pair := range columnar.FirstRows(j.pairs) {
		row, held := j.probeAt[pair], j.buildAt[pair]
		unmatched := j.matches[row] == hold.None
		if len(passed) > 0 && passed[0] == pair {
			passed = passed[1:]
		} else if held != hold.None || !unmatched {
			continue
		}
		if unmatched {
			j.matches[row] = held
		}
		j.probeAt[kept], j.buildAt[kept] = row, held
		kept++
	}
	j.pairs = kept
	return nil
}

// gather fills each of some rows of a vector with the row at[row] of another.
func gather(from *columnar.Vector, at, rows []columnar.Row, into *columnar.Vector) {
	into.Reset()
	into.HasNulls, into.Wide, into.Dictionary = from.HasNulls, from.Wide, from.Dictionary
	pick(true, from.Ints, at, rows, into.Ints)
	pick(true, from.Floats, at, rows, into.Floats)
	pick(true, from.Strings, at, rows, into.Strings)
	pick(from.Wide, from.High, at, rows, into.High)
	pick(from.HasNulls, from.Nulls, at, rows, into.Nulls)
	pick(from.Dictionary != nil, from.Codes, at, rows, into.Codes)
}

func pick[T any](filled bool, from []T, at, rows []columnar.Row, into []T) {
	if !filled || from == nil {
		return
	}
	for _, row := range rows {
		into[row] = from[at[row]]
	}
}
