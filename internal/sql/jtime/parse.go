package jtime

import (
	"regexp"
	"strings"
	"time"
	"unicode/utf8"
)

var parseSyntax = regexp.MustCompile(`^` + ParseSyntax + `$`)

// Parser reads times as a DateTimeFormatter does that ignores case and resolves smartly.
type Parser struct{ fields Pattern }

// CompileParser prepares a pattern for reading, and reports whether it has a twin. Each field
// may be there once, and only a year may vary in its width if other digits touch it.
func CompileParser(pattern string) (Parser, bool) {
	fields, ok := Compile(pattern)
	ok = ok && parseSyntax.MatchString(pattern)
	seen := map[byte]bool{}
	for i, f := range fields {
		if f.letter == 0 {
			ok = ok && !strings.ContainsFunc(f.text, func(r rune) bool { return '0' <= r && r <= '9' })
			continue
		}
		touches := i > 0 && fields[i-1].isNumber() || i+1 < len(fields) && fields[i+1].isNumber()
		varies := f.isNumber() && f.width == 1 && f.letter != 'S'
		oddYear := f.slot() == 'y' && (f.width%2 != 0 || f.width == 4 && i > 0 && fields[i-1].isNumber() && i+1 < len(fields) && fields[i+1].isNumber())
		ok = ok && !seen[f.slot()] && !oddYear && (!varies || !touches)
		seen[f.slot()] = true
	}
	// Java does not look at the ranges of a time that lacks a field in its middle.
	hasGap := !seen['m'] && seen['s'] || !seen['s'] && seen['S']
	return Parser{fields}, ok && !hasGap && (!seen['a'] || strings.Contains(pattern, "h") && !strings.Contains(pattern, "H"))
}

func (f field) isNumber() bool {
	return f.letter != 0 && f.letter != 'a' && (f.letter != 'M' || f.width < 3)
}

// slot is the letter under which a field's value is kept.
func (f field) slot() byte {
	switch f.letter {
	case 'u':
		return 'y'
	case 'h':
		return 'H'
	}
	return f.letter
}

const slots = "yMdHmsSa"

// reading is what a text has for each of the slots.
type reading struct {
	values     [len(slots)]int
	has        [len(slots)]bool
	twelveHour bool
}

// Parse returns the local time in a text. If that has a date but no whole time of day, it is midnight.
func (p Parser) Parse(text string) (local int64, ok bool) {
	var r reading
	for i, f := range p.fields {
		value := 0
		switch {
		case f.letter == 0:
			text, ok = cutFolded(text, f.text)
		case f.isNumber():
			value, text, ok = f.number(text, p.fields[i+1:])
		default:
			value, text, ok = f.name(text)
		}
		if !ok || f.letter == 'y' && value < 1 {
			return 0, false
		}
		if slot := strings.IndexByte(slots, f.slot()); slot >= 0 {
			r.values[slot], r.has[slot] = value, true
		}
		r.twelveHour = r.twelveHour || f.letter == 'h'
	}
	local, ok = r.resolve()
	return local, ok && text == ""
}

func cutFolded(text, prefix string) (rest string, found bool) {
	if len(text) < len(prefix) || prefix[0] >= utf8.RuneSelf {
		return strings.CutPrefix(text, prefix)
	}
	return text[len(prefix):], strings.EqualFold(text[:len(prefix)], prefix)
}

func (f field) name(text string) (value int, rest string, ok bool) {
	if f.letter == 'a' {
		rest, ok = cutFolded(text, "AM")
		if !ok {
			value = 1
			rest, ok = cutFolded(text, "PM")
		}
		return value, rest, ok
	}
	for value < 12 && !ok {
		value++
		name := time.Month(value).String()
		if f.width == 3 {
			name = name[:3]
		}
		rest, ok = cutFolded(text, name)
	}
	return value, rest, ok
}

// number leaves the digits that the fields after it need.
func (f field) number(text string, after Pattern) (value int, rest string, ok bool) {
	least, most, sign := f.width, f.width, byte(0)
	isLongYear := f.slot() == 'y' && f.width == 4
	if isLongYear && text != "" && (text[0] == '+' || text[0] == '-') {
		sign, text = text[0], text[1:]
	}
	digits := len(text) - len(strings.TrimLeft(text, "0123456789"))
	if isLongYear || f.width == 1 && f.letter != 'S' {
		most = 19
		for i := 0; i < len(after) && after[i].isNumber(); i++ {
			digits -= after[i].width
		}
	}
	digits = min(digits, most)
	if digits < least || isLongYear && sign != '-' && (digits > least) != (sign == '+') {
		return 0, "", false
	}
	const tooLarge = 1_000_000_000
	for _, digit := range text[:digits] {
		value = min(value*10+int(digit-'0'), tooLarge)
	}
	if sign == '-' {
		return -value, text[digits:], value != 0 && value < tooLarge
	}
	if f.slot() == 'y' && f.width == 2 {
		value += 2000
	}
	return value, text[digits:], value < tooLarge
}

func (r *reading) resolve() (local int64, ok bool) {
	const year, month, day, hour, minute, second, fraction, half = 0, 1, 2, 3, 4, 5, 6, 7
	v, has := r.values, r.has
	if !has[year] || v[month] < 1 || v[month] > 12 || v[day] < 1 || v[day] > 31 {
		return 0, false
	}
	if r.twelveHour && v[hour] > 12 || v[minute] > 59 || v[second] > 59 {
		return 0, false
	}
	lastDay := time.Date(v[year], time.Month(v[month]+1), 0, 0, 0, 0, 0, time.UTC)
	local = lastDay.Unix() - int64(max(lastDay.Day()-v[day], 0))*secondsPerDay
	if !has[hour] || r.twelveHour && !has[half] {
		return local, true
	}
	if r.twelveHour {
		v[hour] = v[hour]%12 + 12*v[half]
	}
	clock := (v[hour]*60+v[minute])*60 + v[second]
	return local + int64(clock), clock < secondsPerDay || clock == secondsPerDay && v[fraction] == 0
}
