package hive

import (
	"errors"
	"fmt"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/hive/plan"
	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/internal/sql/expr"
)

// awaitedEdges returns the inputs that bring the values of semijoin filters, and makes each value NULL.
func (t *task) awaitedEdges() (inputs []*receiver, err error) {
	for _, exported := range t.vertex.GetAwaited() {
		input, err := t.receiver(exported)
		if err != nil {
			return nil, err
		}
		for _, columnType := range input.row() {
			t.awaited = append(t.awaited, expr.Node{Type: columnType, Constant: &columnar.Value{Null: true}})
		}
		inputs = append(inputs, input)
	}
	return inputs, nil
}

// await comes before the operators are built, which can then take the values for constants.
func (t *task) await() error {
	inputs, err := t.awaitedEdges()
	for i := 0; i < len(inputs) && err == nil; i++ {
		err = inputs[i].start()
	}
	values := t.awaited
	for i := 0; i < len(inputs) && err == nil; i++ {
		err = inputs[i].onlyRow(values)
		values = values[len(inputs[i].vectors):]
	}
	return err
}

// onlyRow sets constants to the input's row, if it has one. Their strings last as long as the receiver.
func (r *receiver) onlyRow(into []expr.Node) error {
	batch, err := r.Next()
	if batch == nil || err != nil {
		return err
	}
	more := ifile.Copies{Keys: make([]string, 1), Values: make([]string, 1), Take: r.scratch.Take}
	r.copyRecords(&more)
	if len(batch.Rows)+more.Len() > 1 {
		return fmt.Errorf("%s has sent several rows for one semijoin filter", r.name)
	}
	for i := range batch.Columns {
		*into[i].Constant = batch.Vector(i).Value(0)
	}
	return errors.Join(r.err, more.Err(), r.inputError())
}

func (t *task) fillInAwaited(node *expr.Node) error {
	if node.Function == plan.Awaited {
		if uint(node.Column) >= uint(len(t.awaited)) || t.awaited[node.Column].Type != node.Type {
			return errors.New("a filter awaits a value that no vertex sends")
		}
		*node = t.awaited[node.Column]
	}
	for i := range node.Args {
		err := t.fillInAwaited(&node.Args[i])
		if err != nil {
			return err
		}
	}
	return nil
}
