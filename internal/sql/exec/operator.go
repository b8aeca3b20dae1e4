// Package exec holds the operators of a query. A source pushes batches through a tree of them.
//
// Each constructor compiles its expressions, and fails only if something has no twin.
package exec

import (
	"errors"
	"slices"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/sql/hold"
)

// ErrEnough is what Push returns when no further row could change the result. It is no failure.
var ErrEnough = errors.New("no more rows are wanted")

// batchText is how many bytes of strings an operator gathers before it passes its rows on.
const batchText = 512 << 10

// Operator takes the rows of one input. It belongs to one goroutine.
type Operator interface {
	// Push takes a batch, which is borrowed for the call. It may shorten the batch's Rows.
	Push(batch *columnar.Batch) error
	// Finish follows the last batch, also after [ErrEnough].
	Finish() error
	// Conditions returns what a row must meet to have any effect, by the columns of the input.
	Conditions() []columnar.Condition
}

// Source yields rows.
type Source interface {
	// Next returns a batch that lasts until the next call, or nil at the end.
	Next() (*columnar.Batch, error)
}

// Drain pushes all of a source's rows to an operator, and finishes it.
func Drain(source Source, next Operator) error {
	for {
		batch, err := source.Next()
		if batch == nil || err != nil {
			return finishAfter(err, next)
		}
		err = next.Push(batch)
		if err != nil {
			return finishAfter(err, next)
		}
	}
}

// Query is what the operators of one task share.
type Query struct {
	Store  *columnar.Store
	Mode   expr.Mode
	Budget Budget
	Spills Spills
	// Check, unless it is nil, is called during long work that yields no rows. Its error stops the query.
	Check func() error

	disk     *hold.Disk
	inTables int64
	cleanUps []func()
}

func (q *Query) check() error {
	if q.Check == nil {
		return nil
	}
	return q.Check()
}

// AtClose has a function called by [Query.Close].
func (q *Query) AtClose(cleanUp func()) { q.cleanUps = append(q.cleanUps, cleanUp) }

// Close frees all that the operators hold, and the store.
func (q *Query) Close() {
	for _, cleanUp := range slices.Backward(q.cleanUps) {
		cleanUp()
	}
	q.cleanUps = nil
	q.Store.Close()
}

// Branches gives an operator's rows to each of its children, and counts them.
type Branches struct {
	Rows int64
	// Check, unless it is nil, is called for each batch. Its error stops the query, which a join that
	// multiplies its rows would otherwise go on with for long.
	Check func() error

	children []Operator
	hungry   []Operator
	copy     columnar.Batch
}

// Add appends a child.
func (b *Branches) Add(child Operator) {
	b.children = append(b.children, child)
	b.hungry = append(b.hungry, child)
}

// Push implements [Operator].
func (b *Branches) Push(batch *columnar.Batch) error {
	if len(batch.Rows) == 0 {
		return nil
	}
	if b.Check != nil {
		err := b.Check()
		if err != nil {
			return err
		}
	}
	b.Rows += int64(len(batch.Rows))
	if len(b.hungry) > 1 {
		fillAll(batch)
	}
	for i := 0; i < len(b.hungry); i++ {
		b.copy = *batch
		err := b.hungry[i].Push(&b.copy)
		if errors.Is(err, ErrEnough) {
			b.hungry = slices.Delete(b.hungry, i, i+1)
			i--
		} else if err != nil {
			return err
		}
	}
	if len(b.hungry) == 0 {
		return ErrEnough
	}
	return nil
}

// fillAll is for a batch whose rows are about to be taken in parts, none of which may fill a column for itself alone.
func fillAll(batch *columnar.Batch) {
	for i := range batch.Columns {
		batch.Vector(i)
	}
}

// Finish implements [Operator].
func (b *Branches) Finish() error {
	for _, child := range b.children {
		err := child.Finish()
		if err != nil {
			return err
		}
	}
	return nil
}

// Conditions implements [Operator]. A field has one only if it has one in every child.
func (b *Branches) Conditions() []columnar.Condition {
	if len(b.children) == 0 {
		return nil
	}
	conditions := b.children[0].Conditions()
	for _, child := range b.children[1:] {
		conditions = either(conditions, child.Conditions())
	}
	return conditions
}

func either(these, those []columnar.Condition) (merged []columnar.Condition) {
	for _, a := range these {
		i := slices.IndexFunc(those, func(b columnar.Condition) bool { return b.Field == a.Field })
		if i >= 0 {
			merged = append(merged, columnar.Condition{Field: a.Field, Null: a.Null || those[i].Null, Spans: slices.Concat(a.Spans, those[i].Spans)})
		}
	}
	return merged
}

// finishAfter finishes the next operator, unless the last push failed.
func finishAfter(lastPush error, next Operator) error {
	if lastPush != nil && !errors.Is(lastPush, ErrEnough) {
		return lastPush
	}
	return next.Finish()
}
