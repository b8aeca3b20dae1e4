package mrio

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/seqfile"
	"github.com/tezling/tezling/internal/testkit/errorfs"
	"github.com/tezling/tezling/internal/testkit/ipotest"
)

const maxLengthSetting = "mapreduce.input.linerecordreader.line.maxlength"

// sequenceFile returns a file of a few records, in several blocks if it has blocks.
func sequenceFile(t *testing.T, extension string, blocks bool) []byte {
	h := seqfile.Header{Schema: ipo.Schema{Key: writable.Int.Class, Value: writable.Text.Class}, Blocks: blocks}
	var twin *codec.Codec
	if c, ok := codecFor(extension); ok {
		h.Codec, twin = c.Class, &c
	}
	var file bytes.Buffer
	w := seqfile.NewWriter(memory.Unlimited(), &file, h, twin, 15)
	for i := range int32(4) {
		orPanic(0, w.Write(writable.AppendInt32(nil, i), writable.AppendText(nil, "value")))
	}
	orPanic(0, w.Close())
	return file.Bytes()
}

// Java's zstd needs Hadoop's native library, so that codec is left out.
func TestEveryTruncationEqualsJavas(t *testing.T) {
	const first, second = "one\ntwo\nthr", "ee\nfour\n"
	dir := t.TempDir()
	var cases []readCase
	warned := map[string]int64{}
	add := func(name string, file []byte, split bool, formats ...string) {
		for size := range len(file) + 1 {
			c := readCase{format: formats[size%2], file: saveFile(t, dir, fmt.Sprint(size, name), file[:size])}
			if split {
				c.cuts = []int64{c.file.Length / 2, c.file.Length - 10}
			}
			c.damaged = func(p *ipotest.Part) {
				count := p.Counters.Get(ipo.TezlingCounters, "TRUNCATED_FILES").Value()
				warned[name] += count
				if count > 1 || count == 1 && size == len(file) {
					t.Errorf("%s counts as %d truncated files", c.file.Path, count)
				}
			}
			cases = append(cases, c)
		}
	}
	text := []string{"mapred.TextInputFormat", "mapreduce.lib.input.TextInputFormat"}
	sequence := []string{"mapred.SequenceFileInputFormat", "mapreduce.lib.input.SequenceFileInputFormat"}
	for _, extension := range []string{".gz", ".deflate", ".snappy", ".lz4"} {
		add(extension, slices.Concat(compress(extension, first), compress(extension, second)), false, text...)
		add(extension+".blocks", sequenceFile(t, extension, true), true, sequence...)
	}
	add(".bz2", bzipped(t, first, second), true, text...)
	add(".records", sequenceFile(t, ".snappy", false), true, sequence...)
	add(".plain", sequenceFile(t, "", false), true, sequence...)
	compareReads(t, cases)

	for name, count := range warned {
		forgiven := slices.Contains([]string{".snappy", ".lz4", ".bz2"}, name) || strings.HasSuffix(name, ".blocks")
		if forgiven != (count > 0) {
			t.Errorf("%d truncations of %s were read with a warning", count, name)
		}
	}
}

// readWithLog returns the lines of a file, the log, and one of tezling's counters.
func readWithLog(t *testing.T, name string, content []byte, settings map[string]string, counter string) (lines []string, log string, count int64) {
	var logged strings.Builder
	p := textPart(t, inputPayload(true, settings))
	p.Log = slog.New(slog.NewTextHandler(&logged, nil))
	event := groupEvent(oldNames.defaultInput, saveFile(t, t.TempDir(), name, content))
	orPanic(0, runInput(newFiles("user"), p, func(_, value []byte) { lines = append(lines, string(value[1:])) }, event))
	return lines, logged.String(), p.Counters.Get(ipo.TezlingCounters, counter).Value()
}

func TestTruncatedFileIsNamedAndCounted(t *testing.T) {
	file := slices.Concat(compress(".snappy", "one\ntwo\n"), compress(".snappy", "three\n"))
	lines, log, count := readWithLog(t, "shipped.snappy", file[:len(file)-3], nil, "TRUNCATED_FILES")
	if !slices.Equal(lines, []string{"one", "two"}) || count != 1 || !strings.Contains(log, "truncated") || !strings.Contains(log, "shipped.snappy") {
		t.Errorf("got %q, a count of %d, and the log %s", lines, count, log)
	}
}

func TestBrokenConnectionIsNoTruncation(t *testing.T) {
	for name, content := range map[string][]byte{"a.snappy": compress(".snappy", "one\n"), "a.bz2": bzipped(t, "one\n")} {
		f := withFaults(func(op errorfs.Op, _ vfs.Path) error {
			if op == errorfs.Read {
				return fmt.Errorf("the DataNode has gone: %w", io.ErrUnexpectedEOF)
			}
			return nil
		})
		event := groupEvent(oldNames.defaultInput, saveFile(t, t.TempDir(), name, content))
		wantCause(t, runInput(f, textPart(t, inputPayload(true, nil)), ignoreRecord, event), false, "the DataNode has gone")
	}
}

func TestSkippedLinesAreNamedAndCounted(t *testing.T) {
	text := "short\n" + strings.Repeat("a line that is too long\n", 25) + "end\n"
	lines, log, count := readWithLog(t, "long.txt", []byte(text), map[string]string{maxLengthSetting: "10"}, "SKIPPED_LINES")
	if !slices.Equal(lines, []string{"short", "end"}) || count != 25 || strings.Count(log, "long.txt") != 10 || !strings.Contains(log, "offset=6 bytes=24") {
		t.Errorf("got %q, a count of %d, and the log %s", lines, count, log)
	}
}
