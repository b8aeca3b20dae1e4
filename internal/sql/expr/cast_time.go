package expr

import (
	"regexp"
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

	castToDateForms      = forms(casting(dates, points|texts))
	castToTimestampForms = forms(casting(timestamps, points|texts))

	one = decimal.From(1)
)

// midnight is a date that is cast to a timestamp.
type midnight struct {
	Expr
	date operand
}

// toTimestamp takes an integer for milliseconds.
func (c compiler) toTimestamp(x operand) operand {
	switch {
	case texts.Has(x.Kind):
		return c.derive(timestampType, unary(stringSlot, wideSlot, c.parseTimestamp), x)
	case x.Kind.IsInteger():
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

func (c compiler) toDate(from columnar.Kind) kernel {
	switch {
	case from == columnar.Timestamp:
		return unary(wideSlot, intSlot, dayOfTimestamp)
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
		`(Z|(?:UTC|GMT|UT)?[+-]\d\d?:\d\d(?::\d\d)?|[A-Z][\w/+-]*)$`)
	timeAlone     = regexp.MustCompile(`^\d\d:\d\d(?::\d\d(?:\.\d{0,9})?)?$`)
	oneDigitHours = regexp.MustCompile(`[+-](\d):`)
)

// parseTimestamp tries what Hive tries: a timestamp, one with a zone that is then dropped, a time of
// today, and a date with anything after it.
func (c compiler) parseTimestamp(text string) (decimal.Int128, bool) {
	text = withNineDecimals(columnar.Borrow(javalang.Trim(columnar.Bytes(text))))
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
	parts := zonedTime.FindStringSubmatch(text)
	if parts == nil {
		return decimal.Int128{}, false
	}
	clock, id := parts[2], parts[3]
	if at := oneDigitHours.FindStringSubmatchIndex(id); at != nil {
		id = id[:at[2]] + "0" + id[at[2]:]
	}
	if clock == "" {
		clock = " 00:00:00"
	}
	nanos, ok := literal.ParseTimestamp(strings.TrimPrefix(parts[1], "+") + clock)
	if !ok || !jtime.IsZoneID(id) {
		return nanos, false
	}
	zone, _ := jtime.LoadZone(id)
	local, fraction := splitSeconds(nanos)
	instant := zone.Instant(local)
	return joinSeconds(instant+zone.Offset(instant), fraction), true
}

const secondsPerDay = 24 * 60 * 60

func splitSeconds(nanos decimal.Int128) (seconds, fraction int64) {
	days, clock := literal.SplitDays(nanos)
	return days*secondsPerDay + int64(clock/time.Second), int64(clock % time.Second)
}

func joinSeconds(seconds, fraction int64) decimal.Int128 {
	nanos, _ := decimal.Mul64(seconds, int64(time.Second)).Add(decimal.From(fraction))
	return nanos
}
