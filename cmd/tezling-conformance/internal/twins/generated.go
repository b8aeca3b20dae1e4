package twins

import (
	"context"
	"fmt"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/wire/pb/tezpb"
)

// generator is the twin of an input format that makes up its records.
type generator func(job *conf.Conf, task int) (*madeRecords, error)

func (generator) Kind() string { return "generating input format" }

// newLegacyInput is MRInputLegacy, which also takes a generator as its format.
func newLegacyInput(c *ipo.Context) (ipo.Input, error) {
	var payload tezpb.MRInputUserPayload
	if err := proto.Unmarshal(c.Payload, &payload); err != nil {
		return nil, fmt.Errorf("decoding the payload of MRInput: %w", err)
	}
	job, err := conf.WithPayload(c.Config, payload.GetConfigurationBytes())
	if err != nil {
		return nil, err
	}
	if generate, err := ipo.Find[generator](c.Catalog, job.Trimmed("mapreduce.job.inputformat.class", "")); err == nil {
		records, err := generate(job, c.Attempt.Task)
		if err != nil {
			return nil, err
		}
		records.count = c.Counters.Get(ipo.TaskCounters, "INPUT_RECORDS_PROCESSED")
		return &generatedInput{name: c.Name, records: records}, job.Err()
	}
	files, err := ipo.Find[ipo.NewInput](c.Catalog, "org.apache.tez.mapreduce.input.MRInput")
	if err != nil {
		return nil, err
	}
	return files(c)
}

type generatedInput struct {
	idleInput
	name    string
	records *madeRecords
}

func (in *generatedInput) Inspect(_ context.Context, preview ipo.Preview) error {
	preview.Inputs[in.name] = in.records.schema
	return nil
}

func (in *generatedInput) Open(context.Context) (ipo.Records, error) { return in.records, nil }

type madeRecords struct {
	schema ipo.Schema
	pairs  [][2][]byte
	count  *ipo.Counter
}

func (r *madeRecords) Schema() ipo.Schema { return r.schema }
func (*madeRecords) Err() error           { return nil }

func (r *madeRecords) Next() (key, value []byte, ok bool) {
	if len(r.pairs) == 0 {
		return nil, nil, false
	}
	pair := r.pairs[0]
	r.pairs = r.pairs[1:]
	r.count.Add(1)
	return pair[0], pair[1], true
}
