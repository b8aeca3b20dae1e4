package expr

import (
	"math"
	"regexp"
	"strconv"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/convert"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

var (
	castToDayTimeForms   = forms(casting(dayTimes, texts|dayTimes))
	castToYearMonthForms = forms(casting(yearMonths, texts|yearMonths))

	// Hive's patterns take a bar for a plus.
	dayTimeText   = regexp.MustCompile(`^([+|-]?)(\d+) (\d+):(\d+):(\d+)(?:\.(\d+))?$`)
	yearMonthText = regexp.MustCompile(`^([+|-]?)(\d+)-(\d+)$`)
)

func (c compiler) toInterval(x operand, to columnar.Type) operand {
	pattern, parse := dayTimeText, parseDayTime
	if to.Kind == columnar.YearMonth {
		pattern, parse = yearMonthText, parseYearMonth
	}
	return c.derive(to, unary(stringSlot, wideSlot, func(text string) (decimal.Int128, bool) {
		if !c.Vectorized {
			text = javalang.Trim(text)
		}
		parts := pattern.FindStringSubmatch(text)
		if parts == nil {
			return decimal.Int128{}, false
		}
		amount, ok := parse(parts[2:])
		if parts[1] == "-" {
			amount = amount.Neg()
		}
		return amount, ok
	}), x)
}

// weighed adds numbers, each of which has a unit and must not pass a limit.
func weighed(numbers []string, units, limits []int64) (sum int64, ok bool) {
	for i, unit := range units {
		n, err := strconv.ParseInt(numbers[i], 10, 64)
		if err != nil || n > limits[i] {
			return 0, false
		}
		sum += n * unit
	}
	return sum, true
}

func parseYearMonth(parts []string) (decimal.Int128, bool) {
	months, ok := weighed(parts, []int64{12, 1}, []int64{math.MaxInt32, 11})
	return decimal.From(int64(int32(months))), ok
}

func parseDayTime(parts []string) (decimal.Int128, bool) {
	seconds, ok := weighed(parts, []int64{secondsPerDay, 3600, 60, 1}, []int64{math.MaxInt32, 23, 59, math.MaxInt32})
	nanos, _ := strconv.ParseInt((parts[4] + "000000000")[:9], 10, 64) // the pattern admits only digits
	return convert.Timestamp(seconds, nanos), ok
}
