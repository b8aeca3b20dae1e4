package exec

import (
	"strings"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/hold"
)

// lookahead is the present batch of a merge join's build side.
type lookahead struct {
	batch  *columnar.Batch
	ended  bool
	rows   []columnar.Row // that have not been passed
	keys   []string
	barred []bool // by row: the side's filter keeps it from matching

	// These rows wait to be copied: to those that are held, and to those that are kept without a match.
	waiting, passed []columnar.Row
	loners          *hold.Rows
}

func (q *Query) lookahead(j *joiner) lookahead {
	a := lookahead{barred: columnar.Slice[bool](q.Store), loners: hold.NewRows(j.alloc, len(j.build.nodes))}
	a.waiting, a.passed = columnar.Slice[columnar.Row](q.Store)[:0], columnar.Slice[columnar.Row](q.Store)[:0]
	q.AtClose(a.loners.Free)
	return a
}

// seek passes the build rows up to a key, and holds those that have it. It stops early, and says that
// they are not whole, if they take too much memory.
func (m *mergeJoin) seek(key string) (whole bool, err error) {
	first := len(m.chains.Items)
	found, whole, err := m.advance(key, 0)
	m.group = hold.None
	if found == 0 || err != nil {
		return true, err
	}
	_, err = m.chains.Extend(m.alloc, found)
	m.chainFrom(first)
	m.group, m.shared = int32(first), m.shared || found > 1
	return whole, err
}

// advance goes on after some rows of a key have been found, and returns how many there then are.
func (m *mergeJoin) advance(key string, found int) (_ int, whole bool, err error) {
	a, before := &m.ahead, m.held.Size()
	for {
		for ; len(a.rows) > 0; a.rows = a.rows[1:] {
			row := a.rows[0]
			order := strings.Compare(a.keys[row], key)
			if order > 0 || order == 0 && found == 0 && m.MatchesNothing(key) {
				return found, true, nil
			}
			switch {
			case order == 0 && !a.barred[row] && (found == 0 || !m.needsOneMatch()):
				a.waiting = append(a.waiting, row)
				found++
			case m.keepsBuild():
				a.passed = append(a.passed, row)
			}
		}
		err = m.nextBatch()
		if a.ended || err != nil {
			return found, true, err
		}
		// The held rows may be those of earlier keys, which need no spill to be let go.
		if m.full && (found > columnar.BatchSize || found > 0 && m.held.Size()-before > m.query.Budget.Rows/4) {
			return found, false, nil
		}
	}
}

func (m *mergeJoin) nextBatch() error {
	a := &m.ahead
	err := m.copyWaiting()
	if err != nil || a.ended {
		return err
	}
	a.batch, err = m.Build.Next()
	if a.batch == nil || err != nil {
		a.ended = true
		return err
	}
	a.rows, a.keys = a.batch.Rows, a.batch.Vector(m.BuildKey).Strings
	if m.buildFilter.test == nil {
		return nil
	}
	allowed, err := m.buildFilter.pick(a.batch)
	for _, row := range a.rows {
		a.barred[row] = true
	}
	for _, row := range allowed {
		a.barred[row] = false
	}
	return err
}

func (m *mergeJoin) copyWaiting() error {
	a := &m.ahead
	if len(a.waiting)+len(a.passed) == 0 {
		return nil
	}
	// Only a batch that has been passed is known to need no other rows.
	if len(a.rows) == 0 && len(a.passed) == 0 {
		a.batch.Rows = a.waiting
	}
	columns, err := m.build.Vectors(a.batch)
	if err != nil {
		return err
	}
	waiting, passed := a.waiting, a.passed
	a.waiting, a.passed = waiting[:0], passed[:0]
	err = m.hold(columns, waiting)
	if err != nil || len(passed) == 0 {
		return err
	}
	defer a.loners.DropFirst(len(passed))
	err = a.loners.Append(columns, passed)
	if err != nil {
		return err
	}
	return m.pushBuildOnly(a.loners, len(passed), flags{})
}

func (m *mergeJoin) hold(columns []*columnar.Vector, rows []columnar.Row) (err error) {
	var count int64
	if m.large.tape != nil {
		err = m.large.tape.Append(columns, rows)
		count = m.large.tape.Len()
	} else {
		err = m.held.Append(columns, rows)
		count = int64(m.held.Len())
		// The chains count too, and arrays double.
		m.full = 2*(m.held.Size()+4*count) > m.query.Budget.Rows
	}
	if err != nil || !m.keepsBuild() {
		return err
	}
	return m.inUse.Pad(m.alloc, count)
}

// passAll yields the build rows that come after the probe side's last key.
func (m *mergeJoin) passAll() error {
	for a := &m.ahead; !a.ended; {
		a.passed = append(a.passed, a.rows...)
		a.rows = nil
		err := m.nextBatch()
		if err != nil {
			return err
		}
	}
	return nil
}
