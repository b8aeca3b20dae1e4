package streaming

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/twins/mapred/streaming/typedbytes"
)

const ioPrefix = classPrefix + "io."

// encoder appends a serialized key or value as a command reads it.
type encoder func(dst, b []byte) []byte

// recordFormat is the twin of an InputWriter.
type recordFormat struct {
	key, value     encoder
	separator, end string
	// The views spare long records a copy. They may be nil.
	keyView, valueView view
}

func (f *recordFormat) append(dst, key, value []byte) []byte {
	dst = appendShort(f.key(dst, key), f.separator)
	return appendShort(f.value(dst, value), f.end)
}

// appendShort spares the usual separators a call of memmove.
func appendShort(dst []byte, s string) []byte {
	if len(s) == 1 {
		return append(dst, s[0])
	}
	return append(dst, s...)
}

func inputFormat(settings *conf.Conf, r role, in ipo.Schema) (f recordFormat, err error) {
	class := settings.Trimmed("stream."+r.stage+".input.writer.class", ioPrefix+"TextInputWriter")
	f.keyView, f.valueView = viewOf(class, in.Key), viewOf(class, in.Value)
	switch class {
	case ioPrefix + "TextInputWriter":
		f.key, f.value = asText(in.Key), asText(in.Value)
		f.separator, f.end = settings.Get("stream."+r.stage+".input.field.separator", "\t"), "\n"
		lines := settings.Trimmed("mapred.input.format.class", textInputFormat) == textInputFormat
		if r == mapper && settings.Bool("stream.map.input.ignoreKey", lines) {
			f.key, f.keyView, f.separator = omit, nil, ""
		}
	case ioPrefix + "KeyOnlyTextInputWriter":
		f.key, f.end = asText(in.Key), "\n"
		f.value, f.valueView = omit, nil
	case ioPrefix + "RawBytesInputWriter":
		f.key, f.value = asRawBytes(in.Key), asRawBytes(in.Value)
	case ioPrefix + "TypedBytesInputWriter":
		f.key, f.value = asTypedBytes(in.Key), asTypedBytes(in.Value)
	default:
		return f, ipo.Unsupportedf(ipo.ReasonSetting, "the input writer %s has no Go twin", class)
	}
	if f.key == nil || f.value == nil {
		return f, ipo.Unsupportedf(ipo.ReasonSetting, "the twin of %s cannot write records of %s and %s", class, in.Key, in.Value)
	}
	return f, nil
}

func omit(dst, _ []byte) []byte { return dst }

func verbatim(dst, b []byte) []byte { return append(dst, b...) }

func withoutLength(dst, b []byte) []byte { return append(dst, b[4:]...) }

// stockType finds one of Hadoop's own classes. Any other might extend one of them,
// which would change its encoding.
func stockType(class string) (writable.Type, bool) {
	i := slices.IndexFunc(writable.Types, func(t writable.Type) bool { return t.Class == class })
	if i < 0 {
		return writable.Type{}, false
	}
	return writable.Types[i], true
}

func asText(class string) encoder {
	switch class {
	case writable.Bytes.Class, typedbytes.Type.Class:
		return withoutLength
	case writable.Null.Class:
		return func(dst, _ []byte) []byte { return append(dst, "(null)"...) }
	case writable.Float.Class:
		return func(dst, b []byte) []byte {
			return javalang.AppendFloat(dst, math.Float32frombits(binary.BigEndian.Uint32(b)))
		}
	case writable.Double.Class:
		return func(dst, b []byte) []byte {
			return javalang.AppendDouble(dst, math.Float64frombits(binary.BigEndian.Uint64(b)))
		}
	}
	t, _ := stockType(class)
	return t.AppendText
}

func asRawBytes(class string) encoder {
	if class == writable.Bytes.Class || class == typedbytes.Type.Class {
		return verbatim
	}
	if _, ok := stockType(class); ok {
		return writable.AppendBytes[[]byte]
	}
	return nil
}

func asTypedBytes(class string) encoder {
	tagged := func(code byte) encoder {
		return func(dst, b []byte) []byte { return append(append(dst, code), b...) }
	}
	switch class {
	case typedbytes.Type.Class:
		return withoutLength
	case writable.Bytes.Class:
		return tagged(typedbytes.Bytes)
	case writable.Byte.Class:
		return tagged(typedbytes.Byte)
	case writable.Boolean.Class:
		return tagged(typedbytes.Bool)
	case writable.Int.Class:
		return tagged(typedbytes.Int)
	case writable.Long.Class:
		return tagged(typedbytes.Long)
	case writable.Float.Class:
		return tagged(typedbytes.Float)
	case writable.Double.Class:
		return tagged(typedbytes.Double)
	case writable.VarInt.Class:
		return func(dst, b []byte) []byte {
			n, _ := writable.VInt(b)
			return writable.AppendInt32(append(dst, typedbytes.Int), int32(n))
		}
	case writable.VarLong.Class:
		return func(dst, b []byte) []byte {
			n, _ := writable.VInt(b)
			return writable.AppendInt64(append(dst, typedbytes.Long), n)
		}
	case writable.Text.Class:
		return func(dst, b []byte) []byte {
			start := len(dst) + 5
			dst = writable.AppendDecoded(append(dst, typedbytes.String, 0, 0, 0, 0), writable.TextContent(b))
			binary.BigEndian.PutUint32(dst[start-4:], uint32(len(dst)-start))
			return dst
		}
	case writable.Null.Class, writable.Short.Class:
		return func(dst, b []byte) []byte {
			dst = writable.AppendInt32(append(dst, typedbytes.Writable), int32(4+len(class)+len(b)))
			return append(writable.AppendBytes(dst, class), b...)
		}
	}
	return nil
}
