package mrio

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/panics"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/formats"
	"github.com/tezling/tezling/internal/mrio/splits"
	"github.com/tezling/tezling/internal/wire/pb/tezpb"
)

// ReaderKey names a format of a Go program, which reads the splits that a stock one has made.
const ReaderKey = "tezling.input.reader"

const (
	// maxSplitSize bounds a split that an event leaves in a file. Java's protobuf
	// reader has the same limit.
	maxSplitSize = 64 << 20
	// parallelInspections is how many files of a split are looked at together.
	parallelInspections = 8
)

// Input constructs the twin of MRInput and MRInputLegacy, which read a task's
// split of some files. It is an [ipo.NewInput], and its result an [ipo.Inspector].
// If the task has a split, its records are [SplitRecords].
func (f Files) Input(c *ipo.Context) (ipo.Input, error) {
	in, err := f.newInput(c)
	if err != nil {
		return nil, err
	}
	close(in.ready) // as in Tez, although Open may still wait for the split
	return in, nil
}

func (f Files) newInput(c *ipo.Context) (*input, error) {
	var payload tezpb.MRInputUserPayload
	if err := proto.Unmarshal(c.Payload, &payload); err != nil {
		return nil, fmt.Errorf("decoding the payload of MRInput: %w", err)
	}
	if payload.Splits != nil {
		return nil, errors.New("the payload of MRInput still holds all splits; the data source needs MRInputSplitDistributor as its initializer")
	}
	settings, err := conf.WithPayload(c.Config, payload.GetConfigurationBytes())
	if err != nil {
		return nil, fmt.Errorf("decoding the settings of MRInput: %w", err)
	}
	in := &input{
		Context: c,
		systems: f,
		job:     formats.Job{Conf: settings, Catalog: c.Catalog, Account: memory.Of(c.Account), NewAPI: settings.Bool("mapred.mapper.new-api", false)},
		byEvent: settings.Bool("mapreduce.tez.splits.via.events", true),
		event:   make(chan ipo.InputData, c.Physical),
		ready:   make(chan struct{}),
	}
	in.job.Skips = formats.Skips{Log: c.Log, Counters: c.Counters}
	names := apiOf(in.job)
	in.format = settings.Trimmed(names.inputKey, names.defaultInput)
	in.grouped = payload.GetGroupingEnabled() || in.format == names.groupedInput
	if !in.grouped {
		if _, err := in.newReader(in.format); err != nil {
			return nil, err
		}
	}
	if err := settings.Err(); err != nil {
		return nil, err
	}
	return in, nil
}

type input struct {
	*ipo.Context
	systems Files
	job     formats.Job
	format  string
	grouped bool // the split names the format
	byEvent bool // else the split is in the job's local files

	inspected bool           // so the files' headers need not be fetched again
	kept      formats.Reader // the reader that has inspected the task's only split, and knows its files
	ready     chan struct{}
	event     chan ipo.InputData
	events    int // how many have come
	count     *ipo.Counter
	readers   []*splitReader
}

func (in *input) caller(counters *ipo.Counters) vfs.Caller {
	return vfs.Caller{Config: in.job.Conf, Counters: counters, Account: in.job.Account}
}

func (in *input) newReader(class string) (formats.Reader, error) {
	format, err := ipo.Find[formats.Input](in.Catalog, in.job.Conf.Get(ReaderKey, class))
	if err != nil {
		return nil, err
	}
	return format(in.job)
}

func (in *input) Inspect(ctx context.Context, preview ipo.Preview) error {
	if in.Physical == 0 {
		return nil
	}
	split, err := in.peekSplit(ctx, preview.Splits)
	if err != nil {
		return err
	}
	return in.inspect(ctx, preview, split)
}

func (in *input) inspect(ctx context.Context, preview ipo.Preview, all ...splits.Split) error {
	readers, ranges := make([]formats.Reader, len(all)), make([][]formats.Range, len(all))
	for i, split := range all {
		var err error
		if readers[i], ranges[i], err = in.plan(split, nil); err != nil {
			return err
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelInspections)
	for i, reader := range readers {
		seen := make(map[vfs.Path]bool)
		for _, r := range ranges[i] {
			if !seen[r.Path] {
				seen[r.Path] = true
				group.Go(func() error { return panics.Catch(func() error { return inspectFile(ctx, reader, r) }) })
			}
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	in.inspected = true
	if len(readers) == 1 {
		in.kept = readers[0]
	}
	for _, reader := range readers {
		preview.Inputs[in.Name] = reader.Schema()
	}
	return nil
}

func inspectFile(ctx context.Context, reader formats.Reader, r formats.Range) error {
	// Erasure coding and encryption belong to a file, not to its directory.
	if err := r.FS.Inspect(ctx, r.Path); err != nil {
		return err
	}
	if err := reader.Inspect(ctx, r); err != nil {
		return fileError("reading", r.Path, err)
	}
	return nil
}

func (in *input) peekSplit(ctx context.Context, peek func() ([]ipo.InputData, error)) (splits.Split, error) {
	if !in.byEvent {
		split, _, err := splits.FromJobFiles(in.Catalog, in.jobFilesDir(), in.Attempt.Task)
		return split, err
	}
	events, err := peek()
	if err != nil {
		return splits.Split{}, err
	}
	if len(events) != 1 {
		return splits.Split{}, fmt.Errorf("MRInput takes one split, and got %d", len(events))
	}
	return in.splitOf(ctx, events[0], false)
}

// plan returns the reader for a split and its ranges, or the reason why it needs
// Java, as far as that shows without asking a file system.
func (in *input) plan(split splits.Split, counters *ipo.Counters) (formats.Reader, []formats.Range, error) {
	if in.grouped != (split.Format != "") {
		return nil, nil, errors.New("MRInput and its split disagree on whether splits are grouped")
	}
	class := in.format
	if in.grouped {
		class = split.Format
	}
	reader, err := in.newReader(class)
	if err != nil {
		return nil, nil, err
	}
	ranges := make([]formats.Range, 0, len(split.Ranges))
	for _, r := range split.Ranges {
		if r.NoFile {
			continue
		}
		fsys, path, err := in.systems.Resolve(in.caller(counters), r.Path)
		if err != nil {
			return nil, nil, err
		}
		ranges = append(ranges, formats.Range{FS: fsys, Path: path, Start: r.Start, Length: r.Length, Detail: r.Detail})
	}
	return reader, ranges, nil
}

func (in *input) Init(context.Context) (ipo.MemoryRequest, error) {
	in.count = in.Counters.Get(ipo.TaskCounters, "INPUT_RECORDS_PROCESSED")
	return ipo.MemoryRequest{}, nil
}

func (in *input) Start(context.Context, int64) error {
	if in.Physical > 1 {
		return fmt.Errorf("MRInput takes one split, but the task has %d; use MultiMRInput", in.Physical)
	}
	return nil
}

func (in *input) Handle(event ipo.Event) error {
	data, ok := event.(ipo.InputData)
	switch {
	case !ok:
		return fmt.Errorf("MRInput cannot handle an event of type %T", event)
	case in.events == in.Physical:
		return errors.New("MRInput got more splits than the task has")
	}
	in.events++
	in.event <- data
	return nil
}

func (in *input) Ready() <-chan struct{} { return in.ready }

func (in *input) Open(ctx context.Context) (ipo.Records, error) {
	if in.Physical == 0 {
		return in.noRecords(), nil
	}
	reader, err := in.openSplit(ctx)
	if err != nil {
		return nil, err
	}
	return reader, nil
}

// openSplit waits for the next split, and opens its first file.
func (in *input) openSplit(ctx context.Context) (*splitReader, error) {
	split, err := in.takeSplit(ctx)
	if err != nil {
		return nil, err
	}
	in.Counters.Get(ipo.TaskCounters, "INPUT_SPLIT_LENGTH_BYTES").Add(split.Length)
	reader, ranges, err := in.plan(split, in.Counters)
	if err != nil {
		return nil, err
	}
	if in.kept != nil {
		reader, in.kept = in.kept, nil
	}
	for i := 0; i < len(ranges) && !in.inspected; i++ {
		if err := reader.Inspect(ctx, ranges[i]); err != nil {
			return nil, fileError("reading", ranges[i].Path, err)
		}
	}
	return in.read(ctx, split, reader, ranges, in.Physical > 1)
}

func (in *input) read(ctx context.Context, split splits.Split, format formats.Reader, ranges []formats.Range, oneOfMany bool) (*splitReader, error) {
	records := &splitReader{
		ctx: ctx, input: in, format: format, files: newOpener(ctx, ranges),
		split: split, count: in.count, progress: in.Progress, oneOfMany: oneOfMany,
	}
	in.readers = append(in.readers, records)
	records.advance() // some formats learn their schema from the first file
	return records, records.Err()
}

// noRecords stands for the split of a task that has none.
func (in *input) noRecords() ipo.Reader {
	in.Progress.SetFraction(1)
	reader, err := in.newReader(in.format)
	if err != nil {
		return emptyReader{} // only a split could have named the format
	}
	return emptyReader{reader.Schema()}
}

func (in *input) takeSplit(ctx context.Context) (splits.Split, error) {
	if !in.byEvent {
		split, size, err := splits.FromJobFiles(in.Catalog, in.jobFilesDir(), in.Attempt.Task)
		in.Counters.Get(ipo.TaskCounters, "SPLIT_RAW_BYTES").Add(int64(size))
		return split, err
	}
	select {
	case event := <-in.event:
		return in.splitOf(ctx, event, true)
	case <-ctx.Done():
		return splits.Split{}, context.Cause(ctx)
	}
}

func (in *input) jobFilesDir() string {
	dir := strings.TrimPrefix(in.job.Conf.Get("tez.mr.framework.task-local-resource.dir", "."), "file:")
	if filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(in.WorkDir, dir)
}

// splitOf decodes an event. If its split is in a file, the task that consumes it
// deletes that file.
func (in *input) splitOf(ctx context.Context, event ipo.InputData, consume bool) (splits.Split, error) {
	if event.Path == "" {
		return splits.FromProto(in.Catalog, event.Payload)
	}
	var counters *ipo.Counters
	if consume {
		counters = in.Counters
	}
	fsys, path, err := in.systems.Resolve(in.caller(counters), event.Path)
	if err != nil {
		return splits.Split{}, err
	}
	file, err := fsys.Open(ctx, path, 0, vfs.ToEnd)
	if err != nil {
		return splits.Split{}, err
	}
	defer func() { _ = file.Close() }()
	if file.Size() > maxSplitSize {
		return splits.Split{}, fmt.Errorf("the split in %s has %d bytes, above the limit of %d; group fewer files", path, file.Size(), maxSplitSize)
	}
	if err := in.job.Account.Fits(memory.Files, file.Size()); err != nil {
		return splits.Split{}, fileError("reading", path, err)
	}
	b := make([]byte, file.Size())
	if _, err := io.ReadFull(file, b); err != nil {
		return splits.Split{}, err
	}
	split, err := splits.FromProto(in.Catalog, b)
	if err != nil {
		return split, fileError("reading", path, err)
	}
	if consume {
		err = fsys.Delete(ctx, path)
	}
	return split, err
}

func (in *input) Close() error {
	for _, reader := range in.readers {
		reader.end()
	}
	return nil
}
