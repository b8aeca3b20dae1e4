package mrio

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/mrio/formats"
	"github.com/tezling/tezling/internal/mrio/splits"
	"github.com/tezling/tezling/internal/testkit/ipotest"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func byPath(bases ...string) outputCase {
	c := wordCounts(bases...)
	c.multi = true
	return c
}

func TestMultiOutputEqualsJavas(t *testing.T) {
	var cases []outputCase
	files := byPath("a", "year=2026/μήνας 1/part", "a", "", "dir/", "x//y", "./p/../q", "c%20#?", "a")
	for _, newAPI := range []bool{false, true} {
		names := apiOf(formats.Job{NewAPI: newAPI})
		for _, c := range []outputCase{
			files,
			files.with(algorithmSetting, "1", prefixSetting, "/unused", "mapreduce.output.basename", "unused"),
			files.with(compressSetting, "true", compressSetting+".codec", "org.apache.hadoop.io.compress.GzipCodec"),
			files.with(names.outputKey, names.lazyOutput, lazySetting, names.defaultOutput),
			byPath(),
		} {
			cases = append(cases, c.with("mapred.reducer.new-api", fmt.Sprint(newAPI)))
		}
	}
	compareOutputs(t, cases, "tezling.mrio.Multi", "output")
}

func TestMultiOutputCommitsNothingAfterABadPath(t *testing.T) {
	for _, base := range []string{"/absolute", "../outside", "a/../../outside", "file:x", "\xff"} {
		dir, c := t.TempDir(), byPath("before", base, "after")
		wantCause(t, c.run(newFiles("user"), c.part(t, dir)), false, fmt.Sprintf("%q", base))
		if files := listOutputFiles(dir); len(files) > 0 {
			t.Errorf("%q left %q", base, files)
		}
	}
}

func TestMultiOutputCommitsNothingAfterAFault(t *testing.T) {
	c := byPath("a", "d/b", "a").with(algorithmSetting, "1")
	for failing := 1; ; failing++ {
		dir := t.TempDir()
		f, calls := fullAt(failing)
		err := c.run(f, c.part(t, dir))
		files := listOutputFiles(dir)
		if *calls < failing {
			if err != nil || len(files) != 2 {
				t.Errorf("with no fault: %v, %q", err, files)
			}
			return
		}
		wantCause(t, err, false, syscall.ENOSPC.Error())
		if len(files) > 0 {
			t.Errorf("%v left %q", err, files)
		}
	}
}

func TestMultiOutputRefusesPlainAndLateWrites(t *testing.T) {
	c := byPath("a")
	key, value := c.records[0][0], c.records[0][1]
	open := func() (ipo.Output, pathWriter) {
		p := c.part(t, t.TempDir())
		out := orPanic(newFiles("user").MultiOutput(p.Context))
		orPanic(out.Init(p.Ctx))
		t.Cleanup(out.Abort)
		return out, orPanic(out.Open(p.Ctx, c.schema)).(pathWriter)
	}
	out, w := open()
	wantCause(t, w.Write(key, value), false, "base path")
	wantCause(t, out.(ipo.Committer).Commit(t.Context()), false, "base path")

	out, w = open()
	orPanic(out.Close(t.Context()))
	if err := w.WritePath("a", key, value); !errors.Is(err, errWriteAfterClose) {
		t.Errorf("a late write gave %v", err)
	}
}

// openMulti takes the input up to its readers, and checks when it becomes ready.
func openMulti(t *testing.T, p *ipotest.Part, events []ipo.InputData) (manyReaders, error) {
	t.Helper()
	p.Physical = len(events)
	in := orPanic(newFiles("user").MultiInput(p.Context))
	if err := in.(ipo.Inspector).Inspect(p.Ctx, ipo.Preview{
		Splits: func() ([]ipo.InputData, error) { return events, nil }, Inputs: map[string]ipo.Schema{},
	}); err != nil {
		return nil, err
	}
	orPanic(in.Init(p.Ctx))
	t.Cleanup(func() { orPanic(0, in.Close()) })
	orPanic(0, in.Start(p.Ctx, 0))
	for i, event := range events {
		select {
		case <-in.Ready():
			t.Errorf("it is ready after %d of %d splits", i, len(events))
		default:
		}
		orPanic(0, in.Handle(event))
	}
	<-in.Ready()
	wantCause(t, in.Handle(ipo.InputData{}), false, "more splits")
	records, err := in.Open(p.Ctx)
	readers, _ := records.(manyReaders)
	return readers, err
}

func TestMultiInputEqualsJavas(t *testing.T) {
	dir, format := t.TempDir(), oldNames.defaultInput
	text := saveFile(t, dir, "text", []byte("\xEF\xBB\xBF"+strings.Repeat("some words\r\nλέξεις\n", 50)))
	head, tail := splits.Range{Path: text.Path, Length: 99}, splits.Range{Path: text.Path, Start: 99, Length: text.Length - 99}
	zipped, empty := saveFile(t, dir, "a.gz", compress(".gz", "one\ntwo")), saveFile(t, dir, "empty", nil)
	cases := [][]ipo.InputData{
		{},
		{groupEvent(format, text)},
		{groupEvent(format, tail, zipped), groupEvent(format, empty), groupEvent(format, head)},
	}
	payload := inputPayload(true, map[string]string{"mapreduce.tez.splits.via.events": "false"}) // which is ignored
	in := writable.AppendVInt(nil, int64(len(cases)))
	var got []byte
	for _, events := range cases {
		in = writable.AppendVInt(writable.AppendText(in, payload), int64(len(events)))
		p := textPart(t, payload)
		for i, reader := range orPanic(openMulti(t, p, events)).Readers() {
			in = writable.AppendText(in, events[i].Payload)
			for key, value, ok := reader.Next(); ok; key, value, ok = reader.Next() {
				got = append(append(got, key...), value...)
			}
			got = append(orPanic(got, reader.Err()), '|')
		}
		got = writable.AppendInt64(writable.AppendInt64(got, p.Count("INPUT_RECORDS_PROCESSED")), p.Count("INPUT_SPLIT_LENGTH_BYTES"))
	}
	if want := minicluster.Java(t, in, "tezling.mrio.Multi", "input"); !bytes.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLegacyInputEqualsJavas(t *testing.T) {
	dir, payload := t.TempDir(), inputPayload(true, nil)
	event := groupEvent(oldNames.defaultInput, saveFile(t, dir, "a", []byte("one\r\ntwo")), saveFile(t, dir, "b.gz", compress(".gz", "three\n")))
	var got []byte
	orPanic(0, runInput(newFiles("user"), textPart(t, payload), func(key, value []byte) { got = append(append(got, key...), value...) }, event))
	in := writable.AppendVInt(writable.AppendText(writable.AppendVInt(nil, 1), payload), 1)
	if want := minicluster.Java(t, writable.AppendText(in, event.Payload), "tezling.mrio.Multi", "legacy"); len(got) == 0 || !bytes.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMultiInputAnswersForEverySplit(t *testing.T) {
	dir, format := t.TempDir(), oldNames.defaultInput
	good := groupEvent(format, saveFile(t, dir, "good", []byte("line\n")))
	after := func(r splits.Range) (manyReaders, error) {
		return openMulti(t, textPart(t, inputPayload(true, nil)), []ipo.InputData{good, groupEvent(format, r)})
	}
	_, err := after(splits.Range{Path: "file:/in/b.lzo"})
	wantCause(t, err, true, "b.lzo")
	_, err = after(splits.Range{Path: "file:" + dir + "/missing"})
	wantCause(t, err, false, "missing")

	all := orPanic(after(saveFile(t, dir, "cut.gz", compress(".gz", "line")[:12])))
	all.Readers()[1].Next()
	wantCause(t, all.Err(), false, "cut.gz")

	all = orPanic(after(saveFile(t, dir, "empty", nil)))
	all.(ipo.Reader).Next()
	wantCause(t, all.Err(), false, "use MRInput")
}

// These are hdfsio's interfaces, which lies above this package.
type (
	pathWriter interface {
		ipo.Writer
		WritePath(base string, key, value []byte) error
	}
	manyReaders interface {
		ipo.Records
		Readers() []ipo.Reader
	}
)
