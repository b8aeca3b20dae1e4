package exec

import (
	"errors"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/hold"
)

const (
	// A partition that is still too large after maxLevels of splitting has a key that is. It is joined in parts.
	maxLevels = 3
	// A partition takes about partitionBytes while it is written.
	minFanOut, maxFanOut, partitionBytes = 4, 64, 256 << 10
)

// partitions spreads the rows of one side over tapes, by their keys, which are their last columns.
type partitions struct {
	tapes       []*hold.Tape
	level, keys int
	hashes      [columnar.BatchSize]uint64
	rows        [][]columnar.Row
}

func (h *HashJoin) fanOut(size int64) int {
	affordable := min(h.query.Budget.Rows/partitionBytes, maxFanOut)
	return int(max(min(2*size/max(h.query.tableRoom(), 1), affordable), minFanOut))
}

func (h *HashJoin) newPartitions(columns, n, level int) *partitions {
	p := &partitions{level: level, keys: len(h.spec.Probe), rows: make([][]columnar.Row, n)}
	for range n {
		p.tapes = append(p.tapes, h.query.tape(columns, 0))
	}
	return p
}

func (p *partitions) add(vectors []*columnar.Vector, rows []columnar.Row) error {
	hold.Spread(vectors[len(vectors)-p.keys:], rows, p.level, p.hashes[:])
	for _, row := range rows {
		i := p.hashes[row] % uint64(len(p.tapes))
		p.rows[i] = append(p.rows[i], row)
	}
	for i, tape := range p.tapes {
		err := tape.Append(vectors, p.rows[i])
		if err != nil {
			return err
		}
		p.rows[i] = p.rows[i][:0]
	}
	return nil
}

func (p *partitions) rest() (err error) {
	for _, tape := range p.tapes {
		err = errors.Join(err, tape.Rest())
	}
	return err
}

func (h *HashJoin) split(source *replay, n, level int) (*partitions, error) {
	defer source.tape.Free()
	p := h.newPartitions(len(source.columns), n, level)
	err := source.each(func(batch *columnar.Batch) error {
		h.vectors = vectorsOf(batch, h.vectors)
		return errors.Join(p.add(h.vectors, batch.Rows), h.query.check())
	})
	if err != nil {
		return nil, err
	}
	return p, p.rest()
}

// putAside keeps the probe rows that may have a match for later.
func (h *HashJoin) putAside(batch *columnar.Batch) error {
	fillAll(batch)
	keys, rows, err := h.matchable(batch, h.keys, h.probeFilter)
	if err != nil {
		return err
	}
	outputs, err := h.probe.Vectors(batch)
	if err != nil {
		return err
	}
	h.vectors = append(append(h.vectors[:0], outputs...), keys...)
	err = h.probes.add(h.vectors, rows)
	if err != nil {
		return err
	}
	batch.Rows = h.probeFilter.others(batch.Rows, rows)
	h.matchNothing(batch.Rows)
	return h.join(batch, nil)
}

func (h *HashJoin) joinPartitions() error {
	// From now on the probe side's rows come from tapes, on which all is computed already.
	outputs := Types(h.probe.nodes)
	h.probe, _ = h.query.Project(Columns(0, outputs))
	h.keys, _ = h.query.Project(Columns(len(outputs), Types(h.spec.Probe)))
	h.probeFilter.test = nil
	err := h.probes.rest()
	if err != nil {
		return err
	}
	return h.joinEach(h.builds, h.probes)
}

func (h *HashJoin) joinEach(builds, probes *partitions) error {
	for i, build := range builds.tapes {
		err := h.joinTapes(build, probes.tapes[i], builds.level+1)
		if err != nil {
			return err
		}
		build.Free()
		probes.tapes[i].Free()
	}
	return nil
}

func (h *HashJoin) joinTapes(build, probe *hold.Tape, level int) error {
	if probe.Len() == 0 && !h.keepsBuild() || build.Len() == 0 && h.dropsUnmatched() {
		return nil
	}
	size, room := h.tableSize(build.Len(), build.TextSize()), h.query.tableRoom()
	if size <= room || level == maxLevels || len(h.spec.Probe) == 0 {
		return h.joinInParts(build, probe, room)
	}
	n := h.fanOut(size)
	builds, err := h.split(h.replays.build.from(build, true), n, level)
	if err != nil {
		return err
	}
	probes, err := h.split(h.replays.probe.from(probe, true), n, level)
	if err != nil {
		return err
	}
	return h.joinEach(builds, probes)
}

// joinInParts reads the probe side once for each table that the build side fills. Usually that is one.
func (h *HashJoin) joinInParts(build, probe *hold.Tape, room int64) (err error) {
	var matched hold.Bits
	defer matched.Free()
	source := h.replays.build.from(build, true)
	for first, last := true, false; !last && err == nil; first = false {
		err = h.load(h.query.Store.Account(), source, room)
		last = source.ended()
		// Only a row's matches in other parts need to be remembered, and only if they change its results.
		remember := (!first || !last) && h.Kind != Inner && h.Kind != Right
		if err == nil {
			err = h.probeWith(h.replays.probe.from(probe, false), &matched, remember, last)
		}
		h.dropTable()
	}
	return err
}

func (h *HashJoin) probeWith(source *replay, matched *hold.Bits, remember, last bool) error {
	err := source.each(func(batch *columnar.Batch) error {
		rows := flags{Bits: matched}
		if remember {
			rows.base = source.at - int64(len(batch.Rows))
		} else {
			matched.Reset()
		}
		err := errors.Join(matched.Pad(h.alloc, rows.base+columnar.BatchSize), h.find(batch), h.query.check())
		if err != nil {
			return err
		}
		return h.joinPart(batch, h.table.Next(), rows, last)
	})
	if err != nil {
		return err
	}
	return h.pushUnused()
}
