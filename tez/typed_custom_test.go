package tez

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/submit/plan"
)

// oneLine is a source of a single record.
type oneLine struct {
	Line string
	done bool
}

func (s *oneLine) NewInput(*ipo.Context) (ipo.Input, error)      { return s, nil }
func (*oneLine) Init(context.Context) (ipo.MemoryRequest, error) { return ipo.MemoryRequest{}, nil }
func (*oneLine) Start(context.Context, int64) error              { return nil }
func (*oneLine) Handle(ipo.Event) error                          { return nil }
func (s *oneLine) Open(context.Context) (ipo.Records, error)     { return s, nil }
func (*oneLine) Close() error                                    { return nil }
func (*oneLine) Err() error                                      { return nil }

func (*oneLine) Schema() ipo.Schema {
	return ipo.Schema{Key: writable.Long.Class, Value: writable.Text.Class}
}

func (*oneLine) Ready() <-chan struct{} {
	ready := make(chan struct{})
	close(ready)
	return ready
}

func (s *oneLine) Next() (key, value []byte, ok bool) {
	ok, s.done = !s.done, true
	return make([]byte, 8), writable.AppendText(nil, s.Line), ok
}

// rawFile is a sink that commits its serialized records to a file.
type rawFile struct {
	Path    string
	records []byte
}

func (s *rawFile) NewOutput(*ipo.Context) (ipo.Output, error)           { return s, nil }
func (*rawFile) Init(context.Context) (ipo.MemoryRequest, error)        { return ipo.MemoryRequest{}, nil }
func (*rawFile) Start(context.Context, int64) error                     { return nil }
func (s *rawFile) Open(context.Context, ipo.Schema) (ipo.Writer, error) { return s, nil }
func (*rawFile) Prepare(context.Context) (bool, error)                  { return true, nil }
func (s *rawFile) Commit(context.Context) error                         { return os.WriteFile(s.Path, s.records, 0o600) }
func (*rawFile) Close(context.Context) ([]ipo.Event, error)             { return nil, nil }
func (*rawFile) Abort()                                                 {}

func (s *rawFile) Write(key, value []byte) error {
	s.records = append(append(s.records, key...), value...)
	return nil
}

func TestCustomPartsAreFoundByName(t *testing.T) {
	source, sink := &oneLine{Line: "b a b"}, &rawFile{Path: filepath.Join(t.TempDir(), "out")}
	describe := func(v any) plan.Descriptor {
		payload, err := payloadOf(v, nil)
		if err != nil {
			t.Fatal(err)
		}
		return plan.Descriptor{Class: className(v), Payload: payload}
	}
	r := newWordCountRig(t, 0, source, sink)
	dag, _ := r.wordCount(true, nil, 1)
	dag.Vertices[0].Parallelism = 1
	dag.Vertices[0].Sources = []plan.Source{{Name: "Input", Input: describe(source)}}
	dag.Vertices[1].Sinks = []plan.Sink{{Name: "Output", Output: describe(sink)}}
	if _, err := r.runner.Run(t.Context(), dag, nil); err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(sink.Path); string(got) != "\x01a\x00\x00\x00\x01\x01b\x00\x00\x00\x02" {
		t.Errorf("got %q, %v", got, err)
	}
}
