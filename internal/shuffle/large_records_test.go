package shuffle

import (
	"bytes"
	"io/fs"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/disk"
	"github.com/tezling/tezling/internal/testkit/shuffletest"
)

const largeSources, largeRecord, largeLimit = 20, 2 << 20, 12 << 20

// largeRecords has large keys, large values and repeats among small records.
func largeRecords(source int) []shuffletest.Record {
	text := shuffletest.Text
	bulk := strings.Repeat(string(rune('a'+source)), largeRecord)
	return []shuffletest.Record{
		{Key: text("1" + bulk), Value: text("after a large key")},
		{Key: text("2"), Value: text("small")},
		{Key: text("3"), Value: text(bulk)},
		{Key: text("3"), Value: text("again " + bulk[:largeRecord/4])},
		{Key: text("4"), Value: text("last")},
	}
}

func TestMergeOfLargeRecordsFitsItsMemory(t *testing.T) {
	for _, compress := range []string{"false", "true"} {
		r := newInputRig(t, largeSources, largeLimit, map[string]string{
			"tez.runtime.value.class": writable.Text.Class, "tez.runtime.compress": compress,
			"tez.runtime.compress.codec": "org.apache.hadoop.io.compress.SnappyCodec",
		})
		r.Ledger.SetLimit(largeLimit+largeLimit/2, "")
		var want [][]shuffletest.Record
		for source := range largeSources {
			want = append(want, largeRecords(source))
			r.publish(r.output(source, want[source]))
		}
		r.expect(want...)
	}
}

// Each record is larger than the sort buffer, and so becomes a spill.
func TestFinalMergeOfLargeRecordsFitsItsMemory(t *testing.T) {
	r := newOutputRig(t, outputSettings(writable.Text, writable.Text), 1)
	r.Ledger.SetLimit(largeLimit, "")
	r.start(largeRecord / 2)
	var want []shuffletest.Record
	for source := range largeSources {
		want = append(want, largeRecords(source)...)
	}
	_, err := r.finish(want)
	r.must(err)
	r.must(shuffletest.CheckMerged(writable.Text.Order, r.readServed(r.UniqueID)[0], want))
}

func TestNoDiskForALargeRecordBlamesNoProducer(t *testing.T) {
	r := newInputRig(t, 1, largeLimit, map[string]string{"tez.runtime.value.class": writable.Text.Class})
	r.base.dirs.Fault = func(op disk.Op, path string) error {
		if op == disk.OpWrite {
			return &fs.PathError{Op: "write", Path: path, Err: fs.ErrPermission}
		}
		return nil
	}
	o := r.output(0, []shuffletest.Record{{Key: []byte{0}, Value: writable.AppendText(nil, bytes.Repeat([]byte{'v'}, largeLimit))}})
	o.local = true
	r.publish(o)
	if _, err := r.read(); err == nil || !strings.Contains(err.Error(), "on disk") || len(r.Sent()) > 0 {
		t.Errorf("got %v, and the events %v", err, r.Sent())
	}
}
