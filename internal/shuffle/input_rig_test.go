package shuffle

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/disk"
	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/internal/shuffle/keyfield"
	"github.com/tezling/tezling/internal/testkit/ipotest"
	"github.com/tezling/tezling/internal/testkit/shuffletest"
	"github.com/tezling/tezling/internal/wire/pb/tezpb"
	"github.com/tezling/tezling/security"
)

const (
	rigSecret = "the job's secret"
	rigPort   = 13562 // of the consumer's own node; nothing connects to it
	rigGrant  = 500 << 20

	// classSetting makes a rig's edge unordered, and names the class of its output.
	classSetting       = "test.output.class"
	partitionedClass   = "UnorderedPartitionedKVOutput"
	unpartitionedClass = "UnorderedKVOutput"
)

// inputRig is an input with a node of producers beside it and one far away.
type inputRig struct {
	*ipotest.Part
	t      testing.TB
	in     ipo.Input
	base   *input
	server *shuffletest.Server
}

func newInputPart(t testing.TB, inputs int, settings map[string]string) *ipotest.Part {
	all := map[string]string{
		"tez.runtime.key.class":                       writable.Text.Class,
		"tez.runtime.value.class":                     writable.Int.Class,
		"tez.runtime.shuffle.host.penalty.time.limit": "2",
	}
	maps.Copy(all, settings)
	part := ipotest.New(t, all)
	part.Physical = inputs
	addTwins(part.Catalog)
	return part
}

func addTwins(catalog *ipo.Catalog) {
	catalog.Add(hashPartitionerClass, Hash)
	catalog.Add(mrPartitionerClass, MapReduce)
	catalog.Add(roundRobinClass, RoundRobin)
	catalog.Add(byWriterClass, ByWriter)
	catalog.Add(bareBytesClass, BareBytes)
	catalog.Add(bytesComparatorClass, writable.ByteOrder)
	catalog.Add(fieldComparatorClass, keyfield.Comparator)
	for name, combine := range testCombiners {
		catalog.Add(name, Combiner(func(Combining) (Combine, error) { return combine, nil }))
	}
	for class, order := range writable.Comparators() {
		catalog.Add(class, order)
	}
	for _, c := range codec.All {
		catalog.Add(c.Class, c)
	}
}

// settingsFunc adds the choice of an input's class to some settings.
type settingsFunc func(map[string]string) map[string]string

// bothInputs runs a test with settings for the ordered input, and for the unordered.
func bothInputs(t *testing.T, test func(t *testing.T, with settingsFunc)) {
	for name, class := range map[string]string{"ordered": "", "unordered": partitionedClass} {
		t.Run(name, func(t *testing.T) {
			test(t, func(settings map[string]string) map[string]string {
				all := map[string]string{classSetting: class}
				maps.Copy(all, settings)
				return all
			})
		})
	}
}

func rigService(port int) Service {
	return Service{Port: func(string) (int, error) { return port, nil }, Token: security.Token{Password: []byte(rigSecret)}, DataInEvents: true}
}

func newInputRig(t testing.TB, inputs int, grant int64, settings map[string]string) *inputRig {
	r := startInputRig(t, rigService(rigPort), newInputPart(t, inputs, settings), grant)
	r.server = shuffletest.NewServer(t, []byte(rigSecret), r.base.edge.composite())
	return r
}

// startInputRig starts an input, which must leave no file of its own behind.
func startInputRig(t testing.TB, service Service, part *ipotest.Part, grant int64) *inputRig {
	construct := service.OrderedInput
	if class, _ := part.Config.Lookup(classSetting); class != "" {
		construct = service.UnorderedInput
	}
	in, err := construct(part.Context)
	if err != nil {
		t.Fatal(err)
	}
	r := &inputRig{Part: part, t: t, in: in}
	switch in := in.(type) {
	case *orderedInput:
		r.base = &in.input
	case *unorderedInput:
		r.base = &in.input
	}
	if _, err := in.Init(part.Ctx); err != nil {
		t.Fatal(err)
	}
	if err := in.Start(part.Ctx, grant); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := in.Close(); err != nil {
			t.Error(err)
		}
		for _, dir := range part.LocalDirs {
			if _, err := os.Stat(filepath.Join(dir, r.base.edge.scratchDir(part.UniqueID))); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("the scratch folder is still in %s: %v", dir, err)
			}
		}
	})
	return r
}

// producerOutput is the files of one attempt or spill of a producer.
type producerOutput struct {
	input, version int
	local          bool
	data           []byte
	index          []ifile.Extent
	spill          *int32
	lastSpill      bool
}

func (r *inputRig) output(input int, partitions ...[]shuffletest.Record) *producerOutput {
	o := &producerOutput{input: input}
	o.data, o.index = shuffletest.File(r.t, r.base.edge.codec, partitions...)
	return o
}

func (o *producerOutput) component() string {
	name := fmt.Sprintf("attempt_1700000000000_0001_1_00_%06d_%d_10002", o.input, o.version)
	if o.spill != nil {
		name += fmt.Sprint("_", *o.spill)
	}
	return name
}

// put places an output's files, and returns the event that announces them.
func (r *inputRig) put(o *producerOutput) ipo.CompositeDataMovement {
	payload := &tezpb.DataMovementEventPayload{
		Host: &r.server.Host, Port: new(int32(r.server.Port)), PathComponent: new(o.component()),
		SpillId: o.spill, LastEvent: &o.lastSpill,
	}
	if slices.ContainsFunc(o.index, func(e ifile.Extent) bool { return e.Part == 0 }) {
		payload.EmptyPartitions = emptyPartitions(o.index)
	}
	if o.local {
		payload.Host, payload.Port = &r.Host, new(int32(rigPort))
		dirs := disk.New(r.LocalDirs, new(ipo.Counters))
		if err := errors.Join(
			dirs.WriteFile(r.base.edge.dataFile(o.component()), o.data),
			dirs.WriteFile(r.base.edge.indexFile(o.component()), ifile.AppendIndex(nil, o.index)),
		); err != nil {
			r.t.Fatal(err)
		}
	} else {
		r.server.Put(o.component(), o.data, o.index)
	}
	encoded, err := proto.Marshal(payload)
	if err != nil {
		r.t.Fatal(err)
	}
	return ipo.CompositeDataMovement{TargetIndex: o.input, Count: len(o.index), Version: o.version, Payload: encoded}
}

func (r *inputRig) handle(events ...ipo.Event) {
	for _, e := range events {
		if err := r.in.Handle(e); err != nil {
			r.t.Fatal(err)
		}
	}
}

func (r *inputRig) publish(o *producerOutput) { r.handle(r.put(o)) }

func (r *inputRig) read() ([]shuffletest.Record, error) {
	records, err := r.in.Open(r.Ctx)
	if err != nil {
		return nil, err
	}
	if pairs, ok := records.(ipo.Reader); ok {
		return shuffletest.ReadPairs(pairs), records.Err()
	}
	got, _ := shuffletest.ReadGroups(records.(ipo.GroupReader))
	return got, records.Err()
}

func (r *inputRig) expect(want ...[]shuffletest.Record) {
	r.t.Helper()
	got, err := r.read()
	order := r.base.edge.order
	if order.Compare == nil {
		order = writable.Null.Order // under which any order is right
	} else if r.base.edge.bare.key {
		order = writable.Bytes.Order
	}
	if err := errors.Join(err, shuffletest.CheckMerged(order, got, slices.Concat(want...))); err != nil {
		r.t.Fatal(err)
	}
}

func (r *inputRig) expectCounts(want map[string]int64) {
	r.t.Helper()
	for name, n := range want {
		if got := r.Count(name); got != n {
			r.t.Errorf("%s is %d, want %d", name, got, n)
		}
	}
}

func (r *inputRig) until(what string, holds func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("waited in vain for %s", what)
		}
	}
}

// blamed waits for a complaint, and checks that all so far are about one attempt.
func (r *inputRig) blamed(o *producerOutput) ipo.InputReadError {
	r.t.Helper()
	r.until("a complaint", func() bool { return len(r.Sent()) > 0 })
	for _, e := range r.Sent() {
		if e := e.(ipo.InputReadError); e.TargetIndex != o.input || e.Version != o.version || e.LocalFetch != o.local || e.Host != r.Host {
			r.t.Fatalf("the wrong complaint: %+v", e)
		}
	}
	return r.Sent()[0].(ipo.InputReadError)
}
