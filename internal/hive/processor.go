package hive

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/fs/filesys"
	"github.com/tezling/tezling/internal/hive/plan"
	"github.com/tezling/tezling/internal/sql/exec"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

// What part of a task's memory goes to each GROUP BY, to all hash joins, to each operator that keeps rows in order, and
// to all files that it writes.
const groupShare, tableShare, rowShare, fileShare = 4, 2, 8, 4

// processor is the twin of MapTezProcessor and ReduceTezProcessor.
type processor struct {
	*ipo.Context
	files    *filesys.Set
	settings *conf.Conf
	vertex   *hivepb.Vertex
}

func (c *container) processor(context *ipo.Context) (ipo.Processor, error) {
	settings, err := conf.WithPayload(context.Config, context.Payload)
	if err != nil {
		return nil, fmt.Errorf("decoding Hive's settings: %w", err)
	}
	vertex, err := c.plans.Load(settings)
	if err != nil {
		return nil, err
	}
	return &processor{context, c.files, settings, vertex}, nil
}

// Inspect builds the operators once for nothing, since that is how Go checks a plan.
func (p *processor) Inspect(ctx context.Context, preview ipo.Preview) error {
	err := memory.Of(p.Account).Fits(memory.Vectors, p.planSize())
	if err != nil {
		return plan.Invalidf("the exported plan is too large: %v", err)
	}
	t := p.newTask(ctx, memory.Unlimited())
	defer t.Close()
	_, err = t.awaitedEdges()
	if err != nil {
		return withReason(err)
	}
	_, err = t.build()
	if err != nil {
		return err
	}
	for _, inspect := range t.inspections {
		err := inspect(preview)
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *processor) Run(ctx context.Context, edges *ipo.Edges) error {
	t := p.newTask(ctx, memory.Of(p.Account))
	defer t.Close()
	t.edges = edges
	err := t.await()
	if err != nil {
		return err
	}
	run, err := t.build()
	if err != nil {
		return err
	}
	err = each(slices.Concat(t.starts, t.preparations, []func() error{run}))
	if err != nil {
		return err
	}
	err = each(slices.Concat(t.verdicts, t.publications))
	if err != nil {
		return err
	}
	for _, tally := range t.tallies {
		p.Counters.Get(p.vertex.GetCounterGroup(), tally.name).Add(*tally.value)
	}
	p.Progress.SetFraction(1)
	return nil
}

func each(steps []func() error) error {
	for _, step := range steps {
		err := step()
		if err != nil {
			return err
		}
	}
	return nil
}

// task is the operators of one attempt. Building them has no side effect, and leaves lists of what is to be done.
type task struct {
	*processor
	exec.Query
	ctx   context.Context
	edges *ipo.Edges // nil unless the task runs

	awaited   []expr.Node // constants, which are NULL unless the task runs
	outFiles  outFiles
	buildSide *buildSide // of the hash join that is being built
	crew      *crew      // nil unless threads may share the scan
	joins     map[*hivepb.Operator]*exec.HashJoin

	inspections  []func(ipo.Preview) error // in place of the run
	starts       []func() error            // first, so that all inputs fetch at once
	preparations []func() error            // before the first row
	verdicts     []func() error            // after the last, for errors in columns that were filled lazily
	publications []func() error
	tallies      []tally
}

// tally is a part of one of Hive's counters.
type tally struct {
	name  string
	value *int64
}

func (p *processor) newTask(ctx context.Context, account *memory.Account) *task {
	t := &task{processor: p, ctx: ctx}
	t.Query = exec.Query{
		Store:  columnar.NewStore(account),
		Mode:   plan.Mode(p.vertex.GetMode(), jvmZone(p.settings)),
		Budget: exec.Budget{Groups: p.Memory / groupShare, Tables: p.Memory / tableShare, Rows: p.Memory / rowShare},
		Spills: p.spills(),
		Check:  t.tick,
	}
	t.outFiles = outFiles{account: account, budget: p.Memory / fileShare}
	size := p.planSize()
	account.Note(memory.Vectors, size)
	t.AtClose(func() { account.Note(memory.Vectors, -size) })
	return t
}

// planSize estimates what the plan takes on Go's heap. It matters with very many partitions.
func (p *processor) planSize() int64 { return 4 * int64(proto.Size(p.vertex)) }

func (t *task) count(name string, value *int64) { t.tallies = append(t.tallies, tally{name, value}) }

// countOfVertex is for the counters whose names end in the vertex's.
func (t *task) countOfVertex(name string, value *int64) {
	t.count(name+"_"+strings.ReplaceAll(t.vertex.GetName(), " ", "_"), value)
}

// tick says that the task is alive, and returns an error once its attempt has ended.
func (t *task) tick() error {
	t.Progress.Tick()
	if t.ctx.Err() != nil {
		return context.Cause(t.ctx)
	}
	return nil
}
