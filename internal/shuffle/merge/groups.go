package merge

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/ifile"
)

// reportInterval is in time, not records, since a processor may be slow.
const reportInterval = 100 * time.Millisecond

// Groups is the [ipo.GroupReader] over sorted segments.
type Groups struct {
	// The unread values of a run, of which each takes width bytes and starts
	// with a length of lengthSize bytes.
	run               []byte
	pos               int
	width, lengthSize int

	state   groupState
	key     []byte
	sortKey []byte // key in the form of source.key
	prefix  uint64
	tree    tree

	keys, values int64
	due          atomic.Bool // set by the timer and by cancellation
	timer        *time.Timer
	schema       ipo.Schema
	ctx          context.Context
	report       func(ended bool)
}

type groupState uint8

const (
	betweenGroups groupState = iota // the winner has a key that was not yet returned
	atRecord                        // the winner's record is the group's next value
	afterRecord                     // the winner's record was read; its repeats are next
)

// NewGroups returns the merge of the readers. It calls report now and then, and
// at the end, when the readers may be freed, from the goroutine that reads.
func NewGroups(ctx context.Context, schema ipo.Schema, order writable.Order, readers []*ifile.Reader, report func(ended bool)) *Groups {
	g := &Groups{tree: tree{order: order}, schema: schema, ctx: ctx, report: report}
	g.tree.build(readers)
	setDue := func() { g.due.Store(true) }
	g.timer = time.AfterFunc(reportInterval, setDue)
	context.AfterFunc(ctx, setDue)
	return g
}

// Schema implements [ipo.Records].
func (g *Groups) Schema() ipo.Schema { return g.schema }

// Err implements [ipo.Records].
func (g *Groups) Err() error { return g.tree.err }

// Counts returns how many keys and values were returned so far.
func (g *Groups) Counts() (keys, values int64) {
	if g.pos < len(g.run) {
		return g.keys, g.values - int64((len(g.run)-g.pos)/g.width)
	}
	return g.keys, g.values
}

// NextKey implements [ipo.GroupReader].
func (g *Groups) NextKey() ([]byte, bool) {
	if g.state != betweenGroups {
		g.skipValues()
	} else if g.due.Load() {
		g.poll()
	}
	t := &g.tree
	if t.stale() {
		t.rebase()
	}
	s := t.winner()
	if s.ended || t.err != nil {
		g.report(true)
		return nil, false
	}
	g.key = append(g.key[:0], s.reader.Key...)
	g.sortKey = g.key
	if t.order.Content != nil {
		g.sortKey = t.order.Content(g.key)
	}
	g.prefix, g.state = t.nodes[0].prefix, atRecord
	g.keys++
	return g.key, true
}

func (g *Groups) skipValues() {
	_, returned := g.Counts()
	for g.state != betweenGroups {
		g.run, g.values = nil, returned
		g.nextValueSlow()
	}
	g.run, g.values = nil, returned
}

// NextValue implements [ipo.GroupReader].
func (g *Groups) NextValue() ([]byte, bool) {
	if pos := g.pos; pos < len(g.run) {
		end := pos + g.width
		g.pos = end
		return g.run[pos+g.lengthSize : end : end], true
	}
	return g.nextValueSlow()
}

func (g *Groups) nextValueSlow() ([]byte, bool) {
	t := &g.tree
	if g.due.Load() {
		g.poll()
	}
	if g.state == betweenGroups {
		return nil, false
	}
	s := t.winner()
	if g.state == afterRecord {
		if s.reader.MayRepeat() {
			if run, width := s.reader.Repeats(); run != nil {
				g.run, g.pos, g.width, g.lengthSize = run, width, width, writable.VIntLen(run[0])
				g.values += int64(uint32(len(run)) / uint32(width))
				return run[g.lengthSize:width:width], true
			}
		}
		t.advance()
		s = t.winner()
		if t.nodes[0].prefix != g.prefix || s.out || t.err != nil || t.compare(s.key, g.sortKey) != 0 {
			g.state = betweenGroups
			return nil, false
		}
	}
	value := s.reader.Value
	g.state = afterRecord
	g.values++
	return value[:len(value):len(value)], true
}

func (g *Groups) poll() {
	g.due.Store(false)
	g.timer.Reset(reportInterval)
	g.report(false)
	if err := context.Cause(g.ctx); err != nil && g.tree.err == nil {
		g.tree.err, g.state = err, betweenGroups
	}
}
