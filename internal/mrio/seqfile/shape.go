package seqfile

import (
	"encoding/binary"

	"github.com/tezling/tezling/internal/base/writable"
)

// shape says how long the serialized values of a class are. Everything after a
// reader trusts that, so the reader checks it. Shapes from 0 up are fixed sizes.
type shape int

const (
	anyShape shape = -1 - iota
	textShape
	bytesShape
	vintShape
)

func shapeOf(class string) shape {
	switch class {
	case writable.Null.Class:
		return 0
	case writable.Boolean.Class, writable.Byte.Class:
		return 1
	case writable.Short.Class:
		return 2
	case writable.Int.Class, writable.Float.Class:
		return 4
	case writable.Long.Class, writable.Double.Class:
		return 8
	case writable.Text.Class:
		return textShape
	case writable.Bytes.Class, "org.apache.hadoop.typedbytes.TypedBytesWritable":
		return bytesShape
	case writable.VarInt.Class, writable.VarLong.Class:
		return vintShape
	default:
		return anyShape
	}
}

func (s shape) fits(b []byte) bool {
	switch s {
	case anyShape:
		return true
	case textShape:
		n, size := writable.VInt(b)
		return size > 0 && n == int64(len(b)-size)
	case bytesShape:
		return len(b) >= 4 && int64(binary.BigEndian.Uint32(b)) == int64(len(b)-4)
	case vintShape:
		return len(b) > 0 && writable.VIntLen(b[0]) == len(b)
	default:
		return len(b) == int(s)
	}
}
