package orc

import (
	"github.com/tezling/tezling/internal/columnar/convert"
)

// sparse is how many rows a batch must have for each wanted one, for it to pay to step over the others.
const sparse = 12

type decimals struct {
	digits  stream
	scales  intRuns
	scratch *scratch
}

func (d *decimals) open(from *source, l *layout) ([]*stream, error) {
	d.digits.open(from, l.streams[dataStream])
	d.scales.open(from, l.streams[secondaryStream], true, l.version2())
	return []*stream{&d.digits, &d.scales.stream}, nil
}

func (*decimals) positionCount(bare int) int { return 2*bare + 1 }

func (d *decimals) seek(p *positions) error {
	if err := d.digits.seek(p); err != nil {
		return err
	}
	return d.scales.seek(p)
}

func (d *decimals) skip(values int64) error {
	if err := d.digits.skipVarints(values); err != nil {
		return err
	}
	return d.scales.skip(values)
}

func (d *decimals) read(b batch) (err error) {
	scales := d.scratch.ints()
	if err = d.scales.read(scales[:b.values]); err != nil {
		return err
	}
	spreadWanted(scales, b)
	if !b.HasNulls && len(b.wanted)*sparse < b.size {
		err = d.readWanted(b)
	} else {
		err = d.readAll(b)
	}
	if err != nil {
		return err
	}
	convert.Decimals(b.Vector, scales, b.wanted)
	return nil
}

func (d *decimals) readWanted(b batch) error {
	next := 0
	for _, row := range b.wanted {
		if err := d.digits.skipVarints(int64(int(row) - next)); err != nil {
			return err
		}
		x, err := d.digits.wideZigzag()
		if err != nil {
			return err
		}
		b.SetInt128(row, x)
		next = int(row) + 1
	}
	return d.digits.skipVarints(int64(b.size - next))
}

func (d *decimals) readAll(b batch) error {
	for i := 0; i < b.values; i++ {
		short := d.digits.shortZigzags(b.Ints[i:b.values])
		if b.Wide {
			for k := i; k < i+short; k++ {
				b.High[k] = b.Ints[k] >> 63
			}
		}
		i += short
		if i == b.values {
			break
		}
		x, err := d.digits.wideZigzag()
		if err != nil {
			return err
		}
		b.SetInt128(uint16(i), x)
	}
	spreadWanted(b.Ints, b)
	if b.Wide {
		spreadWanted(b.High, b)
	}
	return nil
}
