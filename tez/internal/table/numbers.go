package table

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"

	"github.com/tezling/tezling/internal/columnar"
)

// numbers reads them as people and spreadsheets write them, and refuses one that has two readings.
type numbers struct {
	mark        byte // 0 if it is not known
	commaLikely bool // so 1.234 may have a mark between thousands
	guessed     bool // such a number was taken to have decimals
	ascii       []byte
	plain       []byte
}

// gap stands for the spaces and apostrophes that part thousands.
const gap = ' '

// appendASCII writes the digits and signs of other scripts as ASCII's.
func appendASCII(dst []byte, text string) []byte {
	for _, r := range text {
		switch {
		case r < 0x80:
		case unicode.IsDigit(r):
			zero := r // each script's digits lie in a row of ten, and rows may adjoin
			for unicode.IsDigit(zero - 1) {
				zero--
			}
			r = '0' + (r-zero)%10
		case '！' <= r && r <= '～':
			r -= '！' - '!'
		case r == '−':
			r = '-'
		case r == '٫':
			r = '.'
		case unicode.IsSpace(r), r == '’', r == '٬':
			r = gap
		}
		dst = append(dst, string(r)...)
	}
	return dst
}

func isDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

func notANumber(cell string) error { return fmt.Errorf("%.60q is not a number", cell) }

// normalize returns a number as [strconv.ParseFloat] takes it. The text is borrowed until the next call.
func (n *numbers) normalize(cell string, forInteger bool) (string, error) {
	n.ascii, n.plain = appendASCII(n.ascii[:0], cell), n.plain[:0]
	for i := bytes.IndexByte(n.ascii, '\''); i >= 0; i = bytes.IndexByte(n.ascii, '\'') {
		n.ascii[i] = gap
	}
	digits, exponent := columnar.Borrow(n.ascii), ""
	if digits != "" && (digits[0] == '-' || digits[0] == '+') {
		n.plain, digits = append(n.plain, digits[0]), digits[1:]
	}
	if i := strings.IndexAny(digits, "eE"); i >= 0 {
		digits, exponent = digits[:i], digits[i:]
	}
	mark, open := n.markOf(digits, exponent != "")
	if open && (mark == ',' || forInteger || n.commaLikely) {
		return "", fmt.Errorf("%q is ambiguous, since its mark may part thousands or decimals; set the option tez.DecimalMark", cell)
	}
	whole, fraction := digits, ""
	if i := strings.IndexByte(digits, mark); i >= 0 {
		whole, fraction = digits[:i], digits[i+1:]
	}
	if whole == "" && fraction == "" || !n.appendWhole(whole) || !isDigits(fraction) || !isExponent(exponent) {
		return "", notANumber(cell)
	}
	n.guessed, n.commaLikely = n.guessed || open, n.commaLikely || mark == ',' && n.mark == 0
	if n.guessed && n.commaLikely {
		return "", refusef("%q has a decimal comma, so earlier numbers such as 1.234 are ambiguous; set the option tez.DecimalMark", cell)
	}
	if fraction != "" {
		n.plain = append(append(n.plain, '.'), fraction...)
	}
	n.plain = append(n.plain, exponent...)
	return columnar.Borrow(n.plain), nil
}

func isExponent(text string) bool {
	if text == "" {
		return true
	}
	power := strings.TrimLeft(text[1:], "+-")
	return power != "" && len(text)-len(power) <= 2 && isDigits(power)
}

// markOf returns the decimal mark that a number has or would have. It is open if it could also part thousands.
func (n *numbers) markOf(digits string, hasExponent bool) (mark byte, open bool) {
	last := strings.LastIndexAny(digits, ".,")
	switch {
	case n.mark != 0:
		return n.mark, false
	case last < 0:
		return '.', false
	case strings.IndexByte(digits, digits[last]) < last: // only a mark between thousands repeats
		return '.' + ',' - digits[last], false
	}
	before, after := digits[:last], digits[last+1:]
	looksGrouped := len(after) == 3 && isDigits(after) && 1 <= len(before) && len(before) <= 3 && isDigits(before) && before[0] != '0'
	return digits[last], looksGrouped && !hasExponent
}

// appendWhole drops the marks between thousands. Inner groups may have two digits, as in India.
func (n *numbers) appendWhole(whole string) bool {
	i := strings.IndexAny(whole, "., ")
	if i < 0 {
		n.plain = append(n.plain, whole...)
		return isDigits(whole)
	}
	if i == 0 || i > 3 || whole[0] == '0' {
		return false
	}
	size := 0
	for group := range strings.SplitSeq(whole, whole[i:i+1]) {
		if !isDigits(group) || size > 0 && len(group) != 2 && len(group) != 3 {
			return false
		}
		n.plain, size = append(n.plain, group...), len(group)
	}
	return size == 3
}
