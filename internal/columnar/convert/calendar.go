package convert

import (
	"slices"
	"time"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/literal"
)

const (
	// FirstGregorianDay is 1582-10-15, from which on the hybrid and the proleptic calendar agree.
	FirstGregorianDay = -141427
	// SecondsPerDay is the length of every day on a clock with no zone.
	SecondsPerDay = 24 * 60 * 60

	julianMarchOfYearZero = -719470 // the day of March 1 of the Julian year 0
	daysInFourYears       = 4*365 + 1
)

// ProlepticDay returns the day that has, in the proleptic Gregorian calendar, the date that day
// has in the hybrid one. Hive does this through text, so a year before 1 loses its era, and a
// February 29 that only the Julian calendar has becomes March 1.
func ProlepticDay(day int64) int64 {
	if day >= FirstGregorianDay {
		return day
	}
	// With years that begin in March, the leap day is last, and every five months have 153 days.
	days := day - julianMarchOfYearZero
	year := javalang.FloorDiv(4*days+3, daysInFourYears)
	days -= javalang.FloorDiv(year*daysInFourYears, 4)
	month := (5*days + 2) / 153
	days -= (153*month + 2) / 5
	year += (month + 2) / 12
	month = (month+2)%12 + 1
	if year < 1 {
		year = 1 - year
	}
	return time.Date(int(year), time.Month(month), int(days)+1, 0, 0, 0, 0, time.UTC).Unix() / SecondsPerDay
}

// ProlepticSecond is [ProlepticDay] for seconds from 1970. It keeps the time of day.
func ProlepticSecond(second int64) int64 {
	if second >= FirstGregorianDay*SecondsPerDay {
		return second
	}
	day := javalang.FloorDiv(second, SecondsPerDay)
	return second + (ProlepticDay(day)-day)*SecondsPerDay
}

// HybridDay returns the day that has, in the hybrid calendar, the date that day has in the proleptic one.
// The ten days that the hybrid calendar lacks count as Julian.
func HybridDay(day int64) int64 {
	if day >= FirstGregorianDay {
		return day
	}
	year, month, dayOfMonth := time.Unix(day*SecondsPerDay, 0).UTC().Date()
	years, months := int64(year)+javalang.FloorDiv(int64(month)-3, 12), (int64(month)+9)%12
	return julianMarchOfYearZero + javalang.FloorDiv(years*daysInFourYears, 4) + (153*months+2)/5 + int64(dayOfMonth) - 1
}

// HybridSecond is [HybridDay] for seconds from 1970. It keeps the time of day.
func HybridSecond(second int64) int64 {
	day := javalang.FloorDiv(second, SecondsPerDay)
	return second + (HybridDay(day)-day)*SecondsPerDay
}

// ToHybrid returns dates or timestamps that are not NULL in the hybrid calendar. It uses room if any of them changes.
func ToHybrid(v *columnar.Vector, rows []columnar.Row, room *columnar.Vector) *columnar.Vector {
	// A timestamp of 64 bits is later than 1677.
	isOld := func(row columnar.Row) bool { return v.Ints[row] < FirstGregorianDay }
	if v.Type.Kind == columnar.Timestamp && !v.Wide || v.Type.Kind == columnar.Date && !slices.ContainsFunc(rows, isOld) {
		return v
	}
	room.Reset()
	for _, row := range rows {
		if v.Type.Kind == columnar.Date {
			room.Ints[row] = HybridDay(v.Ints[row])
			continue
		}
		days, clock := literal.SplitDays(v.Int128(row))
		room.SetInt128(row, literal.JoinDays(HybridDay(days), clock))
	}
	return room
}

// Timestamp returns the nanoseconds by which a vector holds a time.
func Timestamp(seconds, nanos int64) decimal.Int128 {
	sum, _ := decimal.Mul64(seconds, 1e9).Add(decimal.From(nanos)) // it is far below 128 bits
	return sum
}

// SplitTimestamp is the inverse of [Timestamp]. Its fraction is not negative.
func SplitTimestamp(x decimal.Int128) (seconds, nanos int64) {
	seconds, nanos = int64(x.Lo)/1e9, int64(x.Lo)%1e9
	if !x.IsInt64() {
		whole, rest := x.QuoRem(1e9)
		seconds, nanos = int64(whole.Lo), int64(rest)*(x.Hi>>63|1)
	}
	if nanos < 0 {
		return seconds - 1, nanos + 1e9
	}
	return seconds, nanos
}
