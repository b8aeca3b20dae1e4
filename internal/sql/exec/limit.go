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
	// It keeps no more bytes than this, and never starts for more keys.
	topNMaxBytes, topNMaxKeys = 4 << 20, 4 << 10
)

// TopN describes an operator that saves a sort some work. It passes at least the rows whose key is among
// the first N different ones of their partition.
type TopN struct {
	N       int
	Keys    []expr.Node
	SortKey SortKey
	// Partition, unless it is nil, takes the same vectors, and gives the start of the key that a partition's rows share.
	Partition SortKey
}

type topN struct {
	Operator
	TopN
	keys    *Projection
	account *memory.Account

	best         map[string]*[][]byte // by partition, the first different keys so far, in order
	last         *[][]byte
	key, shared  []byte
	noted        int64
	rows         []columnar.Row
	seen, passed int
	off          bool
}

// TopN returns the operator.
func (q *Query) TopN(spec TopN, next Operator) (Operator, error) {
	projection, err := q.Project(spec.Keys)
	t := &topN{Operator: next, TopN: spec, keys: projection, account: q.Store.Account(), best: make(map[string]*[][]byte), last: new([][]byte)}
	t.rows = columnar.Slice[columnar.Row](q.Store)
	t.off = spec.N <= 0 || spec.N > topNMaxKeys || len(spec.Keys) == 0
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
		t.key = t.SortKey(t.key[:0], vectors, row)
		if !t.findPartition(vectors, row) || t.admit() {
			kept = append(kept, row)
		}
	}
	t.seen += len(batch.Rows)
	t.passed += len(kept)
	t.off = t.off || t.seen >= topNTrial && t.passed > t.seen/2
	batch.Rows = kept
	return t.Operator.Push(batch)
}

// findPartition reports false for a new partition that there is no room for.
func (t *topN) findPartition(vectors []*columnar.Vector, row columnar.Row) bool {
	if t.Partition == nil {
		return true
	}
	t.shared = t.Partition(t.shared[:0], vectors, row)
	t.last = t.best[string(t.shared)]
	if t.last == nil && t.noted < topNMaxBytes {
		t.last = new([][]byte)
		t.best[string(t.shared)] = t.last
		t.note(len(t.shared))
	}
	return t.last != nil
}

// admit reports whether the present key may be among the best, and records it if so.
func (t *topN) admit() bool {
	best := *t.last
	full := len(best) == t.N
	if full && bytes.Compare(t.key, best[t.N-1]) > 0 {
		return false
	}
	at, known := slices.BinarySearchFunc(best, t.key, bytes.Compare)
	var room []byte
	if full {
		room, best = best[t.N-1], best[:t.N-1]
	}
	grows := len(t.key) > cap(room)
	if known || grows && t.noted >= topNMaxBytes {
		return true
	}
	if grows {
		t.note(len(t.key) - cap(room))
	}
	*t.last = slices.Insert(best, at, append(room[:0], t.key...))
	return true
}

func (t *topN) note(bytes int) {
	const overhead = 48
	t.noted += int64(bytes) + overhead
	t.account.Note(memory.Groups, int64(bytes)+overhead)
}

// Conditions has none: a row that a later filter drops can still displace others here.
func (*topN) Conditions() []columnar.Condition { return nil }
