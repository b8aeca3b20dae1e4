package hold

import "hash/maphash"

var stringSeed = maphash.MakeSeed()

// stringSet numbers different strings from 0.
type stringSet struct {
	slots slots
	ends  Array[int64]
	text  Array[byte]
}

// reserve makes room for more strings, of so many bytes in all.
func (s *stringSet) reserve(alloc Alloc, strings, bytes int) error {
	err := s.slots.fit(alloc, len(s.ends.Items)+strings)
	if err != nil {
		return err
	}
	err = s.ends.Reserve(alloc, strings)
	if err != nil {
		return err
	}
	return s.text.Reserve(alloc, bytes)
}

// number returns a string's number. An unknown one is None, unless it is added, which needs room.
func (s *stringSet) number(text string, add bool) int32 {
	items := s.slots.Items
	if len(items) == 0 {
		return None
	}
	hash := uint32(maphash.String(stringSeed, text))
	mask := uint32(len(items) - 1)
	at := hash & mask
	for ; items[at] != 0; at = (at + 1) & mask {
		if uint32(items[at]>>32) == hash && s.at(idIn(items[at])) == text {
			return idIn(items[at])
		}
	}
	if !add {
		return None
	}
	items[at] = slot(hash, len(s.ends.Items))
	s.text.Items = append(s.text.Items, text...)
	s.ends.Items = append(s.ends.Items, int64(len(s.text.Items)))
	return idIn(items[at])
}

func (s *stringSet) at(id int32) string { return cut(s.text.Items, s.ends.Items, id) }

func (s *stringSet) reset() {
	clear(s.slots.Items)
	s.ends.Reset()
	s.text.Reset()
}

func (s *stringSet) free() {
	s.slots.Free()
	s.ends.Free()
	s.text.Free()
}
