package stock

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/fs/filesys"
	"github.com/tezling/tezling/internal/shuffle"
	"github.com/tezling/tezling/internal/testkit/ipotest"
)

const (
	hashJoiner  = examples + "HashJoinExample$HashJoinProcessor"
	mergeJoiner = examples + "SortMergeJoinExample$SortMergeJoinProcessor"
	validator   = examples + "JoinValidate$JoinValidateProcessor"
	generator   = examples + "JoinDataGen$GenDataProcessor"
	pairer      = examples + "CartesianProduct$JoinProcessor"
	sleeper     = library + "processor.SleepProcessor"
)

var errBroken = errors.New("broken input")

// words is an input of Text keys, grouped or not. It breaks at the word "!", and
// reuses its buffer as real inputs do.
type words struct {
	rest []string
	key  []byte
	err  error
}

func (w *words) Schema() ipo.Schema        { return bareKeys }
func (w *words) Err() error                { return w.err }
func (w *words) NextValue() ([]byte, bool) { return nil, false }

func (w *words) Next() (key, value []byte, ok bool) {
	key, ok = w.NextKey()
	return key, nil, ok
}

func (w *words) NextKey() ([]byte, bool) {
	if len(w.rest) == 0 {
		return nil, false
	}
	if w.rest[0] == "!" {
		w.err = errBroken
		return nil, false
	}
	w.key, w.rest = writable.AppendText(w.key[:0], w.rest[0]), w.rest[1:]
	return w.key, true
}

// task is a processor between fake edges.
type task struct {
	*ipotest.Part
	edges     ipo.Edges
	written   map[string][]string
	started   int
	committed bool
}

// newTask takes edges as "input=some words" or "output".
func newTask(t *testing.T, edges ...string) *task {
	k := &task{Part: ipotest.New(t, nil), written: map[string][]string{}}
	start := func() error { k.started++; return nil }
	k.edges.Commit = func(context.Context) error { k.committed = true; return nil }
	for _, edge := range edges {
		name, text, isInput := strings.Cut(edge, "=")
		if isInput {
			in := &words{rest: strings.Fields(text)}
			k.edges.Inputs = append(k.edges.Inputs, &ipo.Source{Name: name, Start: start, Open: func() (ipo.Records, error) { return in, nil }})
			continue
		}
		var write writerFunc = func(key, value []byte) error {
			record := string(writable.TextContent(key))
			if len(value) > 0 {
				record += "+" + string(writable.TextContent(value))
			}
			k.written[name] = append(k.written[name], record)
			return nil
		}
		k.edges.Outputs = append(k.edges.Outputs, &ipo.Sink{Name: name, Start: start, Open: func(ipo.Schema) (ipo.Writer, error) { return write, nil }})
	}
	return k
}

func (k *task) construct(class string) (ipo.Processor, error) {
	twin, err := ipo.Find[ipo.NewProcessor](Catalog(filesys.New("user"), shuffle.Service{}), class)
	if err != nil {
		return nil, err
	}
	return twin(k.Context)
}

func (k *task) run(class string) error {
	processor, err := k.construct(class)
	if err != nil {
		return err
	}
	return processor.Run(k.Ctx, &k.edges)
}

func TestJoins(t *testing.T) {
	for _, c := range []struct {
		class string
		edges []string
		want  string // "!" if the broken input must fail it
	}{
		{hashJoiner, []string{"streamingSide=c a x a", "hashSide=a c c b", "joinOutput"}, "c a a"},
		{hashJoiner, []string{"streamingSide=a", "hashSide=", "joinOutput"}, ""},
		{hashJoiner, []string{"streamingSide=a", "hashSide=a !", "joinOutput"}, "!"},
		{hashJoiner, []string{"streamingSide=a !", "hashSide=a", "joinOutput"}, "!"},
		{mergeJoiner, []string{"input1=a aaa b e z é", "input2=aaa c d e é ü", "joinOutput"}, "aaa e é"},
		{mergeJoiner, []string{"input1=", "input2=a", "joinOutput"}, ""},
		{mergeJoiner, []string{"input1=a !", "input2=a b", "joinOutput"}, "!"},
		{mergeJoiner, []string{"input1=a z", "input2=a b !", "joinOutput"}, "!"},
		{pairer, []string{"Vertex1=a b a", "Vertex2=x y x", "Vertex3=a c", "Output"}, "a+x a+y a+x a+y"},
		{pairer, []string{"Vertex1=\xff", "Vertex2=\xfe \xfd", "Vertex3=\xfc", "Output"}, "\uFFFD+\uFFFD"},
		{pairer, []string{"Vertex1=a", "Vertex2=x", "Vertex3=a !", "Output"}, "!"},
	} {
		k := newTask(t, c.edges...)
		err := k.run(c.class)
		got := strings.Join(k.written[c.edges[len(c.edges)-1]], " ")
		if errors.Is(err, errBroken) {
			got = "!"
		}
		if got != c.want || k.committed == (c.want == "!") {
			t.Errorf("%q gave %q, want %q; committed: %t; %v", c.edges, got, c.want, k.committed, err)
		}
	}
}

func TestHashJoinBeyondItsMemoryFails(t *testing.T) {
	k := newTask(t, "streamingSide=a", "hashSide=a", "joinOutput")
	k.Account = memory.NewLedger(100).Open()
	if err := k.run(hashJoiner); err == nil || !strings.Contains(err.Error(), "join table is full") || k.committed {
		t.Errorf("got %v; committed: %t", err, k.committed)
	}
}

func TestValidationCountsAsJavaDoes(t *testing.T) {
	for sides, want := range map[[2]string]int64{
		{"", ""}: 0, {"a b", "a b"}: 0, {"a b c", "a"}: 1, {"a", "a b c"}: 1, {"a b c", "b c"}: 3, {"a x c", "a y c"}: 1,
	} {
		k := newTask(t, "lhsfile="+sides[0], "rhsfile="+sides[1])
		err := k.run(validator)
		counters := slices.Collect(k.Counters.All())
		if err != nil || len(counters) != 1 || counters[0].Value() != want {
			t.Errorf("%q: %v, with %v; want %d", sides, err, counters, want)
		}
	}
	if err := newTask(t, "lhsfile=a", "rhsfile=a !").run(validator); !errors.Is(err, errBroken) {
		t.Errorf("a broken input gave %v", err)
	}
}

func TestGeneratedData(t *testing.T) {
	generate := func(stream, hash int64) (map[string][]string, error) {
		k := newTask(t, "streamoutput", "hashoutput", "expectedoutput")
		k.Payload = writable.AppendInt64(writable.AppendInt64(nil, stream), hash)
		return k.written, k.run(generator)
	}
	// 1790 bytes are 100 keys: ten of 17 bytes, and the others of 18.
	for hash, want := range map[int64][2]int{1: {1, 1}, 170: {10, 10}, 358: {20, 20}, 895: {20 + 34, 20}, 1790: {20 + 100, 20}} {
		out, err := generate(1790, hash)
		if got := [2]int{len(out["hashoutput"]), len(out["expectedoutput"])}; err != nil || len(out["streamoutput"]) != 100 || got != want {
			t.Errorf("%d bytes: %v; %d and %d keys, want 100 and %d", hash, err, len(out["streamoutput"]), got, want)
		}
		common := slices.DeleteFunc(out["hashoutput"], func(key string) bool { return !slices.Contains(out["streamoutput"], key) })
		if !slices.Equal(common, out["expectedoutput"]) {
			t.Errorf("%d bytes: the sides share %q, not %q", hash, common, out["expectedoutput"])
		}
	}
	for _, sizes := range [][2]int64{{0, 0}, {10, 0}, {0, 10}, {10, 11}, {10, -1}} {
		if _, err := generate(sizes[0], sizes[1]); err == nil {
			t.Errorf("the sizes %d were accepted", sizes)
		}
	}
	if err := newTask(t).run(generator); err == nil || !strings.Contains(err.Error(), "payload") {
		t.Errorf("no payload gave %v", err)
	}
}

func TestPreviews(t *testing.T) {
	inspect := func(class string, input ipo.Schema) (map[string]ipo.Schema, error) {
		processor, err := newTask(t).construct(class)
		if err != nil {
			t.Fatal(err)
		}
		preview := ipo.Preview{Inputs: map[string]ipo.Schema{"in": input}, Outputs: map[string]ipo.Schema{}}
		return preview.Outputs, processor.(ipo.Inspector).Inspect(t.Context(), preview)
	}
	for class, want := range map[string]map[string]ipo.Schema{
		hashJoiner: {"joinOutput": bareKeys}, mergeJoiner: {"joinOutput": bareKeys}, pairer: {"Output": wordPairs},
		validator: {}, examples + "HashJoinExample$ForwardingProcessor": {},
	} {
		if got, err := inspect(class, wordPairs); err != nil || !maps.Equal(got, want) {
			t.Errorf("%s announces %v, %v", class, got, err)
		}
		_, err := inspect(class, ipo.Schema{Key: writable.Double.Class, Value: writable.Double.Class})
		if _, ok := errors.AsType[*ipo.Unsupported](err); !ok {
			t.Errorf("%s takes doubles: %v", class, err)
		}
	}
}

func TestPartitionByFirstChar(t *testing.T) {
	rule, err := byFirstChar(shuffle.Partitioning{Partitions: 2, Key: writable.Text})
	if err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]int{"a": 1, "ba": 0, "λ": 1, "ξ": 0, "😀": 1, "🌀": 0, "\xe2b": 1, "": -1} {
		if got := rule.Of(writable.AppendText(nil, key), nil); got != want {
			t.Errorf("%q goes to %d, want %d", key, got, want)
		}
	}
}

func TestSleeping(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, c := range []struct {
			class, payload string
			want           time.Duration
		}{{sleeper, "", time.Millisecond}, {sleeper, "+1500", 1500 * time.Millisecond}, {library + "processor.PreWarmProcessor", "", 3 * time.Second}} {
			k, start := newTask(t, "in=", "out"), time.Now()
			k.Payload = []byte(c.payload)
			if err := k.run(c.class); err != nil || time.Since(start) != c.want || k.started != 2 || k.committed {
				t.Errorf("%v: %v after %v, with %d edges started", c, err, time.Since(start), k.started)
			}
		}
		k := newTask(t)
		for _, payload := range []string{"-1", "1s", " 1", "2147483648"} {
			k.Payload = []byte(payload)
			if k.run(sleeper) == nil {
				t.Errorf("the payload %q was accepted", payload)
			}
		}
		k.Payload = []byte("60000")
		time.AfterFunc(time.Second, func() { k.Fail(errBroken) })
		if err := k.run(sleeper); !errors.Is(err, errBroken) {
			t.Errorf("the attempt's end gave %v", err)
		}
	})
}
