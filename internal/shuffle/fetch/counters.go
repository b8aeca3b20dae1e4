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
}

func newCounters(all *ipo.Counters) counters {
	for _, kind := range []failureKind{badID, noConnection, ioError, wrongLength, wrongMap, wrongReduce} {
		all.Get(errorGroup, string(kind))
	}
	get := func(name string) *ipo.Counter { return all.Get(ipo.TaskCounters, name) }
	return counters{
		shuffled:     get("NUM_SHUFFLED_INPUTS"),
		skipped:      get("NUM_SKIPPED_INPUTS"),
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
