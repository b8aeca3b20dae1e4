// Package progress tells a user how a DAG is doing, under either runner: bars or
// lines while it runs, and counters and a notification at its end.
package progress

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/tezling/tezling/internal/submit/plan"
)

// lineInterval keeps a big job from flooding a log.
const lineInterval = time.Second

// display shows one DAG's vertices: as bars on a terminal, and elsewhere as a line
// for each change. One goroutine at a time may call it.
type display struct {
	w        io.Writer
	terminal bool

	mu     sync.Mutex // the bars read latest as they are drawn
	latest []plan.Progress

	screen *mpb.Progress
	bars   []*mpb.Bar

	printed   string
	printedAt time.Time
}

// newDisplay returns a display that writes nothing before its first update.
func newDisplay(w io.Writer) *display {
	file, ok := w.(*os.File)
	return &display{w: w, terminal: ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"}
}

// update takes the same vertices each time, in the same order.
func (d *display) update(vertices []plan.Progress) {
	d.mu.Lock()
	d.latest = slices.Clone(vertices)
	d.mu.Unlock()
	if d.terminal {
		d.draw()
	} else if time.Since(d.printedAt) >= lineInterval {
		d.print()
	}
}

// finish leaves the last state in view.
func (d *display) finish() {
	if d.screen == nil {
		d.print()
		return
	}
	for _, bar := range d.bars {
		bar.Abort(false)
	}
	d.screen.Wait()
}

func (d *display) draw() {
	if d.screen == nil {
		d.screen = mpb.New(mpb.WithOutput(d.w), mpb.WithWidth(80), mpb.WithAutoRefresh())
		for i, v := range d.latest {
			// A bar that starts with no total never completes by itself, so tasks may run again.
			d.bars = append(d.bars, d.screen.AddBar(0,
				mpb.PrependDecorators(decor.Name(v.Vertex, decor.WCSyncSpaceR)),
				mpb.AppendDecorators(decor.Any(func(decor.Statistics) string {
					d.mu.Lock()
					defer d.mu.Unlock()
					return describe(d.latest[i])
				}, decor.WCSyncWidthR))))
		}
	}
	for i, v := range d.latest {
		d.bars[i].SetTotal(100*int64(max(v.Total, 0)), false)
		d.bars[i].SetCurrent(hundredths(v))
	}
}

func (d *display) print() {
	var parts []string
	for _, v := range d.latest {
		parts = append(parts, v.Vertex+": "+describe(v))
	}
	if line := strings.Join(parts, "; "); line != d.printed {
		_, _ = fmt.Fprintln(d.w, line)
		d.printed, d.printedAt = line, time.Now()
	}
}

// hundredths returns how much of a vertex is done, in hundredths of a task.
func hundredths(v plan.Progress) int64 { return 100*int64(v.Succeeded+v.Failed) + int64(100*v.Partial) }

func describe(v plan.Progress) string {
	total := "?"
	if v.Total != plan.Undecided {
		total = strconv.Itoa(v.Total)
	}
	text := fmt.Sprintf("%d/%s", v.Succeeded, total)
	if v.Running > 0 {
		text += fmt.Sprintf(", %d running", v.Running)
	}
	if v.Partial >= 0.01 && v.Total > 0 {
		text += fmt.Sprintf(", %d%% done", hundredths(v)/int64(v.Total))
	}
	if v.Failed > 0 {
		text += fmt.Sprintf(", %d failed", v.Failed)
	}
	if v.FailedAttempts > 0 {
		text += fmt.Sprintf(", failed attempts: %d", v.FailedAttempts)
	}
	return text
}
