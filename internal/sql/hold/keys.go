package hold

import (
	"errors"
	"math"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

// nullWord is NULL in a key. No string has that number, and no wide value that high word. As a float
// it would be -0.0, so floats have their bits inverted, which makes it a NaN that is never used.
const nullWord = math.MinInt64

// ErrNarrow says that a key has a value that does not fit one word.
var ErrNarrow = errors.New("a key needs two words for a value")

// shape lays the columns of a key out as words, so that tables need to know no types. A number is
// its own word, or two. A string is its number in a set that the column has.
type shape struct {
	parts []part
	width int
	nulls bool // keys may have NULLs, so a word cannot also be the value nullWord
}

type part struct {
	at      int
	wide    bool
	strings *stringSet
}

func newShape(types []columnar.Type, nulls bool, wide func(columnar.Type) bool) shape {
	s := shape{nulls: nulls}
	for _, t := range types {
		p := part{at: s.width}
		s.width++
		switch layout := t.Kind.Layout(); {
		case layout == columnar.InStrings:
			p.strings = new(stringSet)
		case layout != columnar.InFloats && wide(t):
			p.wide = true
			s.width++
		}
		s.parts = append(s.parts, p)
	}
	return s
}

func (s shape) eachSet(do func(*stringSet)) {
	for _, p := range s.parts {
		if p.strings != nil {
			do(p.strings)
		}
	}
}

// encoder turns the keys of batches into words. It belongs to one goroutine.
type encoder struct {
	shape
	alloc Alloc
	words Array[int64]
	known []codeCache
}

// codeCache remembers the numbers of a dictionary's strings, plus two: 0 is not yet looked up.
type codeCache struct {
	of      *columnar.Dictionary
	numbers Array[int32]
}

func newEncoder(alloc Alloc, s shape) *encoder {
	return &encoder{shape: s, alloc: alloc, known: make([]codeCache, len(s.parts))}
}

// encode returns the words of each row, end to end. Without add, an unknown string is None.
func (e *encoder) encode(vectors []*columnar.Vector, rows []columnar.Row, add bool) ([]int64, error) {
	e.words.Reset()
	words, err := e.words.Extend(e.alloc, len(rows)*e.width)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	for i, p := range e.parts {
		v, out := vectors[i], words[p.at:]
		switch {
		case p.strings != nil:
			err = e.encodeStrings(&e.known[i], p.strings, v, rows, out, add)
		case v.Floats != nil:
			e.encodeFloats(v, rows, out)
		case p.wide:
			e.encodeWide(v, rows, out)
		default:
			err = e.encodeNarrow(v, rows, out)
		}
		if err != nil {
			return nil, err
		}
		if v.HasNulls {
			e.encodeNulls(p, v, rows, out)
		}
	}
	return words, nil
}

func (e *encoder) encodeNulls(p part, v *columnar.Vector, rows []columnar.Row, out []int64) {
	for i, row := range rows {
		if !v.Nulls[row] {
			continue
		}
		out[i*e.width] = nullWord
		if p.wide {
			out[i*e.width+1] = nullWord
		}
	}
}

func (e *encoder) encodeNarrow(v *columnar.Vector, rows []columnar.Row, out []int64) error {
	doubtful, width := v.Wide, e.width
	for i, row := range rows {
		word := v.Ints[row]
		out[i*width] = word
		doubtful = doubtful || word == nullWord
	}
	if !doubtful {
		return nil
	}
	for _, row := range rows {
		if !v.IsNull(row) && (!v.Int128(row).IsInt64() || e.nulls && v.Ints[row] == nullWord) {
			return ErrNarrow
		}
	}
	return nil
}

func (e *encoder) encodeWide(v *columnar.Vector, rows []columnar.Row, out []int64) {
	for i, row := range rows {
		x := v.Int128(row)
		out[i*e.width], out[i*e.width+1] = x.Hi, int64(x.Lo)
	}
}

func (e *encoder) encodeFloats(v *columnar.Vector, rows []columnar.Row, out []int64) {
	for i, row := range rows {
		out[i*e.width] = floatWord(v, row)
	}
}

// floatWord keeps 0.0 and -0.0 apart and makes all NaNs one, as the keys on Hive's edges do.
func floatWord(v *columnar.Vector, row columnar.Row) int64 {
	f := v.Floats[row]
	if v.Type.Kind == columnar.Float {
		f = float64(float32(f))
	}
	if math.IsNaN(f) {
		f = math.NaN()
	}
	return ^int64(math.Float64bits(f))
}

func (e *encoder) encodeStrings(cache *codeCache, set *stringSet, v *columnar.Vector, rows []columnar.Row, out []int64, add bool) error {
	if v.Dictionary != nil {
		return e.encodeCodes(cache, set, v, rows, out, add)
	}
	if add {
		err := set.reserve(e.alloc, len(rows), TextSize(v, rows))
		if err != nil {
			return err
		}
	}
	for i, row := range rows {
		if !v.IsNull(row) {
			out[i*e.width] = int64(set.number(v.Strings[row], add))
		}
	}
	return nil
}

func (e *encoder) encodeCodes(cache *codeCache, set *stringSet, v *columnar.Vector, rows []columnar.Row, out []int64, add bool) error {
	if cache.of != v.Dictionary {
		cache.numbers.Reset()
		err := cache.numbers.Pad(e.alloc, v.Dictionary.Size)
		if err != nil {
			return err
		}
		cache.of = v.Dictionary
	}
	numbers, width := cache.numbers.Items, e.width
	for i, row := range rows {
		if v.IsNull(row) {
			continue
		}
		code := v.Codes[row]
		if numbers[code] == 0 {
			if add {
				err := set.reserve(e.alloc, 1, len(v.Strings[row]))
				if err != nil {
					return err
				}
			}
			numbers[code] = set.number(v.Strings[row], add) + 2
		}
		out[i*width] = int64(numbers[code] - 2)
	}
	return nil
}

// forget drops what was learned about dictionaries, as the sets have changed.
func (e *encoder) forget() {
	for i := range e.known {
		e.known[i].of = nil
	}
}

func (e *encoder) free() {
	e.forget()
	e.words.Free()
	for i := range e.known {
		e.known[i].numbers.Free()
	}
}

// decode fills the first rows of a vector with one column of some keys.
func (s shape) decode(column int, keys []int64, into *columnar.Vector) {
	p := s.parts[column]
	into.Reset()
	for _, row := range columnar.FirstRows(len(keys) / s.width) {
		key := keys[int(row)*s.width+p.at:]
		switch {
		case key[0] == nullWord:
			into.SetNull(row)
		case p.strings != nil:
			into.Strings[row] = p.strings.at(int32(key[0]))
		case into.Floats != nil:
			into.Floats[row] = math.Float64frombits(uint64(^key[0]))
		case p.wide:
			into.SetInt128(row, decimal.Int128{Hi: key[0], Lo: uint64(key[1])})
		default:
			into.Ints[row] = key[0]
		}
	}
}
