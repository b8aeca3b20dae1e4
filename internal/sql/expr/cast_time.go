package expr

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/literal"
	"github.com/tezling/tezling/internal/sql/jtime"
)

var (
	dateType      = columnar.Type{Kind: columnar.Date}
	timestampType = columnar.Type{Kind: columnar.Timestamp}

	castToDateForms      = forms(casting(dates, points|texts), casting(dates, instants).inLocalZone())
	castToTimestampForms = forms(
		casting(timestamps, points|texts|floats|doubles|decimals),
		casting(timestamps, booleans|integers).needs("hive.int.timestamp.conversion.in.seconds=false"),
		casting(timestamps, instants).inLocalZone())

	one = decimal.From(1)
)

// midnight is a date that is cast to a timestamp.
type midnight struct {
	Expr
	date operand
}

// toTimestamp takes an integer for milliseconds, and other numbers for seconds.
func (c compiler) toTimestamp(x operand) operand {
	switch {
	case texts.Has(x.Kind):
		return c.derive(timestampType, unary(stringSlot, wideSlot, c.parseTimestamp), x)
	case x.Kind == columnar.Decimal:
		return c.derive(timestampType, unary(wideSlot, wideSlot, decimalToTimestamp(x.Scale)), x)
	case x.Kind.Layout() == columnar.InFloats:
		return c.derive(timestampType, unary(floatSlot, wideSlot, c.doubleToTimestamp), x)
	case x.Kind.IsInteger(), x.Kind == columnar.Boolean:
		body := func(millis int64) (decimal.Int128, bool) { return decimal.Mul64(millis, int64(time.Millisecond)), true }
		return c.derive(timestampType, unary(intSlot, wideSlot, body), x)
	}
	wide := unary(intSlot, wideSlot, func(days int64) (decimal.Int128, bool) { return literal.JoinDays(days, 0), true })
	cast := c.derive(timestampType, multiplyingBy(literal.NanosPerDay, wide), x)
	cast.Expr = midnight{cast.Expr, x}
	return cast
}

func dayOfTimestamp(nanos decimal.Int128) (int64, bool) {
	days, _ := literal.SplitDays(nanos)
	return days, true
}

// dateOfTimestamp wraps around, since Hive holds a date in an int.
func dateOfTimestamp(nanos decimal.Int128) (int64, bool) {
	days, _ := dayOfTimestamp(nanos)
	return int64(int32(days)), true
}

func (c compiler) toDate(from columnar.Kind) kernel {
	switch {
	case from == columnar.Timestamp:
		return unary(wideSlot, intSlot, dateOfTimestamp)
	case c.Vectorized:
		return unary(stringSlot, intSlot, literal.ParseDate)
	}
	return unary(stringSlot, intSlot, func(text string) (int64, bool) {
		if len(text) == len(time.DateOnly) && text[4] == '-' {
			return literal.ParseDate(text)
		}
		nanos, ok := c.parseTimestamp(text)
		days, _ := literal.SplitDays(nanos)
		return days, ok
	})
}

// asPlainDate converts to a date as the functions do that read no time of day in a text.
func (c compiler) asPlainDate(x operand) operand {
	c.Vectorized = true
	return c.convert(x, dateType)
}

var (
	zonedTime = regexp.MustCompile(`^((?:\d{4}|\+\d{5,9}|-\d{4,9})-\d\d-\d\d)( \d\d:\d\d:\d\d(?:\.\d{1,9})?)? ?` +
		`(Z|(?:UTC|GMT|UT)?[+-]\d\d?:\d\d(?::\d\d)?|[A-Z][\w/+-]*)?$`)
	timeAlone     = regexp.MustCompile(`^\d\d:\d\d(?::\d\d(?:\.\d{0,9})?)?$`)
	oneDigitHours = regexp.MustCompile(`[+-](\d):\d\d`)
)

// parseTimestamp tries what Hive tries: a timestamp, one with a zone that is then dropped, a time of
// today, and a date with anything after it.
func (c compiler) parseTimestamp(text string) (decimal.Int128, bool) {
	text = withNineDecimals(javalang.Trim(text))
	if len(text) < 3*len(time.DateOnly) && unitsOf(text) == int64(len(time.DateOnly)) {
		days, ok := literal.ParseDate(text)
		return literal.JoinDays(days, 0), ok
	}
	nanos, ok := literal.ParseTimestamp(text)
	if !ok && len(text) > len(time.DateOnly) {
		nanos, ok = parseZonedTime(text)
	}
	if !ok && len(text) > 2 && text[2] == ':' && timeAlone.MatchString(text) {
		zone, _ := jtime.LoadZone(c.JVMZone)
		now := time.Now().Unix()
		nanos, ok = literal.ParseTimestamp(time.Unix(now+zone.Offset(now), 0).UTC().Format("2006-01-02T") + text)
	}
	if ok {
		return nanos, true
	}
	days, ok := literal.ParseDate(text)
	return literal.JoinDays(days, 0), ok
}

// withNineDecimals cuts what follows the first point, up to a second space or a plus.
func withNineDecimals(text string) string {
	point := strings.IndexByte(text, '.')
	if point < 0 || len(text)-point <= 10 {
		return text
	}
	end := len(text)
	if _, after, found := strings.Cut(text, " "); found {
		if at := strings.IndexByte(after, ' '); at >= 0 {
			end += at - len(after)
		} else if at := strings.IndexByte(after, '+'); at >= 0 {
			end += at - len(after)
		}
	}
	if end-point <= 10 {
		return text
	}
	return text[:point+10] + text[end:]
}

// parseZonedTime returns the local time, which moves on if the zone's clock skips it.
func parseZonedTime(text string) (decimal.Int128, bool) {
	nanos, id, ok := splitZonedTime(text)
	if !ok || id == "" {
		return nanos, false
	}
	zone, _ := jtime.LoadZone(id)
	return localOf(&zone, instantOf(&zone, nanos)), true
}

// splitZonedTime returns a local time, and the id of its zone if it has one.
func splitZonedTime(text string) (nanos decimal.Int128, id string, ok bool) {
	if at := oneDigitHours.FindStringSubmatchIndex(text); at != nil {
		text = text[:at[2]] + "0" + text[at[2]:]
	}
	parts := zonedTime.FindStringSubmatch(text)
	if parts == nil {
		return nanos, "", false
	}
	nanos, ok = resolveSmartly(parts[1], cmp.Or(parts[2], " 00:00:00"))
	return nanos, parts[3], ok && (parts[3] == "" || jtime.IsZoneID(parts[3]))
}

// resolveSmartly does what java.time does by default: a day up to 31 is cut to its month, and 24:00 is the next midnight.
func resolveSmartly(date, clock string) (decimal.Int128, bool) {
	year, _ := strconv.Atoi(date[:len(date)-6]) // the pattern admits only numbers
	month, _ := strconv.Atoi(date[len(date)-5 : len(date)-3])
	day, _ := strconv.Atoi(date[len(date)-2:])
	lastDay := time.Date(year, time.Month(month)+1, 0, 0, 0, 0, 0, time.UTC)
	days := lastDay.Unix()/secondsPerDay - int64(max(lastDay.Day()-day, 0))
	if strings.HasPrefix(clock, " 24") && strings.Trim(clock[3:], "0:.") == "" {
		days, clock = days+1, " 00:00:00"
	}
	ofDay, ok := literal.ParseTimestamp("1970-01-01" + clock)
	return literal.JoinDays(days, time.Duration(ofDay.Lo)), ok && 1 <= month && month <= 12 && 1 <= day && day <= 31
}

const secondsPerDay = 24 * 60 * 60
