package keyfield

import (
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tezling/tezling/internal/base/conf"
)

// Hasher returns the partitioner's hash of a key's text, which must be valid UTF-8.
func Hasher(settings *conf.Conf) (func(text []byte) int32, error) {
	f, err := partitionFields(settings)
	if err != nil {
		return nil, err
	}
	if len(f.ranges) == 0 {
		return hashString, nil
	}
	return f.hash, nil
}

func partitionFields(settings *conf.Conf) (*fields, error) {
	const countKey = "num.key.fields.for.partition"
	if _, ok := settings.Lookup(countKey); !ok {
		return readFields(settings.Lookup, "mapreduce.partition.keypartitioner.options")
	}
	var ranges []keyRange
	if count := settings.Int(countKey, 0); count > 0 {
		ranges = []keyRange{{firstField: 1, firstByte: 1, lastField: count}}
	}
	if err := settings.Err(); err != nil {
		return nil, err
	}
	return newFields(settings.Lookup, ranges)
}

func (f *fields) hash(text []byte) (h int32) {
	for i := range f.ranges {
		if s, ok := f.locate(text, &f.ranges[i]); ok {
			for _, c := range s.of(text) {
				h = 31*h + int32(int8(c))
			}
		}
	}
	return h
}

// hashString is Java's String.hashCode.
func hashString(text []byte) (h int32) {
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		text = text[size:]
		if utf16.RuneLen(r) == 2 {
			var high rune
			high, r = utf16.EncodeRune(r)
			h = 31*h + high
		}
		h = 31*h + r
	}
	return h
}
