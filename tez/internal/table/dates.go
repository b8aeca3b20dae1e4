package table

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/tezling/tezling/internal/columnar"
)

// dates reads the usual spellings of dates and times, and refuses one that has two readings.
type dates struct {
	layout string   // the user's, if any
	last   spelling // the one that fitted the latest cell
	ascii  []byte
}

type spelling struct {
	layout   string
	mayMixUp bool // day and month have the other order in some countries
}

var spellings = sync.OnceValue(func() (all []spelling) {
	days := []spelling{
		{"2006-1-2", false}, {"2006/1/2", false}, {"2006.1.2", false}, {"20060102", false}, {"2.1.2006", false},
		{"2/1/2006", true}, {"1/2/2006", true}, {"2-1-2006", true}, {"1-2-2006", true},
		{"2 Jan 2006", false}, {"2-Jan-2006", false}, {"2 January 2006", false}, {"Jan 2, 2006", false}, {"Jan 2 2006", false},
		{"January 2, 2006", false}, {"Monday, January 2, 2006", false}, {"2006年1月2日", false}, {"2006년 1월 2일", false},
	}
	clocks := []string{"", " 15:04:05", " 15:04", " 3:04:05 PM", " 3:04 PM"}
	for _, clock := range clocks {
		for _, day := range days {
			all = append(all, spelling{day.layout + clock, day.mayMixUp})
		}
	}
	for _, clock := range []string{"T15:04:05", " 15:04:05", "T15:04", " 15:04"} {
		for _, zone := range []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " UTC"} {
			all = append(all, spelling{layout: "2006-01-02" + clock + zone})
		}
	}
	return all
})

// parse takes a time with no zone to be in UTC. A day is the one that the cell names, whatever its zone.
func (d *dates) parse(cell string, isDay bool) (time.Time, error) {
	t, err := d.parseTime(cell)
	if err != nil || !isDay {
		return t.UTC(), err
	}
	if t.Hour()|t.Minute()|t.Second()|t.Nanosecond() != 0 {
		return t, fmt.Errorf("%.60q has a time of day, but the field is a date", cell)
	}
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC), nil
}

func (d *dates) parseTime(cell string) (time.Time, error) {
	d.ascii = appendASCII(d.ascii[:0], cell)
	text := columnar.Borrow(d.ascii)
	if d.layout != "" {
		t, err := time.ParseInLocation(d.layout, text, time.UTC)
		switch zone, offset := t.Zone(); {
		case err != nil:
			return t, fmt.Errorf("%.60q is not a date of the form %q", cell, d.layout)
		case offset == 0 && zone != "UTC" && zone != "GMT" && zone != "":
			return t, fmt.Errorf("the zone of %.60q is ambiguous; write it as an offset", cell)
		}
		return t, nil
	}
	t, err := time.ParseInLocation(d.last.layout, text, time.UTC)
	const longest = 60
	for i := 0; err != nil && i < len(spellings()) && len(text) < longest && strings.ContainsAny(text, "0123456789"); i++ {
		d.last = spellings()[i]
		t, err = time.ParseInLocation(d.last.layout, text, time.UTC)
	}
	switch {
	case err != nil:
		return t, fmt.Errorf("%.60q is not a date of a known form; set the option tez.DateLayout", cell)
	case d.last.mayMixUp && t.Day() <= 12 && t.Day() != int(t.Month()):
		return t, fmt.Errorf("the date %q is ambiguous, since the day or the month may come first; set the option tez.DateLayout", cell)
	}
	return t, nil
}
