package exec

import (
	"strings"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/hold"
)

// mergeHeldRows is how many build rows a merge join gathers before it joins them and lets them go.
// One key's rows are always held together.
const mergeHeldRows = 16 << 10

// SortedSource yields rows in the order of their keys.
type SortedSource interface {
	Source
	// Keys returns each row's key in the present batch, as bytes that sort and match as the rows do.
	Keys() []string
	// HasNull reports whether a column of a key is NULL.
	HasNull(key string) bool
}

// MergeJoin joins two sorted inputs.
type MergeJoin struct {
	*joiner
	alloc  hold.Alloc
	chains hold.Array[int32]
	shared bool // some held rows share a key

	// The build side's present batch, with the rows that have not been passed, and those of them
	// that wait to be copied.
	source  SortedSource
	batch   *columnar.Batch
	ended   bool
	ahead   []columnar.Row
	keys    []string
	waiting []columnar.Row

	started bool
	lastKey []byte // of the probe side's last batch
	group   int32  // the first held row of the present key
}

// MergeJoin returns a join that is the source of next.
func (q *Query) MergeJoin(spec Join, next Operator) (*MergeJoin, error) {
	j, err := q.newJoiner(spec, next)
	if err != nil {
		return nil, err
	}
	m := &MergeJoin{joiner: j, alloc: hold.From(q.Store.Account(), memory.Table), group: hold.None}
	m.held = hold.NewRows(m.alloc, len(j.build.nodes))
	m.waiting = columnar.Slice[columnar.Row](q.Store)[:0]
	q.AtClose(m.held.Free)
	q.AtClose(m.chains.Free)
	return m, nil
}

// Run joins all rows, and finishes the next operator.
func (m *MergeJoin) Run(probe, build SortedSource) error {
	m.source = build
	for {
		batch, err := probe.Next()
		if batch == nil || err != nil {
			return finishAfter(err, m.next)
		}
		err = m.take(batch, probe.Keys())
		if err != nil {
			return finishAfter(err, m.next)
		}
	}
}

func (m *MergeJoin) take(batch *columnar.Batch, keys []string) error {
	rows, key, done := batch.Rows, columnar.Borrow(m.lastKey), 0
	for i, row := range rows {
		if m.started && keys[row] == key {
			m.first[row] = m.group
			continue
		}
		if len(m.chains.Items) >= mergeHeldRows {
			fillAll(batch)
			m.group = hold.None
			err := m.joinRows(batch, rows[done:i])
			if err != nil {
				return err
			}
			done = i
		}
		key, m.started = keys[row], true
		err := m.seek(key)
		if err != nil {
			return err
		}
		m.first[row] = m.group
	}
	m.lastKey = append(m.lastKey[:0], key...)
	return m.joinRows(batch, rows[done:])
}

// joinRows pushes the results for some rows, and then holds only the present key's build rows.
func (m *MergeJoin) joinRows(batch *columnar.Batch, rows []columnar.Row) error {
	err := m.copyWaiting()
	if err != nil {
		return err
	}
	var chains []int32
	if m.shared {
		chains = m.chains.Items
	}
	err = m.join(&columnar.Batch{Rows: rows, Columns: batch.Columns}, chains)
	if m.group == 0 {
		return err
	}
	dropped := m.held.Len()
	if m.group != hold.None {
		dropped, m.group = int(m.group), 0
	}
	m.held.DropFirst(dropped)
	m.chains.Items = m.chains.Items[:m.held.Len()]
	m.chainFrom(0)
	m.shared = m.held.Len() > 1
	return err
}

// chainFrom links the last held rows, which have one key.
func (m *MergeJoin) chainFrom(first int) {
	chains := m.chains.Items
	for i := first; i < len(chains); i++ {
		chains[i] = int32(i + 1)
	}
	if first < len(chains) {
		chains[len(chains)-1] = hold.None
	}
}

// seek passes the build rows up to a key, and holds those that have it.
func (m *MergeJoin) seek(key string) error {
	first, found := len(m.chains.Items), 0
	for {
		if len(m.ahead) == 0 {
			more, err := m.nextBatch()
			if err != nil {
				return err
			}
			if !more {
				break
			}
		}
		row := m.ahead[0]
		order := strings.Compare(m.keys[row], key)
		if order > 0 || order == 0 && found == 0 && m.source.HasNull(key) {
			break
		}
		if order == 0 && (found == 0 || !m.needsOneMatch()) {
			m.waiting = append(m.waiting, row)
			found++
		}
		m.ahead = m.ahead[1:]
	}
	m.group = hold.None
	if found == 0 {
		return nil
	}
	_, err := m.chains.Extend(m.alloc, found)
	m.chainFrom(first)
	m.group, m.shared = int32(first), m.shared || found > 1
	return err
}

func (m *MergeJoin) nextBatch() (bool, error) {
	err := m.copyWaiting()
	if err != nil || m.ended {
		return false, err
	}
	m.batch, err = m.source.Next()
	if m.batch == nil || err != nil {
		m.ended = true
		return false, err
	}
	m.ahead, m.keys = m.batch.Rows, m.source.Keys()
	return true, nil
}

func (m *MergeJoin) copyWaiting() error {
	if len(m.waiting) == 0 {
		return nil
	}
	// Only a batch that has been passed is known to need no other rows.
	if len(m.ahead) == 0 {
		m.batch.Rows = m.waiting
	}
	columns, err := m.build.Vectors(m.batch)
	if err != nil {
		return err
	}
	err = m.held.Append(columns, m.waiting)
	m.waiting = m.waiting[:0]
	return err
}
