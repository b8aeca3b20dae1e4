package exec

import (
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/hold"
)

// mergeHeldRows is how many build rows a merge join gathers before it joins them and lets them go.
const mergeHeldRows = 16 << 10

// Merge describes two sides that come in the order of their keys. Each has a binary column with its key, as
// bytes that sort and match as the rows do. A probe row in which that is NULL matches nothing, and may come anywhere.
type Merge struct {
	Build              Source
	ProbeKey, BuildKey int
	// MatchesNothing reports whether a key has a NULL that is not to match.
	MatchesNothing func(key string) bool
}

// mergeJoin takes the probe side, and reads the build side as far as that needs. Build rows that
// are kept without a match come in no order.
type mergeJoin struct {
	*joiner
	Merge
	ahead  lookahead
	chains hold.Array[int32]
	shared bool // some held rows share a key
	full   bool // the held rows take more than their budget
	inUse  hold.Bits

	started bool
	lastKey []byte // of the probe side's last batch
	group   int32  // the first held row of the present key

	large largeGroup
}

// MergeJoin returns the operator for a join of sorted sides.
func (q *Query) MergeJoin(spec Join, merge Merge, next Operator) (Operator, error) {
	j, err := q.newJoiner(spec, next)
	if err != nil {
		return nil, err
	}
	m := &mergeJoin{joiner: j, Merge: merge, group: hold.None}
	m.held = hold.NewRows(m.alloc, len(j.build.nodes))
	m.ahead = q.lookahead(j)
	m.large = largeGroup{replay: q.replay(nil), report: q.reporter("the rows of one key in the merge join " + spec.Name)}
	if m.keepsBuild() {
		m.used = flags{Bits: &m.inUse}
	}
	for _, free := range []func(){m.held.Free, m.chains.Free, m.inUse.Free, m.large.matched.Free} {
		q.AtClose(free)
	}
	return m, nil
}

func (*mergeJoin) Conditions() []columnar.Condition { return nil }

func (m *mergeJoin) Push(batch *columnar.Batch) error {
	keys := batch.Vector(m.ProbeKey)
	matchable, err := m.probeFilter.pick(batch, keys)
	if err != nil {
		return err
	}
	m.matchNothing(batch.Rows)
	rest, key := batch.Rows, columnar.Borrow(m.lastKey)
	for _, row := range matchable {
		if !m.started || keys.Strings[row] != key {
			key, m.started = keys.Strings[row], true
			rest, err = m.turnTo(key, batch, rest, row)
			if err != nil {
				return err
			}
		}
		m.first[row] = m.group
	}
	m.lastKey = append(m.lastKey[:0], key...)
	return m.joinRows(batch, rest)
}

// turnTo finds the build rows of a row's key. To make room it may join the waiting rows before that
// one, and it returns those that still wait.
func (m *mergeJoin) turnTo(key string, batch *columnar.Batch, waiting []columnar.Row, row columnar.Row) (_ []columnar.Row, err error) {
	joinEarlier := func() error {
		fillAll(batch)
		n := 0
		for waiting[n] != row {
			n++
		}
		earlier := waiting[:n]
		waiting = waiting[n:]
		return m.joinRows(batch, earlier)
	}
	if m.large.tape != nil || m.full || len(m.chains.Items) >= mergeHeldRows {
		m.group = hold.None
		err = joinEarlier()
		if err != nil {
			return nil, err
		}
	}
	whole, err := m.seek(key)
	if whole || err != nil {
		return waiting, err
	}
	err = joinEarlier()
	if err != nil {
		return nil, err
	}
	return waiting, m.spillGroup(key)
}

// joinRows pushes the results for some rows, and then holds only the present key's build rows.
func (m *mergeJoin) joinRows(batch *columnar.Batch, rows []columnar.Row) error {
	part := &columnar.Batch{Rows: rows, Columns: batch.Columns}
	if m.large.tape != nil {
		return m.joinLarge(part)
	}
	err := m.copyWaiting()
	if err != nil {
		return err
	}
	var chains []int32
	if m.shared {
		chains = m.chains.Items
	}
	err = m.join(part, chains)
	if err != nil {
		return err
	}
	return m.dropEarlierKeys()
}

func (m *mergeJoin) dropEarlierKeys() (err error) {
	if m.group == 0 {
		return nil
	}
	dropped := m.held.Len()
	if m.group != hold.None {
		dropped, m.group = int(m.group), 0
	}
	if m.keepsBuild() {
		err = m.pushBuildOnly(m.held, dropped, m.used)
		m.inUse.DropFirst(dropped)
	}
	m.held.DropFirst(dropped)
	m.chains.Items = m.chains.Items[:m.held.Len()]
	m.chainFrom(0)
	m.shared, m.full = m.held.Len() > 1, false
	return err
}

// chainFrom links the last held rows, which have one key.
func (m *mergeJoin) chainFrom(first int) {
	chains := m.chains.Items
	for i := first; i < len(chains); i++ {
		chains[i] = int32(i + 1)
	}
	if first < len(chains) {
		chains[len(chains)-1] = hold.None
	}
}

func (m *mergeJoin) Finish() error {
	m.group = hold.None
	err := m.joinRows(&columnar.Batch{}, nil)
	if err == nil && m.keepsBuild() {
		err = m.passAll()
	}
	return finishAfter(err, m.next)
}
