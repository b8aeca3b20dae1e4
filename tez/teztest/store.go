package teztest

import (
	"bytes"
	"slices"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/tez"
)

type record struct{ key, value []byte }

// store holds the serialized records of one field.
type store struct {
	records []record
	compare func(a, b []byte) int // of keys
}

func (s *store) Write(key, value []byte) error {
	s.records = append(s.records, record{bytes.Clone(key), bytes.Clone(value)})
	return nil
}

func (s *store) open(f tez.FieldInfo) ipo.Records {
	c := cursor{schema: f.Schema, rest: slices.Clone(s.records)}
	if !f.Grouped {
		return &pairs{c}
	}
	slices.SortStableFunc(c.rest, func(a, b record) int { return s.compare(a.key, b.key) })
	return &groups{cursor: c}
}

type cursor struct {
	schema     ipo.Schema
	rest       []record
	key, value loan
}

func (c *cursor) Schema() ipo.Schema { return c.schema }
func (*cursor) Err() error           { return nil }

// loan is a copy that is spoiled when the next one is made.
type loan []byte

func (l *loan) renew(b []byte) []byte {
	for i := range *l {
		(*l)[i] = '?'
	}
	*l = bytes.Clone(b)
	return *l
}

type pairs struct{ cursor }

func (p *pairs) Next() (key, value []byte, ok bool) {
	var r record
	if ok = len(p.rest) > 0; ok {
		r, p.rest = p.rest[0], p.rest[1:]
	}
	return p.key.renew(r.key), p.value.renew(r.value), ok
}

type groups struct {
	cursor
	left int // of the key's values
}

func (g *groups) NextKey() (key []byte, ok bool) {
	g.rest, g.left = g.rest[g.left:], 0
	for g.left < len(g.rest) && bytes.Equal(g.rest[g.left].key, g.rest[0].key) {
		key = g.rest[0].key
		g.left++
	}
	g.value.renew(nil)
	return g.key.renew(key), g.left > 0
}

func (g *groups) NextValue() (value []byte, ok bool) {
	if ok = g.left > 0; ok {
		value, g.rest, g.left = g.rest[0].value, g.rest[1:], g.left-1
	}
	return g.value.renew(value), ok
}
