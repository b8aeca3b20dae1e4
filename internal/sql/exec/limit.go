package exec

import (
	"bytes"
	"slices"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/expr"
)

type limit struct {
	Operator
	skip, left int
}

// Limit returns the operator that drops offset rows, and gives next the count that follow.
func Limit(offset, count int, next Operator) Operator { return &limit{next, offset, count} }

func (l *limit) Push(batch *columnar.Batch) error {
	skipped := min(l.skip, len(batch.Rows))
	taken := min(l.left, len(batch.Rows)-skipped)
	l.skip -= skipped
	l.left -= taken
	batch.Rows = batch.Rows[skipped : skipped+taken]
	err := l.Operator.Push(batch)
	if err == nil && l.left == 0 {
		return ErrEnough
	}
	return err
}

// Conditions has none: a row that a later filter drops still counts here.
func (*limit) Conditions() []columnar.Condition { return nil }

// SortKey appends a row's key, as bytes that sort as the rows do.
type SortKey func(dst []byte, vectors []*columnar.Vector, row columnar.Row) []byte

const (
	// A top-N that has seen topNTrial rows and passed most of them stops looking.
	topNTrial = 64 << 10
	// It also stops at a key of more bytes than this, and never starts for more keys.
	topNMaxKey, topNMaxKeys = 4 << 10, 4 << 10
)

type topN struct {
	Operator
	keys    *Projection
	sortKey SortKey
	account *memory.Account

	n            int
	best         [][]byte // the first n different keys so far, in order
	key          []byte
	noted        int64
	rows         []columnar.Row
	seen, passed int
	off          bool
}

// TopN returns an operator that saves a sort some work. It gives next at least the rows whose key is
// among the first n different ones.
func (q *Query) TopN(n int, keys []expr.Node, sortKey SortKey, next Operator) (Operator, error) {
	projection, err := q.Project(keys)
	t := &topN{Operator: next, keys: projection, sortKey: sortKey, account: q.Store.Account(), n: n}
	t.rows = columnar.Slice[columnar.Row](q.Store)
	t.off = n <= 0 || n > topNMaxKeys || len(keys) == 0
	q.AtClose(func() { t.account.Note(memory.Groups, -t.noted) })
	return t, err
}

func (t *topN) Push(batch *columnar.Batch) error {
	if t.off {
		return t.Operator.Push(batch)
	}
	vectors, err := t.keys.Vectors(batch)
	if err != nil {
		return err
	}
	kept := t.rows[:0]
	for _, row := range batch.Rows {
		t.key = t.sortKey(t.key[:0], vectors, row)
		if t.admit() {
			kept = append(kept, row)
		}
	}
	t.seen += len(batch.Rows)
	t.passed += len(kept)
	t.off = t.off || t.seen >= topNTrial && t.passed > t.seen/2
	batch.Rows = kept
	return t.Operator.Push(batch)
}

// admit reports whether the present key may be among the best, and records it if so.
func (t *topN) admit() bool {
	full := len(t.best) == t.n
	if full && bytes.Compare(t.key, t.best[t.n-1]) > 0 {
		return false
	}
	t.off = t.off || len(t.key) > topNMaxKey
	at, known := slices.BinarySearchFunc(t.best, t.key, bytes.Compare)
	if known || t.off {
		return true
	}
	var room []byte
	if full {
		room, t.best = t.best[t.n-1], t.best[:t.n-1]
	}
	stored := append(room[:0], t.key...)
	t.best = slices.Insert(t.best, at, stored)
	if grown := int64(cap(stored) - cap(room)); grown > 0 {
		t.noted += grown
		t.account.Note(memory.Groups, grown)
	}
	return true
}

// Conditions has none: a row that a later filter drops can still displace others here.
func (*topN) Conditions() []columnar.Condition { return nil }
