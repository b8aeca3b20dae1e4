package tez

import "encoding"

// Nothing is the key or value of records that have none: Hadoop's NullWritable.
type Nothing struct{}

// Pair is a tuple of two. Any struct of exported fields is a tuple: it travels as
// a BytesWritable, and sorts by its first field, then its second, and so on. The
// tag `tez:"desc"` reverses a field's order. Slices, maps and pointers are tuples
// too, and may be fields of one.
type Pair[A, B any] struct {
	First  A
	Second B
}

// Codec is implemented by a pointer to a key or value that serializes itself. It
// travels as a BytesWritable, so keys sort and group by their encoded bytes.
// UnmarshalBinary may keep slices of its argument, which are then borrowed like
// a [Text].
type Codec interface {
	encoding.BinaryAppender
	encoding.BinaryUnmarshaler
}
