// Package typedbytes is Streaming's self-describing binary format. A value is
// a type code and then:
//
//	0 bytes, 7 string, 50-200 the application's   i32 length, bytes
//	1 byte, 2 bool                                 one byte
//	3 int, 5 float                                 four bytes
//	4 long, 6 double                               eight bytes
//	8 vector, 10 map                               i32 count, values or pairs
//	9 list                                         values, 255
package typedbytes

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/tezling/tezling/internal/base/writable"
)

// The type codes.
const (
	Bytes byte = iota
	Byte
	Bool
	Int
	Long
	Float
	Double
	String
	Vector
	List
	Map

	Writable   byte = 50 // the first of the application's codes
	lastCustom byte = 200
	Marker     byte = 255 // ends a list
)

// maxDepth is beyond what the stack of a JVM with default options holds.
const maxDepth = 20_000

// Type is the twin of TypedBytesWritable, with its text form.
var Type = writable.Type{
	Class:      writable.TypedBytes.Class,
	Hash:       writable.TypedBytes.Hash,
	Order:      writable.TypedBytes.Order,
	AppendText: appendText,
}

// Measure returns the size of the value that b starts with, or
// io.ErrUnexpectedEOF if b does not hold all of it. If b is the end of its stream,
// lists may lack their markers, as Hadoop allows; unclosed counts those.
func Measure(b []byte, atEnd bool) (size, unclosed int, err error) {
	s := scanner{b: b, atEnd: atEnd}
	err = s.skip(0)
	return s.at, s.unclosed, err
}

type scanner struct {
	b            []byte
	at, unclosed int
	atEnd        bool
}

func (s *scanner) advance(n int) error {
	if n > len(s.b)-s.at {
		return io.ErrUnexpectedEOF
	}
	s.at += n
	return nil
}

func (s *scanner) count() (int, error) {
	if err := s.advance(4); err != nil {
		return 0, err
	}
	return int(int32(binary.BigEndian.Uint32(s.b[s.at-4:]))), nil
}

func (s *scanner) skip(depth int) error {
	if depth > maxDepth {
		return errors.New("its values are nested too deeply")
	}
	if err := s.advance(1); err != nil {
		return err
	}
	switch code := s.b[s.at-1]; {
	case code == Byte || code == Bool:
		return s.advance(1)
	case code == Int || code == Float:
		return s.advance(4)
	case code == Long || code == Double:
		return s.advance(8)
	case code == Bytes || code == String || Writable <= code && code <= lastCustom:
		n, err := s.count()
		if n < 0 {
			return fmt.Errorf("a value has the length %d", n)
		} else if err != nil {
			return err
		}
		return s.advance(n)
	case code == Vector || code == Map:
		n, err := s.count()
		for ; n > 0 && err == nil; n-- {
			if err = s.skip(depth + 1); err == nil && code == Map {
				err = s.skip(depth + 1)
			}
		}
		return err
	case code == List:
		for s.at < len(s.b) && s.b[s.at] != Marker {
			if err := s.skip(depth + 1); err != nil {
				return err
			}
		}
		if s.at == len(s.b) && s.atEnd {
			s.unclosed++
			return nil
		}
		return s.advance(1)
	default:
		return fmt.Errorf("%d is not the type code of a value", code)
	}
}
