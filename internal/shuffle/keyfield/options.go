// Package keyfield orders and hashes keys by their fields, under options in the
// manner of sort(1), as Hadoop's KeyFieldBasedComparator and
// KeyFieldBasedPartitioner do. Go and Java tasks must agree, so their oddities
// are kept.
//
//	options  = (-n | -r | -nr | -k range)*     any other word is ignored
//	range    = position [, position]
//	position = field [. byte] (n | r)*         both count from 1
package keyfield

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tezling/tezling/child/ipo"
)

// Lookup returns a setting.
type Lookup = func(key string) (string, bool)

const separatorKey = "mapreduce.map.output.key.field.separator"

// keyRange is one -k option. A lastField of 0 is the end of the key, and a
// lastByte of 0 the end of the field.
type keyRange struct {
	firstField, firstByte int
	lastField, lastByte   int
	numeric, reverse      bool
}

// fields says which parts of a key count.
type fields struct {
	separator []byte
	ranges    []keyRange
}

func newFields(lookup Lookup, ranges []keyRange) (*fields, error) {
	separator, ok := lookup(separatorKey)
	if !ok {
		separator = "\t"
	} else if separator == "" {
		return nil, ipo.Unsupportedf(ipo.ReasonSetting, "%s is empty", separatorKey)
	}
	return &fields{separator: []byte(separator), ranges: ranges}, nil
}

func readFields(lookup Lookup, setting string) (*fields, error) {
	options, _ := lookup(setting)
	ranges, err := parseOptions(options)
	if err != nil {
		return nil, fmt.Errorf("%s is %q: %w", setting, options, err)
	}
	return newFields(lookup, ranges)
}

func parseOptions(options string) (ranges []keyRange, err error) {
	if options == "" {
		return nil, nil
	}
	whole := keyRange{firstField: 1, firstByte: 1}
	words := strings.FieldsFunc(options, func(r rune) bool { return strings.ContainsRune(" \t\n\r\f", r) })
	for i := 0; i < len(words); i++ {
		text, isRange := strings.CutPrefix(words[i], "-k")
		if isRange && text == "" && i+1 < len(words) {
			i++
			text = words[i]
		}
		switch {
		case isRange && text != "":
			r, err := parseRange(text)
			if err != nil {
				return nil, err
			}
			ranges = append(ranges, r)
		case slices.Contains([]string{"-n", "-r", "-nr"}, text): // but not -rn
			whole.addFlags(text)
		}
	}
	for i := range ranges {
		if r := &ranges[i]; !r.numeric && !r.reverse {
			r.numeric, r.reverse = whole.numeric, whole.reverse
		}
	}
	if len(ranges) == 0 {
		ranges = append(ranges, whole)
	}
	return ranges, nil
}

const positionPattern = `([-+]?\d+)(?:\.([-+]?\d+))?([nr]*)`

var rangePattern = regexp.MustCompile(`^` + positionPattern + `(?:,` + positionPattern + `)?$`)

func parseRange(text string) (keyRange, error) {
	// Java reads these without complaint, but then looks outside the key, or
	// overflows, or takes digits of any script.
	odd := ipo.Unsupportedf(ipo.ReasonSetting, "the key range %s has an unusual number", text)
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsDigit(r) }) {
		return keyRange{}, odd
	}
	m := rangePattern.FindStringSubmatch(text)
	if m == nil {
		return keyRange{}, fmt.Errorf("%q is no key range; write -k FIELD[.BYTE][nr][,FIELD[.BYTE][nr]], as in -k2,2nr", text)
	}
	r := keyRange{firstByte: 1}
	for group, number := range map[int]*int{1: &r.firstField, 2: &r.firstByte, 4: &r.lastField, 5: &r.lastByte} {
		if m[group] != "" {
			n, err := strconv.ParseInt(m[group], 10, 30)
			*number = int(n)
			if err != nil || n < 0 || r.firstByte == 0 {
				return keyRange{}, odd
			}
		}
	}
	r.addFlags(m[3] + m[6])
	return r, nil
}

func (r *keyRange) addFlags(flags string) {
	r.numeric = r.numeric || strings.Contains(flags, "n")
	r.reverse = r.reverse || strings.Contains(flags, "r")
}

// span is where a range lies in a key. It may end before it starts.
type span struct{ start, end int }

// locate reports false if the key ends before the range starts.
func (f *fields) locate(key []byte, r *keyRange) (s span, ok bool) {
	c := cursor{rest: key, field: 1}
	if !f.seek(&c, r.firstField) || c.offset+r.firstByte > len(key) {
		return s, false
	}
	s = span{c.offset + r.firstByte - 1, len(key)}
	if r.lastField == 0 {
		return s, true
	}
	if r.lastField < c.field {
		c = cursor{rest: key, field: 1}
	}
	if f.seek(&c, r.lastField) {
		length := r.lastByte
		if length == 0 {
			length = f.index(c.rest)
			if length < 0 {
				length = len(c.rest)
			}
		}
		s.end = min(c.offset+length, len(key))
	}
	return s, true
}

// cursor is at the start of a field. Java searches on from a separator's second
// byte, yet counts all its bytes, so longer separators take offset ahead of rest.
type cursor struct {
	rest          []byte
	field, offset int
}

func (f *fields) seek(c *cursor, field int) bool {
	for ; c.field < field; c.field++ {
		length := f.index(c.rest)
		if length < 0 {
			return false
		}
		c.rest = c.rest[length+1:]
		c.offset += length + len(f.separator)
	}
	return true
}

func (f *fields) index(b []byte) int {
	if len(f.separator) == 1 {
		return bytes.IndexByte(b, f.separator[0])
	}
	return bytes.Index(b, f.separator)
}

func (s span) of(key []byte) []byte { return key[s.start:max(s.start, s.end)] }
