package parquet

import (
	"encoding/binary"
	"fmt"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/convert"
)

const (
	secondsPerDay   = convert.SecondsPerDay
	nanosPerDay     = secondsPerDay * 1e9
	julianDayOf1970 = 2440588

	// These days are counted from 1970 in the hybrid calendar.
	firstDayOfYear1 = -719164
	lastKnownDay    = 110_000_000 // later than any microsecond of 64 bits, which is what Spark has
)

func (c *conversion) timestamps(v *columnar.Vector, data []byte, s *selection) error {
	if c.physical == int64s {
		perSecond := 1e9 / c.unit
		for i, row := range s.rows {
			second, part := javalang.FloorDivMod(loadInteger(data, 8, s.index(i)), perSecond)
			v.SetInt128(row, convert.Timestamp(second+c.zone.HistoricOffset(second), part*c.unit))
		}
		return nil
	}
	for i, row := range s.rows {
		stored := data[12*s.index(i):]
		day, nanos := javalang.FloorDivMod(int64(binary.LittleEndian.Uint64(stored)), nanosPerDay)
		day += int64(int32(binary.LittleEndian.Uint32(stored[8:]))) - julianDayOf1970
		second, ok := c.clock(day, nanos/1e9)
		if !ok {
			return fmt.Errorf("a timestamp on the Julian day %d is not one that Hive is known to read", day+julianDayOf1970)
		}
		v.SetInt128(row, convert.Timestamp(second, nanos%1e9))
	}
	return nil
}

// clock returns the second that Hive shows for an INT96. Its day is always of the hybrid calendar.
func (c *conversion) clock(day, secondOfDay int64) (int64, bool) {
	second := day*secondsPerDay + secondOfDay
	switch {
	case c.asStored:
		return second, true
	case day < firstDayOfYear1-1 || day > lastKnownDay:
		return 0, false
	case c.legacy:
		return c.legacyClock(day, second), true
	case isJulianLeapDay(day):
		return 0, false
	case day < firstDayOfYear1:
		second += 2 * secondsPerDay // by which the calendars differ then
	default:
		second = convert.ProlepticSecond(second)
	}
	return second + c.zone.HistoricOffset(second), true
}

// legacyClock shifts first, and changes the calendar then. Where it meets a February 29 that the
// proleptic calendar lacks, Hive steps two days aside, converts, and steps back.
func (c *conversion) legacyClock(day, second int64) int64 {
	second += c.zone.Offset(second)
	shifted, _ := javalang.FloorDivMod(second, secondsPerDay)
	var aside int64
	if isJulianLeapDay(day) || isJulianLeapDay(shifted) && shifted < day {
		aside = 2 * secondsPerDay
	}
	return convert.ProlepticSecond(second+aside) - aside
}

// isJulianLeapDay reports whether a day is a February 29 that only the Julian calendar has.
func isJulianLeapDay(day int64) bool {
	return day < convert.FirstGregorianDay && convert.ProlepticDay(day) == convert.ProlepticDay(day+1)
}
