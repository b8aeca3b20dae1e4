package conditional

import (
	"context"
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/tez"
)

// On YARN, this test binary is the container.
func TestMain(m *testing.M) {
	tez.Init(new(numbers), new(stamp), new(twoInputs), new(byRecords), new(bySum), new(fickle), new(failsToClose), new(scan), new(measuresLines), new(hashJoin), new(directJoin), new(mergeJoin))
	minicluster.Main(m)
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

// awaitFile waits for a file, unless it has no name.
func awaitFile(t *tez.Task, file string) {
	for file != "" && !exists(file) && t.Err() == nil {
		time.Sleep(10 * time.Millisecond)
	}
}

// numbers writes those below Count, each under an empty key.
type numbers struct {
	Count   int
	Stumble bool   // each task's first attempt writes far more, and fails
	Swell   string // once this file exists, an attempt writes far more
	Gate    string // the tasks after the first wait for this file
	Touch   string // it makes this file
	Out     tez.Out[string, int64]
}

func (p *numbers) Run(t *tez.Task) error {
	if p.Touch != "" {
		return os.WriteFile(p.Touch, nil, 0o600)
	}
	if t.Index() > 0 {
		awaitFile(t, p.Gate)
	}
	stumbles := p.Stumble && t.Attempt() == 0
	if stumbles || exists(p.Swell) {
		p.Count += 1000
	}
	for i := t.Index(); i < p.Count; i += t.Parallelism() {
		p.Out.Write("", int64(i))
	}
	if stumbles {
		return errors.New("stumbled")
	}
	return nil
}

// stamp adds its vertex's name to each key.
type stamp struct {
	Gate string // it waits for this file
	In   tez.In[string, int64]
	Out  tez.Out[string, int64]
}

func (p *stamp) Run(t *tez.Task) error {
	awaitFile(t, p.Gate)
	for key, n := range p.In.All() {
		p.Out.Write(key+t.Vertex(), n)
	}
	return nil
}

// twoInputs passes on its first input, and leaves the other unread.
type twoInputs struct {
	In, Unread tez.In[string, int64]
	Out        tez.Out[string, int64]
}

func (p *twoInputs) Run(t *tez.Task) error {
	for _, n := range p.In.All() {
		p.Out.Write(t.Vertex(), n)
	}
	return nil
}

// byRecords is a rule in Go.
type byRecords struct {
	Upstream   string
	Below      int64
	Then, Else string
	Turn       string // once this file exists, the answer is Else
	Error      string
}

func (c *byRecords) Choose(_ *tez.Task, upstream tez.Statistics) (string, error) {
	switch figures := upstream[c.Upstream]; {
	case c.Error != "":
		return c.Then, errors.New(c.Error)
	case !figures.Complete:
		return "", fmt.Errorf("the statistics are %v", upstream)
	case figures.Records < c.Below && !exists(c.Turn):
		return c.Then, nil
	}
	return c.Else, nil
}

// bySum chooses by what it reads.
type bySum struct{ In tez.In[string, int64] }

func (c *bySum) Choose(*tez.Task, tez.Statistics) (string, error) {
	var sum int64
	for _, n := range c.In.All() {
		sum += n
	}
	return fmt.Sprint("Sum", sum), nil
}

// fickle answers A in its first attempt, and B in any other.
type fickle struct{ In tez.In[string, int64] }

func (*fickle) Choose(t *tez.Task, _ tez.Statistics) (string, error) {
	if t.Attempt() == 0 {
		return "A", nil
	}
	return "B", nil
}

// failsToClose is an empty input that fails a first attempt after its processor has ended.
type failsToClose struct{}

func (*failsToClose) NewInput(c *ipo.Context) (ipo.Input, error) {
	return closing{first: c.Attempt.Attempt == 0}, nil
}

type closing struct{ first bool }

func (closing) Init(context.Context) (ipo.MemoryRequest, error) { return ipo.MemoryRequest{}, nil }
func (closing) Start(context.Context, int64) error              { return nil }
func (closing) Open(context.Context) (ipo.Records, error)       { return nil, errors.New("not for reading") }
func (closing) Handle(ipo.Event) error                          { return nil }
func (closing) Ready() <-chan struct{}                          { return nil }

func (c closing) Close() error {
	if c.first {
		return errors.New("too late")
	}
	return nil
}

// measuresLines writes the length of each line of a file.
type measuresLines struct {
	Lines tez.In[int64, tez.Text]
	Out   tez.Out[string, int64]
}

func (p *measuresLines) Run(*tez.Task) error {
	for _, line := range p.Lines.All() {
		p.Out.Write("", int64(len(line)))
	}
	return nil
}
