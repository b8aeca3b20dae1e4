package fetch

import (
	"time"

	"github.com/tezling/tezling/child/ipo"
)

// errorGroup is the group of the counters by kind of failure.
const errorGroup = "Shuffle Errors"

type counters struct {
	shuffled, skipped, failed *ipo.Counter
	bytes, decompressed       *ipo.Counter
	toMemory, toDisk, direct  *ipo.Counter
	firstEvent, lastEvent     *ipo.Counter
	sawEvent                  bool

	// ordered holds the counters that only Java's ordered input has.
	ordered *ipo.Counters
	// The unordered input has an estimate of its records, from the events that count any.
	estimate                *ipo.Counter
	records, countingEvents int64
}

func newCounters(all *ipo.Counters, s Settings) counters {
	ordered, unordered := all, new(ipo.Counters)
	if s.unordered {
		ordered, unordered = unordered, ordered
	}
	for _, kind := range []failureKind{badID, noConnection, ioError, wrongLength, wrongMap, wrongReduce} {
		ordered.Get(errorGroup, string(kind))
	}
	get := func(name string) *ipo.Counter { return all.Get(ipo.TaskCounters, name) }
	return counters{
		shuffled:     get("NUM_SHUFFLED_INPUTS"),
		skipped:      ordered.Get(ipo.TaskCounters, "NUM_SKIPPED_INPUTS"),
		ordered:      ordered,
		estimate:     unordered.Get(ipo.TaskCounters, "APPROXIMATE_INPUT_RECORDS"),
		failed:       get("NUM_FAILED_SHUFFLE_INPUTS"),
		bytes:        get("SHUFFLE_BYTES"),
		decompressed: get("SHUFFLE_BYTES_DECOMPRESSED"),
		toMemory:     get("SHUFFLE_BYTES_TO_MEM"),
		toDisk:       get("SHUFFLE_BYTES_TO_DISK"),
		direct:       get("SHUFFLE_BYTES_DISK_DIRECT"),
		firstEvent:   get("FIRST_EVENT_RECEIVED"),
		lastEvent:    get("LAST_EVENT_RECEIVED"),
	}
}

func (c *counters) fetched(seg *Segment) {
	route := c.toDisk
	if seg.source.lane.local {
		route = c.direct
	} else if seg.Body != nil {
		route = c.toMemory
	}
	route.Add(seg.Extent.Part)
	c.shuffled.Add(1)
	c.bytes.Add(seg.Extent.Part)
	c.decompressed.Add(seg.Extent.Raw)
}

func (c *counters) eventAt(elapsed time.Duration) {
	if !c.sawEvent {
		c.sawEvent = true
		c.firstEvent.Set(elapsed.Milliseconds())
	}
	c.lastEvent.Set(elapsed.Milliseconds())
}

func (c *counters) expect(records int32, inputs int) {
	if records > 0 {
		c.records += int64(records)
		c.countingEvents++
		c.estimate.Set(c.records / c.countingEvents * int64(inputs))
	}
}
