package table

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"
	"unsafe"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/literal"
	"github.com/tezling/tezling/internal/columnar/packed"
)

// pack appends the value at an address as an item of package packed.
func (s *shape) pack(dst []byte, p unsafe.Pointer) ([]byte, error) {
	switch {
	case s.form == pointer && *(*unsafe.Pointer)(p) == nil:
		return packed.Null.Append(dst), nil
	case s.form == pointer:
		return s.parts[0].pack(dst, *(*unsafe.Pointer)(p))
	case s.sql.Kind == columnar.Decimal:
		return s.packDecimal(dst, p)
	case s.form <= unsigned:
		return s.packInteger(dst, p)
	case s.form == float:
		return packed.AppendFloat(dst, s.floatAt(p)), nil
	case s.form <= binary:
		content := *(*string)(p) // a slice begins as a string does
		if s.form != binary && !utf8.ValidString(content) {
			return nil, fmt.Errorf("%.60q is not UTF-8; for bytes, use a []byte", content)
		}
		return packed.AppendString(dst, content), nil
	case s.form == instant:
		return s.packTime(dst, *(*time.Time)(p))
	}
	dst, start := packed.Open(dst)
	dst, err := s.packItems(dst, p)
	if err != nil {
		return nil, err
	}
	return packed.Close(dst, start), nil
}

func (s *shape) floatAt(p unsafe.Pointer) float64 {
	if s.size == 4 {
		return float64(*(*float32)(p))
	}
	return *(*float64)(p)
}

func (s *shape) packInteger(dst []byte, p unsafe.Pointer) ([]byte, error) {
	var n uint64
	switch s.size {
	case 1:
		n = uint64(*(*uint8)(p))
	case 2:
		n = uint64(*(*uint16)(p))
	case 4:
		n = uint64(*(*uint32)(p))
	default:
		n = *(*uint64)(p)
	}
	if spare := 64 - 8*s.size; s.form == signed {
		return packed.AppendInt(dst, int64(n)<<spare>>spare), nil
	}
	if n > math.MaxInt64 {
		return nil, fmt.Errorf("%d does not fit a BIGINT", n)
	}
	return packed.AppendInt(dst, int64(n)), nil
}

// packDecimal rounds half away from zero, as Hive does. An empty string is NULL.
func (s *shape) packDecimal(dst []byte, p unsafe.Pointer) ([]byte, error) {
	var text string
	if s.form == float {
		start := len(dst)
		dst = strconv.AppendFloat(dst, s.floatAt(p), 'f', -1, int(8*s.size))
		dst, text = dst[:start], columnar.Borrow(dst[start:])
	} else {
		text = *(*string)(p)
	}
	if text == "" {
		return packed.Null.Append(dst), nil
	}
	digits, ok := literal.ParseDecimal(text, s.sql)
	if !ok {
		return nil, fmt.Errorf("%.60q is no %v", text, s.sql)
	}
	return packed.AppendInt128(dst, digits), nil
}

// packTime writes a timestamp as it is in UTC, and a date as it is where the time is.
func (s *shape) packTime(dst []byte, t time.Time) ([]byte, error) {
	if s.sql.Kind != columnar.Date {
		t = t.UTC()
	}
	year, month, day := t.Date()
	if year < 1 || year > 9999 {
		return nil, errors.New("a year must be from 1 to 9999")
	}
	days := literal.Days(year, month, day)
	if s.sql.Kind == columnar.Date {
		return packed.AppendInt(dst, days), nil
	}
	return packed.AppendInt128(dst, literal.JoinDays(days, t.Sub(time.Date(year, month, day, 0, 0, 0, 0, time.UTC)))), nil
}

func (s *shape) packItems(dst []byte, p unsafe.Pointer) (_ []byte, err error) {
	switch s.form {
	case record:
		return packFields(dst, s.fields, p)
	case mapping:
		return s.packEntries(dst, s.at(p))
	}
	elements := s.at(p)
	for i := 0; i < elements.Len() && err == nil; i++ {
		dst, err = s.parts[0].pack(dst, elements.Index(i).Addr().UnsafePointer())
	}
	return dst, err
}

func packFields(dst []byte, fields []*field, p unsafe.Pointer) (_ []byte, err error) {
	for _, f := range fields {
		if dst, err = f.pack(dst, unsafe.Add(p, f.offset)); err != nil {
			return nil, named(f, err)
		}
	}
	return dst, nil
}

// packEntries sorts them, so that a run writes the same files as the one before.
func (s *shape) packEntries(dst []byte, entries reflect.Value) (_ []byte, err error) {
	key, value := reflect.New(s.goType.Key()), reflect.New(s.goType.Elem())
	var all []string
	for entry := entries.MapRange(); entry.Next(); {
		key.Elem().SetIterKey(entry)
		value.Elem().SetIterValue(entry)
		start := len(dst)
		if dst, err = s.parts[0].pack(dst, key.UnsafePointer()); err != nil {
			return nil, err
		}
		if dst, err = s.parts[1].pack(dst, value.UnsafePointer()); err != nil {
			return nil, err
		}
		dst, all = dst[:start], append(all, string(dst[start:]))
	}
	slices.Sort(all)
	for _, entry := range all {
		dst = append(dst, entry...)
	}
	return dst, nil
}
