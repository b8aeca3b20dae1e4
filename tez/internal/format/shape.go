package format

import "reflect"

// Shape tells where the leading elements of a tuple end, without their types. It has a letter
// for each: a number's width, or a or d for ascending or descending bytes. A collection is p for
// a pointer or l for a list, in upper case if it descends, and then its items' shape and a dot.
type Shape string

// ShapeOf returns the shape of T as part of a tuple, which For has accepted.
func ShapeOf[T any]() Shape {
	var l layout
	_ = l.add(reflect.ValueOf(new(T)).Elem(), 0)
	return l.shape()
}

func (l *layout) shape() (s Shape) {
	for _, e := range l.elements {
		direction := e.flip & 1
		switch {
		case e.width > 0:
			s += Shape(rune('0' + e.width))
		case e.items == nil:
			s += Shape("ad"[direction:][:1])
		case e.items.value.Kind() == reflect.Pointer:
			s += Shape("pP"[direction:][:1]) + e.items.shape() + "."
		default:
			s += Shape("lL"[direction:][:1]) + e.items.shape() + "."
		}
	}
	return s
}

// Head returns the bytes of the leading elements of a serialized tuple, or as
// many as it has.
func (s Shape) Head(key []byte) []byte {
	key = key[min(4, len(key)):]
	size, _ := s.measure(key)
	return key[:size]
}

// measure returns the size of the whole elements at the start of b, and whether those are all.
func (s Shape) measure(b []byte) (end int, ok bool) {
	for s != "" {
		var size int
		letter := s[0]
		s = s[1:]
		switch letter {
		case 'a':
			size = span(b[end:], 0, 0)
		case 'd':
			size = span(b[end:], 0, 0xFF)
		case 'p', 'P', 'l', 'L':
			var items Shape
			items, s = s.cutItems()
			size = items.spanItems(b[end:], letter)
		default:
			size = span(b[end:], int(letter-'0'), 0)
		}
		if size < 0 {
			return end, false
		}
		end += size
	}
	return end, true
}

// cutItems cuts at the dot that ends a collection.
func (s Shape) cutItems() (items, rest Shape) {
	depth := 0
	for i, letter := range []byte(s) {
		switch {
		case letter == '.' && depth == 0:
			return s[:i], s[i+1:]
		case letter == '.':
			depth--
		case letter|' ' == 'p' || letter|' ' == 'l':
			depth++
		}
	}
	return s, ""
}

// spanItems is span for a collection of such items.
func (s Shape) spanItems(b []byte, letter byte) int {
	var flip byte
	if letter < 'a' {
		flip = 0xFF
	}
	for end := 0; end < len(b); {
		if b[end]^flip == noMore {
			return end + 1
		}
		size, ok := s.measure(b[end+1:])
		if !ok {
			break
		}
		end += 1 + size
		if letter|' ' == 'p' {
			return end
		}
	}
	return -1
}
