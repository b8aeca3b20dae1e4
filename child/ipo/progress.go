package ipo

import (
	"math"
	"sync/atomic"
)

// Progress carries a part's signs of life and its statistics to the AM. The
// zero value is ready, and it is safe for concurrent use. Hot loops should
// report once per buffer, not once per record.
type Progress struct {
	ticks          atomic.Uint64
	fraction       atomic.Uint64
	bytes, records atomic.Int64
}

// Tick says that work was done, which keeps the AM from calling the task stuck.
func (p *Progress) Tick() { p.ticks.Add(1) }

// Ticks returns the number of calls of Tick.
func (p *Progress) Ticks() uint64 { return p.ticks.Load() }

// SetFraction says how much of the part's work is done, from 0 to 1.
func (p *Progress) SetFraction(done float64) { p.fraction.Store(math.Float64bits(done)) }

// Fraction returns the last value given to SetFraction.
func (p *Progress) Fraction() float64 { return math.Float64frombits(p.fraction.Load()) }

// SetSize says how much data an input or output has handled. Vertex managers
// see these figures as the task's statistics.
func (p *Progress) SetSize(bytes, records int64) {
	p.bytes.Store(bytes)
	p.records.Store(records)
}

// Size returns the last values given to SetSize.
func (p *Progress) Size() (bytes, records int64) { return p.bytes.Load(), p.records.Load() }
