package parquet

import (
	"cmp"
	"unsafe"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/buffers"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

var errCode = damaged("a code is not in the dictionary")

// dictionary holds a chunk's entries in the table's type, laid out as in a vector.
type dictionary struct {
	size           int
	ints, high     []int64
	floats         []float64
	nulls          []bool // for entries that do not fit the type
	wide, hasNulls bool
	strings        []string
	hint           *columnar.Dictionary
	buffer         buffers.Buffer // has the numbers, or the bytes of the strings
}

// loadDictionary converts the present page. It overwrites the column's vector.
func (c *column) loadDictionary() error {
	header, d := &c.pages.header, &c.dictionary
	if c.page > 0 || d.size > 0 || header.values != plain && header.values != plainDictionary || c.physical == boolean {
		return damaged("a dictionary is out of place, or has the encoding %d", header.values)
	}
	content, err := c.dictionaryContent()
	if err != nil {
		return err
	}
	if header.count > len(content)/cmp.Or(c.width(), 4) {
		return damaged("a dictionary of %d bytes is said to have %d entries", len(content), header.count)
	}
	err = d.resize(c.pages.source, c.to.Kind.Layout(), header.count)
	if err != nil {
		return err
	}
	err = c.values.open(c.Column, plain, content)
	for done := 0; done < header.count && err == nil; done += columnar.BatchSize {
		s := everyValue(0, min(header.count-done, columnar.BatchSize))
		c.vector.Reset()
		err = c.decodeValues(&s)
		d.keep(c.vector, done, s.count)
	}
	d.size = header.count
	return err
}

func (c *column) dictionaryContent() ([]byte, error) {
	stored, err := c.pages.stored()
	switch {
	case err != nil:
		return nil, err
	case c.to.Kind.Layout() != columnar.InStrings:
		return c.pages.decompress(&c.content, stored, c.pages.header.contentSize)
	case c.pages.codec.decompress == nil:
		return c.pages.source.room(&c.dictionary.buffer, len(stored), stored)
	}
	return c.pages.decompress(&c.dictionary.buffer, stored, c.pages.header.contentSize)
}

func (d *dictionary) resize(from *source, layout columnar.Layout, n int) error {
	d.wide, d.hasNulls = false, false
	if layout == columnar.InStrings {
		if n > cap(d.strings) {
			more := int64(n-cap(d.strings)) * int64(unsafe.Sizeof(""))
			err := from.Account.Fits(memory.Scan, more)
			if err != nil {
				return err
			}
			from.Note(more)
			d.strings = make([]string, n)
		}
		d.strings = d.strings[:n]
		d.hint = &columnar.Dictionary{Size: len(d.strings)}
		return nil
	}
	numbers := 8 * n
	if layout == columnar.InWide {
		numbers *= 2 // the upper halves are not touched unless they are needed
	}
	room, err := from.room(&d.buffer, numbers+n, nil)
	if err != nil {
		return err
	}
	d.ints, d.floats = memory.View[int64](room[:8*n]), memory.View[float64](room[:8*n])
	d.high, d.nulls = memory.View[int64](room[8*n:numbers]), memory.View[bool](room[numbers:])
	return nil
}

// keep copies the first n rows of a vector to the entries from at on.
func (d *dictionary) keep(v *columnar.Vector, at, n int) {
	switch {
	case v.Strings != nil:
		copy(d.strings[at:], v.Strings[:n])
	case v.Floats != nil:
		copy(d.floats[at:], v.Floats[:n])
	default:
		copy(d.ints[at:], v.Ints[:n])
	}
	if v.Wide && !d.wide {
		d.wide = true
		for i, low := range d.ints[:at] {
			d.high[i] = low >> 63
		}
	}
	if d.wide {
		v.Widen()
		copy(d.high[at:], v.High[:n])
	}
	if v.HasNulls && !d.hasNulls {
		d.hasNulls = true
		clear(d.nulls)
	}
	if v.HasNulls {
		copy(d.nulls[at:], v.Nulls[:n])
	}
}

// lookUp fills a selection's rows, whose codes are at the same positions.
func (d *dictionary) lookUp(v *columnar.Vector, codes []uint32, s *selection) error {
	if d.wide {
		v.Widen()
	}
	var ok bool
	switch {
	case d.size == 0:
	case v.Strings != nil:
		ok = gather(v.Strings, d.strings, codes, s)
	case v.Floats != nil:
		ok = gather(v.Floats, d.floats, codes, s)
	default:
		ok = gather(v.Ints, d.ints, codes, s)
	}
	if !ok {
		return errCode
	}
	if d.wide {
		gather(v.High, d.high, codes, s)
	} else if v.Wide {
		for _, row := range s.rows {
			v.High[row] = v.Ints[row] >> 63
		}
	}
	if d.hasNulls {
		for _, row := range s.rows {
			if d.nulls[codes[row]] {
				v.SetNull(row)
			}
		}
	}
	return nil
}

// gather reports false if a code has no entry.
func gather[T any](dst, entries []T, codes []uint32, s *selection) bool {
	if !s.isDense() {
		for _, row := range s.rows {
			code := int(codes[row])
			if code >= len(entries) {
				return false
			}
			dst[row] = entries[code]
		}
		return true
	}
	codes = codes[s.base:][:s.count]
	dst = dst[s.base:][:len(codes)]
	for i, code := range codes {
		if int(code) >= len(entries) {
			return false
		}
		dst[i] = entries[code]
	}
	return true
}

func (d *dictionary) value(layout columnar.Layout, code int) columnar.Value {
	switch {
	case d.hasNulls && d.nulls[code]:
		return columnar.Value{Null: true}
	case layout == columnar.InStrings:
		return columnar.Value{String: d.strings[code]}
	case layout == columnar.InFloats:
		return columnar.Value{Float: d.floats[code]}
	case d.wide:
		return columnar.Value{Int: decimal.Int128{Hi: d.high[code], Lo: uint64(d.ints[code])}}
	}
	return columnar.Value{Int: decimal.From(d.ints[code])}
}
