// Package jtime is what Hive's functions use of java.time: zones, and patterns in the English of the United States.
// A local time is given in seconds from 1970-01-01 00:00 on its own clock.
package jtime

import (
	"fmt"
	"regexp"
	"strconv"

	"github.com/tezling/tezling/internal/columnar/convert"
)

const secondsPerDay = 24 * 60 * 60

// Zone is a ZoneId. Each goroutine needs its own copy. The zero value is UTC.
type Zone struct {
	rules convert.Zone
	fixed int64
}

var fixedIDs = map[string]int64{"Z": 0, "UT": 0, "EST": -5, "MST": -7, "HST": -10}

var offsetID = regexp.MustCompile(`^(?:UTC|GMT|UT)?([+-])(?:(\d\d?)|(\d\d)(\d\d)(\d\d)?|(\d\d):(\d\d)(?::(\d\d))?)$`)

// LoadZone returns the zone of a region or an offset. It also knows the old ids of three letters.
func LoadZone(id string) (Zone, error) {
	if hours, ok := fixedIDs[id]; ok {
		return Zone{fixed: hours * 3600}, nil
	}
	parts := offsetID.FindStringSubmatch(id)
	if parts == nil && id != "" {
		rules, err := convert.LoadZone(id)
		return Zone{rules: rules}, err
	}
	if parts != nil {
		hours, _ := strconv.Atoi(parts[2] + parts[3] + parts[6])
		minutes, _ := strconv.Atoi(parts[4] + parts[7])
		seconds, _ := strconv.Atoi(parts[5] + parts[8])
		offset := int64(hours*3600 + minutes*60 + seconds)
		if parts[1] == "-" {
			offset = -offset
		}
		if minutes < 60 && seconds < 60 && max(offset, -offset) <= 18*3600 {
			return Zone{fixed: offset}, nil
		}
	}
	return Zone{}, fmt.Errorf("the time zone %q is not known", id)
}

// Offset returns how many seconds the zone's clock is ahead of UTC at an instant.
func (z *Zone) Offset(instant int64) int64 { return z.fixed + z.rules.HistoricOffset(instant) }

// Instant returns when the zone's clock first shows a time. One that the clock skips counts by the offset before that.
func (z *Zone) Instant(local int64) int64 {
	before := z.Offset(local - secondsPerDay)
	after := z.Offset(local - before)
	if after != before && z.Offset(local-after) == after {
		return local - after
	}
	return local - before
}

// InstantOfTimestamp is [Zone.Instant] as Hive converts a timestamp. Of two offsets, it prefers one that is zero.
func (z *Zone) InstantOfTimestamp(local int64) int64 {
	if z.Offset(local) == 0 {
		return local
	}
	return z.Instant(local)
}

var regionID = regexp.MustCompile(`^(?:Z|UT|UTC|UCT|GMT0?|[CEMW]ET|GB|NZ|PRC|ROK|.{4,})$`)

// IsZoneID reports whether java.time knows an id without being given the old ones of three letters.
func IsZoneID(id string) bool {
	_, err := LoadZone(id)
	return regionID.MatchString(id) && (err == nil || convert.IsIrregularZone(id))
}
