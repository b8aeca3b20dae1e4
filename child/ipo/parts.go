package ipo

import "context"

// NewInput constructs an input, with no side effect.
type NewInput func(*Context) (Input, error)

// NewOutput constructs an output, with no side effect.
type NewOutput func(*Context) (Output, error)

// NewProcessor constructs a processor, with no side effect.
type NewProcessor func(*Context) (Processor, error)

// Kind implements [Twin].
func (NewInput) Kind() string { return "input" }

// Kind implements [Twin].
func (NewOutput) Kind() string { return "output" }

// Kind implements [Twin].
func (NewProcessor) Kind() string { return "processor" }

// Input is the container's half of an input; the processor sees a [Source].
// Every context.Context passed to it lasts as long as the attempt.
type Input interface {
	Initializer
	// Start begins the work in the background and returns at once. It is called
	// at most once, with the bytes that were granted.
	Start(ctx context.Context, grant int64) error
	// Handler gets the input's events, and only after Start has returned.
	Handler
	// Ready is closed once Open would not block. It may be called at any time.
	Ready() <-chan struct{}
	// Open waits for the records. It is called at most once, after Start.
	Open(ctx context.Context) (Records, error)
	// Close stops the input's goroutines and frees all that it holds. It is the
	// last call, made once whenever Init was called, however the attempt ends.
	Close() error
}

// Output is the container's half of an output; the processor sees a [Sink].
// Every context.Context passed to it lasts as long as the attempt.
type Output interface {
	Initializer
	// Start is called at most once, with the bytes that were granted.
	Start(ctx context.Context, grant int64) error
	// Open returns the writer for records of a schema. It is called at most
	// once, after Start.
	Open(ctx context.Context, schema Schema) (Writer, error)
	// Close finishes the output after a successful run, even if it was never
	// started, and frees what it holds. Its events are sent once every part has
	// closed.
	Close(ctx context.Context) ([]Event, error)
	// Abort frees what the output holds and removes what it has not committed.
	// It is the last call of an attempt that did not succeed, whenever Init was
	// called, and so may follow Close.
	Abort()
}

// MergedInput is the twin of a class that shows the inputs from a vertex group
// as one. The members must have the same schema.
type MergedInput struct {
	// AwaitsAll says that it is ready only when all members are, not when any is.
	AwaitsAll bool
	// Open returns the records of the members, which have been started.
	Open func(members []*Source) (Records, error)
}

// Kind implements [Twin].
func (MergedInput) Kind() string { return "merged input" }

// Processor is a task's logic. It may also be an [Initializer], a [Handler], an
// [Aborter] or an io.Closer.
type Processor interface {
	Run(ctx context.Context, edges *Edges) error
}

// ProcessorFunc lets a function be a [Processor].
type ProcessorFunc func(ctx context.Context, edges *Edges) error

// Run calls f.
func (f ProcessorFunc) Run(ctx context.Context, edges *Edges) error { return f(ctx, edges) }

// Initializer is a part that prepares itself before the run.
type Initializer interface {
	// Init may have side effects. It returns the part's one request for memory.
	Init(ctx context.Context) (MemoryRequest, error)
}

// Handler is a part that takes events from the AM.
type Handler interface {
	// Handle is called with one event at a time, beside the run. It should not
	// block, since the attempt's other events wait for it.
	Handle(Event) error
}

// Aborter is a processor that must be told to stop, as it cannot watch a context.
type Aborter interface {
	// Abort is called once, beside Run, if the attempt ends before Run has returned
	// nil. It should make Run return.
	Abort()
}

// Inspector is a part whose obstacles do not show in its descriptor: they lie in
// its splits, on the file system, or in the types that reach it.
type Inspector interface {
	// Inspect is called before any part's Init: on the inputs, then the
	// processor, then the outputs. It may read but must change nothing, and
	// returns an [*Unsupported] to have the task handed over.
	Inspect(ctx context.Context, preview Preview) error
}

// Preview is what can be known of an attempt before it runs.
type Preview struct {
	// Splits waits for an input's [InputData] events, one for each physical
	// input. Handle gets them again later.
	Splits func() ([]InputData, error)
	// Inputs and Outputs hold schemas by the name of their edge. An input
	// enters what it will yield and a processor what it will write, if they can
	// tell. Every output is listed from the start, with the zero Schema.
	Inputs, Outputs map[string]Schema
}

// Committer is an output that only one attempt of a task may publish.
type Committer interface {
	// Prepare finishes writing, and reports whether there is anything to publish.
	Prepare(ctx context.Context) (bool, error)
	// Commit publishes it. The AM has agreed by then.
	Commit(ctx context.Context) error
}

// MemoryRequest asks for buffer memory. When the requests of a task exceed what
// it has, each is scaled down by the weight that Tez gives to its use.
type MemoryRequest struct {
	Bytes int64
	Use   MemoryUse
}

// MemoryUse is a request's type in tez.task.scale.memory.ratios.
type MemoryUse string

// The uses that Tez weighs apart from the zero value, which counts as OTHER.
const (
	SortedOutput      MemoryUse = "SORTED_OUTPUT"
	SortedInput       MemoryUse = "SORTED_MERGED_INPUT"
	UnsortedInput     MemoryUse = "UNSORTED_INPUT"
	PartitionedOutput MemoryUse = "PARTITIONED_UNSORTED_OUTPUT"
)
