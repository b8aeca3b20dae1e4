package twins

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/wait"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/twins/stock"
	"github.com/tezling/tezling/internal/wire/pb/tezpb"
)

var sumSchema = ipo.Schema{Key: writable.Null.Class, Value: writable.Int.Class}

// failingProcessor is TestProcessor. Its result is its attempt's ordinal plus
// its inputs' results, so a DAG's last sum tells which attempts fed it.
type failingProcessor struct {
	*ipo.Context
	pause time.Duration
	fails bool
	want  int // the sum to verify, or -1
}

func newFailingProcessor(c *ipo.Context) (ipo.Processor, error) {
	s, err := readScript(c, "tez.failing-processor.")
	if err != nil {
		return nil, err
	}
	task, attempt := c.Attempt.Task, c.Attempt.Attempt
	p := &failingProcessor{Context: c, pause: time.Duration(s.Int64(s.key("sleep-ms"), 0)) * time.Millisecond, want: -1}
	if slices.Contains(s.indexes("verify-task-index"), task) {
		p.want = s.Int(s.key("verify-value")+"."+strconv.Itoa(task), -1)
	}
	if dice := s.dice(); dice.on {
		p.fails = dice.fails(attempt)
	} else if s.Bool(s.key("do-fail"), false) {
		upTo := s.Int(s.key("failing-upto-task-attempt"), 0)
		p.fails = s.indexes("failing-task-index").has(task) && (upTo == every || attempt <= upTo)
	}
	if err := errors.Join(s.err, s.Err()); err != nil {
		return nil, err
	}
	return stock.Simple(p.run)(c)
}

func (p *failingProcessor) run(ctx context.Context, edges *ipo.Edges) error {
	if err := wait.Sleep(ctx, p.pause); err != nil {
		return err
	}
	if p.fails {
		return fmt.Errorf("FailingProcessor: %s fails as scripted", p.Attempt)
	}
	sum := int32(p.Attempt.Attempt + 1)
	for _, in := range edges.Inputs {
		records, err := in.Open()
		if err != nil {
			return err
		}
		term, ok := records.(inputSum)
		if !ok {
			return fmt.Errorf("the input %q is not a TestInput", in.Name)
		}
		sum += int32(term)
	}
	for _, out := range edges.Outputs {
		writer, err := out.Open(sumSchema)
		if err != nil {
			return err
		}
		if err := writer.Write(nil, writable.AppendInt32(nil, sum)); err != nil {
			return err
		}
	}
	if p.want != -1 && p.want != int(sum) {
		return fmt.Errorf("the sum is %d, and the test expects %d", sum, p.want)
	}
	return nil
}

// sumOutput is TestOutput, which sends one number to every consumer in events.
type sumOutput struct {
	idleOutput
	*ipo.Context
	sum [4]byte
}

func newSumOutput(c *ipo.Context) (ipo.Output, error) { return &sumOutput{Context: c}, nil }

func (o *sumOutput) Open(context.Context, ipo.Schema) (ipo.Writer, error) { return o, nil }

func (o *sumOutput) Write(_, value []byte) error {
	copy(o.sum[:], value)
	return nil
}

func (o *sumOutput) Close(context.Context) ([]ipo.Event, error) {
	o.Counters.Get("TestOutput", "TestOutput").Add(1)
	var events []ipo.Event
	for i := range o.Physical {
		events = append(events, ipo.DataMovement{SourceIndex: i, Payload: o.sum[:]})
	}
	statistics, err := proto.Marshal(&tezpb.VertexManagerEventPayload{NumRecord: proto.Int64(1)})
	return append(events, ipo.VertexManager{Vertex: o.Name, Payload: statistics}), err
}
