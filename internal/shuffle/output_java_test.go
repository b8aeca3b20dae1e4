package shuffle

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/shuffletest"
)

// javaCase is an output that both runtimes write.
type javaCase struct {
	name       string
	settings   map[string]string
	partitions int
	records    []outputRecord // nil if the output is never started
	grant      int64
	// With one spill, no codec and no repeated key, every counter must agree.
	sameBytes bool
}

func javaCases() []javaCase {
	rng := rand.New(rand.NewPCG(5, 6))
	words := randomRecords(rng, 5000, writable.Text, writable.Int, 400, 2, 3000)
	var distinct []outputRecord
	for i := range uint64(3000) {
		distinct = append(distinct, outputRecord{Key: binary.BigEndian.AppendUint64(nil, i*0x9E3779B97F4A7C15), Value: randomWritable(writable.Text, i, 500)})
	}
	ofWords := func(pairs ...string) map[string]string { return outputSettings(writable.Text, writable.Int, pairs...) }
	ofLongs := func(pairs ...string) map[string]string { return outputSettings(writable.Long, writable.Text, pairs...) }
	compressed := func(name string) map[string]string {
		return ofWords("tez.runtime.compress", "true", "tez.runtime.compress.codec", "org.apache.hadoop.io.compress."+name)
	}
	const roomy, tight = 4 << 20, 16 << 10
	as := func(class string, settings map[string]string) map[string]string {
		settings[classSetting] = class
		return settings
	}
	const noMerge, pipelined = "tez.runtime.enable.final-merge.in.output", "tez.runtime.pipelined-shuffle.enabled"
	ofPipelined := func() map[string]string {
		return outputSettings(writable.Long, writable.Int, noMerge, "false", pipelined, "true")
	}
	// Java's pipelined events count only up to the last whole thousand bytes.
	round := randomRecords(rng, 3000, writable.Long, writable.Int, 1e9, 1e9, 0)
	huge := append(distinct[:9:9], outputRecord{Key: distinct[9].Key, Value: shuffletest.Text(strings.Repeat("x", 3<<20))})
	blobs := randomRecords(rng, 999, writable.Bytes, writable.Bytes, 1e9, 1e9, 0)
	ofBlobs := func() map[string]string {
		return outputSettings(writable.Bytes, writable.Bytes, "io.serializations", bareSerializations, "tez.runtime.key.comparator.class", bytesComparatorClass)
	}
	return []javaCase{
		{"never started", ofWords(), 11, nil, 0, true},
		{"no records", ofWords(), 3, []outputRecord{}, roomy, true},
		{"distinct", ofLongs(), 3, distinct, roomy, true},
		{"thousands of partitions", ofLongs(), 5000, distinct, roomy, true},
		{"empty segments", ofLongs("tez.runtime.empty.partitions.info-via-events.enabled", "false"), 9, distinct[:4], roomy, true},
		{"no final merge", ofLongs("tez.runtime.enable.final-merge.in.output", "false", "tez.runtime.report.partition.stats", "PRECISE"), 9, distinct[:4], roomy, true},
		{"pipelined", ofLongs("tez.runtime.pipelined-shuffle.enabled", "true", "tez.runtime.report.partition.stats", "none"), 2, distinct, roomy, true},
		{"decreasing", ofLongs("tez.runtime.key.comparator.class", decreasingLongClass), 2, distinct, tight, false},
		{"repeats", ofWords("tez.am.shuffle.auxiliary-service.id", "tez_shuffle"), 4, words, roomy, false},
		{"merged repeats", ofWords("tez.runtime.partitioner.class", mrPartitionerClass), 4, words, tight, false},
		{"keys of no bytes", outputSettings(writable.Null, writable.Int), 2, randomRecords(rng, 99, writable.Null, writable.Int, 1, 3, 0), roomy, false},
		{"values of no bytes", outputSettings(writable.Bytes, writable.Null), 2, randomRecords(rng, 999, writable.Bytes, writable.Null, 50, 1, 0), roomy, false},
		{"zlib", compressed("DefaultCodec"), 4, words, tight, false},
		{"snappy", compressed("SnappyCodec"), 4, words, roomy, false},
		{"bare bytes", ofBlobs(), 4, blobs, roomy, false},

		{"unordered, never started", as(partitionedClass, ofWords()), 11, nil, 0, true},
		{"unordered, no records", as(partitionedClass, ofWords()), 3, []outputRecord{}, roomy, true},
		{"unordered", as(partitionedClass, ofWords()), 7, words, roomy, true},
		{"unordered, spilled", as(partitionedClass, compressed("SnappyCodec")), 7, words, tight, false},
		{"unordered, mostly empty", as(partitionedClass, ofLongs("tez.runtime.empty.partitions.info-via-events.enabled", "false")), 900, distinct[:40], roomy, true},
		{"unordered, no final merge", as(partitionedClass, ofLongs(noMerge, "false")), 5, distinct, roomy, true},
		{"unordered, pipelined", as(partitionedClass, ofPipelined()), 5, round, roomy, true},
		{"unordered, pipelined and empty", as(partitionedClass, ofPipelined()), 5, []outputRecord{}, roomy, true},
		{"unordered, large record", as(partitionedClass, ofLongs("tez.runtime.report.partition.stats", "none")), 2, huge, roomy, false},
		{"round robin", as(partitionedClass, ofLongs("tez.runtime.partitioner.class", roundRobinClass)), 7, distinct, roomy, true},
		{"unordered bare bytes", as(partitionedClass, ofBlobs()), 4, blobs, roomy, true},
		{"broadcast, never started", as(unpartitionedClass, ofWords()), 1, nil, 0, true},
		{"broadcast of nothing", as(unpartitionedClass, ofWords()), 1, []outputRecord{}, 0, true},
		{"broadcast in the event", as(unpartitionedClass, ofLongs()), 1, distinct[:3], 0, true},
		{"compressed in the event", as(unpartitionedClass, compressed("DefaultCodec")), 1, words[:3], 0, false},
		{"broadcast", as(unpartitionedClass, ofLongs("tez.runtime.transfer.data-via-events.support.in-mem.file", "false")), 1, distinct, 0, true},
		{"pipelined broadcast", as(unpartitionedClass, ofPipelined()), 1, round, roomy, true},
	}
}

func TestOutputsAgreeWithJava(t *testing.T) {
	var stdin []byte
	putInt := func(n int) { stdin = binary.BigEndian.AppendUint32(stdin, uint32(n)) }
	putBytes := func(b []byte) { putInt(len(b)); stdin = append(stdin, b...) }
	cases := javaCases()
	var rigs []*outputRig
	for _, c := range cases {
		c.settings["tez.runtime.io.sort.mb"] = "4"
		c.settings["tez.runtime.unordered.output.buffer.size-mb"] = "4"
		rig := newOutputRig(t, c.settings, c.partitions)
		rig.LocalDirs = rig.LocalDirs[:1]
		rigs = append(rigs, rig)
		var events []ipo.Event
		var err error
		if c.records == nil {
			events, err = rig.output.Close(rig.Ctx)
		} else {
			rig.start(c.grant)
			events, err = rig.finish(c.records)
		}
		rig.must(err)

		stdin = append(stdin, 1)
		putBytes(conf.EncodePayload(c.settings))
		putBytes([]byte(rig.UniqueID))
		putInt(c.partitions)
		putBytes([]byte(rig.LocalDirs[0]))
		putBytes([]byte(t.TempDir()))
		putInt(len(events))
		for _, event := range events {
			switch event := event.(type) {
			case ipo.VertexManager:
				putInt(-1)
				putBytes(event.Payload)
			case ipo.CompositeDataMovement:
				putInt(event.Count)
				putBytes(event.Payload)
			case ipo.DataMovement:
				putInt(0)
				putBytes(event.Payload)
			}
		}
		if c.records == nil {
			putInt(-1)
			continue
		}
		putInt(len(c.records))
		for _, record := range c.records {
			stdin = append(append(stdin, record.Key...), record.Value...)
		}
	}

	lines := strings.Split(string(minicluster.Java(t, stdin, "tezling.output.Compare")), "\n")
	if len(lines) != 3*len(cases)+1 {
		t.Fatalf("Java printed %d lines for %d cases", len(lines), len(cases))
	}
	for i, c := range cases {
		if ours, theirs := lines[3*i], lines[3*i+1]; ours != theirs || !strings.Contains(ours, "count ") {
			t.Errorf("%s: Java reads Go's output as\n%.600s\nand its own as\n%.600s", c.name, ours, theirs)
		}
		for name, want := range parseCounters(t, lines[3*i+2]) {
			mustAgree := c.sameBytes || slices.Contains([]string{"OUTPUT_RECORDS", "OUTPUT_BYTES", "OUTPUT_LARGE_RECORDS", "SHUFFLE_CHUNK_COUNT"}, name)
			if got := rigs[i].Count(name); got != want && mustAgree {
				t.Errorf("%s: %s is %d, and %d in Java", c.name, name, got, want)
			}
		}
	}
}

func parseCounters(t *testing.T, line string) map[string]int64 {
	counters := map[string]int64{}
	for field := range strings.FieldsSeq(line) {
		name, digits, _ := strings.Cut(field, "=")
		value, err := strconv.ParseInt(digits, 10, 64)
		if err != nil {
			t.Fatal(err)
		}
		counters[name] = value
	}
	return counters
}
