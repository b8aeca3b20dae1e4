package tez

import (
	"fmt"
	"reflect"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/submit/plan"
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

// chooserSuffix ends the class of a control task, as a type may be a Processor too.
const chooserSuffix = ".Choose"

// controlTask lets the container run a [Chooser].
type controlTask struct {
	*typedProcessor
	chooser   Chooser
	questions chan plan.Question
}

func chooserTwin(t reflect.Type) ipo.NewProcessor {
	return func(c *ipo.Context) (ipo.Processor, error) {
		user, edges, err := instantiate(t, c.Payload)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ipo.ErrFatal, err)
		}
		fields, err := fieldsOf(user)
		control := &controlTask{chooser: user.(Chooser), questions: make(chan plan.Question, 1)}
		control.typedProcessor = &typedProcessor{c, control.choose, fields, edges}
		return control, err
	}
}

// Handle keeps the first question that the AM sends.
func (c *controlTask) Handle(event ipo.Event) error {
	custom, ok := event.(ipo.CustomProcessor)
	if !ok {
		return nil
	}
	question, err := plan.DecodeQuestion(custom.Payload)
	if err != nil {
		return err
	}
	select {
	case c.questions <- question:
	default:
	}
	return nil
}

func (c *controlTask) choose(t *Task) error {
	var question plan.Question
	select {
	case question = <-c.questions:
	case <-t.ctx.Done():
		return t.Err()
	}
	branch, err := c.chooser.Choose(t, statisticsOf(question.Statistics))
	if err == nil && t.Err() == nil { // an answer is final, so none may come of a broken input
		c.part.Send(question.Answer(branch))
	}
	return err
}
