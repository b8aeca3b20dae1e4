package tez

import (
	"fmt"
	"reflect"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/plan"
)

// Chooser is the logic of a control vertex with a task; see [ByTask]. Like a
// [Processor], it is a pointer to a struct that is registered with [Init], and whose
// fields are parameters and inputs. It has no outputs, and reads no files directly.
type Chooser interface {
	// Choose returns the name of a branch. The figures of every upstream vertex are
	// complete. An error or a panic fails the attempt, as in a processor. If the
	// task is run again after it has answered, the first answer stands.
	Choose(t *Task, upstream Statistics) (branch string, err error)
}

const (
	// chooserSuffix ends the class of a control task, as a type may be a Processor too.
	chooserSuffix = ".Choose"
	// firstBranchKey is the entry among a payload's edges that says where the answer goes.
	firstBranchKey = "@branch"
)

// controlTask lets the container run a [Chooser].
type controlTask struct {
	*typedProcessor
	chooser    Chooser
	group      plan.Conditional
	statistics chan plan.Statistics
}

func chooserTwin(t reflect.Type) ipo.NewProcessor {
	return func(c *ipo.Context) (ipo.Processor, error) {
		user, edges, err := instantiate(t, c.Payload)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ipo.ErrFatal, err)
		}
		if len(edges[firstBranchKey]) == 0 {
			return nil, fmt.Errorf("%w: the payload of %v names no branch", ipo.ErrFatal, t)
		}
		fields, err := fieldsOf(user)
		control := &controlTask{
			chooser: user.(Chooser), group: plan.Conditional{Branches: [][]string{edges[firstBranchKey]}},
			statistics: make(chan plan.Statistics, 1),
		}
		control.typedProcessor = &typedProcessor{c, control.choose, fields, edges}
		return control, err
	}
}

// Handle keeps the first statistics that the AM sends.
func (c *controlTask) Handle(event ipo.Event) error {
	custom, ok := event.(ipo.CustomProcessor)
	if !ok {
		return nil
	}
	statistics, err := plan.DecodeStatistics(custom.Payload)
	if err != nil {
		return err
	}
	select {
	case c.statistics <- statistics:
	default:
	}
	return nil
}

func (c *controlTask) choose(t *Task) error {
	var statistics plan.Statistics
	select {
	case statistics = <-c.statistics:
	case <-t.ctx.Done():
		return t.Err()
	}
	branch, err := c.chooser.Choose(t, statisticsOf(statistics))
	if err == nil && t.Err() == nil { // an answer is final, so none may come of a broken input
		c.part.Send(c.group.Answer(branch))
	}
	return err
}
