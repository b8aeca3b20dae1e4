package table

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/packed"
	"github.com/tezling/tezling/tez/internal/format"
)

// loader stores a vector's row at the address of a zero value.
type loader func(p unsafe.Pointer, v *columnar.Vector, row columnar.Row) error

// loaderFrom returns how a shape takes values of a type, or why it cannot.
func (s *shape) loaderFrom(t columnar.Type) (loader, error) {
	load, err := s.target().valueLoader(t)
	if err != nil {
		return nil, err
	}
	return func(p unsafe.Pointer, v *columnar.Vector, row columnar.Row) error {
		if v.IsNull(row) {
			return s.setNull()
		}
		_, p = s.follow(p)
		return load(p, v, row)
	}, nil
}

// valueLoader is loaderFrom for a shape that is no pointer, and a row that is not NULL.
func (s *shape) valueLoader(t columnar.Type) (loader, error) {
	isInteger, isText := s.form == signed || s.form == unsigned, ownText <= s.form && s.form <= binary
	switch kind := t.Kind; {
	case kind == columnar.Boolean && s.form == boolean, kind.IsInteger() && isInteger:
		return func(p unsafe.Pointer, v *columnar.Vector, row columnar.Row) error { return s.setInt(p, v.Ints[row]) }, nil
	case kind.IsInteger() && s.form == float && s.size == 8:
		return loadIntegerAsFloat, nil
	case s.form == float && (kind == columnar.Float || kind == columnar.Double && s.size == 8):
		return func(p unsafe.Pointer, v *columnar.Vector, row columnar.Row) error {
			s.setFloat(p, v.Floats[row])
			return nil
		}, nil
	case kind == columnar.Decimal && (s.form == ownText || s.form == float || isInteger && t.Scale == 0):
		return s.decimalLoader(t.Scale), nil
	case kind.Layout() == columnar.InStrings && !kind.IsNested() && isText:
		return s.textLoader(), nil
	case s.form == instant && (kind == columnar.Date || kind == columnar.Timestamp && s.sql.Kind == kind):
		return func(p unsafe.Pointer, v *columnar.Vector, row columnar.Row) error {
			*(*time.Time)(p) = timeOf(v, row)
			return nil
		}, nil
	case kind == columnar.Array && s.form == list:
		return s.listLoader(t)
	case kind == columnar.Map && s.form == mapping:
		return s.mapLoader(t)
	case kind == columnar.Struct && s.form == record:
		return s.recordLoader(t)
	case s.form == instant && kind == columnar.Timestamp:
		return nil, fmt.Errorf("a timestamp cannot be read into a field with the tag for a date")
	}
	return nil, fmt.Errorf("its type %v cannot be read into a field of the type %v", t, s.goType)
}

func loadIntegerAsFloat(p unsafe.Pointer, v *columnar.Vector, row columnar.Row) error {
	n := v.Ints[row]
	if n > 1<<53 || n < -1<<53 {
		return fmt.Errorf("%d has more digits than a float64", n)
	}
	*(*float64)(p) = float64(n)
	return nil
}

func (s *shape) decimalLoader(scale int) loader {
	var text []byte
	unit, _ := strconv.ParseFloat(fmt.Sprint("1e", scale), 64)
	const exactUnits = 22
	return func(p unsafe.Pointer, v *columnar.Vector, row columnar.Row) error {
		// Both floats are exact, so their quotient is the nearest to the decimal.
		if n := v.Ints[row]; s.form == float && s.size == 8 && !v.Wide && scale <= exactUnits && -1<<53 < n && n < 1<<53 {
			*(*float64)(p) = float64(n) / unit
			return nil
		}
		text = v.Int128(row).Append(text[:0], scale)
		return s.setPlainNumber(p, columnar.Borrow(text))
	}
}

// textLoader makes one string for each entry of a small dictionary.
func (s *shape) textLoader() loader {
	const mostEntries = 1 << 12
	var dictionary *columnar.Dictionary
	var made []string
	return func(p unsafe.Pointer, v *columnar.Vector, row columnar.Row) error {
		if s.form != ownText || v.Dictionary == nil || v.Dictionary.Size > mostEntries {
			s.setText(p, v.Strings[row])
			return nil
		}
		if v.Dictionary != dictionary {
			dictionary, made = v.Dictionary, make([]string, v.Dictionary.Size)
		}
		entry := &made[v.Codes[row]]
		if *entry == "" {
			*entry = strings.Clone(v.Strings[row])
		}
		*(*string)(p) = *entry
		return nil
	}
}

// itemLoader is a loader for a part of a nested value.
type itemLoader func(p unsafe.Pointer, item packed.Item) error

func (s *shape) itemLoaderFrom(t columnar.Type) (itemLoader, error) {
	load, err := s.loaderFrom(t)
	var cell packed.Cell
	return func(p unsafe.Pointer, item packed.Item) error { return load(p, cell.With(t, item), 0) }, err
}

func (s *shape) listLoader(t columnar.Type) (loader, error) {
	load, err := s.parts[0].itemLoaderFrom(t.Part(0))
	return func(p unsafe.Pointer, v *columnar.Vector, row columnar.Row) error {
		elements := s.at(p)
		elements.Grow(packed.Count(v.Strings[row]))
		for _, item := range packed.All(v.Strings[row]) {
			if err := load(format.Extend(elements).Addr().UnsafePointer(), item); err != nil {
				return err
			}
		}
		return nil
	}, err
}

func (s *shape) mapLoader(t columnar.Type) (loader, error) {
	loadKey, err := s.parts[0].itemLoaderFrom(t.Part(0))
	if err != nil {
		return nil, err
	}
	loadValue, err := s.parts[1].itemLoaderFrom(t.Part(1))
	return func(p unsafe.Pointer, v *columnar.Vector, row columnar.Row) (err error) {
		for items := v.Strings[row]; items != "" && err == nil; {
			var key, value packed.Item
			key, items = packed.Next(items)
			value, items = packed.Next(items)
			err = s.addEntry(p, func(at unsafe.Pointer) error { return loadKey(at, key) }, func(at unsafe.Pointer) error { return loadValue(at, value) })
		}
		return err
	}, err
}

// addEntry adds to a map what two functions store.
func (s *shape) addEntry(p unsafe.Pointer, setKey, setValue func(unsafe.Pointer) error) error {
	key, value := s.parts[0].slab.New(s.goType.Key()), s.slab.New(s.goType.Elem())
	if err := setKey(key.Addr().UnsafePointer()); err != nil {
		return err
	}
	entries := s.at(p)
	if entries.IsNil() {
		entries.Set(reflect.MakeMap(s.goType))
	}
	err := setValue(value.Addr().UnsafePointer())
	entries.SetMapIndex(key, value)
	return err
}

func (s *shape) recordLoader(t columnar.Type) (loader, error) {
	positions, err := s.match(t.FieldNames(), nil)
	if err != nil {
		return nil, err
	}
	loaders := make([]itemLoader, len(s.fields))
	for i, f := range s.fields {
		if positions[i] < 0 {
			continue
		}
		if loaders[i], err = f.itemLoaderFrom(t.Part(positions[i])); err != nil {
			return nil, named(f, err)
		}
	}
	items := make([]packed.Item, len(t.Parts()))
	return func(p unsafe.Pointer, v *columnar.Vector, row columnar.Row) error {
		for i, rest := 0, v.Strings[row]; i < len(items); i++ {
			items[i], rest = packed.Next(rest)
		}
		for i, f := range s.fields {
			if positions[i] < 0 {
				continue
			}
			if err := loaders[i](unsafe.Add(p, f.offset), items[positions[i]]); err != nil {
				return named(f, err)
			}
		}
		return nil
	}, nil
}

func named(f *field, err error) error { return fmt.Errorf("%s: %w", f.column, err) }
