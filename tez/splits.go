package tez

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/submit/paths"
	"github.com/tezling/tezling/internal/submit/plan"
)

// SplitSource is a source of your own, whose work is cut into splits: a pointer to a struct whose
// exported fields are its parameters, registered with [Init].
type SplitSource[Split, K, V any] interface {
	// Splits is called on the client, before the job starts. The splits travel as parameters do.
	Splits(ctx context.Context) ([]Split, error)
	// Read passes a split's records to yield, and must stop when that returns false. It is called
	// in each attempt at the split's task, and must give the same records each time.
	Read(t *Task, split Split, yield func(K, V) bool) error
}

// ReadSplits feeds a field from a source of your own. The vertex gets a task for each split.
func ReadSplits[Split, K, V any](d *DAG, to *In[K, V], source SplitSource[Split, K, V]) {
	d.addSource(&sourceDecl{to: to, custom: source, split: func(ctx context.Context) (any, int, error) {
		splits, err := source.Splits(ctx)
		return &splits, len(splits), err
	}}, nil)
}

const (
	splitsSuffix = ".Read" // ends the class of such a source, as a type may be a CustomInput too
	// maxSplitBytes bounds what each task of the vertex is sent.
	maxSplitBytes = 4 << 20
)

type splitsPayload struct{ Parameters, Splits json.RawMessage }

// splitLater has the splits of the vertex's latest source made.
func (c *compiler) splitLater(to *terminal, s *sourceDecl) {
	n, index := to.node, len(to.node.Sources)-1
	c.later = append(c.later, func(ctx context.Context, _ paths.Files) error {
		input := &n.Sources[index].Input
		splits, count, err := s.split(ctx)
		payload := splitsPayload{Parameters: input.Payload}
		if err == nil && count > 0 {
			payload.Splits, err = encodeParameter(reflect.ValueOf(splits).Elem())
		}
		if err != nil {
			return fmt.Errorf("%v: the splits of %s: %w", to, input.Class, err)
		}
		if len(payload.Splits) > maxSplitBytes || count > plan.MaxTasks {
			return fmt.Errorf("%v: %d splits take %d bytes, and the limits are %d and %d; make fewer", to, count, len(payload.Splits), plan.MaxTasks, maxSplitBytes)
		}
		n.Parallelism = count
		input.Class += splitsSuffix
		input.Payload, err = json.Marshal(payload)
		return err
	})
}

func isSplitSource(t reflect.Type) bool {
	_, splits := reflect.PointerTo(t).MethodByName("Splits")
	read, reads := reflect.PointerTo(t).MethodByName("Read")
	return splits && reads && read.Type.NumIn() == 4
}

// splitInput is one task's [ipo.Input], and its own records. An [In] calls its source itself.
type splitInput struct {
	read  reflect.Value // the source's method
	split reflect.Value
	part  *ipo.Context
	ready chan struct{}
}

func splitsTwin(t reflect.Type) ipo.NewInput {
	return func(c *ipo.Context) (ipo.Input, error) {
		var payload splitsPayload
		if err := json.Unmarshal(c.Payload, &payload); err != nil {
			return nil, err
		}
		source, _, err := instantiate(t, payload.Parameters)
		if err != nil {
			return nil, err
		}
		in := &splitInput{read: reflect.ValueOf(source).MethodByName("Read"), part: c, ready: make(chan struct{})}
		close(in.ready)
		splits := reflect.New(reflect.SliceOf(in.read.Type().In(1)))
		if err := json.Unmarshal(payload.Splits, splits.Interface()); err != nil {
			return nil, err
		}
		in.split = splits.Elem().Index(c.Attempt.Task)
		return in, nil
	}
}

func (*splitInput) Init(context.Context) (ipo.MemoryRequest, error) { return ipo.MemoryRequest{}, nil }
func (*splitInput) Start(context.Context, int64) error              { return nil }
func (*splitInput) Handle(ipo.Event) error                          { return nil }
func (s *splitInput) Ready() <-chan struct{}                        { return s.ready }
func (s *splitInput) Open(context.Context) (ipo.Records, error)     { return s, nil }
func (*splitInput) Close() error                                    { return nil }
func (*splitInput) Schema() ipo.Schema                              { return ipo.Schema{} }
func (*splitInput) Err() error                                      { return nil }

func (in *In[K, V]) readSplit(s *splitInput, yield func(K, V) bool) {
	count, more := s.part.Counters.Get(ipo.TaskCounters, "INPUT_RECORDS_PROCESSED"), true
	pass := func(key K, value V) bool {
		more = more && in.sound()
		if more {
			count.Add(1)
			s.part.Progress.Tick()
			more = yield(key, value)
		}
		return more
	}
	result := s.read.Call([]reflect.Value{reflect.ValueOf(in.task), s.split, reflect.ValueOf(pass)})
	if err, failed := result[0].Interface().(error); failed {
		in.check(fmt.Errorf("the split %.200s: %w", fmt.Sprint(s.split), err))
	}
}
