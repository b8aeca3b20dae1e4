package orc

import (
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/distinct"
)

// stringEncoder writes strings as they are, or by a dictionary. It keeps the codes of a stripe's
// first row group, until it knows how many of its strings differ. The dictionary is not sorted, so
// later codes are encoded as they come.
type stringEncoder struct {
	bytes          outStream
	lengths, codes intEncoder
	entries        distinct.Strings
	early          []uint32
	inGroup        []bool // by code, whether the present row group has had the string
	direct, chosen bool
}

// add returns the rows that can widen the bounds of the row group, in room if they are not all.
func (e *stringEncoder) add(values []string, rows, room []columnar.Row) []columnar.Row {
	if e.direct {
		for _, row := range rows {
			e.addDirectly(values[row])
		}
		e.bytes.packFull()
		return rows
	}
	fresh := room[:0]
	for _, row := range rows {
		code := e.entries.Add(values[row])
		if e.chosen {
			e.codes.add(int64(code))
		} else {
			e.early = append(e.early, code)
		}
		if int(code) == len(e.inGroup) {
			e.inGroup = append(e.inGroup, false)
		}
		if !e.inGroup[code] {
			e.inGroup[code], fresh = true, append(fresh, row)
		}
	}
	return fresh
}

func (e *stringEncoder) addDirectly(text string) {
	e.bytes.pending = append(e.bytes.pending, text...)
	e.lengths.add(int64(len(text)))
	if len(e.bytes.pending) >= e.bytes.blockSize {
		e.bytes.packFull()
	}
}

// endGroup takes the dictionary after the first, unless more than a share of the strings differ.
func (e *stringEncoder) endGroup(mostDifferent float64) {
	clear(e.inGroup)
	if e.chosen || e.direct {
		return
	}
	e.chosen, e.direct = true, float64(e.entries.Len()) > mostDifferent*float64(len(e.early))
	for _, code := range e.early {
		if e.direct {
			e.addDirectly(e.entries.At(code))
		} else {
			e.codes.add(int64(code))
		}
	}
	e.early = nil
	if e.direct {
		e.entries, e.inGroup = distinct.Strings{}, nil
	}
}

// streams returns those that the index points into.
func (e *stringEncoder) streams() []numbered {
	if e.direct {
		return []numbered{{dataStream, &e.bytes}, {lengthStream, &e.lengths}}
	}
	return []numbered{{dataStream, &e.codes}}
}

// endStripe returns the streams of the dictionary, and its size. A choice that few strings were behind is made anew.
func (e *stringEncoder) endStripe(strings int64) (streams []numbered, size int) {
	if e.direct {
		e.direct, e.chosen = strings >= groupRows/10, false
		return nil, 0
	}
	size = e.entries.Len()
	for code := range uint32(size) {
		e.addDirectly(e.entries.At(code))
	}
	e.entries, e.inGroup, e.chosen = distinct.Strings{}, nil, false
	return []numbered{{lengthStream, &e.lengths}, {dictionaryStream, &e.bytes}}, size
}

func (e *stringEncoder) held() int {
	return e.bytes.held() + e.lengths.held() + e.codes.held() + e.entries.Held() + 4*cap(e.early) + cap(e.inGroup)
}
