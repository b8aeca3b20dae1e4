package writable

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"math"
	"strconv"

	"github.com/tezling/tezling/internal/base/javalang"
)

// Type is the twin of a Writable class. Its functions take one whole serialized
// value, and may panic on anything else.
type Type struct {
	Class string
	Hash  func(b []byte) int32 // Java's hashCode
	Order Order
	// AppendText appends what TextOutputFormat prints. It is nil where that
	// depends on the JDK's version.
	AppendText func(dst, b []byte) []byte
}

// Kind names the role of a Type in the catalog.
func (Type) Kind() string { return "record type" }

const (
	classPrefix = "org.apache.hadoop.io."
	signBit     = 1 << 63
)

// Hadoop's classes.
var (
	Text = Type{
		Class: classPrefix + "Text",
		Hash:  func(b []byte) int32 { return HashBytes(TextContent(b)) },
		Order: Order{
			Compare: func(a, b []byte) int { return bytes.Compare(TextContent(a), TextContent(b)) },
			Prefix:  func(b []byte) uint64 { return BytePrefix(TextContent(b)) },
			Content: TextContent,
		},
		AppendText: func(dst, b []byte) []byte { return append(dst, TextContent(b)...) },
	}
	Bytes = Type{
		Class: classPrefix + "BytesWritable",
		Hash:  func(b []byte) int32 { return HashBytes(b[4:]) },
		Order: Order{
			Compare: func(a, b []byte) int { return bytes.Compare(a[4:], b[4:]) },
			Prefix:  func(b []byte) uint64 { return BytePrefix(b[4:]) },
			Content: func(b []byte) []byte { return b[4:] },
		},
		AppendText: appendHexPairs,
	}
	Null = Type{
		Class:      classPrefix + "NullWritable",
		Hash:       func([]byte) int32 { return 0 },
		Order:      rankOrder(func([]byte) uint64 { return 0 }),
		AppendText: func(dst, _ []byte) []byte { return dst },
	}
	Boolean = Type{
		Class:      classPrefix + "BooleanWritable",
		Hash:       func(b []byte) int32 { return 1 - int32(min(b[0], 1)) },
		Order:      rankOrder(func(b []byte) uint64 { return uint64(b[0]) }),
		AppendText: func(dst, b []byte) []byte { return strconv.AppendBool(dst, b[0] != 0) },
	}

	Byte  = integer("ByteWritable", func(b []byte) int64 { return int64(int8(b[0])) })
	Short = integer("ShortWritable", func(b []byte) int64 { return int64(int16(binary.BigEndian.Uint16(b))) })
	Int   = integer("IntWritable", func(b []byte) int64 { return int64(int32(binary.BigEndian.Uint32(b))) })
	Long  = integer("LongWritable", func(b []byte) int64 { return int64(binary.BigEndian.Uint64(b)) })

	VarInt  = integer("VIntWritable", varint)
	VarLong = integer("VLongWritable", varint)

	Float  = Type{Class: classPrefix + "FloatWritable", Hash: hashFloat, Order: rankOrder(rankFloat)}
	Double = Type{Class: classPrefix + "DoubleWritable", Hash: hashDouble, Order: rankOrder(rankDouble)}
)

// TypedBytes is a BytesWritable that holds a value in Streaming's typed bytes.
// It has no text form here, since any value may turn out to be a float.
var TypedBytes = Type{Class: "org.apache.hadoop.typedbytes.TypedBytesWritable", Hash: Bytes.Hash, Order: Bytes.Order}

// Types lists every class above.
var Types = []Type{Text, Bytes, Null, Boolean, Byte, Short, Int, Long, VarInt, VarLong, Float, Double, TypedBytes}

// TextContent returns the bytes of a serialized Text without their length.
func TextContent(b []byte) []byte {
	if b[0] < 0x80 {
		return b[1:]
	}
	return b[VIntLen(b[0]):]
}

func integer(name string, decode func([]byte) int64) Type {
	return Type{
		Class:      classPrefix + name,
		Hash:       func(b []byte) int32 { return int32(decode(b)) },
		Order:      rankOrder(func(b []byte) uint64 { return uint64(decode(b)) ^ signBit }),
		AppendText: func(dst, b []byte) []byte { return strconv.AppendInt(dst, decode(b), 10) },
	}
}

func varint(b []byte) int64 {
	v, _ := VInt(b)
	return v
}

func appendHexPairs(dst, b []byte) []byte {
	for i := 4; i < len(b); i++ {
		if i > 4 {
			dst = append(dst, ' ')
		}
		dst = hex.AppendEncode(dst, b[i:i+1])
	}
	return dst
}

// hashFloat returns the bits, with every NaN made the same, as Java does.
func hashFloat(b []byte) int32 {
	return int32(javalang.FloatBits(float64(math.Float32frombits(binary.BigEndian.Uint32(b)))))
}

func doubleBits(b []byte) uint64 {
	return javalang.DoubleBits(math.Float64frombits(binary.BigEndian.Uint64(b)))
}

func hashDouble(b []byte) int32  { return int32(doubleBits(b)) }
func rankFloat(b []byte) uint64  { return rankIEEE(uint64(hashFloat(b)) << 32) }
func rankDouble(b []byte) uint64 { return rankIEEE(doubleBits(b)) }

// rankIEEE puts -0 before +0 and NaN last, like Double.compare.
func rankIEEE(bits uint64) uint64 {
	if bits&signBit != 0 {
		return ^bits
	}
	return bits | signBit
}

// HiveKey is the BytesWritable on Hive's edges. Its hash is not in its bytes, so the writer must choose each partition.
var HiveKey = Type{Class: "org.apache.hadoop.hive.ql.io.HiveKey", Order: Bytes.Order}
