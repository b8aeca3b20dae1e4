package mrio

import (
	"bytes"
	"errors"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/mrio/splits"
	"github.com/tezling/tezling/internal/testkit/ipotest"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/wire/pb/tezpb"
)

const hadoop = "org.apache.hadoop."

// readCase is a file, with the offsets at which it is cut into two splits.
type readCase struct {
	format   string
	settings map[string]string
	file     splits.Range
	cuts     []int64
	middles  [][2]int64 // more splits, as start and length
	// damaged allows Java to fail, and then wants a failure from Go. If both can
	// read the whole file, it is called with the part that has done so.
	damaged func(p *ipotest.Part)
}

func (c readCase) ranges() (ranges [][2]int64) {
	ranges = append(ranges, [2]int64{0, c.file.Length})
	for _, cut := range c.cuts {
		if cut > 0 && cut < c.file.Length {
			ranges = append(ranges, [2]int64{0, cut}, [2]int64{cut, c.file.Length - cut})
		}
	}
	return append(ranges, c.middles...)
}

func everyOffset(file splits.Range) (cuts []int64) {
	for i := range file.Length {
		cuts = append(cuts, i)
	}
	return cuts
}

func compareReads(t *testing.T, cases []readCase) {
	in := writable.AppendVInt(nil, int64(len(cases)))
	for _, c := range cases {
		in = writable.AppendVInt(writable.AppendText(in, hadoop+c.format), int64(len(c.settings)))
		for key, value := range c.settings {
			in = writable.AppendText(writable.AppendText(in, key), value)
		}
		in = writable.AppendVInt(writable.AppendText(in, c.file.Path), int64(len(c.ranges())))
		for _, r := range c.ranges() {
			in = writable.AppendVInt(writable.AppendVInt(in, r[0]), r[1])
		}
	}
	java := writable.NewDecoder(minicluster.Java(t, in, "tezling.mrio.Formats"))

	f, compared := newFiles("user"), 0
	for _, c := range cases {
		settings := map[string]string{oldNames.inputKey: hadoop + c.format}
		if !strings.HasPrefix(c.format, "mapred.") {
			settings = map[string]string{newNames.inputKey: hadoop + c.format, "mapred.mapper.new-api": "true"}
		}
		maps.Copy(settings, c.settings)
		p := textPart(t, inputPayload(false, settings))
		for i, r := range c.ranges() {
			event := ipo.InputData{Payload: orPanic(proto.Marshal(&tezpb.MRSplit{SplitClassName: new(java.Text()), SplitBytes: java.VBytes()}))}
			var got []byte
			err := errors.Join(inspectInput(f, p, event), runInput(f, p, func(key, value []byte) { got = append(append(got, key...), value...) }, event))
			want, failure := java.VBytes(), java.Text()
			compared++
			// Java reads ahead, so a split may fail for damage that is the next one's.
			if failure != "" && c.damaged != nil && (err != nil || i > 0) {
				continue
			}
			if err != nil || failure != "" || !bytes.Equal(got, want) {
				t.Fatalf("%s, %s%v, %v: %v; Java: %s\n got %.200q\nwant %.200q", c.format, c.file.Path, r, c.settings, err, failure, got, want)
			}
			if i == 0 && c.damaged != nil {
				c.damaged(p)
			}
		}
	}
	t.Logf("compared %d splits", compared)
}

func randomBytes(n int) []byte {
	b := make([]byte, n)
	orPanic(rand.NewChaCha8([32]byte{byte(n)}).Read(b))
	return b
}

func TestSplitsOfPlainFormatsEqualJavas(t *testing.T) {
	dir := t.TempDir()
	text := saveFile(t, dir, "text", []byte("\xEF\xBB\xBFk\tv\tw\r\n\tv\nk\t\n\nno|tab\ré\xff\t;x"))
	long := saveFile(t, dir, "long.gz", compress(".gz", "\t"+strings.Repeat("v", 300)+"\n"+strings.Repeat("k", 200)+"\t"+strings.Repeat("v", 128)))
	tera := saveFile(t, dir, "tera", randomBytes(300))
	cases := []readCase{
		{format: "examples.terasort.TeraInputFormat", file: tera, cuts: everyOffset(tera)},
		{format: "examples.terasort.TeraInputFormat", file: saveFile(t, dir, "big", randomBytes(900_000)), cuts: []int64{400_001}},
	}
	for _, format := range []string{
		"mapred.KeyValueTextInputFormat", "mapred.lib.NLineInputFormat", "mapred.lib.CombineTextInputFormat",
		"mapreduce.lib.input.KeyValueTextInputFormat", "mapreduce.lib.input.NLineInputFormat", "mapreduce.lib.input.CombineTextInputFormat",
	} {
		cases = append(cases, readCase{format: format, file: text, cuts: everyOffset(text)})
		if !strings.Contains(format, "Combine") {
			cases = append(cases, readCase{format: format, file: long})
		}
		for _, separator := range []string{"|tab", "é", "ż"} {
			cases = append(cases, readCase{format: format, file: text, settings: map[string]string{
				"textinputformat.record.delimiter": ";", "mapreduce.input.keyvaluelinerecordreader.key.value.separator": separator,
			}})
		}
	}
	compareReads(t, cases)
}

func TestTeraAndNullOutputsEqualJavas(t *testing.T) {
	c := outputCase{schema: ipo.Schema{Key: writable.Text.Class, Value: writable.Text.Class}}
	for _, n := range []int{90, 0, 70_000, 200} {
		c.records = append(c.records, [2][]byte{writable.AppendText(nil, randomBytes(10)), writable.AppendText(nil, randomBytes(n))})
	}
	newAPI := c.with("mapred.reducer.new-api", "true")
	compareOutputs(t, []outputCase{
		newAPI.with(newNames.outputKey, hadoop+"examples.terasort.TeraOutputFormat", compressSetting, "true"),
		newAPI.with(newNames.outputKey, hadoop+"mapreduce.lib.output.NullOutputFormat"),
		c.with(oldNames.outputKey, hadoop+"mapred.lib.NullOutputFormat"),
	}, "tezling.mrio.Outputs")
}
