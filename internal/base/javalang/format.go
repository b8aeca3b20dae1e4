package javalang

import (
	"bytes"
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

// AppendDouble appends Double.toString as JDK 8 to 18 have it. Those do not
// always find the shortest digits: they print 2e23 as 1.9999999999999998E23.
func AppendDouble(dst []byte, f float64) []byte { return appendFloat(dst, f, 53, -1074) }

// AppendFloat appends Float.toString as JDK 8 to 18 have it.
func AppendFloat(dst []byte, f float32) []byte { return appendFloat(dst, float64(f), 24, -149) }

// Digits says how a JDK prints floating-point numbers. The zero value is the way of JDK 8 to 18.
type Digits bool

// Shortest is the way of JDK 19 and later.
const Shortest Digits = true

// AppendDouble appends Double.toString.
func (d Digits) AppendDouble(dst []byte, f float64) []byte {
	if d == Shortest && isPlain(f) {
		return appendShortest(dst, f, 64)
	}
	return AppendDouble(dst, f)
}

// AppendFloat appends Float.toString.
func (d Digits) AppendFloat(dst []byte, f float32) []byte {
	if d == Shortest && isPlain(float64(f)) {
		return appendShortest(dst, float64(f), 32)
	}
	return AppendFloat(dst, f)
}

func isPlain(f float64) bool { return f != 0 && !math.IsNaN(f) && !math.IsInf(f, 0) }

// appendShortest takes the two nearest digits where one would do, as in 4.9E-324.
func appendShortest(dst []byte, f float64, size int) []byte {
	if f < 0 {
		dst, f = append(dst, '-'), -f
	}
	var room [32]byte
	text := strconv.AppendFloat(room[:0], f, 'e', -1, size)
	if text[1] != '.' {
		text = strconv.AppendFloat(room[:0], f, 'e', 1, size)
	}
	mantissa, exponent, _ := bytes.Cut(text, []byte("e"))
	power, _ := strconv.Atoi(string(exponent))
	d := decimal{point: power + 1}
	d.digits[0] = mantissa[0]
	d.n = 1 + copy(d.digits[1:], bytes.TrimRight(mantissa[2:], "0"))
	return d.appendTo(dst)
}

// binary is the positive number odd × 2^low, in [2^top, 2^(top+1)), of a format
// that keeps precision bits of it.
type binary struct {
	odd                 uint64
	low, top, precision int
}

// decimal is 0.digits × 10^point.
type decimal struct {
	digits [24]byte
	n      int
	point  int
}

func appendFloat(dst []byte, f float64, precision, lowest int) []byte {
	if math.IsNaN(f) {
		return append(dst, "NaN"...)
	}
	if math.Signbit(f) {
		dst, f = append(dst, '-'), -f
	}
	switch {
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case f == 0:
		return append(dst, "0.0"...)
	}
	fraction, exponent := math.Frexp(f)
	mantissa := uint64(fraction * (1 << 53))
	zeros := bits.TrailingZeros64(mantissa)
	x := binary{odd: mantissa >> zeros, low: exponent - 53 + zeros, top: exponent - 1, precision: min(precision, exponent-lowest)}

	var d decimal
	if x.low >= 0 && x.top < 63 {
		d.setInteger(x)
	} else {
		// The JDK's estimate of log10, which may be one too high.
		d.point = 1 + int(math.Floor(float64((2*fraction-1.5)*0.289529654)+0.176091259+float64(float64(x.top)*0.301029995663981)))
		d.setFraction(x)
	}
	return d.appendTo(dst)
}

// setInteger rounds off the digits that lie well below the format's precision.
func (d *decimal) setInteger(x binary) {
	n, unit := x.odd<<x.low, uint64(1)
	if spare := x.top - x.precision - 1; spare > 0 {
		for unit*10 <= 1<<spare {
			unit *= 10
		}
	}
	d.n = len(strconv.AppendUint(d.digits[:0], (n+unit/2)/unit*unit, 10))
	d.point = d.n
	for d.digits[d.n-1] == '0' {
		d.n--
	}
}

// term is factor × 5^fives × 2^twos.
type term struct {
	factor      uint64
	fives, twos int
}

// width is the JDK's bound on the bits of 5^fives × 2^twos.
func (t term) width() int {
	if t.fives == 0 {
		return t.twos
	}
	return int(float64(t.fives)*math.Log2(5)) + 1 + t.twos
}

func (t term) small() int64 {
	n := int64(t.factor) << t.twos
	for range t.fives {
		n *= 5
	}
	return n
}

func (t term) big() *big.Int {
	n := new(big.Int).Exp(big.NewInt(5), big.NewInt(int64(t.fives)), nil)
	return n.Lsh(n.Mul(n, new(big.Int).SetUint64(t.factor)), uint(t.twos))
}

// setFraction is Steele and White's free-format algorithm: it divides rest by
// scale, digit by digit, until what is left lies within the margin of either end.
func (d *decimal) setFraction(x binary) {
	up, down := max(0, 1-d.point), max(0, d.point-1)
	rest := term{x.odd, up, up + x.low}
	scale := term{1, down, down}
	margin := term{1, up, up + x.top - x.precision}
	if x.odd == 1 { // the next number down is half as far
		margin.twos--
	}
	common := min(rest.twos, scale.twos, margin.twos)
	rest.twos, scale.twos, margin.twos = rest.twos-common, scale.twos-common, margin.twos-common

	switch width := max(bits.Len64(x.odd)+rest.width(), term{1, down + 1, scale.twos + 1}.width()); {
	case width < 32:
		divide(d, int32(rest.small()), int32(scale.small()), int32(margin.small()))
	case width < 64:
		divide(d, rest.small(), scale.small(), margin.small())
	default:
		divideBig(d, rest.big(), scale.big(), margin.big())
	}
}

// divide overflows where the JDK does, since that decides some last digits.
func divide[T int32 | int64](d *decimal, rest, scale, margin T) {
	for first := true; ; first = false {
		digit := rest / scale
		rest, margin = rest%scale*10, margin*10
		low, high := rest < margin, rest+margin > scale*10
		if !first && margin <= 0 {
			low, high = true, true
		}
		if d.push(byte(digit), first, low, high, cmp.Compare(rest*2-scale*10, 0)) {
			return
		}
	}
}

func divideBig(d *decimal, rest, scale, margin *big.Int) {
	var digit, sum big.Int
	ten := big.NewInt(10)
	whole := new(big.Int).Mul(scale, ten)
	for first := true; ; first = false {
		digit.QuoRem(rest, scale, rest)
		rest.Mul(rest, ten)
		margin.Mul(margin, ten)
		low, high := rest.Cmp(margin) < 0, sum.Add(rest, margin).Cmp(whole) >= 0
		if d.push(byte(digit.Uint64()), first, low, high, sum.Lsh(rest, 1).Cmp(whole)) {
			return
		}
	}
}

// push adds a digit and reports whether it was the last. Low and high say that
// the digit, or the next higher one, would identify the number; half compares
// the remainder with one half.
func (d *decimal) push(digit byte, first, low, high bool, half int) bool {
	if first && digit == 0 && !high {
		d.point--
	} else {
		d.digits[d.n] = '0' + digit
		d.n++
	}
	if first && (d.point < -2 || d.point > 8) || !low && !high { // an exponent comes after two digits at least
		return false
	}
	if high && (!low || half > 0 || half == 0 && digit%2 == 1) {
		d.roundUp()
	}
	return true
}

func (d *decimal) roundUp() {
	for i := d.n - 1; i >= 0; i-- {
		if d.digits[i] != '9' {
			d.digits[i]++
			return
		}
		d.digits[i] = '0'
	}
	d.digits[0] = '1'
	d.point++
}

func (d *decimal) appendTo(dst []byte) []byte {
	digits := d.digits[:d.n]
	switch {
	case d.point < -2 || d.point > 7:
		dst = append(append(dst, digits[0], '.'), digits[1:]...)
		if d.n == 1 {
			dst = append(dst, '0')
		}
		return strconv.AppendInt(append(dst, 'E'), int64(d.point-1), 10)
	case d.point <= 0:
		return append(append(dst, "0.00"[:2-d.point]...), digits...)
	case d.point >= d.n:
		return append(append(append(dst, digits...), "000000"[:d.point-d.n]...), ".0"...)
	default:
		return append(append(append(dst, digits[:d.point]...), '.'), digits[d.point:]...)
	}
}
