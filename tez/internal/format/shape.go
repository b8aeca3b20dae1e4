package format

import "reflect"

// Shape tells where the leading elements of a tuple end, without their types. It
// has a letter for each: a number's width, or a or d for ascending or descending
// bytes.
type Shape string

// ShapeOf returns the shape of T as part of a tuple, which For has accepted.
func ShapeOf[T any]() Shape {
	var l layout
	_ = l.add(reflect.ValueOf(new(T)).Elem(), 0)
	letters := make([]byte, len(l.elements))
	for i, e := range l.elements {
		switch {
		case e.width > 0:
			letters[i] = '0' + byte(e.width)
		case e.flip == 0:
			letters[i] = 'a'
		default:
			letters[i] = 'd'
		}
	}
	return Shape(letters)
}

// Head returns the bytes of the leading elements of a serialized tuple, or as
// many as it has.
func (s Shape) Head(key []byte) []byte {
	key = key[min(4, len(key)):]
	end := 0
	for _, letter := range []byte(s) {
		var size int
		switch letter {
		case 'a':
			size = span(key[end:], 0, 0)
		case 'd':
			size = span(key[end:], 0, 0xFF)
		default:
			size = span(key[end:], int(letter-'0'), 0)
		}
		if size < 0 {
			break
		}
		end += size
	}
	return key[:end]
}
