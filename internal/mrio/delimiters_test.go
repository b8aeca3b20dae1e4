package mrio

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/mrio/splits"
	"github.com/tezling/tezling/internal/wire/pb/tezpb"
)

const dashes = "---\n"

// dashedText is so full of false starts that many of Java's reads end in one.
func dashedText(seed uint64, size int) string {
	random, pieces := rand.New(rand.NewPCG(seed, 2)), []string{"x", "-", "--", dashes, dashes}
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func dashedCases(file splits.Range, readSize string, cuts ...int64) []readCase {
	with := func(maxLength string) map[string]string {
		return map[string]string{"textinputformat.record.delimiter": dashes, "io.file.buffer.size": readSize, maxLengthSetting: maxLength}
	}
	return []readCase{
		{format: "mapred.TextInputFormat", file: file, cuts: cuts, settings: with("2147483647")},
		{format: "mapreduce.lib.input.TextInputFormat", file: file, cuts: cuts, settings: with("2147483647")},
		{format: "mapred.TextInputFormat", file: file, cuts: cuts, settings: with("9")},
	}
}

func TestDelimiterWithFalseStartsEqualsJavas(t *testing.T) {
	dir, text := t.TempDir(), dashedText(1, 150_000)
	var blocks []string
	for seed := range uint64(24) {
		blocks = append(blocks, dashedText(seed, 40)[:10+seed])
	}
	small := bzipped(t, blocks...)
	// Within one read, Java finds every delimiter, as a job from Go always does in such a file.
	short := dashedCases(saveFile(t, dir, "short.gz", compress(".gz", text[:3000])), "4096")
	for _, c := range short {
		c.settings[conf.OwnClientKey] = "true"
	}
	compareReads(t, slices.Concat(
		dashedCases(saveFile(t, dir, "plain", []byte(text)), "4096", 1, 4097, 70_001),
		dashedCases(saveFile(t, dir, "a.snappy", compress(".snappy", text)), "1000"),
		dashedCases(saveFile(t, dir, "a.lz4", compress(".lz4", text)), "1000"),
		dashedCases(saveFile(t, dir, "large.bz2", bzipped(t, text)), "1000", 100),
		dashedCases(saveFile(t, dir, "small.bz2", small), "7", aroundMarkers(small)...),
		short,
	))
}

func TestFalseStartsInGzipAreLeftToJava(t *testing.T) {
	file := saveFile(t, t.TempDir(), "a.gz", compress(".gz", dashedText(1, 100)))
	split := writable.AppendInt64(writable.AppendInt64(writable.AppendText(nil, file.Path), 0), file.Length)
	event := ipo.InputData{Payload: orPanic(proto.Marshal(&tezpb.MRSplit{SplitClassName: new(hadoop + "mapred.FileSplit"), SplitBytes: split}))}
	p := textPart(t, inputPayload(false, map[string]string{"textinputformat.record.delimiter": dashes}))
	wantCause(t, inspectInput(newFiles("user"), p, event), true, "a.gz", "textinputformat.record.delimiter")
}
