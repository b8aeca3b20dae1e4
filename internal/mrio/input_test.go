package mrio

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/fs/filesys"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/formats"
	"github.com/tezling/tezling/internal/mrio/splits"
	"github.com/tezling/tezling/internal/testkit/errorfs"
	"github.com/tezling/tezling/internal/testkit/ipotest"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/wire/pb/tezpb"
)

var oldNames, newNames = apiOf(formats.Job{}), apiOf(formats.Job{NewAPI: true})

// textPart returns a part whose catalog has the formats and the codecs.
func textPart(t testing.TB, payload []byte) *ipotest.Part {
	p := ipotest.New(t, nil)
	p.Payload = payload
	for class, twin := range Formats() {
		p.Catalog.Add(class, twin)
	}
	for _, c := range codec.All {
		p.Catalog.Add(c.Class, c)
	}
	return p
}

func orPanic[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newFiles(user string) Files { return Files{filesys.New(user)} }

func withFaults(inject errorfs.Injector) Files {
	f := newFiles("user")
	f.Set = f.Wrapped(func(inner vfs.FS) vfs.FS { return errorfs.Wrap(inner, inject) })
	return f
}

func saveFile(t testing.TB, dir, name string, content []byte) splits.Range {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
		t.Fatal(err)
	}
	return splits.Range{Path: "file:" + path, Length: int64(len(content))}
}

func codecFor(name string) (codec.Codec, bool) {
	for _, c := range codec.All {
		if strings.HasSuffix(name, c.Extension) {
			return c, true
		}
	}
	return codec.Codec{}, false
}

func compress(extension, text string) []byte {
	c, _ := codecFor(extension)
	var b bytes.Buffer
	w := c.NewWriter(&b)
	orPanic(w.Write([]byte(text)))
	orPanic(0, w.Close())
	return b.Bytes()
}

func inputPayload(grouped bool, settings map[string]string) []byte {
	return orPanic(proto.Marshal(&tezpb.MRInputUserPayload{ConfigurationBytes: conf.EncodePayload(settings), GroupingEnabled: &grouped}))
}

func groupEvent(format string, ranges ...splits.Range) ipo.InputData {
	b := writable.AppendText(writable.AppendText(nil, format), "org.apache.hadoop.mapred.FileSplit")
	b = writable.AppendInt32(b, int32(len(ranges)))
	var total int64
	for _, r := range ranges {
		b = writable.AppendInt64(writable.AppendInt64(writable.AppendText(b, r.Path), r.Start), r.Length)
		total += r.Length
	}
	return ipo.InputData{Payload: orPanic(proto.Marshal(&tezpb.MRSplit{
		SplitClassName: new("org.apache.hadoop.mapred.split.TezGroupedSplit"),
		SplitBytes:     writable.AppendInt32(writable.AppendInt64(b, total), 0),
	}))}
}

func inspectInput(f Files, p *ipotest.Part, events ...ipo.InputData) error {
	in, err := f.Input(p.Context)
	if err != nil {
		return err
	}
	return in.(ipo.Inspector).Inspect(p.Ctx, ipo.Preview{
		Splits: func() ([]ipo.InputData, error) { return events, nil }, Inputs: map[string]ipo.Schema{},
	})
}

// runInput takes an input through its life, and gives each record to use.
func runInput(f Files, p *ipotest.Part, use func(key, value []byte), events ...ipo.InputData) error {
	in := orPanic(f.Input(p.Context))
	orPanic(in.Init(p.Ctx))
	defer in.Close()
	orPanic(0, in.Start(p.Ctx, 0))
	<-in.Ready()
	for _, event := range events {
		if err := in.Handle(event); err != nil {
			return err
		}
	}
	records, err := in.Open(p.Ctx)
	if err != nil {
		return err
	}
	reader := records.(ipo.Reader)
	for key, value, ok := reader.Next(); ok; key, value, ok = reader.Next() {
		use(key, value)
	}
	return reader.Err()
}

func ignoreRecord(_, _ []byte) {}

func wantCause(t *testing.T, err error, unsupported bool, words ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", words)
	}
	message := err.Error()
	obstacle, ok := errors.AsType[*ipo.Unsupported](err)
	if ok != unsupported {
		t.Fatalf("%v: unsupported is %t", err, ok)
	} else if ok {
		message = obstacle.Reason
	}
	for _, word := range words {
		if !strings.Contains(message, word) {
			t.Errorf("%q does not mention %q", message, word)
		}
	}
}

func TestInputEqualsJavas(t *testing.T) {
	data, answers := t.TempDir(), t.TempDir()
	text := strings.Repeat("some words\r\n\xff\rπολλές λέξεις\n", 100)
	for name, content := range map[string][]byte{
		"a b%20#?[1]+é.txt": []byte("\xEF\xBB\xBF" + text + "no end"),
		"empty":             nil,
		"members.gz":        append(compress(".gz", "\xEF\xBB\xBFfirst\nhal"), compress(".gz", "ves\n"+text)...),
		"UPPER.GZ":          compress(".gz", "upper"),
		"nothing.gz":        compress(".gz", ""),
		"text.deflate":      compress(".deflate", text),
	} {
		saveFile(t, data, name, content)
	}
	minicluster.Java(t, nil, "tezling.mrio.Inputs", data, answers)

	events := orPanic(filepath.Glob(filepath.Join(answers, "*", "*.event")))
	if len(events) < 40 {
		t.Fatalf("Java ran only %d tasks", len(events))
	}
	for _, name := range events {
		dir, stem := filepath.Dir(name), strings.TrimSuffix(name, "event")
		t.Run(strings.TrimPrefix(stem, answers), func(t *testing.T) {
			p := textPart(t, orPanic(os.ReadFile(filepath.Join(dir, "payload"))))
			orPanic(fmt.Sscanf(filepath.Base(name), "%d", &p.Attempt.Task))
			var events []ipo.InputData
			if strings.HasSuffix(dir, "event") {
				events = append(events, ipo.InputData{Payload: orPanic(os.ReadFile(name))})
			}
			f := newFiles("user")
			var got []byte
			collect := func(key, value []byte) { got = append(append(got, key...), value...) }
			if err := errors.Join(inspectInput(f, p, events...), runInput(f, p, collect, events...)); err != nil {
				t.Fatal(err)
			}
			if want := orPanic(os.ReadFile(stem + "records")); !bytes.Equal(got, want) {
				t.Errorf("got %.200q, want %.200q", got, want)
			}
			counters := fmt.Sprint(p.Count("INPUT_RECORDS_PROCESSED"), p.Count("INPUT_SPLIT_LENGTH_BYTES"), p.Count("SPLIT_RAW_BYTES"))
			if want := string(orPanic(os.ReadFile(stem + "counters"))); counters != want {
				t.Errorf("the counters are %s, want %s", counters, want)
			}
			if _, records := p.Progress.Size(); records != p.Count("INPUT_RECORDS_PROCESSED") || p.Progress.Fraction() != 1 {
				t.Errorf("the statistics say %d records, and the progress is %v", records, p.Progress.Fraction())
			}
		})
	}
}

func TestSplitInAFileIsDeletedOnlyByTheReader(t *testing.T) {
	dir := t.TempDir()
	split := groupEvent(oldNames.defaultInput, saveFile(t, dir, "text", []byte("a|b\nc|")))
	event := ipo.InputData{Path: saveFile(t, dir, "split", split.Payload).Path}
	f, p := newFiles("user"), textPart(t, inputPayload(true, map[string]string{"textinputformat.record.delimiter": "|"}))
	var got []byte
	collect := func(_, value []byte) { got = append(got, value...) }
	if err := errors.Join(inspectInput(f, p, event), runInput(f, p, collect, event)); err != nil || string(got) != "\x01a\x03b\nc" {
		t.Fatalf("got %q, %v", got, err)
	}
	if _, err := os.Stat(filepath.Join(dir, "split")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the split's file: %v", err)
	}
}

func TestInputWithoutASplit(t *testing.T) {
	f, p := newFiles("user"), textPart(t, inputPayload(true, nil))
	p.Physical = 0
	if err := errors.Join(inspectInput(f, p), runInput(f, p, func(_, _ []byte) { t.Error("a record") })); err != nil {
		t.Error(err)
	}
	wantCause(t, runInput(f, p, ignoreRecord, ipo.InputData{}), false, "more splits")
}

func TestInputAllowList(t *testing.T) {
	f := newFiles("user")
	for key, value := range map[string]string{oldNames.inputKey: "com.example.Format", "textinputformat.record.delimiter": ""} {
		_, err := f.Input(textPart(t, inputPayload(false, map[string]string{key: value})).Context)
		wantCause(t, err, true, "format")
	}

	plain := saveFile(t, t.TempDir(), "plain", []byte("line\n"))
	for want, event := range map[string]ipo.InputData{
		"com.example.Format": groupEvent("com.example.Format", plain),
		"/in/b.lzo":          groupEvent(oldNames.defaultInput, plain, splits.Range{Path: "file:/in/b.lzo"}),
		"gs://bucket/b":      groupEvent(oldNames.defaultInput, plain, splits.Range{Path: "gs://bucket/b"}),
	} {
		p := textPart(t, inputPayload(true, nil))
		wantCause(t, inspectInput(f, p, event), true, want)
		wantCause(t, runInput(f, p, func(_, _ []byte) { t.Error("a record came before the refusal") }, event), true, want)
	}

	coded := withFaults(func(op errorfs.Op, p vfs.Path) error {
		if op != errorfs.Inspect {
			t.Errorf("inspecting did a %s of %s", op, p)
		}
		return vfs.Unsupportedf("%s is erasure-coded", p)
	})
	wantCause(t, inspectInput(coded, textPart(t, inputPayload(true, nil)), groupEvent(oldNames.defaultInput, plain)), true, "plain is erasure-coded")
}

func TestBrokenInputNamesCauseAndFile(t *testing.T) {
	dir := t.TempDir()
	text := strings.Repeat("line\n", 1000)
	whole := compress(".gz", text)
	flipped := bytes.Clone(whole)
	flipped[len(flipped)-6]++
	good := saveFile(t, dir, "good", []byte("good"))
	moved := func(r splits.Range, start, more int64) splits.Range {
		return splits.Range{Path: r.Path, Start: start, Length: r.Length - start + more}
	}
	for cause, r := range map[string]splits.Range{
		"unexpected EOF":      saveFile(t, dir, "cut.gz", whole[:len(whole)-9]),
		"checksum":            saveFile(t, dir, "flipped.gz", flipped),
		"header":              saveFile(t, dir, "plain.deflate", []byte(text)),
		"only be read whole":  moved(saveFile(t, dir, "whole.gz", whole), 1, 0),
		"when the job":        moved(saveFile(t, dir, "shrunk.gz", whole), 0, 1),
		"ends 1 bytes before": moved(saveFile(t, dir, "shrunk", []byte(text)), 0, 1),
		"no such file":        {Path: "file:" + dir + "/missing"},
	} {
		// The files around it show the order of errors, and that none is left open.
		seen, event := 0, groupEvent(oldNames.defaultInput, good, r, good, good)
		err := runInput(newFiles("user"), textPart(t, inputPayload(true, nil)), func(_, value []byte) {
			seen += bytes.Count(value, []byte("good"))
		}, event)
		if seen != 1 {
			t.Errorf("%s: %d good files were read, want 1", r.Path, seen)
		}
		wantCause(t, err, false, cause, r.Path)
	}
}

func TestInputReportsProgressAndStopsPromptly(t *testing.T) {
	stop := errors.New("stop")
	r := saveFile(t, t.TempDir(), "text", bytes.Repeat([]byte("line\n"), 1000))
	f, p := newFiles("user"), textPart(t, inputPayload(true, nil))
	seen := 0
	err := runInput(f, p, func(_, _ []byte) {
		seen++
		if seen == 1500 {
			if done := p.Progress.Fraction(); done < 0.7 || done > 0.75 {
				t.Errorf("the progress is %v after three quarters", done)
			}
			p.Fail(stop)
		}
	}, groupEvent(oldNames.defaultInput, r, r))
	if !errors.Is(err, stop) || seen > 1500+reportEvery || p.Count("INPUT_RECORDS_PROCESSED") != int64(seen) {
		t.Errorf("got %v after %d records, of which %d were counted", err, seen, p.Count("INPUT_RECORDS_PROCESSED"))
	}
	if err := runInput(f, p, ignoreRecord); !errors.Is(err, context.Cause(p.Ctx)) {
		t.Errorf("waiting for the split gave %v", err)
	}
}

func BenchmarkInput(b *testing.B) {
	line := []byte(strings.Repeat("word ", 14) + "\n")
	for _, c := range []struct {
		name         string
		files, lines int
	}{{"large", 1, 400_000}, {"small", 1000, 10}} {
		b.Run(c.name, func(b *testing.B) {
			dir := b.TempDir()
			var ranges []splits.Range
			for i := range c.files {
				ranges = append(ranges, saveFile(b, dir, fmt.Sprint(i), bytes.Repeat(line, c.lines)))
			}
			f, p, event := newFiles("user"), textPart(b, inputPayload(true, nil)), groupEvent(oldNames.defaultInput, ranges...)
			b.SetBytes(int64(c.files * c.lines * len(line)))
			b.ReportAllocs()
			for b.Loop() {
				orPanic(0, runInput(f, p, ignoreRecord, event))
			}
		})
	}
}

func TestReaderTellsItsSplit(t *testing.T) {
	file := saveFile(t, t.TempDir(), "a", []byte("one\ntwo\n"))
	file.Start, file.Length = 2, 5
	name := file.Path + ":2+5"
	plain := ipo.InputData{Payload: orPanic(proto.Marshal(&tezpb.MRSplit{
		SplitClassName: new("org.apache.hadoop.mapred.FileSplit"),
		SplitBytes:     writable.AppendInt64(writable.AppendInt64(writable.AppendText(nil, file.Path), 2), 5),
	}))}
	for _, c := range []struct {
		event       ipo.InputData
		description string
		file        splits.Range // zero for a group
	}{
		{plain, name, file},
		{groupEvent(oldNames.defaultInput, file), name, splits.Range{}},
		{groupEvent(oldNames.defaultInput, file, file, file, file, file), strings.Repeat(name+", ", 3) + "and 2 more", splits.Range{}},
	} {
		grouped := c.file == splits.Range{}
		p := textPart(t, inputPayload(grouped, nil))
		in := orPanic(newFiles("user").Input(p.Context))
		orPanic(in.Init(p.Ctx))
		orPanic(0, errors.Join(in.Start(p.Ctx, 0), in.Handle(c.event)))
		reader := orPanic(in.Open(p.Ctx)).(*splitReader)
		path, start, length, ok := reader.FileSplit()
		if got := (splits.Range{Path: path, Start: start, Length: length}); got != c.file || ok == grouped || reader.DescribeSplit() != c.description {
			t.Errorf("got %v, %t, %q; want %v, %q", got, ok, reader.DescribeSplit(), c.file, c.description)
		}
		orPanic(0, in.Close())
	}
}
