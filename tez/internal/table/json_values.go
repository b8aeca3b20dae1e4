package table

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"
	"unsafe"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/tez/internal/format"
)

// This file walks JSON that is known to be valid. Unlike encoding/json, it goes by a struct's columns, and
// tells a missing or repeated member from a zero.

// cutValue returns the first value after any spaces, commas and colons, or "" at a closing bracket.
func cutValue(text string) (value, rest string) {
	text = strings.TrimLeft(text, " \t\r\n,:")
	if text[0] != '"' && text[0] != '{' && text[0] != '[' {
		end := strings.IndexAny(text, " \t\r\n,]}")
		return text[:end], text[end:]
	}
	depth, quoted := 0, false
	for i := 0; ; i++ {
		switch b := text[i]; {
		case b == '\\':
			i++
		case b == '"':
			quoted = !quoted
		case quoted:
		case b == '{' || b == '[':
			depth++
		case b == '}' || b == ']':
			depth--
		}
		if depth == 0 && !quoted {
			return text[:i+1], text[i+1:]
		}
	}
}

// members yields the keys of an object, still in quotes, with their values.
func members(object string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for key, rest := cutValue(object[1:]); key != ""; key, rest = cutValue(rest) {
			var value string
			value, rest = cutValue(rest)
			if !yield(key, value) {
				return
			}
		}
	}
}

func unquote(quoted string) string {
	if !strings.Contains(quoted, `\`) {
		return quoted[1 : len(quoted)-1]
	}
	var text string
	_ = json.Unmarshal(columnar.Bytes(quoted), &text) // it is valid
	return text
}

// jsonValues stores values of JSON.
type jsonValues struct {
	*cells
	records map[*shape]*jsonRecord
}

// jsonRecord is what is kept for one type of struct.
type jsonRecord struct {
	keys    map[string]jsonMember // those that were met, without values
	members []jsonMember          // of the present object, by field
}

type jsonMember struct {
	field, likeness int // the latter is 0 if there is no field
	value           string
	twice           bool
}

func newJSONValues(spec Spec) *jsonValues {
	return &jsonValues{newCells(spec), make(map[*shape]*jsonRecord)}
}

// collect finds each field's member, which is the one whose name is closest.
func (r *jsonRecord) collect(s *shape, object string) {
	const mostKeys = 4096
	clear(r.members)
	for key, value := range members(object) {
		m, known := r.keys[key]
		if !known {
			if i := s.fieldFor(unquote(key)); i >= 0 {
				m = jsonMember{field: i, likeness: s.fields[i].likeness(unquote(key))}
			}
			if len(r.keys) < mostKeys {
				r.keys[strings.Clone(key)] = m
			}
		}
		if best := &r.members[m.field]; m.likeness > 0 && m.likeness >= best.likeness {
			m.value, m.twice = value, m.likeness == best.likeness
			*best = m
		}
	}
}

// setRecord returns the column that is to blame for an error. given is as for [shape.match].
func (j *jsonValues) setRecord(s *shape, p unsafe.Pointer, object string, given []bool) (column string, err error) {
	r := j.records[s]
	if r == nil {
		r = &jsonRecord{make(map[string]jsonMember), make([]jsonMember, len(s.fields))}
		j.records[s] = r
	}
	r.collect(s, object)
	for i, f := range s.fields {
		isGiven, at := given != nil && given[i], unsafe.Add(p, f.offset)
		switch m := r.members[i]; {
		case m.twice:
			err = errors.New("the object has it twice")
		case m.value != "":
			if isGiven {
				f.at(at).SetZero()
			}
			err = j.setValue(f.shape, at, m.value)
		case !f.optional && !isGiven && f.form != pointer && f.form != list && f.form != mapping:
			err = errNoValue
		}
		if err != nil {
			return f.column, err
		}
	}
	return "", nil
}

func (j *jsonValues) setValue(s *shape, p unsafe.Pointer, value string) error {
	first := value[0]
	switch {
	case first == 'n':
		return s.setNull()
	case first == '"' && (len(value) > 2 || s.sql.Kind != columnar.String && s.sql.Kind != columnar.Binary):
		return j.set(s, p, unquote(value))
	}
	s, p = s.follow(p)
	isNumber := first == '-' || '0' <= first && first <= '9'
	switch {
	case first == '"':
	case s.form == boolean && (first == 't' || first == 'f' || value == "0" || value == "1"):
		*(*bool)(p) = first == 't' || first == '1'
	case isNumber && signed <= s.form && s.form <= borrowedText:
		return s.setPlainNumber(p, value)
	case first == '[' && s.form == list:
		return j.setList(s, p, value)
	case first == '{' && s.form == mapping:
		return j.setMap(s, p, value)
	case first == '{' && s.form == record:
		if column, err := j.setRecord(s, p, value, nil); err != nil {
			return fmt.Errorf("%s: %w", column, err)
		}
	default:
		return fmt.Errorf("%.60s cannot be read into a field of the type %v", value, s.goType)
	}
	return nil
}

func (j *jsonValues) setList(s *shape, p unsafe.Pointer, array string) error {
	elements := s.at(p)
	for value, rest := cutValue(array[1:]); value != ""; value, rest = cutValue(rest) {
		if err := j.setValue(s.parts[0], format.Extend(elements).Addr().UnsafePointer(), value); err != nil {
			return err
		}
	}
	return nil
}

func (j *jsonValues) setMap(s *shape, p unsafe.Pointer, object string) error {
	n := 0
	for key, value := range members(object) {
		setKey := func(at unsafe.Pointer) error { return j.set(s.parts[0], at, unquote(key)) }
		setValue := func(at unsafe.Pointer) error { return j.setValue(s.parts[1], at, value) }
		if err := s.addEntry(p, setKey, setValue); err != nil {
			return err
		}
		n++
		if s.at(p).Len() < n {
			return fmt.Errorf("the object has the key %.60s twice", key)
		}
	}
	return nil
}
