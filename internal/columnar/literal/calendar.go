package literal

import (
	"strings"
	"time"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

const (
	secondsPerDay = 24 * 60 * 60
	// NanosPerDay is the length of every day, since timestamps have no zone.
	NanosPerDay = secondsPerDay * int64(time.Second)
)

// Civil returns the date that lies some days after 1970-01-01.
func Civil(days int64) (year int, month time.Month, day int) {
	return time.Unix(days*secondsPerDay, 0).UTC().Date()
}

// Days is the inverse of [Civil]. A month or a day out of range carries over.
func Days(year int, month time.Month, day int) int64 {
	if year < 1 || month < time.January || month > time.December {
		return time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay
	}
	// In years that start in March, the leap day comes last, and every five months have 153 days.
	const march0000 = -719468
	years, months := uint64(year), uint64(month)-3
	if month < time.March {
		years, months = years-1, months+12
	}
	return march0000 + int64(years*365+years/4-years/100+years/400+(153*months+2)/5) + int64(day) - 1
}

// SplitDays returns a timestamp's date and time of day.
func SplitDays(nanos decimal.Int128) (days int64, clock time.Duration) {
	whole, rest := nanos.QuoRem(uint64(NanosPerDay))
	if nanos.Hi < 0 && rest != 0 {
		return int64(whole.Lo) - 1, time.Duration(NanosPerDay - int64(rest))
	}
	return int64(whole.Lo), time.Duration(rest)
}

// JoinDays is the inverse of [SplitDays].
func JoinDays(days int64, clock time.Duration) decimal.Int128 {
	nanos, _ := decimal.Mul64(days, NanosPerDay).Add(decimal.From(int64(clock)))
	return nanos
}

// cursor reads the parts of a date or a time. After a mistake, what it returns has no meaning.
type cursor struct {
	rest string
	bad  bool
}

func trimmed(text string) cursor {
	return cursor{rest: javalang.Trim(text)}
}

func (c *cursor) skip(b byte) bool {
	found := c.rest != "" && c.rest[0] == b
	if found {
		c.rest = c.rest[1:]
	}
	return found
}

func (c *cursor) need(b byte) {
	found := c.skip(b)
	c.bad = c.bad || !found
}

func (c *cursor) atDigit() bool { return c.rest != "" && isDigit(c.rest[0]) }

// number reads from least to most digits.
func (c *cursor) number(least, most int) (n int) {
	count := 0
	for ; count < most && c.atDigit(); count++ {
		n = n*10 + int(c.rest[0]-'0')
		c.rest = c.rest[1:]
	}
	c.bad = c.bad || count < least
	return n
}

// date reads a year of at most so many digits, and a month and a day of at least width digits.
func (c *cursor) date(yearDigits, width int) int64 {
	negative := c.skip('-')
	year := c.number(1, yearDigits)
	c.need('-')
	month := time.Month(c.number(width, 2))
	c.need('-')
	day := c.number(width, 2)
	c.bad = c.bad || negative && year == 0 || year > 999_999_999 || month < 1 || month > 12 || day < 1
	if negative {
		year = -year
	}
	days := Days(year, month, day)
	c.bad = c.bad || day > 28 && days >= Days(year, month+1, 1)
	return days
}

// clock reads the time of day. The ISO form has parts of two digits, and needs no seconds.
func (c *cursor) clock(iso bool) time.Duration {
	width, leastFraction := 1, 1
	if iso {
		width, leastFraction = 2, 0
	}
	hour := c.number(width, 2)
	c.need(':')
	minute := c.number(width, 2)
	var second, nanos int
	if !iso || c.rest != "" {
		c.need(':')
		second = c.number(width, 2)
	}
	if c.skip('.') {
		before := len(c.rest)
		nanos = c.number(leastFraction, 9)
		nanos *= int(decimal.Pow10[9-before+len(c.rest)].Lo)
	}
	c.bad = c.bad || hour > 23 || minute > 59 || second > 59
	return time.Duration((hour*60+minute)*60+second)*time.Second + time.Duration(nanos)
}

// ParseDate is Hive's Date.valueOf, which ignores what follows the day unless that is a digit.
func ParseDate(text string) (days int64, ok bool) {
	days, ok = parseUsualDate(text)
	if ok {
		return days, true
	}
	c := trimmed(text)
	days = c.date(4, 1)
	return days, !c.bad && !c.atDigit()
}

// parseUsualDate reads YYYY-MM-DD, and leaves February 29 and all that is odd to its caller.
func parseUsualDate(text string) (days int64, ok bool) {
	if len(text) != len(time.DateOnly) || text[4] != '-' || text[7] != '-' {
		return 0, false
	}
	century, year, month, day := twoDigits(text), twoDigits(text[2:]), twoDigits(text[5:]), twoDigits(text[8:])
	if century|year < 0 || month < 1 || month > 12 || day < 1 || day > monthLengths[month-1] {
		return 0, false
	}
	return Days(century*100+year, time.Month(month), day), true
}

var monthLengths = [...]int{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

// twoDigits returns -1 unless a text starts with two digits.
func twoDigits(text string) int {
	if !isDigit(text[0]) || !isDigit(text[1]) {
		return -1
	}
	return int(text[0]-'0')*10 + int(text[1]-'0')
}

// ParseTimestamp is Hive's Timestamp.valueOf, which needs a time of day and takes no zone.
func ParseTimestamp(text string) (nanos decimal.Int128, ok bool) {
	c := trimmed(text)
	iso := strings.ContainsAny(text, "Tt")
	var days int64
	if iso {
		c.isoYear()
		days = c.date(10, 2)
		found := c.skip('T') || c.skip('t')
		c.bad = c.bad || !found
	} else {
		days = c.date(10, 1)
		c.need(' ')
	}
	clock := c.clock(iso)
	return JoinDays(days, clock), !c.bad && c.rest == ""
}

// isoYear checks that the year has four digits, or a sign and more. It skips only a plus.
func (c *cursor) isoYear() {
	plus := c.skip('+')
	unsigned, minus := strings.CutPrefix(c.rest, "-")
	digits := strings.IndexByte(unsigned, '-')
	c.bad = digits < 4 || plus && (minus || digits == 4) || !plus && !minus && digits > 4
}
