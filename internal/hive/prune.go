package hive

import (
	"encoding/binary"
	"slices"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/hive/plan"
	"github.com/tezling/tezling/internal/hive/serde"
	"github.com/tezling/tezling/internal/sql/exec"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

// maxPruningEvent bounds an event whatever the plan allows. Leaving the rows out only costs time.
const maxPruningEvent = 8 << 20

// pruner is the twin of AppMasterEventOperator. The AM waits for one event from each task:
//
//	header  skip(1)  [length(4) value]...      with skip set, there are no values and nothing is pruned
type pruner struct {
	exported *hivepb.Prune
	columns  *exec.Projection
	records  *serde.Records
	payload  []byte
}

func (t *task) prune(operator *hivepb.Operator, exported *hivepb.Prune, input []columnar.Type) (exec.Operator, error) {
	nodes, err := plan.Nodes(input, exported.GetColumns()...)
	if err != nil {
		return nil, err
	}
	p := &pruner{exported: exported, records: serde.NewRecords(t.Store)}
	p.begin(0)
	t.countRowsOf(operator, new(int64))
	t.publications = append(t.publications, func() error {
		t.Send(ipo.InputInitializer{Vertex: exported.GetVertex(), Input: exported.GetInput(), Payload: p.payload})
		return nil
	})
	p.columns, err = t.Project(nodes)
	return p, err
}

func (p *pruner) begin(skip byte) { p.payload = append(slices.Clone(p.exported.GetHeader()), skip) }

func (p *pruner) Push(batch *columnar.Batch) error {
	vectors, err := p.columns.Vectors(batch)
	if err != nil {
		return err
	}
	for rows := batch.Rows; len(rows) > 0; {
		n, err := p.records.Write(serde.Key{}, nil, nil, vectors, rows)
		if err != nil {
			return err
		}
		for i := range n {
			_, value := p.records.At(i)
			p.payload = binary.BigEndian.AppendUint32(p.payload, uint32(len(value)))
			p.payload = append(p.payload, value...)
		}
		if int64(len(p.payload)) > min(p.exported.GetMaxSize(), maxPruningEvent) {
			p.begin(1)
			return exec.ErrEnough
		}
		rows = rows[n:]
	}
	return nil
}

func (*pruner) Finish() error { return nil }

func (*pruner) Conditions() []columnar.Condition { return nil }
