package vfs

import "math"

const (
	// Far lies beyond the end of any file, yet a few of it do not overflow.
	Far = math.MaxInt64 / 4
	// A reader of a split goes a little past its end, to finish the last record.
	firstOverrun = 64 << 10
)

// Horizon is how far a [Reader] asks its server for bytes.
type Horizon struct {
	End     int64
	overrun int64 // how far it moved last
}

// HorizonAt returns the horizon after [Reader.MoveTo].
func HorizonAt(offset, expect int64) Horizon {
	if expect < 0 {
		expect = Far
	}
	return Horizon{End: offset + min(expect, Far), overrun: firstOverrun}
}

// FirstHorizon returns the horizon after [FS.Open].
func FirstHorizon(offset, expect int64) Horizon {
	h := HorizonAt(offset, expect)
	h.End += firstOverrun
	return h
}

// Pass moves the horizon on if a reader has reached it, and further each time.
func (h *Horizon) Pass(offset int64) {
	if offset >= h.End {
		h.overrun = min(4*h.overrun, 1<<40)
		h.End = offset + h.overrun
	}
}
