package exec

import (
	"slices"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/hold"
)

// largeGroup is the build rows of a merge join's present key, when they do not fit in memory.
type largeGroup struct {
	tape    *hold.Tape // nil for a key whose rows are held
	replay  *replay
	matched hold.Bits // of the probe side's batch
	chains  [columnar.BatchSize]int32
	report  func()
}

// spillGroup moves the held rows, which all have the key, to a tape, and adds the key's other rows.
func (m *mergeJoin) spillGroup(key string) error {
	m.large.report()
	m.large.tape = m.query.tape(len(m.build.nodes), 0)
	err := m.large.tape.AppendHeld(m.held, m.gatheredBuild())
	if err != nil {
		return err
	}
	found := m.held.Len()
	m.held.Free()
	m.chains.Free()
	m.shared, m.full = false, false
	_, _, err = m.advance(key, found)
	if err != nil {
		return err
	}
	return m.copyWaiting()
}

// gatheredBuild returns the vectors of the build side's outputs, which are free between two pushes.
func (j *joiner) gatheredBuild() (vectors []*columnar.Vector) {
	for i, output := range j.Outputs {
		if output.OfBuild {
			vectors = append(vectors, j.vectors[i])
		}
	}
	return vectors
}

// joinLarge reads the tape once for a batch's rows, whose chains all start at 0. Then it drops the tape, if the key has ended.
func (m *mergeJoin) joinLarge(batch *columnar.Batch) error {
	usual, large := m.held, &m.large
	defer func() { m.held, m.used.base = usual, 0 }()
	large.matched.Reset()
	err := large.matched.Pad(m.alloc, columnar.BatchSize)
	matched, source := flags{Bits: &large.matched}, large.replay.from(large.tape, false)
	unsettled := func(row columnar.Row) bool {
		return m.first[row] != hold.None && (!m.settledByOne() || !matched.has(int(row)))
	}
	for last := len(batch.Rows) == 0; !last && err == nil; {
		m.used.base = source.at
		_, err = source.Next()
		if err != nil {
			return err
		}
		n := source.block.Len()
		copy(large.chains[:], inOrder[1:n])
		large.chains[n-1], m.held = hold.None, source.block
		last = source.ended() || !slices.ContainsFunc(batch.Rows, unsettled)
		err = m.joinPart(batch, large.chains[:n], matched, last)
	}
	if err != nil || m.group != hold.None {
		return err
	}
	return m.dropLarge()
}

func (m *mergeJoin) dropLarge() (err error) {
	if m.keepsBuild() {
		source := m.large.replay.from(m.large.tape, true)
		err = source.each(func(batch *columnar.Batch) error {
			return m.pushBuildOnly(source.block, len(batch.Rows), flags{&m.inUse, source.at - int64(len(batch.Rows))})
		})
	}
	m.large.tape.Free()
	m.inUse.Free()
	m.large.tape = nil
	return err
}
