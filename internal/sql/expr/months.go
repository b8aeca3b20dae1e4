package expr

import (
	"time"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/columnar/literal"
)

// Hive adds months in Java's GregorianCalendar, which is Julian before this day.
var firstGregorianDay = literal.Days(1582, time.October, 15)

const (
	reformYear = 1582
	// julianEpoch is January 1 of the Julian year 0, in days from 1970-01-01.
	julianEpoch      = -719530
	daysPerFourYears = 4*365 + 1
	// aLeapYear starts four Gregorian years that are as long as any four Julian ones.
	aLeapYear = 2000
)

// addMonths keeps the day of the month, or takes the last if the new month is too short.
func addMonths(days, months int64) int64 {
	year, month, day := literal.Civil(days)
	if days < firstGregorianDay {
		year, month, day = julianCivil(days)
	}
	month += time.Month(months)
	gregorian, julian := literal.Days(year, month, day), julianDays(year, month, day)
	// In the year of the calendar's reform, Java lets the day run over into the next month.
	if years, _ := javalang.FloorDivMod(int64(month)-1, 12); int64(year)+years != reformYear {
		gregorian, julian = min(gregorian, literal.Days(year, month+1, 0)), min(julian, julianDays(year, month+1, 1)-1)
	}
	if gregorian >= firstGregorianDay {
		return gregorian
	}
	return julian
}

func julianCivil(days int64) (int, time.Month, int) {
	cycles, rest := javalang.FloorDivMod(days-julianEpoch, daysPerFourYears)
	year, month, day := literal.Civil(literal.Days(aLeapYear, time.January, 1) + rest)
	return int(cycles)*4 + year - aLeapYear, month, day
}

func julianDays(year int, month time.Month, day int) int64 {
	cycles, months := javalang.FloorDivMod(int64(year)*12+int64(month)-1, 4*12)
	rest := literal.Days(aLeapYear, time.Month(months+1), day) - literal.Days(aLeapYear, time.January, 1)
	return julianEpoch + cycles*daysPerFourYears + rest
}
