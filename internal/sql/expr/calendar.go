package expr

import (
	"strings"
	"time"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/literal"
)

func yearOf(days int64) int64 {
	year, _, _ := literal.Civil(days)
	return int64(literal.YearOfEra(year))
}

func monthOf(days int64) int64 {
	_, month, _ := literal.Civil(days)
	return int64(month)
}

func dayOf(days int64) int64 {
	_, _, day := literal.Civil(days)
	return int64(day)
}

func quarterOf(days int64) int64 { return (monthOf(days) + 2) / 3 }

func weekdayOf(days int64) time.Weekday { return time.Unix(days*secondsPerDay, 0).UTC().Weekday() }

func dayOfWeek(days int64) int64 { return int64(weekdayOf(days)) + 1 }

func weekOf(days int64) int64 {
	_, week := time.Unix(days*secondsPerDay, 0).UTC().ISOWeek()
	return int64(week)
}

func (c compiler) asDate(x operand) operand { return c.convert(x, dateType) }

func ofDate(prepare func(compiler, operand) operand, part func(days int64) int64) builder {
	return func(c compiler, result columnar.Type, args []operand) Expr {
		return c.strict(result, unary(intSlot, intSlot, func(days int64) (int64, bool) { return part(days), true }), prepare(c, args[0]))
	}
}

// datePart leaves texts to Java in the vectorized engine, which takes digits by their place, even past the text's end.
func datePart(prepare func(compiler, operand) operand, part func(days int64) int64) []Signature {
	ofPoint := func(c compiler, x operand) operand {
		if c.Vectorized && x.Kind == columnar.Timestamp {
			return c.derive(dateType, unary(wideSlot, intSlot, dayOfTimestamp), x)
		}
		return prepare(c, x)
	}
	return forms(takes(ofDate(ofPoint, part), ints, points), takes(ofDate(prepare, part), ints, texts).only(RowEngine))
}

// civilPart is [datePart] for a field that some releases take from the Julian calendar.
func civilPart(prepare func(compiler, operand) operand, part func(days int64) int64, pick func(year, month, day int64) int64) []Signature {
	signatures := datePart(prepare, part)
	julian := datePart(prepare, func(days int64) int64 {
		if days >= firstGregorianDay {
			return part(days)
		}
		year, month, day := julianCivil(days)
		return pick(int64(literal.YearOfEra(year)), int64(month), int64(day))
	})
	for i, usual := range signatures {
		signatures[i].build = func(c compiler, result columnar.Type, args []operand) Expr {
			if c.JulianFields {
				return julian[i].build(c, result, args)
			}
			return usual.build(c, result, args)
		}
	}
	return signatures
}

// clockPart returns the signatures of hour, minute and second.
func clockPart(unit, of time.Duration) []Signature {
	build := func(c compiler, result columnar.Type, args []operand) Expr {
		return c.strict(result, unary(wideSlot, intSlot, func(nanos decimal.Int128) (int64, bool) {
			_, clock := literal.SplitDays(nanos)
			return int64(clock % of / unit), true
		}), c.convert(args[0], timestampType))
	}
	return forms(takes(build, ints, points), takes(build, ints, texts).only(RowEngine))
}

var (
	quarterForms   = forms(onRows(ofDate(compiler.asDate, quarterOf), ints, points|texts))
	dayOfWeekForms = forms(takes(ofDate(compiler.asPlainDate, dayOfWeek), ints, points|texts))
	toDateForms    = forms(takes(ofDate(compiler.asPlainDate, func(days int64) int64 { return days }), dates, points|texts))
	lastDayForms   = forms(onRows(dateText(compiler.asDate, lastDayOf), plainTexts, points|texts))
	nextDayForms   = forms(onRows(newNextDay, plainTexts, points|texts).and(Param{Kinds: texts, Constant: true, Like: onlyASCII}))
	addMonthsForms = forms(onRows(newAddMonths, plainTexts, points|texts, upToInts).needs(inEnglish...))

	dateDiffForms = forms(takes(newDateDiff, ints, points|texts, points|texts))

	monthsBetweenForms = forms(
		onRows(newMonthsBetween, doubles, points|texts, points|texts),
		onRows(newMonthsBetween, doubles, points|texts, points|texts).andConstant(booleans))

	// The vectorized engine takes the days of a date for milliseconds.
	truncForms = forms(
		takes(newTrunc, plainTexts, timestamps|texts).andText(periods),
		takes(newTrunc, plainTexts, dates).andText(periods).only(RowEngine))
)

func addingDays(sign int64) []Signature {
	build := func(c compiler, result columnar.Type, args []operand) Expr {
		body := func(date, days int64) (int64, bool) { return int64(int32(date + sign*days)), true }
		return c.strict(result, binary(intSlot, intSlot, intSlot, body), c.asPlainDate(args[0]), args[1])
	}
	return forms(takes(build, dates, points|texts, upToInts))
}

func newDateDiff(c compiler, result columnar.Type, args []operand) Expr {
	return subtract.onIntegers(c, result, []operand{c.asDate(args[0]), c.asDate(args[1])})
}

// dateText builds a function that moves a date, and returns it as a text.
func dateText(prepare func(compiler, operand) operand, move func(days int64) int64) builder {
	return func(c compiler, result columnar.Type, args []operand) Expr {
		return c.strict(result, c.writing(func(dst []byte, in []*columnar.Vector, row columnar.Row) []byte {
			return c.Style.AppendDate(dst, move(in[0].Ints[row]))
		}), prepare(c, args[0]))
	}
}

func lastDayOf(days int64) int64 {
	year, month, _ := literal.Civil(days)
	return literal.Days(year, month+1, 0)
}

// startOf returns a function that finds the first day of a period of so many months.
func startOf(months time.Month) func(days int64) int64 {
	return func(days int64) int64 {
		year, month, _ := literal.Civil(days)
		return literal.Days(year, month-(month-1)%months, 1)
	}
}

func startOfWeek(days int64) int64 { return days - int64(weekdayOf(days)+6)%7 }

const periods = "YEAR|YYYY|YY|QUARTER|Q|MONTH|MON|MM"

func newTrunc(c compiler, result columnar.Type, args []operand) Expr {
	months := map[byte]time.Month{'Y': 12, 'Q': 3, 'M': 1}[args[1].value.String[0]]
	return dateText(compiler.asPlainDate, startOf(months))(c, result, args)
}

func newNextDay(c compiler, result columnar.Type, args []operand) Expr {
	name := args[1].value.String
	for wanted := range time.Weekday(7) {
		full := wanted.String()
		if strings.EqualFold(name, full) || strings.EqualFold(name, full[:2]) || strings.EqualFold(name, full[:3]) {
			return dateText(compiler.asDate, func(days int64) int64 { return days + 1 + int64(wanted+6-weekdayOf(days))%7 })(c, result, args)
		}
	}
	return c.constant(result, columnar.Value{Null: true}).Expr
}

// newAddMonths moves the last day of a month to the last day of another.
func newAddMonths(c compiler, result columnar.Type, args []operand) Expr {
	return c.strict(result, c.writing(func(dst []byte, in []*columnar.Vector, row columnar.Row) []byte {
		days := in[0].Ints[row]
		year, month, day := literal.Civil(days)
		month += time.Month(in[1].Ints[row])
		moved := literal.Days(year, month+1, 0)
		if days != lastDayOf(days) {
			moved = min(moved, literal.Days(year, month, day))
		}
		return literal.AppendDateOfEra(dst, moved)
	}), c.asDate(args[0]), args[1])
}

func newMonthsBetween(c compiler, result columnar.Type, args []operand) Expr {
	const places, secondsPerMonth = 8, 31 * secondsPerDay
	rounds := len(args) == 2 || args[2].integer() != 0
	return c.strict(result, binary(wideSlot, wideSlot, floatSlot, func(later, earlier decimal.Int128) (float64, bool) {
		x, xClock := literal.SplitDays(later)
		y, yClock := literal.SplitDays(earlier)
		months := float64((yearOf(x)-yearOf(y))*12 + monthOf(x) - monthOf(y))
		if dayOf(x) == dayOf(y) || x == lastDayOf(x) && y == lastDayOf(y) {
			return months, true
		}
		months += float64((dayOf(x)-dayOf(y))*secondsPerDay+int64(xClock/time.Second-yClock/time.Second)) / secondsPerMonth
		if rounds {
			return DecimalToDouble(halfUp.printed(months, places, c.Style.Digits)), true
		}
		return months, true
	}), c.convert(args[0], timestampType), c.convert(args[1], timestampType))
}

func flooring(floor func(days int64, clock time.Duration) decimal.Int128) []Signature {
	build := func(c compiler, result columnar.Type, args []operand) Expr {
		body := func(nanos decimal.Int128) (decimal.Int128, bool) { return floor(literal.SplitDays(nanos)), true }
		return c.strict(result, unary(wideSlot, wideSlot, body), args[0])
	}
	return forms(onRows(build, timestamps, timestamps))
}

func floorToDate(start func(days int64) int64) []Signature {
	return flooring(func(days int64, _ time.Duration) decimal.Int128 { return literal.JoinDays(start(days), 0) })
}

func floorToClock(unit time.Duration) []Signature {
	return flooring(func(days int64, clock time.Duration) decimal.Int128 {
		return literal.JoinDays(days, clock.Truncate(unit))
	})
}
