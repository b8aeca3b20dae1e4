package format

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
)

// The marks of a collection. They make nil sort first, and a list before a longer one that begins with it.
const noMore, oneMore = 0, 1

// collection is the element of a pointer, a slice or a map. Its items pass through slots, to which
// their layout is bound. A nil slice or map has the bytes of an empty one, and comes back as nil.
type collection struct {
	layout
	value     reflect.Value
	key, item reflect.Value // the slots; only a map has a key
	flip      byte
	targets   Slab
	entries   [][]byte
	encoded   []byte
}

func newCollection(v reflect.Value, flip byte, within []reflect.Type) (*collection, error) {
	t := v.Type()
	if slices.Contains(within, t) {
		return nil, fmt.Errorf("%v holds itself, so it cannot be in a record; make the type a tez.Codec", t)
	}
	c := &collection{value: v, item: reflect.New(t.Elem()).Elem(), flip: flip}
	c.within = append(slices.Clip(within), t)
	if t.Kind() == reflect.Map {
		c.key = reflect.New(t.Key()).Elem()
		if err := c.add(c.key, flip); err != nil {
			return nil, err
		}
	}
	return c, c.add(c.item, flip)
}

func (c *collection) append(b []byte) (_ []byte, err error) {
	switch {
	case c.value.IsNil():
	case c.value.Kind() == reflect.Pointer:
		c.item.Set(c.value.Elem())
		return c.appendSlots(b)
	case c.value.Kind() == reflect.Map:
		b, err = c.appendEntries(b)
	default:
		for i := 0; i < c.value.Len() && err == nil; i++ {
			c.item.Set(c.value.Index(i))
			b, err = c.appendSlots(b)
		}
	}
	return append(b, noMore^c.flip), err
}

func (c *collection) appendSlots(b []byte) ([]byte, error) {
	return c.layout.append(append(b, oneMore^c.flip))
}

// appendEntries sorts them, so that equal maps are equal keys.
func (c *collection) appendEntries(b []byte) (_ []byte, err error) {
	c.entries, c.encoded = c.entries[:0], c.encoded[:0]
	var entry reflect.MapIter
	for entry.Reset(c.value); entry.Next(); {
		c.key.SetIterKey(&entry)
		c.item.SetIterValue(&entry)
		start := len(c.encoded)
		if c.encoded, err = c.appendSlots(c.encoded); err != nil {
			return nil, err
		}
		c.entries = append(c.entries, c.encoded[start:])
	}
	slices.SortFunc(c.entries, bytes.Compare)
	if c.flip != 0 {
		slices.Reverse(c.entries)
	}
	for _, entry := range c.entries {
		b = append(b, entry...)
	}
	return b, nil
}

// decode makes a new pointer, slice or map, and returns the bytes after it.
func (c *collection) decode(b []byte) (_ []byte, err error) {
	c.value.SetZero()
	for len(b) > 0 && b[0]^c.flip == oneMore {
		if b, err = c.decodeStart(b[1:]); err != nil {
			return nil, err
		}
		c.keepSlots()
		if c.value.Kind() == reflect.Pointer {
			return b, nil
		}
	}
	if len(b) == 0 || b[0]^c.flip != noMore {
		return nil, errMalformed
	}
	return b[1:], nil
}

func (c *collection) keepSlots() {
	switch c.value.Kind() {
	case reflect.Pointer:
		target := c.targets.New(c.item.Type())
		target.Set(c.item)
		c.value.Set(target.Addr())
	case reflect.Map:
		if c.value.IsNil() {
			c.value.Set(reflect.MakeMap(c.value.Type()))
		}
		c.value.SetMapIndex(c.key, c.item)
	default:
		Extend(c.value).Set(c.item)
	}
}

// Extend makes a slice one longer, and returns its last element.
func Extend(slice reflect.Value) reflect.Value {
	n := slice.Len()
	slice.Grow(1)
	slice.SetLen(n + 1)
	return slice.Index(n)
}

// Slab gives out what the pointers of records point to, with one allocation for many. It serves one type.
type Slab struct {
	block reflect.Value
	left  int
}

// New returns an addressable zero value, which is never given out again.
func (s *Slab) New(t reflect.Type) reflect.Value {
	const blockBytes = 2 << 10 // all of it stays while one pointer does
	if s.left == 0 {
		s.left = blockBytes/(int(t.Size())+1) + 1
		s.block = reflect.MakeSlice(reflect.SliceOf(t), s.left, s.left)
	}
	s.left--
	return s.block.Index(s.left)
}
