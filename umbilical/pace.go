package umbilical

import "time"

const (
	firstPause   = 2 * time.Millisecond
	maxCredit    = 24 // early heartbeats that an attempt can save up
	creditPeriod = 10 // heartbeats at the full interval that earn an early one
)

// pace spaces heartbeats. Events come in bursts, so the pause is short at an
// attempt's start and after news, and then doubles up to the interval. Short
// pauses spend credit, which bounds the load that a steady trickle of events
// makes thousands of containers put on their AM.
type pace struct {
	interval, pause time.Duration
	credit          int // in units of 1/creditPeriod
}

func newPace(interval time.Duration) *pace {
	return &pace{interval: interval, pause: firstPause, credit: maxCredit * creditPeriod}
}

// next returns the pause after a reply.
func (p *pace) next(news bool) time.Duration {
	if news {
		p.pause = firstPause
	}
	pause := p.pause
	p.pause = min(2*pause, p.interval)
	if pause < p.interval && p.credit >= creditPeriod {
		p.credit -= creditPeriod
		return pause
	}
	p.credit = min(p.credit+1, maxCredit*creditPeriod)
	return p.interval
}
