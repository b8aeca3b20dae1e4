package orc

import (
	"cmp"

	"github.com/tezling/tezling/internal/columnar/convert"
)

// year2015 is the time on the writer's clock from which a file counts seconds.
const year2015 = 1420070400

// nanoFactors gives, for the low three bits of stored nanoseconds, the zeros that were cut off.
var nanoFactors = [8]int64{1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// timestamps yields what the writer's clock showed.
type timestamps struct {
	seconds, nanos intRuns
	scratch        *scratch
	hybrid         bool
	defaultZone    string

	zone  convert.Zone
	epoch int64
}

func (d *timestamps) open(from *source, l *layout) (_ []*stream, err error) {
	d.seconds.open(from, l.streams[dataStream], true, l.version2())
	d.nanos.open(from, l.streams[secondaryStream], false, l.version2())
	d.zone, err = convert.LoadZone(cmp.Or(l.zone, d.defaultZone))
	d.epoch = year2015 - d.zone.Offset(year2015-d.zone.Offset(year2015))
	return []*stream{&d.seconds.stream, &d.nanos.stream}, err
}

func (*timestamps) positionCount(bare int) int { return 2*bare + 2 }

func (d *timestamps) seek(p *positions) error {
	if err := d.seconds.seek(p); err != nil {
		return err
	}
	return d.nanos.seek(p)
}

func (d *timestamps) skip(values int64) error {
	if err := d.seconds.skip(values); err != nil {
		return err
	}
	return d.nanos.skip(values)
}

func (d *timestamps) read(b batch) error {
	stored := d.scratch.ints()
	if err := d.seconds.read(b.Ints[:b.values]); err != nil {
		return err
	}
	if err := d.nanos.read(stored[:b.values]); err != nil {
		return err
	}
	spread(b.Ints, b)
	spread(stored, b)
	for _, row := range b.wanted {
		if b.IsNull(row) {
			continue
		}
		nanos := stored[row] >> 3 * nanoFactors[stored[row]&7]
		if uint64(stored[row]) >= 8e9 || nanos >= 1e9 {
			return damaged("a timestamp's fraction is not within a second")
		}
		second := b.Ints[row] + d.epoch
		// The writer divided milliseconds, and so rounded times before 1970 up.
		if second < 0 && nanos >= 1e6 {
			second--
		}
		second += d.zone.Offset(second)
		if d.hybrid {
			second = convert.ProlepticSecond(second)
		}
		b.SetInt128(row, convert.Timestamp(second, nanos))
	}
	return nil
}
