package shuffle

import (
	"cmp"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/writable"
)

// Grouping joins neighbouring keys that a comparator calls equal, as the new
// MapReduce API does for a secondary sort. The zero value joins none.
type Grouping struct {
	compare func(a, b []byte) int
}

// VaryingKeys is a reader whose groups may hold different keys.
type VaryingKeys interface {
	ipo.GroupReader
	// Key returns the key of the value that was last returned, or else the
	// group's first key. It is borrowed until the reader's next step.
	Key() []byte
}

// ReducerGrouping returns the grouping of a reducer of the new API: by the job's
// grouping comparator, or else by its sort comparator.
func ReducerGrouping(catalog *ipo.Catalog, settings *conf.Conf, keyClass string) (Grouping, error) {
	class := cmp.Or(settings.Trimmed("tez.runtime.key.secondary.comparator.class", ""), settings.Trimmed(sortComparatorKey, ""))
	if class == "" {
		return Grouping{}, nil
	}
	order, err := findOrder(catalog, settings, class)
	if err != nil {
		return Grouping{}, err
	}
	if cmp.Or(order.Key, keyClass) != keyClass {
		return Grouping{}, ipo.Unsupportedf(ipo.ReasonComparator, "the comparator %s is not made for keys of %s", class, keyClass)
	}
	if order.Coarse == nil && order.Content == nil && class != settings.Trimmed(sortComparatorKey, "") {
		return Grouping{order.Compare}, nil
	}
	return Grouping{order.Coarse}, nil
}

const sortComparatorKey = "tez.runtime.key.comparator.class"

func findOrder(catalog *ipo.Catalog, settings *conf.Conf, class string) (writable.Order, error) {
	order, err := ipo.Find[writable.Order](catalog, class)
	if err != nil || order.Configure == nil {
		return order, err
	}
	return order.Configure(settings.Lookup)
}

// Apply returns in itself if there is nothing to join, or else a [VaryingKeys].
func (g Grouping) Apply(in ipo.GroupReader) ipo.GroupReader {
	if g.compare == nil {
		return in
	}
	return &joinedGroups{GroupReader: in, compare: g.compare}
}

// joinedGroups reads one record ahead, as Java does, since a comparator may
// deny even that a key equals itself.
type joinedGroups struct {
	ipo.GroupReader
	compare func(a, b []byte) int

	first     []byte // the group's first key
	key       []byte // a copy, which outlasts the look ahead
	cohesive  bool   // key equals itself
	keyAhead  bool   // the record ahead has nextKey, not key
	nextKey   []byte
	nextValue []byte
	state     joinState
}

type joinState uint8

const (
	unstarted  joinState = iota
	valueAhead           // the record ahead belongs to the group
	valueLent            // the last value is with the caller, so there is no record ahead
	groupAhead           // the record ahead begins another group
	exhausted
)

func (g *joinedGroups) Key() []byte { return g.key }

func (g *joinedGroups) NextKey() ([]byte, bool) {
	if g.state == unstarted && g.pullKey() {
		g.state = groupAhead
	}
	for g.state == valueAhead || g.state == valueLent {
		g.NextValue()
	}
	if g.state == exhausted {
		return nil, false
	}
	g.adoptKey()
	g.state = valueAhead
	g.first = append(g.first[:0], g.key...)
	return g.first, true
}

func (g *joinedGroups) NextValue() ([]byte, bool) {
	if g.state == valueLent {
		g.lookAhead()
	}
	if g.state != valueAhead {
		return nil, false
	}
	g.adoptKey()
	g.state = valueLent
	return g.nextValue, true
}

func (g *joinedGroups) lookAhead() {
	value, joined := g.GroupReader.NextValue()
	if joined {
		g.nextValue, joined = value, g.cohesive
	} else if g.pullKey() {
		joined = g.compare(g.key, g.nextKey) == 0
	} else {
		return
	}
	g.state = groupAhead
	if joined {
		g.state = valueAhead
	}
}

// pullKey makes the first record of the next key the one ahead.
func (g *joinedGroups) pullKey() (ok bool) {
	if g.nextKey, ok = g.GroupReader.NextKey(); ok {
		g.nextValue, ok = g.GroupReader.NextValue()
	}
	g.keyAhead = ok
	if !ok {
		g.state = exhausted
	}
	return ok
}

func (g *joinedGroups) adoptKey() {
	if g.keyAhead {
		g.key, g.keyAhead = append(g.key[:0], g.nextKey...), false
		g.cohesive = g.compare(g.key, g.key) == 0
	}
}
