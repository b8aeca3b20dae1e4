package writable

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
)

// Order is the twin of a RawComparator. Its functions take serialized keys.
type Order struct {
	Compare func(a, b []byte) int
	// Prefix maps keys to numbers that never contradict Compare, so that most
	// comparisons need not look at the keys.
	Prefix func(key []byte) uint64
	// Exact says that keys with equal prefixes are equal.
	Exact bool
	// Content is set when the order is that of bytes.Compare on a part of the
	// key, and returns that part. Equal keys are then equal byte for byte.
	Content func(key []byte) []byte
	// Rank may be set where Content is not. Its level 0 is Prefix, and each further
	// level does the same for keys that agree on all before it, if it is ok for both.
	Rank func(key []byte, level int) (rank uint64, ok bool)
	// Key is the class of the keys that it is made for, or empty if it does not say.
	Key string
	// Coarse is set where Java's comparator calls different keys equal, and is that
	// comparator. Compare then breaks its ties, since Tez groups only equal keys.
	Coarse func(a, b []byte) int
	// Configure is set in place of the other functions in a comparator that has
	// settings, and returns the order that they make.
	Configure func(lookup func(key string) (string, bool)) (Order, error)
}

// BareBytes stands for the class of BytesWritable keys that lack their length.
const BareBytes = "BytesWritable under TezBytesWritableSerialization"

// Kind names the role of an Order in the catalog.
func (Order) Kind() string { return "comparator" }

// ByteOrder compares whole keys as unsigned bytes, like TezBytesComparator.
var ByteOrder = Order{
	Compare: bytes.Compare,
	Prefix:  BytePrefix,
	Content: func(key []byte) []byte { return key },
	Key:     BareBytes,
}

// Comparators returns the twins of the comparator classes nested in Hadoop's
// Writables, by name.
func Comparators() map[string]Order {
	all := make(map[string]Order)
	for _, t := range Types {
		if t.Class != VarInt.Class && t.Class != VarLong.Class && t.Class != TypedBytes.Class { // these have none
			t.Order.Key = t.Class
			all[t.Class+"$Comparator"] = t.Order
		}
	}
	all[Long.Class+"$DecreasingComparator"] = all[Long.Class+"$Comparator"].Reverse()
	return all
}

// Reverse returns the opposite order.
func (o Order) Reverse() Order {
	return Order{
		Compare: func(a, b []byte) int { return o.Compare(b, a) },
		Prefix:  func(key []byte) uint64 { return ^o.Prefix(key) },
		Exact:   o.Exact,
		Key:     o.Key,
	}
}

// BytePrefix returns the first eight bytes of b as a number, padded with zeros.
func BytePrefix(b []byte) uint64 {
	switch {
	case len(b) >= 8:
		return binary.BigEndian.Uint64(b)
	case len(b) >= 4: // two loads that overlap
		return uint64(binary.BigEndian.Uint32(b))<<32 | uint64(binary.BigEndian.Uint32(b[len(b)-4:]))<<(64-8*len(b))
	}
	var prefix uint64
	for i, c := range b {
		prefix |= uint64(c) << (56 - 8*i)
	}
	return prefix
}

// CommonLength returns how many bytes a and b start with alike.
func CommonLength(a, b []byte) (i int) {
	n := min(len(a), len(b))
	for ; i+8 <= n; i += 8 {
		if x := binary.LittleEndian.Uint64(a[i:]) ^ binary.LittleEndian.Uint64(b[i:]); x != 0 {
			return i + bits.TrailingZeros64(x)/8
		}
	}
	for i < n && a[i] == b[i] {
		i++
	}
	return i
}

// rankOrder orders keys by a number that says all there is to say about them.
func rankOrder(rank func(key []byte) uint64) Order {
	return Order{
		Compare: func(a, b []byte) int { return cmp.Compare(rank(a), rank(b)) },
		Prefix:  rank,
		Exact:   true,
	}
}
