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
	positions map[string]int // of the fields, or -1, by the keys that were met
	seen      []bool
}

func newJSONValues(spec Spec) *jsonValues {
	return &jsonValues{newCells(spec), make(map[*shape]*jsonRecord)}
}

func (r *jsonRecord) fieldFor(s *shape, key string) int {
	const mostKeys = 4096
	i, known := r.positions[key]
	if !known {
		i = s.fieldFor(unquote(key))
		if len(r.positions) < mostKeys {
			r.positions[strings.Clone(key)] = i
		}
	}
	return i
}

// setRecord returns the column that is to blame for an error. given is as for [shape.match].
func (j *jsonValues) setRecord(s *shape, p unsafe.Pointer, object string, given []bool) (column string, _ error) {
	r := j.records[s]
	if r == nil {
		r = &jsonRecord{make(map[string]int), make([]bool, len(s.fields))}
		j.records[s] = r
	}
	clear(r.seen)
	for key, value := range members(object) {
		i := r.fieldFor(s, key)
		if i < 0 {
			continue
		}
		f, at := s.fields[i], unsafe.Add(p, s.fields[i].offset)
		if r.seen[i] {
			return f.column, errors.New("the object has it twice")
		}
		r.seen[i] = true
		if given != nil && given[i] {
			f.at(at).SetZero()
		}
		if err := j.setValue(f.shape, at, value); err != nil {
			return f.column, err
		}
	}
	for i, f := range s.fields {
		mayLack := f.optional || f.form == pointer || f.form == list || f.form == mapping || given != nil && given[i]
		if !r.seen[i] && !mayLack {
			return f.column, errNoValue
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
