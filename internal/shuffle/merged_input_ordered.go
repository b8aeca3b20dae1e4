package shuffle

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tezling/tezling/child/ipo"
)

// MergedGroups is the twin of OrderedGroupedMergedKVInput, which merges a vertex
// group's ordered inputs by the first one's comparator, and joins equal keys.
var MergedGroups = ipo.MergedInput{AwaitsAll: true, Open: openMergedGroups}

// sortedGroups is what an ordered input yields.
type sortedGroups interface {
	ipo.GroupReader
	compareKeys(a, b []byte) int
}

func (g *inputGroups) compareKeys(a, b []byte) int { return g.in.edge.order.Compare(a, b) }

func openMergedGroups(members []*ipo.Source) (ipo.Records, error) {
	if len(members) == 0 {
		return nil, errors.New("the group has no members")
	}
	m := new(mergedGroups)
	for _, member := range members {
		records, err := member.Open()
		if err != nil {
			return nil, err
		}
		groups, ok := records.(sortedGroups)
		if !ok {
			return nil, fmt.Errorf("the member %s is not an ordered input", member.Name)
		}
		if m.first == nil {
			m.first = groups
		}
		if err := checkMember(member.Name, groups.Schema(), m.Schema()); err != nil {
			return nil, err
		}
		m.heads = append(m.heads, &head{groups: groups})
	}
	m.matched = slices.Clone(m.heads)
	return m, nil
}

// mergedGroups scans its members for each key, since a group has few.
type mergedGroups struct {
	first   sortedGroups
	heads   []*head
	matched []*head // those at the current key
	reading int     // in matched
	err     error
}

type head struct {
	groups sortedGroups
	key    []byte
	live   bool
}

func (m *mergedGroups) Schema() ipo.Schema { return m.first.Schema() }
func (m *mergedGroups) Err() error         { return m.err }

func (m *mergedGroups) NextKey() ([]byte, bool) {
	for _, h := range m.matched {
		h.key, h.live = h.groups.NextKey()
		if !h.live {
			m.err = cmp.Or(m.err, h.groups.Err())
		}
	}
	m.matched, m.reading = m.matched[:0], 0
	for _, h := range m.heads {
		if !h.live || m.err != nil {
			continue
		}
		order := -1
		if len(m.matched) > 0 {
			order = m.first.compareKeys(h.key, m.matched[0].key)
		}
		if order < 0 {
			m.matched = m.matched[:0]
		}
		if order <= 0 {
			m.matched = append(m.matched, h)
		}
	}
	if len(m.matched) == 0 {
		return nil, false
	}
	return m.matched[0].key, true
}

func (m *mergedGroups) NextValue() ([]byte, bool) {
	for ; m.reading < len(m.matched); m.reading++ {
		if value, ok := m.matched[m.reading].groups.NextValue(); ok {
			return value, true
		}
	}
	return nil, false
}
