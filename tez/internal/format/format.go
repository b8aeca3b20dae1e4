// Package format turns Go values into the serialized Writables that records are
// made of, and back. Reflection runs once for a type, and never for a record.
package format

import (
	"encoding"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"unsafe"

	"github.com/tezling/tezling/internal/base/writable"
)

// Codec is a pointer to a type that serializes itself.
type Codec interface {
	encoding.BinaryAppender
	encoding.BinaryUnmarshaler
}

// IsText recognizes tez.Text, the one slice of bytes that is not a BytesWritable. Package
// tez imports this one, so the type can only be known by its name.
func IsText(t reflect.Type) bool {
	return t.Name() == "Text" && t.PkgPath() == "github.com/tezling/tezling/tez"
}

// form is how a value lies in memory and in a record.
type form uint8

const (
	nothing form = iota
	text
	str
	blob
	boolean
	bits8
	bits16
	bits32
	bits64
	word // an int, whatever its size
	custom
	tuple
)

var scalars = map[reflect.Kind]struct {
	form
	writable.Type
}{
	reflect.String:  {str, writable.Text},
	reflect.Bool:    {boolean, writable.Boolean},
	reflect.Int8:    {bits8, writable.Byte},
	reflect.Int16:   {bits16, writable.Short},
	reflect.Int32:   {bits32, writable.Int},
	reflect.Int64:   {bits64, writable.Long},
	reflect.Int:     {word, writable.Long},
	reflect.Float32: {bits32, writable.Float},
	reflect.Float64: {bits64, writable.Double},
}

// Coder converts values of one type. It belongs to one goroutine, and its first
// error sticks.
type Coder[T any] struct {
	Class string
	// Failed, if set, is called with the first error, which spares a check for each value.
	Failed func(error)

	form  form
	order writable.Order
	err   error
	// A value whose address is needed is copied here, which keeps it off the heap.
	slot  *T
	codec Codec // slot, if T is one
	tuple *layout

	// What Record returns.
	small  [16]byte
	buffer []byte
}

// For returns a new coder, or says why T cannot be in a record.
func For[T any]() (*Coder[T], error) {
	t := reflect.TypeFor[T]()
	c, class := &Coder[T]{slot: new(T)}, writable.Bytes
	self, err := isCodec(t)
	switch scalar, isScalar := scalars[t.Kind()]; {
	case err != nil:
		return nil, err
	case self:
		c.form, c.codec = custom, any(c.slot).(Codec)
	case IsText(t):
		c.form, class = text, writable.Text
	case isScalar:
		c.form, class = scalar.form, scalar.Type
	case isBytes(t):
		c.form = blob
	case t.Kind() == reflect.Struct && t.NumField() == 0:
		c.form, class = nothing, writable.Null
	default:
		c.form, c.tuple = tuple, new(layout)
		if err := c.tuple.add(reflect.ValueOf(c.slot).Elem(), 0); err != nil {
			return nil, err
		}
	}
	c.Class, c.order = class.Class, class.Order
	return c, nil
}

func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}

func isCodec(t reflect.Type) (bool, error) {
	codec := reflect.TypeFor[Codec]()
	if !reflect.PointerTo(t).Implements(codec) {
		return false, nil
	}
	if t.Kind() == reflect.Struct && t.NumField() > 1 {
		for f := range t.Fields() {
			if f.Anonymous && (f.Type.Implements(codec) || reflect.PointerTo(f.Type).Implements(codec)) {
				return false, fmt.Errorf("%v embeds %v, whose methods would leave the other fields out; give that field a name", t, f.Type)
			}
		}
	}
	return true, nil
}

// Order returns the order of the serialized values.
func (c *Coder[T]) Order() writable.Order { return c.order }

// Err returns the first failure of Append or Decode.
func (c *Coder[T]) Err() error { return c.err }

// Append appends the serialized form of v.
func (c *Coder[T]) Append(dst []byte, v T) []byte {
	p := unsafe.Pointer(&v)
	switch c.form {
	case nothing:
		return dst
	case text, str: // a slice begins as a string does
		return writable.AppendText(dst, *(*string)(p))
	case blob:
		return writable.AppendBytes(dst, *(*[]byte)(p))
	case boolean, bits8:
		return append(dst, *(*byte)(p))
	case bits16:
		return binary.BigEndian.AppendUint16(dst, *(*uint16)(p))
	case bits32:
		return binary.BigEndian.AppendUint32(dst, *(*uint32)(p))
	case bits64:
		return binary.BigEndian.AppendUint64(dst, *(*uint64)(p))
	case word:
		return writable.AppendInt64(dst, int64(*(*int)(p)))
	}
	*c.slot = v
	return c.appendSlot(dst)
}

func (c *Coder[T]) appendSlot(dst []byte) []byte {
	var err error
	b := append(dst, 0, 0, 0, 0)
	if c.form == custom {
		b, err = c.codec.AppendBinary(b)
	} else {
		b, err = c.tuple.append(b)
	}
	size := len(b) - len(dst) - 4
	if err == nil && (size < 0 || size > math.MaxInt32) {
		err = fmt.Errorf("it appended %d bytes", size)
	}
	if err != nil {
		c.fail("encoding", err)
		return append(dst, 0, 0, 0, 0)
	}
	binary.BigEndian.PutUint32(b[len(dst):], uint32(size))
	return b
}

// Decode returns the value of one whole Writable of the coder's class. Slices in
// it are borrowed: from b, or from the coder until its next call.
func (c *Coder[T]) Decode(b []byte) (v T) {
	p := unsafe.Pointer(&v)
	switch n := len(b); {
	case c.form == bits32 && n == 4:
		*(*uint32)(p) = binary.BigEndian.Uint32(b)
	case c.form == bits64 && n == 8:
		*(*uint64)(p) = binary.BigEndian.Uint64(b)
	case c.form == text && n > 0 && n >= writable.VIntLen(b[0]):
		*(*[]byte)(p) = writable.TextContent(b[:n:n])
	case c.form == str && n > 0 && n >= writable.VIntLen(b[0]):
		*(*string)(p) = string(writable.TextContent(b))
	case c.form == nothing:
	case c.form == word && n == 8:
		*(*int)(p) = int(binary.BigEndian.Uint64(b))
	case c.form == blob && n >= 4:
		*(*[]byte)(p) = b[4:n:n]
	case c.form == boolean && n == 1:
		*(*bool)(p) = b[0] != 0
	case c.form == bits8 && n == 1:
		*(*byte)(p) = b[0]
	case c.form == bits16 && n == 2:
		*(*uint16)(p) = binary.BigEndian.Uint16(b)
	case c.form == custom && n >= 4:
		*c.slot = v // a codec may leave fields as it finds them
		c.fail("decoding", c.codec.UnmarshalBinary(b[4:n:n]))
		return *c.slot
	case c.form == tuple && n >= 4:
		c.fail("decoding", c.tuple.decode(b[4:]))
		return *c.slot
	default:
		c.fail("decoding", fmt.Errorf("%d bytes are no %s", n, c.Class))
	}
	return v
}

func (c *Coder[T]) fail(doing string, err error) {
	if err != nil && c.err == nil {
		c.err = fmt.Errorf("%s a %v: %w", doing, reflect.TypeFor[T](), err)
		if c.Failed != nil {
			c.Failed(c.err)
		}
	}
}
