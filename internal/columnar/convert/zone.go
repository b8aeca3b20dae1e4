package convert

import (
	_ "embed"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // a node need not have zone files
)

// year1900 is the instant before which java.util.TimeZone knows no history.
const year1900 = -2208988800

// Zone is a java.util.TimeZone. It remembers its last answer, so each goroutine needs its own copy.
// The zero value is UTC.
type Zone struct {
	rules    *time.Location // nil if the offset never changes
	standard int64          // the offset outside summer, under the zone's last rule

	from, until, offset int64
}

//go:embed aliases.txt
var aliases string

// irregular lists the zones whose rules java.util.TimeZone bends, as it cannot hold them.
var irregular = []string{"Africa/Casablanca", "Africa/El_Aaiun", "Africa/Windhoek", "Asia/Gaza", "Asia/Hebron"}

// IsIrregularZone reports whether Java knows a zone that [LoadZone] refuses.
func IsIrregularZone(id string) bool { return slices.Contains(irregular, id) }

// rulesName returns the name under which Go has the rules that Java has for an id.
func rulesName(id string) string {
	for line := range strings.Lines(aliases) {
		if names := strings.Fields(line); names[0] != "#" && slices.Contains(names, id) {
			return names[0]
		}
	}
	return id
}

var (
	fixedOffset = regexp.MustCompile(`^GMT([+-])([01]\d|2[0-3]):([0-5]\d)$`)
	loadedZones sync.Map
)

// LoadZone returns the zone that has an id in Java. An empty id is UTC. One that is not known is an
// error, although Java would take it for UTC: that JVM may know more zones.
func LoadZone(id string) (Zone, error) {
	switch id {
	case "", "UTC", "GMT", "Etc/UTC":
		return Zone{}, nil
	}
	if zone, ok := loadedZones.Load(id); ok {
		return zone.(Zone), nil
	}
	if parts := fixedOffset.FindStringSubmatch(id); parts != nil {
		hours, _ := strconv.ParseInt(parts[1]+parts[2], 10, 64) // the pattern admits only numbers
		minutes, _ := strconv.ParseInt(parts[1]+parts[3], 10, 64)
		return Zone{standard: hours*3600 + minutes*60}, nil
	}
	if IsIrregularZone(id) {
		return Zone{}, fmt.Errorf("the time zone %s has rules of its own in Java", id)
	}
	rules, err := time.LoadLocation(rulesName(id))
	// Go also finds its own name for the machine's zone, and any other file among the zones.
	if err != nil || id == "Local" || id == "ROC" || id[:1] != strings.ToUpper(id[:1]) {
		return Zone{}, fmt.Errorf("the time zone %q is not known", id)
	}
	_, january := time.Date(2036, time.January, 15, 0, 0, 0, 0, rules).Zone()
	_, july := time.Date(2036, time.July, 15, 0, 0, 0, 0, rules).Zone()
	zone := Zone{rules: rules, standard: int64(min(january, july))}
	loadedZones.Store(id, zone)
	return zone, nil
}

// Offset returns how many seconds the zone's clock is ahead of UTC at an instant.
func (z *Zone) Offset(second int64) int64 {
	if second < year1900 {
		return z.standard
	}
	return z.HistoricOffset(second)
}

// Instant returns when the zone's clock last shows a time. One that the clock skips counts by the offset before that.
func (z *Zone) Instant(local int64) int64 {
	after := z.Offset(local + SecondsPerDay)
	if z.Offset(local-after) == after {
		return local - after
	}
	return local - z.Offset(local-SecondsPerDay)
}

func (z *Zone) lookUp(second int64) {
	instant := time.Unix(second, 0).In(z.rules)
	_, offset := instant.Zone()
	from, until := instant.ZoneBounds()
	z.from, z.until, z.offset = from.Unix(), until.Unix(), int64(offset)
	if from.IsZero() {
		z.from = math.MinInt64
	}
	if until.IsZero() {
		z.until = math.MaxInt64
	}
}

// HistoricOffset is [Zone.Offset] as java.time has it, which also knows the time before 1900.
func (z *Zone) HistoricOffset(second int64) int64 {
	if z.rules == nil {
		return z.standard
	}
	if second < z.from || second >= z.until {
		z.lookUp(second)
	}
	return z.offset
}
