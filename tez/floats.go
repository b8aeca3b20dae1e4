package tez

import (
	"encoding/binary"
	"math"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/base/writable"
)

// addPrintableFloats lets a program write floats as text. The stock twins leave
// that to Java, since JDKs differ in some last digits; a program has no JVM to
// agree with.
func addPrintableFloats(catalog *ipo.Catalog) {
	single, double := writable.Float, writable.Double
	single.AppendText = func(dst, b []byte) []byte {
		return javalang.AppendFloat(dst, math.Float32frombits(binary.BigEndian.Uint32(b)))
	}
	double.AppendText = func(dst, b []byte) []byte {
		return javalang.AppendDouble(dst, math.Float64frombits(binary.BigEndian.Uint64(b)))
	}
	catalog.Add(single.Class, single)
	catalog.Add(double.Class, double)
}
