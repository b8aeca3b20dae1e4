package hive

import (
	"errors"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/hive/plan"
	"github.com/tezling/tezling/internal/sql/aggregate"
	"github.com/tezling/tezling/internal/sql/exec"
	"github.com/tezling/tezling/internal/sql/hashes"
	"github.com/tezling/tezling/internal/sql/window"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

func (t *task) groupBy(operator *hivepb.Operator, groupBy *hivepb.GroupBy, input []columnar.Type) (exec.Operator, error) {
	keys, err := plan.Nodes(input, groupBy.GetKeys()...)
	if err != nil {
		return nil, err
	}
	sets := groupBy.GetSets()
	spec := exec.GroupBy{Partial: groupBy.GetPartial(), Keys: keys, NeedsInput: groupBy.GetNeedsInput()}
	spec.Sets = exec.Sets{At: int(sets.GetPosition()), IDs: sets.GetIds(), TotalOfNothing: sets.GetTotalOfNothing()}
	for _, exported := range groupBy.GetAggregates() {
		call, err := aggregateCall(exported, input)
		if err != nil {
			return nil, err
		}
		spec.Aggregates = append(spec.Aggregates, call)
		if call.Entries > 0 {
			t.inspections = append(t.inspections, func(ipo.Preview) error { return t.roomForBloom(call.Entries) })
		}
	}
	next, err := t.afterGroups(operator, spec.Types())
	if err != nil {
		return nil, err
	}
	return t.GroupBy(spec, next)
}

// roomForBloom allows for the copies that a filter has on its way to or from an edge.
func (t *task) roomForBloom(entries int64) error {
	const copies = 4
	err := memory.Of(t.Account).Fits(memory.Groups, copies*int64(hashes.BloomSize(entries)))
	if err != nil {
		return plan.Invalidf("a Bloom filter is too large: %v", err)
	}
	return nil
}

func aggregateCall(exported *hivepb.Aggregate, input []columnar.Type) (aggregate.Call, error) {
	call := aggregate.Call{
		Function: exported.GetFunction(), Merges: exported.GetMerges(), Distinct: exported.GetDistinct(), Entries: exported.GetEntries(),
	}
	var argsErr, whenErr, typeErr error
	call.Args, argsErr = plan.Nodes(input, exported.GetArgs()...)
	call.When, whenErr = plan.Optional(input, exported.GetWhen())
	call.Type, typeErr = columnar.ParseType(exported.GetType())
	return call, errors.Join(argsErr, whenErr, typeErr)
}

func (t *task) window(operator *hivepb.Operator, exported *hivepb.Window, input []columnar.Type) (_ exec.Operator, err error) {
	spec := exec.Window{Name: operator.GetId(), Input: input}
	spec.Partition, err = plan.Nodes(input, exported.GetPartition()...)
	if err != nil {
		return nil, err
	}
	spec.Order, err = plan.Nodes(input, exported.GetOrder()...)
	if err != nil {
		return nil, err
	}
	for _, function := range exported.GetCalls() {
		call, err := windowCall(function, input)
		if err != nil {
			return nil, err
		}
		spec.Calls = append(spec.Calls, call)
	}
	next, err := t.children(operator, spec.Types())
	if err != nil {
		return nil, err
	}
	return t.Window(spec, next)
}

func windowCall(exported *hivepb.WindowCall, input []columnar.Type) (exec.WindowCall, error) {
	bound := func(b *hivepb.WindowCall_Bound) window.Bound {
		return window.Bound{Unbounded: b.GetUnbounded(), Offset: b.GetOffset()}
	}
	frame := window.Frame{Range: exported.GetRange(), Start: bound(exported.GetStart()), End: bound(exported.GetEnd()), Descending: exported.GetDescending()}
	call := exec.WindowCall{Call: window.Call{
		Function: exported.GetFunction(), Frame: frame, Count: exported.GetCount(), SkipNulls: exported.GetSkipNulls(), Streams: exported.GetStreams(),
	}}
	var argsErr, typeErr error
	call.Args, argsErr = plan.Nodes(input, exported.GetArgs()...)
	call.Type, typeErr = columnar.ParseType(exported.GetType())
	return call, errors.Join(argsErr, typeErr)
}
