package table

import (
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
	"unsafe"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/literal"
)

// cells turns texts into values: those of CSV, the strings of JSON and the names of directories.
type cells struct {
	numbers
	dates
}

func newCells(spec Spec) *cells {
	return &cells{numbers{mark: byte(spec.DecimalMark), commaLikely: spec.Separator == ';'}, dates{layout: spec.DateLayout}}
}

func isOneOf(cell string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(cell, word) })
}

var errNotUTF8 = errors.New("the text is not UTF-8; save the file as UTF-8")

// set stores a cell. An empty one is NULL, and so are the usual words for that where no text is wanted.
func (c *cells) set(s *shape, p unsafe.Pointer, cell string) error {
	isText := s.sql.Kind == columnar.String
	if !isText {
		cell = trim(cell)
	}
	if cell == "" || !isText && s.sql.Kind != columnar.Binary && cell[0] > '9' && isOneOf(cell, `\N`, "null", "NA", "N/A") {
		return s.setNull()
	}
	if !utf8.ValidString(cell) {
		return errNotUTF8
	}
	s, p = s.follow(p)
	switch {
	case isText:
		s.setText(p, cell)
	case s.form == boolean:
		*(*bool)(p) = isOneOf(cell, "true", "t", "1", "yes", "y")
		if !*(*bool)(p) && !isOneOf(cell, "false", "f", "0", "no", "n") {
			return fmt.Errorf("%.60q is neither true nor false", cell)
		}
	case s.form == instant:
		t, err := c.parse(cell, s.sql.Kind == columnar.Date)
		*(*time.Time)(p) = t
		return err
	case s.form == binary:
		content, err := base64.StdEncoding.DecodeString(cell)
		if err != nil {
			return fmt.Errorf("%.60q is not Base64; for text, use a string or a tez.Text", cell)
		}
		*(*[]byte)(p) = content
	case s.sql.Kind.IsNested():
		return fmt.Errorf("a text cannot be read into a %v", s.goType)
	default:
		return c.setNumber(s, p, cell)
	}
	return nil
}

func (c *cells) setNumber(s *shape, p unsafe.Pointer, cell string) error {
	isInteger := s.form == signed || s.form == unsigned
	if isInteger && isDigits(strings.TrimPrefix(cell, "-")) || s.form == float && isOneOf(strings.TrimLeft(cell, "+-"), "NaN", "Inf", "Infinity") {
		return s.setPlainNumber(p, cell)
	}
	plain, err := c.normalize(cell, isInteger)
	if err != nil {
		return err
	}
	if digits, power, ok := cutExponent(plain); ok && isInteger {
		if _, fraction, _ := strings.Cut(digits, "."); fraction != "" && len(fraction) < power {
			return fmt.Errorf("%.60q may have lost digits in a spreadsheet; write the number out", cell)
		}
	}
	return s.setPlainNumber(p, plain)
}

func cutExponent(plain string) (digits string, power int, ok bool) {
	i := strings.IndexAny(plain, "eE")
	if i < 0 {
		return plain, 0, false
	}
	power, _ = strconv.Atoi(plain[i+1:]) // one that is out of range is the largest
	return plain[:i], power, true
}

// setPlainNumber takes a number as JSON or Go write it.
func (s *shape) setPlainNumber(p unsafe.Pointer, plain string) error {
	switch s.form {
	case ownText, borrowedText:
		s.setText(p, plain)
		return nil
	case float:
		x, err := strconv.ParseFloat(plain, int(8*s.size))
		s.setFloat(p, x)
		return s.numberError(plain, err)
	}
	whole, err := wholeNumber(plain)
	if err != nil {
		return err
	}
	if s.form == unsigned && s.size == 8 && !strings.HasPrefix(whole, "-") {
		n, err := strconv.ParseUint(strings.TrimPrefix(whole, "+"), 10, 64)
		s.setBits(p, n)
		return s.numberError(plain, err)
	}
	n, err := strconv.ParseInt(whole, 10, 64)
	if err != nil {
		return s.numberError(plain, err)
	}
	return s.setInt(p, n)
}

func (s *shape) numberError(plain string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, strconv.ErrRange):
		return s.outOfRange(plain)
	}
	return notANumber(plain)
}

// wholeNumber writes a number with no fraction or exponent.
func wholeNumber(plain string) (string, error) {
	digits, power, hasExponent := cutExponent(plain)
	whole, fraction, _ := strings.Cut(digits, ".")
	if hasExponent {
		const mostDigits = 40 // beyond any integer, so a larger power changes nothing
		sign := whole[:len(whole)-len(strings.TrimLeft(whole, "+-"))]
		zeros := strings.Repeat("0", mostDigits)
		all := zeros + whole[len(sign):] + fraction + zeros
		point := min(max(mostDigits+len(whole)-len(sign)+max(min(power, len(all)), -len(all)), 1), len(all))
		whole, fraction = sign+all[:point], all[point:]
	}
	if strings.Trim(fraction, "0") != "" {
		return "", fmt.Errorf("%.60s is not a whole number", plain)
	}
	if fraction != "" && strings.Trim(whole, "+-") == "" {
		return "0", nil
	}
	return whole, nil
}

// timeOf returns a timestamp, which has no zone, as that time in UTC.
func timeOf(v *columnar.Vector, row columnar.Row) time.Time {
	const secondsPerDay = 24 * 60 * 60
	if v.Type.Kind == columnar.Date {
		return time.Unix(v.Ints[row]*secondsPerDay, 0).UTC()
	}
	days, clock := literal.SplitDays(v.Int128(row))
	return time.Unix(days*secondsPerDay, int64(clock)).UTC()
}
