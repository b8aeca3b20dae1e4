package format

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"unsafe"
)

// layout lists the elements of a tuple, bound to the one value that holds them.
// The bytes of two tuples compare as the tuples do:
//
//	bool, unsigned   big-endian, in the type's size; int and uint take 8 bytes
//	signed           the same, with the sign bit flipped
//	float            its bits with the sign flipped, or all of them if negative
//	text, bytes      the bytes with 00 as 00 FF, then 00 01; so is a codec's form
//	pointer          00 if it is nil, or else 01 and its target
//	slice            01 and the element, for each, then 00
//	map              as a slice of its keys and values, in the keys' order
//	descending       any of these with every bit flipped
type layout struct {
	elements []element
	within   []reflect.Type // the collections of which it lays out an item
}

type element struct {
	kind    elementKind
	at      unsafe.Pointer
	size    int  // in memory, of a number
	width   int  // in the tuple; 0 if it varies
	flip    byte // FF if descending
	codec   Codec
	value   reflect.Value
	scratch []byte
	shared  bool // by the items of a collection, so that scratch cannot be lent
	items   *collection
}

type elementKind uint8

const (
	unsignedElement elementKind = iota
	signedElement
	floatElement
	boolElement
	stringElement
	bytesElement
	codecElement
	collectionElement
)

var errMalformed = errors.New("the bytes are not a tuple of these fields")

// add appends the elements of v, which is addressable.
func (l *layout) add(v reflect.Value, flip byte) error {
	t := v.Type()
	e := element{at: v.Addr().UnsafePointer(), size: int(t.Size()), flip: flip, shared: len(l.within) > 0}
	self, err := isCodec(t)
	switch {
	case err != nil:
		return err
	case self:
		e.kind, e.codec, e.value = codecElement, v.Addr().Interface().(Codec), v
	case t.Kind() == reflect.Struct:
		return l.addFields(v, flip)
	case t.Kind() == reflect.Array:
		for i := 0; i < t.Len() && err == nil; i++ {
			err = l.add(v.Index(i), flip)
		}
		return err
	case t.Kind() == reflect.String:
		e.kind = stringElement
	case isBytes(t):
		e.kind = bytesElement
	case t.Kind() == reflect.Bool:
		e.kind, e.width = boolElement, 1
	case v.CanInt():
		e.kind, e.width = signedElement, e.size
	case v.CanUint():
		e.kind, e.width = unsignedElement, e.size
	case v.CanFloat():
		e.kind, e.width = floatElement, e.size
	case t.Kind() == reflect.Pointer, t.Kind() == reflect.Slice, t.Kind() == reflect.Map:
		e.kind = collectionElement
		if e.items, err = newCollection(v, flip, l.within); err != nil {
			return err
		}
	default:
		return fmt.Errorf("%v cannot be in a record; use text, bytes, numbers, booleans, structs, slices, maps, pointers or a tez.Codec", t)
	}
	if !self && (t.Kind() == reflect.Int || t.Kind() == reflect.Uint) {
		e.width = 8
	}
	l.elements = append(l.elements, e)
	return nil
}

func (l *layout) addFields(v reflect.Value, flip byte) error {
	for f, value := range v.Fields() {
		direction := flip
		switch tag := f.Tag.Get("tez"); {
		case !f.IsExported():
			return fmt.Errorf("%v has the unexported field %s; export it, or make the type a tez.Codec", v.Type(), f.Name)
		case tag == "desc":
			direction = ^flip
		case tag != "":
			return fmt.Errorf(`%v.%s has the tag %q, but a record's field takes only "desc"`, v.Type(), f.Name, tag)
		}
		if err := l.add(value, direction); err != nil {
			return fmt.Errorf("field %s: %w", f.Name, err)
		}
	}
	return nil
}

func (l *layout) append(b []byte) (_ []byte, err error) {
	for i := range l.elements {
		e, start := &l.elements[i], len(b)
		switch e.kind {
		case stringElement, bytesElement:
			s := *(*string)(e.at) // a slice begins as a string does
			b = appendEscaped(b, unsafe.Slice(unsafe.StringData(s), len(s)))
		case collectionElement:
			if b, err = e.items.append(b); err != nil {
				return nil, err
			}
			continue // its items have flipped themselves
		case codecElement:
			if e.scratch, err = e.codec.AppendBinary(e.scratch[:0]); err != nil {
				return nil, err
			}
			b = appendEscaped(b, e.scratch)
		default:
			rank := e.rank()
			for shift := 8 * (e.width - 1); shift >= 0; shift -= 8 {
				b = append(b, byte(rank>>shift))
			}
		}
		for j := start; e.flip != 0 && j < len(b); j++ {
			b[j] = ^b[j]
		}
	}
	return b, nil
}

func appendEscaped(b, s []byte) []byte {
	for zero := bytes.IndexByte(s, 0); zero >= 0; zero = bytes.IndexByte(s, 0) {
		b, s = append(append(b, s[:zero]...), 0, 0xFF), s[zero+1:]
	}
	return append(append(b, s...), 0, 1)
}

// rank returns a number whose low e.width bytes sort as the element does.
func (e *element) rank() (n uint64) {
	switch e.size {
	case 1:
		n = uint64(*(*uint8)(e.at))
	case 2:
		n = uint64(*(*uint16)(e.at))
	case 4:
		n = uint64(*(*uint32)(e.at))
		if e.kind == signedElement {
			n = uint64(int32(n))
		}
	default:
		n = *(*uint64)(e.at)
	}
	switch sign := uint64(1) << (8*e.width - 1); {
	case e.kind == floatElement && n&sign != 0:
		return ^n
	case e.kind == floatElement, e.kind == signedElement:
		return n ^ sign
	}
	return n
}

func (e *element) setRank(n uint64) {
	switch sign := uint64(1) << (8*e.width - 1); {
	case e.kind == floatElement && n&sign == 0:
		n = ^n
	case e.kind == floatElement, e.kind == signedElement:
		n ^= sign
	case e.kind == boolElement:
		n = min(n, 1)
	}
	switch e.size {
	case 1:
		*(*uint8)(e.at) = uint8(n)
	case 2:
		*(*uint16)(e.at) = uint16(n)
	case 4:
		*(*uint32)(e.at) = uint32(n)
	default:
		*(*uint64)(e.at) = n
	}
}

func (l *layout) decode(b []byte) error {
	rest, err := l.decodeStart(b)
	if err == nil && len(rest) > 0 {
		return errMalformed
	}
	return err
}

// decodeStart returns the bytes after the elements.
func (l *layout) decodeStart(b []byte) (_ []byte, err error) {
	for i := 0; i < len(l.elements) && err == nil; i++ {
		e := &l.elements[i]
		if e.kind == collectionElement {
			b, err = e.items.decode(b)
			continue
		}
		size := span(b, e.width, e.flip)
		if size < 0 {
			return nil, errMalformed
		}
		b, err = b[size:], e.decode(b[:size])
	}
	return b, err
}

func (e *element) decode(b []byte) error {
	if e.width > 0 {
		var rank uint64
		for _, c := range b {
			rank = rank<<8 | uint64(c^e.flip)
		}
		e.setRank(rank)
		return nil
	}
	b = b[:len(b)-2]
	if e.flip != 0 || bytes.IndexByte(b, 0) >= 0 {
		e.scratch = e.scratch[:0]
		for i := 0; i < len(b); i++ {
			e.scratch = append(e.scratch, b[i]^e.flip)
			if b[i] == e.flip {
				i++
			}
		}
		b = e.scratch
		if e.shared && e.kind != stringElement {
			b = bytes.Clone(b)
		}
	}
	b = b[:len(b):len(b)]
	switch e.kind {
	case stringElement:
		*(*string)(e.at) = string(b)
	case bytesElement:
		*(*[]byte)(e.at) = b
	default:
		e.value.SetZero()
		return e.codec.UnmarshalBinary(b)
	}
	return nil
}

// span returns the size of the element at the start of b, or -1 if there is none.
func span(b []byte, width int, flip byte) int {
	if width > len(b) {
		return -1
	} else if width > 0 {
		return width
	}
	for at := 0; ; {
		zero := bytes.IndexByte(b[at:], flip)
		at += zero + 2
		if zero < 0 || at > len(b) {
			return -1
		}
		switch b[at-1] ^ flip {
		case 1:
			return at
		case 0xFF:
		default:
			return -1
		}
	}
}
