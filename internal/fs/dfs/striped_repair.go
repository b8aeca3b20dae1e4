package dfs

import (
	"errors"

	"github.com/tezling/tezling/internal/base/memory"
)

// repair holds the same range of each data block of a group, within one stripe. The lost ones are rebuilt.
type repair struct {
	cells    *memory.Buffer // one for each data block, and a spare
	shards   [][]byte       // in those
	from, to int64          // in the inner blocks
}

func (p *repair) holds(inner int64) bool { return p.from <= inner && inner < p.to }

// bytes returns what is held of a block from an offset on. The block ends at size.
func (p *repair) bytes(index int, inner, size int64) []byte {
	return p.shards[index][inner-p.from : min(p.to, size)-p.from]
}

func (p *repair) forget() { p.from, p.to = 0, 0 }

func (p *repair) free() {
	p.forget()
	p.cells.Free()
}

func (p *repair) prepare(c coding, account *memory.Account) (err error) {
	p.forget()
	if p.cells != nil {
		return nil
	}
	p.shards = make([][]byte, c.data+1)
	p.cells, err = account.Alloc(memory.Files, len(p.shards)*int(c.cell))
	return err
}

// rebuild has the repair hold the part of a group's range that lies in its first stripe.
// It takes whole stripes where it can, so that each connection goes on where it stands.
func (r *stripedReader) rebuild(from, to int64) error {
	p := &r.repair
	if err := p.prepare(r.coding, r.f.account); err != nil {
		return err
	}
	size := int64(r.group.Block.GetNumBytes())
	_, first := r.place(from)
	last := first + to - from
	ahead := last
	if from/r.cell != (to-1)/r.cell {
		first -= first % r.cell
		last = min(first+r.cell, r.innerSize(size, 0))
		ahead = (to + r.stripe() - 1) / r.stripe() * r.cell
	}
	for i := range p.shards {
		p.shards[i] = p.cells.B[int64(i)*r.cell:][:last-first]
	}
	var losses []loss
	standIn := r.data // the next parity block
	for index, room := range p.shards[:r.data] {
		err := r.fill(room, index, first, min(ahead, r.innerSize(size, index)))
		lost := errors.Is(err, errBlockLost)
		for ; errors.Is(err, errBlockLost) && standIn < len(r.lanes); standIn++ {
			err = r.fill(room, standIn, first, min(ahead, r.innerSize(size, standIn)))
		}
		if err != nil {
			return err
		}
		if lost {
			losses = append(losses, loss{data: index, parity: standIn - 1 - r.data})
		}
	}
	r.solve(p.shards, losses)
	p.from, p.to = first, last
	return nil
}

// fill reads an inner block from an offset, and no further than ahead. Beyond a block's end, the parity has counted zeros.
func (r *stripedReader) fill(room []byte, index int, from, ahead int64) error {
	for to := min(from+int64(len(room)), ahead); from < to; {
		data, err := r.take(index, from, to, ahead)
		if err != nil {
			return err
		}
		room = room[copy(room, data):]
		from += int64(len(data))
	}
	clear(room)
	return nil
}
