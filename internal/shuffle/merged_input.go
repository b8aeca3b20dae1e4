package shuffle

import (
	"fmt"

	"github.com/tezling/tezling/child/ipo"
)

// Twins of the inputs that yield a vertex group's members one after another.
var (
	// ConcatenatedPairs is the twin of ConcatenatedMergedKeyValueInput.
	ConcatenatedPairs = ipo.MergedInput{Open: func(members []*ipo.Source) (ipo.Records, error) {
		c := &concatenatedPairs{sequence[ipo.Reader]{rest: members, open: (*ipo.Source).Pairs}}
		return c, c.begin()
	}}
	// ConcatenatedGroups is the twin of ConcatenatedMergedKeyValuesInput.
	ConcatenatedGroups = ipo.MergedInput{Open: func(members []*ipo.Source) (ipo.Records, error) {
		c := &concatenatedGroups{sequence[ipo.GroupReader]{rest: members, open: (*ipo.Source).Groups}}
		return c, c.begin()
	}}
)

// sequence opens each member when its turn comes.
type sequence[R ipo.Records] struct {
	rest    []*ipo.Source
	open    func(*ipo.Source) (R, error)
	current R
	reading bool // current is valid
	schema  ipo.Schema
	err     error
}

// begin opens members until one tells its schema. One that does not is empty.
func (s *sequence[R]) begin() error {
	for s.advance(); s.reading && s.schema == (ipo.Schema{}); {
		s.advance()
	}
	return s.err
}

func (s *sequence[R]) advance() {
	if s.reading {
		s.err, s.reading = s.current.Err(), false
	}
	if s.err != nil || len(s.rest) == 0 {
		return
	}
	member := s.rest[0]
	s.rest = s.rest[1:]
	s.current, s.err = s.open(member)
	if s.err != nil {
		return
	}
	if s.schema == (ipo.Schema{}) {
		s.schema = s.current.Schema()
	}
	s.err = checkMember(member.Name, s.current.Schema(), s.schema)
	s.reading = s.err == nil
}

func checkMember(name string, got, want ipo.Schema) error {
	if got != want && got != (ipo.Schema{}) {
		return fmt.Errorf("the member %s has records of %v, but the group has %v", name, got, want)
	}
	return nil
}

func (s *sequence[R]) Schema() ipo.Schema { return s.schema }
func (s *sequence[R]) Err() error         { return s.err }

type concatenatedPairs struct{ sequence[ipo.Reader] }

func (c *concatenatedPairs) Next() (key, value []byte, ok bool) {
	for ; c.reading; c.advance() {
		if key, value, ok = c.current.Next(); ok {
			return key, value, true
		}
	}
	return nil, nil, false
}

type concatenatedGroups struct{ sequence[ipo.GroupReader] }

func (c *concatenatedGroups) NextKey() ([]byte, bool) {
	for ; c.reading; c.advance() {
		if key, ok := c.current.NextKey(); ok {
			return key, true
		}
	}
	return nil, false
}

func (c *concatenatedGroups) NextValue() ([]byte, bool) {
	if !c.reading {
		return nil, false
	}
	return c.current.NextValue()
}
