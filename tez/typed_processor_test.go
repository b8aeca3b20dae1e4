package tez

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/testkit/ipotest"
	"github.com/tezling/tezling/tez/internal/format"
)

func TestTextWords(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	const alphabet = "ab \t\n\r\f\v\x00\x08\x0e\x89\xa0!"
	for range 5000 {
		text := make(Text, r.IntN(200))
		for i, density := 0, 1+r.IntN(80); i < len(text); i++ {
			text[i] = 'x'
			if r.IntN(density) == 0 {
				text[i] = alphabet[r.IntN(len(alphabet))]
			}
		}
		want := bytes.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(" \t\n\r\f", c) })
		if got := slices.Collect(text.Words()); !slices.EqualFunc(got, want, func(a Text, b []byte) bool { return bytes.Equal(a, b) }) {
			t.Fatalf("the words of %q are %q, want %q", text, got, want)
		}
	}
}

type visitKey struct {
	User Text `tez:"desc"`
	Day  int32
}

// everyField has a field of each kind.
type everyField struct {
	Plain   In[visitKey, Text]
	Grouped Groups[visitKey, Text]
	Sorted  SortedGroups[Text, int32, Text]
	Small   Table[visitKey, Text]
	Results Out[visitKey, Text]
}

func (p *everyField) Run(*Task) error {
	for key, line := range p.Plain.All() {
		for word := range line.Words() {
			p.Results.Write(key, word)
		}
		if value, ok := p.Small.Get(key); ok && p.Small.Has(key) {
			p.Results.Write(key, value)
		}
		for value := range p.Small.Lookup(key) {
			p.Results.Write(key, value)
		}
	}
	for key, values := range p.Grouped.All() {
		for value := range values.All() {
			key.Day += int32(len(value))
		}
		p.Results.Write(key, nil)
	}
	for user, values := range p.Sorted.All() {
		for day, value := range values.All() {
			p.Results.Write(visitKey{user, day}, value)
		}
	}
	return nil
}

// cannedRecords yields one value for each of some keys, and then an error.
type cannedRecords struct {
	keys  [][]byte
	fresh bool
	err   error
}

var cannedValue = []byte("\x03a b")

func (*cannedRecords) Schema() ipo.Schema { return ipo.Schema{} }

func (c *cannedRecords) Err() error {
	if len(c.keys) > 0 {
		return nil
	}
	return c.err
}

func (c *cannedRecords) NextKey() (key []byte, ok bool) {
	c.fresh = len(c.keys) > 0
	if c.fresh {
		key, c.keys = c.keys[0], c.keys[1:]
	}
	return key, c.fresh
}

func (c *cannedRecords) NextValue() (value []byte, ok bool) {
	ok, c.fresh = c.fresh, false
	return cannedValue, ok
}

// fieldRig stands in for the edges of an everyField.
type fieldRig struct {
	*ipotest.Part
	inputs   map[string]*cannedRecords
	opened   []string
	written  int
	write    func() error
	commits  int
	payload  string
	extraOut string
}

func newFieldRig(t *testing.T, records int) *fieldRig {
	r := &fieldRig{Part: ipotest.New(t, nil), inputs: make(map[string]*cannedRecords)}
	t.Cleanup(func() { _ = r.Objects.Clear(SessionScope) })
	visits, _ := format.For[visitKey]()
	pairs, _ := format.For[Pair[Text, int32]]()
	var keys, sorted [][]byte
	for i := range records {
		user := Text(fmt.Sprintf("%05d\x00", i/2))
		keys, sorted = append(keys, visits.Append(nil, visitKey{user, int32(i)})), append(sorted, pairs.Append(nil, Pair[Text, int32]{user, int32(i)}))
	}
	for name, keys := range map[string][][]byte{"Plain": keys, "Grouped": keys, "Small": keys, "Sorted": sorted} {
		r.inputs[name] = &cannedRecords{keys: keys}
	}
	return r
}

func (r *fieldRig) Write(_, _ []byte) error {
	r.written++
	if r.write != nil {
		return r.write()
	}
	return nil
}

func (r *fieldRig) run() error {
	r.Payload = []byte(r.payload)
	twin, err := processorTwin(reflect.TypeFor[everyField]())(r.Context)
	if err != nil {
		return err
	}
	edges := &ipo.Edges{Commit: func(context.Context) error { r.commits++; return nil }}
	for name, records := range r.inputs {
		edges.Inputs = append(edges.Inputs, &ipo.Source{Name: name, Start: func() error { return nil }, Open: func() (ipo.Records, error) {
			r.opened = append(r.opened, name)
			return new(*records), nil
		}})
	}
	for name := range strings.FieldsSeq("Results " + r.extraOut) {
		edges.Outputs = append(edges.Outputs, &ipo.Sink{Name: name, Open: func(ipo.Schema) (ipo.Writer, error) { return r, nil }})
	}
	return twin.Run(r.Ctx, edges)
}

func TestFieldsAllocateNothingPerRecord(t *testing.T) {
	const records = 5000
	r := newFieldRig(t, records)
	allocations := testing.AllocsPerRun(1, func() {
		r.written = 0
		if r.run() != nil || r.written != 6*records {
			t.Fatalf("%d records were written", r.written)
		}
	})
	if allocations > records/5 {
		t.Errorf("%v allocations for %d records", allocations, records)
	}
}

func TestTableIsHashedOncePerContainer(t *testing.T) {
	r := newFieldRig(t, 10)
	if err := errors.Join(r.run(), r.run()); err != nil || r.written != 120 || r.commits != 2 {
		t.Fatalf("%d records, %d commits, %v", r.written, r.commits, err)
	}
	if want := []string{"Small", "Plain", "Grouped", "Sorted", "Plain", "Grouped", "Sorted"}; !slices.Equal(r.opened, want) {
		t.Errorf("opened %q, want %q", r.opened, want)
	}
	if r.Ledger.Holdings()[memory.Cache] == 0 {
		t.Error("the ledger does not know of the table")
	}
	_ = r.Objects.Clear(VertexScope)
	if r.Ledger.Holdings().Total() != 0 {
		t.Errorf("the next vertex finds %v", r.Ledger.Holdings())
	}
}

func TestErrorsStickAndPreventTheCommit(t *testing.T) {
	broken := errors.New("broken")
	cases := map[string]func(*fieldRig){
		"Results: broken":                  func(r *fieldRig) { r.write = func() error { return broken } },
		"broken$":                          func(r *fieldRig) { r.Fail(broken) },
		"Plain: decoding a tez.visitKey":   func(r *fieldRig) { r.inputs["Plain"].keys = [][]byte{[]byte("12345")} },
		"no room for a join table":         func(r *fieldRig) { r.Ledger.SetLimit(10000, "") },
		`Plain: .* no free input named`:    func(r *fieldRig) { delete(r.inputs, "Plain") },
		`no field stands for .*"Spare"`:    func(r *fieldRig) { r.extraOut = "Spare" },
		`everyField has no parameter "N"`:  func(r *fieldRig) { r.payload = `{"N": 1}` },
		"the payload is not a JSON object": func(r *fieldRig) { r.payload = "\x00" },
	}
	for _, name := range []string{"Plain", "Grouped", "Sorted", "Small"} {
		cases[name+": broken"] = func(r *fieldRig) { r.inputs[name].err = broken }
	}
	for want, spoil := range cases {
		t.Run(want, func(t *testing.T) {
			r := newFieldRig(t, 10)
			spoil(r)
			if err := r.run(); err == nil || !regexp.MustCompile(want).MatchString(err.Error()) || r.commits > 0 {
				t.Errorf("%d commits, %v", r.commits, err)
			}
			if r.write != nil && r.written != 1 {
				t.Errorf("%d writes, though the first one failed", r.written)
			}
			if r.inputs["Small"].err != nil && r.Ledger.Holdings().Total() != 0 {
				t.Error("half a table was kept")
			}
		})
	}
}

func TestOneOutFeedsSeveralEdges(t *testing.T) {
	r := newFieldRig(t, 10)
	r.extraOut, r.payload = "Spare", `{"@edges": {"Results": ["Results", "Spare"]}}`
	if err := r.run(); err != nil || r.written != 120 {
		t.Errorf("%d records, %v", r.written, err)
	}
}

func TestPanicNamesTheUsersLine(t *testing.T) {
	r := newFieldRig(t, 1)
	_, file, line, _ := runtime.Caller(0)
	r.write = func() error { return errors.New(strings.Repeat("x", -r.written)) }
	want := fmt.Sprintf("panic at %s:%d: strings: negative Repeat count\n", file, line+1)
	if err := r.run(); err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

type sharedParameters struct{ Limit int }

type withParameters struct {
	sharedParameters
	Lines   In[int64, Text]
	Name    string
	Weights map[string]float64
	Opaque  struct{ n int }
	Hook    func()
	scratch int
}

func TestParametersTravel(t *testing.T) {
	sent := &withParameters{sharedParameters: sharedParameters{3}, Name: "${user.name} \\ufffd 語\ufffd", Weights: map[string]float64{"a": 0.1}}
	edges := map[string][]string{"Lines": {"source"}}
	payload, err := payloadOf(sent, edges)
	if err != nil || bytes.Contains(payload, []byte("${")) {
		t.Fatalf("%s, %v", payload, err)
	}
	got, gotEdges, err := instantiate(reflect.TypeFor[withParameters](), payload)
	if err != nil || !reflect.DeepEqual(got, sent) || !reflect.DeepEqual(gotEdges, edges) {
		t.Errorf("got %+v, %v, %v", got, gotEdges, err)
	}
	for want, p := range map[string]*withParameters{
		"scratch is set, but only exported": {scratch: 1},
		"Name: a string that is not UTF-8":  {Name: "\xff"},
		"Hook: json: unsupported type":      {Hook: func() {}},
		"Opaque: JSON carries nothing":      {Opaque: struct{ n int }{1}},
	} {
		if _, err := payloadOf(p, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

type badFields struct {
	hidden  In[int64, Text] //nolint:unused // the mistake under test
	Pointer *Out[Text, int32]
	Map     Out[Text, map[string]any]
}

func (*badFields) Run(*Task) error { return nil }

func TestRegistrationNamesEachMistake(t *testing.T) {
	_, err := registry{}.with([]any{new(badFields), new(visitKey), 3, nil, (*everyField)(nil)})
	for _, want := range []string{"badFields.hidden", "badFields.Pointer", "badFields.Map: interface {}", "visitKey is no Processor", "a int", "a <nil>", "a *tez.everyField"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCachedKeepsAValueForItsScope(t *testing.T) {
	part := ipotest.New(t, nil)
	task, end := newTask(part.Ctx, part.Context)
	defer end()
	loads := 0
	load := func() (int, error) { loads++; return loads, nil }
	all := func() (got [3]int) {
		for i, scope := range []Scope{VertexScope, DAGScope, SessionScope} {
			got[i], _ = Cached(task, scope, "key", load)
		}
		return got
	}
	for i, want := range [][3]int{{1, 2, 3}, {4, 2, 3}, {5, 6, 3}} {
		if got, again := all(), all(); got != want || again != want {
			t.Errorf("got %v and %v, want %v", got, again, want)
		}
		_ = part.Objects.Clear(Scope(min(i, 1)))
	}
	if _, err := Cached(task, SessionScope, "key", func() (string, error) { return "", nil }); err == nil {
		t.Error("an int passed for a string")
	}
	task.fail(errors.New("an input broke"))
	if _, err := Cached(task, SessionScope, "partial", load); err == nil || part.Objects.Get("tez.Cached 2 partial") != nil {
		t.Errorf("a failed task left its value: %v", err)
	}
}
