package javalang

import "math"

// DoubleBits is Double.doubleToLongBits, which makes all NaNs one.
func DoubleBits(f float64) uint64 {
	if math.IsNaN(f) {
		return 0x7ff8 << 48
	}
	return math.Float64bits(f)
}

// FloatBits is Float.floatToIntBits of the nearest float.
func FloatBits(f float64) uint32 {
	if math.IsNaN(f) {
		return 0x7fc0 << 16
	}
	return math.Float32bits(float32(f))
}
