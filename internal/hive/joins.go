package hive

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/hive/plan"
	"github.com/tezling/tezling/internal/sql/exec"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/sql/hold"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

var joinKinds = map[hivepb.Join_Kind]exec.JoinKind{
	hivepb.Join_INNER: exec.Inner, hivepb.Join_OUTER: exec.Outer, hivepb.Join_SEMI: exec.Semi, hivepb.Join_ANTI: exec.Anti,
	hivepb.Join_RIGHT: exec.Right, hivepb.Join_FULL: exec.Full,
}

// joinSpec converts a join of sides with the given columns. Its name is for messages.
func joinSpec(name string, join *hivepb.Join, probe, build []columnar.Type) (exec.Join, error) {
	kind, known := joinKinds[join.GetKind()]
	spec := exec.Join{Name: name, Kind: kind}
	if !known {
		return spec, errors.New("a join is of an unknown kind")
	}
	for _, output := range join.GetOutputs() {
		side := probe
		if output.GetOfBuild() {
			side = build
		}
		nodes, err := plan.Nodes(side, output.GetValue())
		if err != nil {
			return spec, err
		}
		spec.Outputs = append(spec.Outputs, exec.JoinOutput{OfBuild: output.GetOfBuild(), Value: nodes[0]})
	}
	var probeErr, buildErr, residualErr error
	spec.ProbeFilter, probeErr = plan.Optional(probe, join.GetProbeFilter())
	spec.BuildFilter, buildErr = plan.Optional(build, join.GetBuildFilter())
	spec.Residuals, residualErr = plan.Nodes(spec.Types(), join.GetResiduals()...)
	return spec, errors.Join(probeErr, buildErr, residualErr)
}

func joinKeys(join *hivepb.Join, probe, build []columnar.Type) (keys exec.Keys, err error) {
	keys.Probe, err = plan.Nodes(probe, join.GetProbeKeys()...)
	if err != nil {
		return keys, err
	}
	keys.Build, err = plan.Nodes(build, join.GetBuildKeys()...)
	if err != nil {
		return keys, err
	}
	keys.NullSafe = join.GetNullSafe()
	alike := func(a, b expr.Node) bool { return a.Type.Kind == b.Type.Kind && a.Type.Scale == b.Type.Scale }
	if !slices.EqualFunc(keys.Probe, keys.Build, alike) {
		return keys, errors.New("the sides of a join have different keys")
	}
	return keys, nil
}

func (t *task) mergeJoin(operator *hivepb.Operator, join *hivepb.MergeJoin, input []columnar.Type) (exec.Operator, error) {
	build, err := t.receiver(join.GetBuild())
	if err != nil {
		return nil, err
	}
	spec, err := joinSpec("with "+build.name, join.GetJoin(), input, build.row())
	if err != nil {
		return nil, err
	}
	keys, err := joinKeys(join.GetJoin(), input, build.row())
	if err != nil {
		return nil, err
	}
	isKeyBytes := func(n expr.Node) bool { return n.Function == "" && n.Constant == nil && n.Type.Kind == columnar.Binary }
	if len(keys.Probe) != 1 || !isKeyBytes(keys.Probe[0]) || !isKeyBytes(keys.Build[0]) {
		return nil, errors.New("a merge join does not go by the bytes of its keys")
	}
	next, err := t.children(operator, spec.Types())
	if err != nil {
		return nil, err
	}
	t.starts = append(t.starts, build.start)
	merge := exec.Merge{Build: t.batches(build), ProbeKey: keys.Probe[0].Column, BuildKey: keys.Build[0].Column}
	merge.MatchesNothing = func(key string) bool { return build.key.HasNull(key, keys.NullSafe) }
	return t.MergeJoin(spec, merge, next)
}

// buildSide is the leaf that gives a hash join its table's rows. It learns their types before the join exists.
type buildSide struct {
	exec.Operator
	types   []columnar.Type
	claimed bool
}

func (b *buildSide) claim(types []columnar.Type) (exec.Operator, error) {
	if b == nil || b.claimed {
		return nil, errors.New("a table belongs to no join")
	}
	b.types, b.claimed = types, true
	return b, nil
}

func (t *task) rootOfTable(root *hivepb.Operator) (pipeline, *buildSide, error) {
	outer, side := t.buildSide, new(buildSide)
	t.buildSide = side
	defer func() { t.buildSide = outer }()
	source, err := t.root(root)
	if err == nil && !side.claimed {
		err = errors.New("a join has no table")
	}
	return source, side, err
}

func (t *task) hashJoin(operator *hivepb.Operator, exported *hivepb.HashJoin, input []columnar.Type) (exec.Operator, error) {
	source, side, err := t.rootOfTable(exported.GetBuild())
	if err != nil {
		return nil, err
	}
	from := exported.GetBuild().GetReceive().GetVertex() + exported.GetBuild().GetScan().GetInput()
	spec, err := joinSpec("with "+from, exported.GetJoin(), input, side.types)
	if err != nil {
		return nil, err
	}
	keys, err := joinKeys(exported.GetJoin(), input, side.types)
	if err != nil {
		return nil, err
	}
	next, err := t.children(operator, spec.Types())
	if err != nil {
		return nil, err
	}
	join, err := t.HashJoin(spec, keys, next)
	if err != nil {
		return nil, err
	}
	if t.joins == nil {
		t.joins = make(map[*hivepb.Operator]*exec.HashJoin)
	}
	t.joins[operator] = join
	switch {
	case !t.helps():
		t.provideTable(tableOrder{join, source, side, from, exported.GetShared()})
	case slices.Contains(t.crew.joins, operator):
		join.Share(t.crew.lead.joins[operator])
	}
	return join, nil
}

// tableOrder says where a hash join's table comes from.
type tableOrder struct {
	join   *exec.HashJoin
	source pipeline
	side   *buildSide
	from   string
	shared bool
}

// provideTable has a table built. One that all tasks of the vertex share is built once for a container, if it fits.
func (t *task) provideTable(order tableOrder) {
	name := fmt.Sprintf("the table from %s in vertex %d of DAG %d", order.from, t.Attempt.Vertex, t.Attempt.DAG)
	table, built := t.Objects.Get(name).(*hold.Table)
	if built {
		order.join.Use(table)
		return
	}
	t.starts = append(t.starts, order.source.start)
	var milliseconds int64
	t.countOfVertex("HASHTABLE_LOAD_TIME_MS", &milliseconds)
	t.preparations = append(t.preparations, func() error {
		start := time.Now()
		err := order.fill(t)
		if err != nil {
			return fmt.Errorf("building the table of a map join from %s: %w", order.from, err)
		}
		milliseconds = time.Since(start).Milliseconds()
		if !order.shared || !order.join.InMemory() {
			return nil
		}
		return t.Objects.Put(ipo.VertexScope, name, order.join.Keep())
	})
}

func (o tableOrder) fill(t *task) error {
	account := t.Store.Account()
	if o.shared {
		account = account.Lasting()
	}
	o.side.Operator = o.join.Builder(account)
	err := o.source.run()
	if err != nil {
		return err
	}
	// Rows that were decoded wrongly must not outlive this task.
	return each(t.verdicts)
}
