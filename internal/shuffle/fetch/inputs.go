package fetch

import (
	"fmt"

	"github.com/tezling/tezling/child/ipo"
)

// inputs tracks which physical inputs are complete, and from which attempts
// they may still come.
type inputs struct {
	state     []inputState
	pending   int // those not complete
	announced int // those that some event has named
	obsolete  map[attempt]bool
	spilled   map[int]*spills // the incomplete inputs that come spill by spill
}

type inputState uint8

const (
	unheardOf inputState = iota
	announced
	completed
)

// spills is the progress of an input that comes in parts. Parts of different
// attempts do not add up to the whole, so the first part taken fixes the attempt.
type spills struct {
	version int
	touched bool
	usurper bool // it has displaced an attempt, which the AM will not announce again
	have    map[int]bool
	total   int // 0 until the last one is in
}

func newInputs(n int) inputs {
	return inputs{state: make([]inputState, n), pending: n, obsolete: make(map[attempt]bool), spilled: make(map[int]*spills)}
}

// announce notes a source, and fails if the input holds parts of another attempt.
func (in *inputs) announce(src *source) error {
	if in.state[src.input] == completed || in.obsolete[src.attempt] {
		return nil
	}
	if in.state[src.input] == unheardOf {
		in.state[src.input] = announced
		in.announced++
	}
	sp := in.spilled[src.input]
	if sp != nil {
		if sp.version == src.version {
			return nil
		}
		sp.usurper = src.version < sp.version
		if err := in.retire(attempt{src.input, min(sp.version, src.version)}); err != nil || src.version < sp.version {
			return err
		}
	}
	if src.spill != noSpill {
		in.spilled[src.input] = &spills{version: src.version, usurper: sp != nil, have: make(map[int]bool)}
	}
	return nil
}

// retire stops the fetching of an attempt, and fails if parts of it were taken.
func (in *inputs) retire(a attempt) error {
	if in.state[a.input] == completed {
		return nil
	}
	in.obsolete[a] = true
	if sp := in.spilled[a.input]; sp != nil && sp.version == a.version {
		if sp.touched || sp.usurper {
			return fmt.Errorf("attempt %d of input %d is obsolete, but spills of it may be merged, or those of another dropped: %w", a.version, a.input, ipo.ErrKilled)
		}
		delete(in.spilled, a.input)
	}
	return nil
}

// has reports whether the source's data is in already, or can no longer be used.
func (in *inputs) has(src *source) bool {
	if in.state[src.input] == completed {
		return true
	}
	sp := in.spilled[src.input]
	if src.spill == noSpill {
		return sp != nil && sp.touched
	}
	return sp == nil || sp.version != src.version || sp.have[src.spill]
}

func (in *inputs) wanted(src *source) bool { return !in.has(src) && !in.obsolete[src.attempt] }

// touch notes that a wanted source is being taken.
func (in *inputs) touch(src *source) {
	if src.spill != noSpill {
		in.spilled[src.input].touched = true
	}
}

func (in *inputs) complete(src *source) {
	if src.spill != noSpill {
		sp := in.spilled[src.input]
		sp.touched, sp.have[src.spill] = true, true
		if src.lastSpill {
			sp.total = src.spill + 1
		}
		if len(sp.have) != sp.total {
			return
		}
	}
	delete(in.spilled, src.input)
	in.state[src.input] = completed
	in.pending--
}
