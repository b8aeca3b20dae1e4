package keyfield

import (
	"bytes"
	"cmp"
)

// number is a range under -n. Its value is that of -?digits[.digits] at its
// start, with any number of digits, and else zero.
type number struct {
	first byte // where the range starts, even if it is empty
	text  []byte
}

// compareNumbers orders by value. Between equal values, Java's answer depends on
// how they are spelled and what follows them, and is not always transitive.
func compareNumbers(a, b number) int {
	negativeA, negativeB := a.first == '-', b.first == '-'
	if negativeA {
		a.text = tail(a.text)
	}
	if negativeB {
		b.text = tail(b.text)
	}
	switch {
	case negativeA && negativeB:
		return -compareMagnitudes(a, b)
	case !negativeA && !negativeB:
		return compareMagnitudes(a, b)
	case isZero(a.text) && isZero(b.text):
		return 0
	case negativeA:
		return -1
	}
	return 1
}

func compareMagnitudes(a, b number) int {
	x, y := skipZeros(a.text), skipZeros(b.text)
	for startsWithDigit(x) && len(y) > 0 && x[0] == y[0] {
		x, y = x[1:], y[1:]
	}
	// A number that has ended is represented by its first byte.
	nextA, nextB := a.first, b.first
	if len(x) > 0 {
		nextA = x[0]
	}
	if len(y) > 0 {
		nextB = y[0]
	}
	if nextA == '.' && !startsWithDigit(y) || nextB == '.' && !startsWithDigit(x) {
		return compareFractions(x, y)
	}
	return cmp.Or(cmp.Compare(countDigits(x), countDigits(y)), cmp.Compare(int8(nextA), int8(nextB)))
}

// compareFractions takes what follows two equal whole parts.
func compareFractions(x, y []byte) int {
	switch {
	case len(x) == 0 || len(y) > 0 && x[0] != '.':
		return -sign(tail(y))
	case len(y) == 0 || y[0] != '.':
		return sign(x[1:])
	}
	for len(x) > 0 && len(y) > 0 && x[0] == y[0] {
		x, y = x[1:], y[1:]
	}
	if len(x) == 0 || len(y) == 0 {
		return sign(x) - sign(y)
	}
	digitOrZero := func(b []byte) byte {
		if startsWithDigit(b) {
			return b[0]
		}
		return 0
	}
	return cmp.Compare(digitOrZero(x), digitOrZero(y))
}

// sign returns 1 if the leading digits are not all zeros, and else 0.
func sign(digits []byte) int {
	if startsWithDigit(skipZeros(digits)) {
		return 1
	}
	return 0
}

func isZero(magnitude []byte) bool {
	return sign(bytes.TrimPrefix(skipZeros(magnitude), []byte("."))) == 0
}

func tail(b []byte) []byte          { return b[min(1, len(b)):] }
func startsWithDigit(b []byte) bool { return len(b) > 0 && b[0]-'0' <= 9 }

func skipZeros(b []byte) []byte {
	for len(b) > 0 && b[0] == '0' {
		b = b[1:]
	}
	return b
}

func countDigits(b []byte) (n int) {
	for n < len(b) && b[n]-'0' <= 9 {
		n++
	}
	return n
}

const (
	// A rank is an offset from zeroRank: the length of the whole part, then the
	// first digits.
	zeroRank       = 1 << 63
	rankDigits     = 16
	lengthShift    = 54
	maxWholeDigits = 500
)

var powersOfTen = func() (powers [rankDigits + 1]uint64) {
	powers[0] = 1
	for i := range rankDigits {
		powers[i+1] = 10 * powers[i]
	}
	return powers
}()

// rankNumber returns a number that never contradicts the value. It is complete
// if the text is so plain that Java takes it for equal to all others like it.
func rankNumber(text []byte) (rank uint64, complete bool) {
	unsigned, negative := bytes.CutPrefix(text, []byte("-"))
	rest := skipZeros(unsigned)
	whole, fraction := rest[:countDigits(rest)], []byte(nil)
	padded := len(unsigned)-len(rest) != max(1-len(whole), 0)
	rest = rest[len(whole):]
	if len(rest) > 0 && rest[0] == '.' {
		fraction = rest[1 : 1+countDigits(rest[1:])]
		rest = rest[1+len(fraction):]
	}
	complete = !padded && len(rest) == 0 && len(whole)+len(fraction) <= rankDigits

	left := rankDigits
	if len(whole) < maxWholeDigits {
		for _, digits := range [...][]byte{whole, fraction} {
			for _, c := range digits[:min(len(digits), left)] {
				rank = 10*rank + uint64(c-'0')
				left--
			}
		}
	}
	rank = uint64(min(len(whole), maxWholeDigits))<<lengthShift | rank*powersOfTen[left]
	if negative {
		rank = -rank
	}
	return zeroRank + rank, complete
}
