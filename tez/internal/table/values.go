package table

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"github.com/tezling/tezling/internal/columnar"
)

// This file stores values at the address of a shape's type, where there is a zero value so far.

func (s *shape) at(p unsafe.Pointer) reflect.Value { return reflect.NewAt(s.goType, p).Elem() }

// follow makes the target of a pointer, and of one within that. Other shapes stay as they are.
func (s *shape) follow(p unsafe.Pointer) (*shape, unsafe.Pointer) {
	for ; s.form == pointer; s = s.parts[0] {
		target := s.slab.New(s.goType.Elem()).Addr().UnsafePointer()
		*(*unsafe.Pointer)(p), p = target, target
	}
	return s, p
}

func (s *shape) target() *shape {
	for s.form == pointer {
		s = s.parts[0]
	}
	return s
}

// setNull refuses a type whose zero value would pass for data.
func (s *shape) setNull() error {
	if s.form <= float || s.form == instant || s.form == record {
		return errNoValue
	}
	return nil
}

func (s *shape) setInt(p unsafe.Pointer, n int64) error {
	spare := 64 - 8*s.size
	if s.form == signed && n<<spare>>spare != n || s.form == unsigned && (n < 0 || uint64(n)<<spare>>spare != uint64(n)) {
		return s.outOfRange(n)
	}
	s.setBits(p, uint64(n))
	return nil
}

func (s *shape) outOfRange(value any) error {
	return fmt.Errorf("%.60s does not fit the type %v", fmt.Sprint(value), s.goType)
}

func (s *shape) setBits(p unsafe.Pointer, n uint64) {
	switch s.size {
	case 1:
		*(*uint8)(p) = uint8(n)
	case 2:
		*(*uint16)(p) = uint16(n)
	case 4:
		*(*uint32)(p) = uint32(n)
	default:
		*(*uint64)(p) = n
	}
}

func (s *shape) setFloat(p unsafe.Pointer, x float64) {
	if s.size == 4 {
		*(*float32)(p) = float32(x)
	} else {
		*(*float64)(p) = x
	}
}

// setText copies the text only for a string.
func (s *shape) setText(p unsafe.Pointer, text string) {
	if s.form == ownText {
		*(*string)(p) = strings.Clone(text)
	} else {
		*(*[]byte)(p) = columnar.Bytes(text)
	}
}
