package hive

import (
	"errors"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/hive/plan"
	"github.com/tezling/tezling/internal/hive/serde"
	"github.com/tezling/tezling/internal/sql/exec"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

// pipeline is a source of rows with the operators below it.
type pipeline struct {
	start func() error // has the source fetch its input, and does not wait
	run   func() error
}

// build makes all of the vertex's operators, and returns the function that feeds them.
func (t *task) build() (run func() error, err error) {
	t.crew = t.newCrew(t.vertex.GetRoot())
	main, err := t.root(t.vertex.GetRoot())
	t.starts = append(t.starts, main.start)
	return main.run, withReason(err)
}

func (t *task) root(operator *hivepb.Operator) (pipeline, error) {
	switch kind := operator.GetKind().(type) {
	case *hivepb.Operator_Scan:
		return t.scan(operator, kind.Scan)
	case *hivepb.Operator_Receive:
		return t.receive(operator, kind.Receive)
	}
	return pipeline{}, errors.New("it does not start with a source of rows")
}

// batches honours the setting with which Hive's own tests try small batches.
func (t *task) batches(source exec.Source) exec.Source {
	return exec.InParts(source, t.settings.Int("hive.vectorized.testing.reducer.batch.size", 0))
}

// withReason gives every fault of a plan a reason code, since Java has its own plan to run.
func withReason(err error) error {
	if _, known := errors.AsType[*ipo.Unsupported](err); known || err == nil {
		return err
	}
	if noTwin, ok := errors.AsType[*expr.NoTwinError](err); ok {
		if noTwin.TypesAtFault {
			return ipo.Unsupportedf(ipo.ReasonHiveType, "%v", err)
		}
		return ipo.Unsupportedf(ipo.ReasonHiveFunction, "%v", err)
	}
	return plan.Invalidf("the exported plan cannot be used: %v", err)
}

// children builds what takes an operator's rows, which have the given types.
func (t *task) children(operator *hivepb.Operator, types []columnar.Type) (*exec.Branches, error) {
	branches := &exec.Branches{Check: t.tick}
	t.countRowsOf(operator, &branches.Rows)
	for _, child := range operator.GetChildren() {
		built, err := t.operator(child, types)
		if err != nil {
			return nil, err
		}
		branches.Add(built)
	}
	return branches, nil
}

func (t *task) countRowsOf(operator *hivepb.Operator, rows *int64) {
	if operator.GetId() != "" {
		t.count("RECORDS_OUT_OPERATOR_"+operator.GetId(), rows)
	}
}

func (t *task) operator(operator *hivepb.Operator, input []columnar.Type) (exec.Operator, error) {
	switch kind := operator.GetKind().(type) {
	case *hivepb.Operator_Filter:
		return t.filter(operator, kind.Filter, input)
	case *hivepb.Operator_Select:
		return t.selection(operator, kind.Select, input)
	case *hivepb.Operator_Expand:
		return t.expand(operator, kind.Expand, input)
	case *hivepb.Operator_Transform:
		return t.transform(operator, kind.Transform, input)
	case *hivepb.Operator_GroupBy:
		return t.groupBy(operator, kind.GroupBy, input)
	case *hivepb.Operator_TopN:
		return t.topN(operator, kind.TopN, input)
	case *hivepb.Operator_Limit:
		return t.limit(operator, kind.Limit, input)
	case *hivepb.Operator_Window:
		return t.window(operator, kind.Window, input)
	case *hivepb.Operator_MergeJoin:
		return t.mergeJoin(operator, kind.MergeJoin, input)
	case *hivepb.Operator_HashJoin:
		return t.hashJoin(operator, kind.HashJoin, input)
	case *hivepb.Operator_Table:
		return t.buildSide.claim(input)
	case *hivepb.Operator_Prune:
		return t.prune(operator, kind.Prune, input)
	case *hivepb.Operator_Send:
		return t.send(operator, kind.Send, input)
	case *hivepb.Operator_Sink:
		return t.sink(operator, kind.Sink, input)
	}
	return nil, errors.New("an operator below the first takes no rows")
}

func (t *task) filter(operator *hivepb.Operator, condition *hivepb.Expression, input []columnar.Type) (exec.Operator, error) {
	nodes, err := plan.Nodes(input, condition)
	if err != nil {
		return nil, err
	}
	err = t.fillInAwaited(&nodes[0])
	if err != nil {
		return nil, err
	}
	next, err := t.children(operator, input)
	if err != nil {
		return nil, err
	}
	return t.filterBeforeJoins(operator, nodes[0], next)
}

func (t *task) selection(operator *hivepb.Operator, selection *hivepb.Select, input []columnar.Type) (exec.Operator, error) {
	if selection.GetAll() {
		return t.children(operator, input)
	}
	nodes, err := plan.Nodes(input, selection.GetColumns()...)
	if err != nil {
		return nil, err
	}
	next, err := t.children(operator, exec.Types(nodes))
	if err != nil {
		return nil, err
	}
	return t.Select(nodes, next)
}

func (t *task) expand(operator *hivepb.Operator, expand *hivepb.Expand, input []columnar.Type) (exec.Operator, error) {
	nodes, err := plan.Nodes(input, append([]*hivepb.Expression{expand.GetValue()}, expand.GetCarried()...)...)
	if err != nil {
		return nil, err
	}
	spec := exec.Expand{
		Value: nodes[0], Carried: nodes[1:], Width: int(expand.GetWidth()),
		Numbered: expand.GetNumbered(), Inlines: expand.GetInlines(), Outer: expand.GetOuter(),
	}
	types, err := spec.Types()
	if err != nil {
		return nil, err
	}
	next, err := t.children(operator, types)
	if err != nil {
		return nil, err
	}
	return t.Expand(spec, next)
}

func (t *task) topN(operator *hivepb.Operator, topN *hivepb.TopN, input []columnar.Type) (exec.Operator, error) {
	keys, err := plan.Nodes(input, topN.GetKeys()...)
	if err != nil {
		return nil, err
	}
	layout, err := t.keyLayout(exec.Types(keys), topN.GetOrders())
	if err != nil {
		return nil, err
	}
	spec := exec.TopN{N: int(topN.GetN()), Keys: keys, SortKey: layout.Append}
	if n := int(topN.GetPartitionKeys()); n > 0 {
		spec.Partition = layout.First(n).Append
	}
	next, err := t.children(operator, input)
	if err != nil {
		return nil, err
	}
	return t.TopN(spec, next)
}

func (t *task) keyLayout(types []columnar.Type, exported []*hivepb.Order) (serde.Key, error) {
	if len(exported) != len(types) {
		return serde.Key{}, errors.New("a key has not one order for each column")
	}
	var orders []serde.Order
	for _, order := range exported {
		orders = append(orders, serde.Order{Descending: order.GetDescending(), NullsLast: order.GetNullsLast()})
	}
	return serde.NewKey(types, orders, t.Mode.Vectorized), nil
}

func (t *task) limit(operator *hivepb.Operator, limit *hivepb.Limit, input []columnar.Type) (exec.Operator, error) {
	if limit.GetOffset() < 0 || limit.GetCount() < 0 {
		return nil, errors.New("a limit is negative")
	}
	next, err := t.children(operator, input)
	return exec.Limit(int(limit.GetOffset()), int(limit.GetCount()), next), err
}
