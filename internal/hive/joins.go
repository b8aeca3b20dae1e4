package hive

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/hive/plan"
	"github.com/tezling/tezling/internal/sql/exec"
	"github.com/tezling/tezling/internal/sql/hold"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

var joinKinds = map[hivepb.Join_Kind]exec.JoinKind{
	hivepb.Join_INNER: exec.Inner, hivepb.Join_OUTER: exec.Outer, hivepb.Join_SEMI: exec.Semi, hivepb.Join_ANTI: exec.Anti,
}

// join converts a join, and builds what takes its rows.
func (t *task) join(operator *hivepb.Operator, join *hivepb.Join, probe, probeKey []columnar.Type, build *receiver) (exec.Join, exec.Operator, error) {
	kind, known := joinKinds[join.GetKind()]
	spec := exec.Join{Kind: kind}
	alike := func(a, b columnar.Type) bool { return a.Kind == b.Kind && a.Scale == b.Scale }
	if !known || !slices.EqualFunc(probeKey, build.keyTypes, alike) {
		return spec, nil, errors.New("a join is of an unknown kind, or its keys differ")
	}
	for _, output := range join.GetOutputs() {
		side := probe
		if output.GetOfBuild() {
			side = build.types
		}
		nodes, err := plan.Nodes(side, output.GetValue())
		if err != nil {
			return spec, nil, err
		}
		spec.Outputs = append(spec.Outputs, exec.JoinOutput{OfBuild: output.GetOfBuild(), Value: nodes[0]})
	}
	var err error
	spec.Residuals, err = plan.Nodes(spec.Types(), join.GetResiduals()...)
	if err != nil {
		return spec, nil, err
	}
	next, err := t.children(operator, spec.Types())
	return spec, next, err
}

func (t *task) mergeJoin(operator *hivepb.Operator, join *hivepb.MergeJoin) (func() error, error) {
	probe, err := t.receiver(join.GetProbe())
	if err != nil {
		return nil, err
	}
	build, err := t.receiver(join.GetJoin().GetBuild())
	if err != nil {
		return nil, err
	}
	spec, next, err := t.join(operator, join.GetJoin(), probe.types, probe.keyTypes, build)
	if err != nil {
		return nil, err
	}
	merge, err := t.MergeJoin(spec, next)
	t.starts = append(t.starts, probe.start, build.start)
	return func() error { return merge.Run(probe, build) }, err
}

// mapJoin builds its table once for the container's tasks of the vertex.
func (t *task) mapJoin(operator *hivepb.Operator, join *hivepb.MapJoin, input []columnar.Type) (exec.Operator, error) {
	keys, err := plan.Nodes(input, join.GetKeys()...)
	if err != nil {
		return nil, err
	}
	build, err := t.receiver(join.GetJoin().GetBuild())
	if err != nil {
		return nil, err
	}
	spec, next, err := t.join(operator, join.GetJoin(), input, exec.Types(keys), build)
	if err != nil {
		return nil, err
	}
	hashJoin, err := t.HashJoin(spec, keys, next)
	if err != nil {
		return nil, err
	}
	name := fmt.Sprintf("the table of %s in vertex %d of DAG %d", operator.GetId(), t.Attempt.Vertex, t.Attempt.DAG)
	table, built := t.Objects.Get(name).(*hold.Table)
	if built {
		hashJoin.Use(table)
		return hashJoin, nil
	}
	t.starts = append(t.starts, build.start)
	var milliseconds int64
	t.countOfVertex("HASHTABLE_LOAD_TIME_MS", &milliseconds)
	t.preparations = append(t.preparations, func() error {
		start := time.Now()
		table, err := hashJoin.NewTable(memory.Of(t.Account).Lasting(), build.keyTypes, build)
		if err != nil {
			return fmt.Errorf("building the table of a map join from %s: %w", build.name, err)
		}
		milliseconds = time.Since(start).Milliseconds()
		hashJoin.Use(table)
		return t.Objects.Put(ipo.VertexScope, name, table)
	})
	return hashJoin, nil
}
