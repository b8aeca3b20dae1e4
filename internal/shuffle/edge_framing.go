package shuffle

import (
	"encoding/binary"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/writable"
)

// Serialization is the twin of a class in io.serializations.
type Serialization struct {
	accepts func(class string) bool
	bare    bool // a BytesWritable is stored without its length
}

// Kind names the role of a Serialization in the catalog.
func (Serialization) Kind() string { return "serialization" }

// BareBytes is the twin of TezBytesWritableSerialization.
var BareBytes = Serialization{
	accepts: func(class string) bool {
		return class == writable.Bytes.Class || class == writable.TypedBytes.Class || class == writable.HiveKey.Class
	},
	bare: true,
}

// lengthSize is what a BytesWritable has before its bytes.
const lengthSize = 4

// framing says which halves of a record cross an edge without their length.
// Processors and partitioners see them with it all the same.
type framing struct{ key, value bool }

func readFraming(catalog *ipo.Catalog, settings *conf.Conf, schema ipo.Schema) (f framing, err error) {
	if f.key, err = storedBare(catalog, settings, schema.Key); err == nil {
		f.value, err = storedBare(catalog, settings, schema.Value)
	}
	return f, err
}

// storedBare asks the first serialization that accepts a class, as Java does.
func storedBare(catalog *ipo.Catalog, settings *conf.Conf, class string) (bool, error) {
	const serializers = "org.apache.hadoop.io.serializer."
	for _, name := range settings.Strings("io.serializations", serializers+"WritableSerialization") {
		switch name {
		case serializers + "WritableSerialization":
			return false, nil
		case serializers + "JavaSerialization", serializers + "avro.AvroSpecificSerialization":
			// These accept none of Hadoop's own Writables.
		default:
			if twin, err := ipo.Find[Serialization](catalog, name); err != nil || twin.accepts(class) {
				return twin.bare, err
			}
		}
	}
	return false, ipo.Unsupportedf(ipo.ReasonSerialization, "io.serializations does not list %sWritableSerialization", serializers)
}

func (f framing) writer(w ipo.Writer) ipo.Writer {
	if f == (framing{}) {
		return w
	}
	return stripper{w, f}
}

// stripper takes the lengths off.
type stripper struct {
	to ipo.Writer
	framing
}

func (w stripper) Write(key, value []byte) error {
	if w.key {
		key = key[lengthSize:]
	}
	if w.value {
		value = value[lengthSize:]
	}
	return w.to.Write(key, value)
}

// framer puts the length back, in a buffer that lasts until its next call.
type framer struct {
	bare   bool
	buffer []byte
}

func (f *framer) frame(b []byte) []byte {
	if !f.bare {
		return b
	}
	f.buffer = append(binary.BigEndian.AppendUint32(f.buffer[:0], uint32(len(b))), b...)
	return f.buffer
}

// rule returns a rule for records as they are stored.
func (f framing) rule(r PartitionRule) PartitionRule {
	if f == (framing{}) || r.constant {
		return r
	}
	keys, values := framer{bare: f.key}, framer{bare: f.value && !r.ByKey}
	of := func(key, value []byte) int { return r.Of(keys.frame(key), values.frame(value)) }
	return PartitionRule{Of: of, ByKey: r.ByKey, Load: r.Load}
}

// groups returns a reader that puts the lengths back.
func (f framing) groups(stored ipo.GroupReader) ipo.GroupReader {
	if f == (framing{}) {
		return stored
	}
	return &framedGroups{stored, framer{bare: f.key}, framer{bare: f.value}}
}

type framedGroups struct {
	ipo.GroupReader
	keyFramer, valueFramer framer
}

func (g *framedGroups) NextKey() ([]byte, bool) {
	key, ok := g.GroupReader.NextKey()
	return g.keyFramer.frame(key), ok
}

func (g *framedGroups) compareKeys(a, b []byte) int {
	if g.keyFramer.bare {
		a, b = a[lengthSize:], b[lengthSize:]
	}
	return g.GroupReader.(sortedGroups).compareKeys(a, b)
}

func (g *framedGroups) NextValue() ([]byte, bool) {
	value, ok := g.GroupReader.NextValue()
	return g.valueFramer.frame(value), ok
}
