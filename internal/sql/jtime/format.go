package jtime

import (
	"regexp"
	"strings"
	"time"

	"github.com/tezling/tezling/internal/columnar/literal"
)

const (
	plainText = `[^A-Za-z'\[\]{}#]|'[^']*'`

	// FormatSyntax matches the patterns that may have a twin for printing. It means the same in Java and in Go.
	FormatSyntax = `(?:[yuYMLdDEQwHhkKmsSaXxZ]|` + plainText + `)*`
	// ParseSyntax is [FormatSyntax] for reading.
	ParseSyntax = `(?:[yuMdHhmsSa]|` + plainText + `)*`
)

var (
	formatSyntax = regexp.MustCompile(`^` + FormatSyntax + `$`)
	quoted       = regexp.MustCompile(`^(?:'[^']*')+`)
	// mostLetters says how often a letter may be repeated, if not twice.
	mostLetters = map[byte]int{'y': 4, 'u': 4, 'Y': 4, 'M': 4, 'L': 2, 'D': 3, 'E': 4, 'S': 9, 'a': 1, 'X': 3, 'x': 3, 'Z': 3}
)

// Pattern is a DateTimeFormatter.
type Pattern []field

// field is a run of one letter, or else a text.
type field struct {
	letter byte
	width  int
	text   string
}

// Compile prepares a pattern for printing, and reports whether it has a twin.
func Compile(pattern string) (p Pattern, ok bool) {
	if !formatSyntax.MatchString(pattern) {
		return nil, false
	}
	for pattern != "" {
		f, size := nextField(pattern)
		most, listed := mostLetters[f.letter]
		if !listed {
			most = 2
		}
		if f.width > most {
			return nil, false
		}
		p, pattern = append(p, f), pattern[size:]
	}
	return p, true
}

func nextField(pattern string) (_ field, size int) {
	first := pattern[0]
	switch {
	case first == '\'':
		text := quoted.FindString(pattern)
		if text == "''" {
			return field{text: "'"}, len(text)
		}
		return field{text: strings.ReplaceAll(text[1:len(text)-1], "''", "'")}, len(text)
	case first|0x20 < 'a' || first|0x20 > 'z':
		return field{text: pattern[:1]}, 1
	}
	size = len(pattern) - len(strings.TrimLeft(pattern, pattern[:1]))
	return field{letter: first, width: size}, size
}

// Append appends a local time, of a clock that is offset seconds ahead of UTC.
func (p Pattern) Append(dst []byte, local int64, nanos int, offset int64) []byte {
	t := time.Unix(local, int64(nanos)).UTC()
	for _, f := range p {
		switch f.letter {
		case 0:
			dst = append(dst, f.text...)
		case 'y', 'u', 'Y':
			dst = appendYear(dst, numberOf(t, f.letter), f.width)
		case 'E':
			dst = appendName(dst, t.Weekday().String(), f.width)
		case 'a':
			dst = append(dst, "AP"[t.Hour()/12], 'M')
		case 'S':
			dst = literal.AppendPadded(dst, nanos, 9)[:len(dst)+f.width]
		case 'X', 'x', 'Z':
			dst = f.appendOffset(dst, int(offset))
		default:
			if f.letter == 'M' && f.width > 2 {
				dst = appendName(dst, t.Month().String(), f.width)
			} else {
				dst = literal.AppendPadded(dst, numberOf(t, f.letter), f.width)
			}
		}
	}
	return dst
}

func numberOf(t time.Time, letter byte) int {
	switch letter {
	case 'y':
		return max(t.Year(), 1-t.Year())
	case 'u':
		return t.Year()
	case 'Y':
		return endOfWeek(t).Year()
	case 'w':
		return (endOfWeek(t).YearDay()-1)/7 + 1
	case 'Q':
		return (int(t.Month()) + 2) / 3
	case 'M', 'L':
		return int(t.Month())
	case 'd':
		return t.Day()
	case 'D':
		return t.YearDay()
	case 'H':
		return t.Hour()
	case 'k':
		return (t.Hour()+23)%24 + 1
	case 'K':
		return t.Hour() % 12
	case 'h':
		return (t.Hour()+11)%12 + 1
	case 'm':
		return t.Minute()
	}
	return t.Second()
}

// endOfWeek returns the Saturday that decides which year a week belongs to.
func endOfWeek(t time.Time) time.Time { return t.AddDate(0, 0, int(time.Saturday-t.Weekday())) }

func appendYear(dst []byte, year, width int) []byte {
	switch {
	case width == 2:
		year %= 100
	case year < 0:
		dst = append(dst, '-')
	case year > 9999 && width == 4:
		dst = append(dst, '+')
	}
	return literal.AppendPadded(dst, max(year, -year), width)
}

func appendName(dst []byte, name string, width int) []byte {
	if width < 4 {
		name = name[:3]
	}
	return append(dst, name...)
}

func (f field) appendOffset(dst []byte, seconds int) []byte {
	minutes := max(seconds, -seconds) / 60
	switch {
	case minutes == 0 && f.letter == 'X':
		return append(dst, 'Z')
	case seconds <= -60:
		dst = append(dst, '-')
	default:
		dst = append(dst, '+')
	}
	dst = literal.AppendPadded(dst, minutes/60, 2)
	switch {
	case f.letter == 'Z':
	case f.width == 1 && minutes%60 == 0:
		return dst
	case f.width == 3:
		dst = append(dst, ':')
	}
	return literal.AppendPadded(dst, minutes%60, 2)
}
