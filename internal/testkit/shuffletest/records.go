package shuffletest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/ifile"
)

// Record is a serialized key and value.
type Record struct{ Key, Value []byte }

// Text returns s as a serialized Text.
func Text(s string) []byte { return append(writable.AppendVInt(nil, int64(len(s))), s...) }

// Sorted returns the n records of one producer, with Text keys and IntWritable
// values. The same arguments give the same records.
func Sorted(shape string, producer, n int) []Record {
	records := make([]Record, 0, n)
	for key := range Keys(shape, producer, n) {
		records = append(records, Record{writable.AppendText(nil, key), binary.BigEndian.AppendUint32(nil, uint32(len(records)))})
	}
	slices.SortFunc(records, func(a, b Record) int { return writable.Text.Order.Compare(a.Key, b.Key) })
	return records
}

// Write appends records to a segment, with equal neighbours as repeats.
func Write(w *ifile.Writer, records []Record) {
	for i, r := range records {
		if i > 0 && bytes.Equal(r.Key, records[i-1].Key) {
			w.Repeat(r.Value)
		} else {
			w.Append(r.Key, r.Value)
		}
	}
}

// File returns a data file and its index. A nil partition gets no segment.
func File(t testing.TB, c *codec.Codec, partitions ...[]Record) ([]byte, []ifile.Extent) {
	var file bytes.Buffer
	w, err := ifile.NewWriter(memory.Unlimited(), &file, c)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Free()
	index := make([]ifile.Extent, len(partitions))
	for i, records := range partitions {
		index[i].Offset = w.Offset()
		if records != nil {
			Write(w, records)
			index[i], _ = w.Close() // Flush returns the same error
		}
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes(), index
}

// ReadAll returns a copy of a segment's remaining records.
func ReadAll(r *ifile.Reader) (records []Record) {
	for r.Next() {
		key := bytes.Clone(r.Key)
		records = append(records, Record{key, bytes.Clone(r.Value)})
		for run, width := r.Repeats(); run != nil; run, width = r.Repeats() {
			for value := range slices.Chunk(run, width) {
				records = append(records, Record{key, bytes.Clone(value[writable.VIntLen(value[0]):])})
			}
		}
	}
	return records
}

// ReadGroups returns a copy of the remaining records, and the number of groups.
func ReadGroups(g ipo.GroupReader) (records []Record, groups int) {
	for key, ok := g.NextKey(); ok; key, ok = g.NextKey() {
		for value, ok := g.NextValue(); ok; value, ok = g.NextValue() {
			records = append(records, Record{bytes.Clone(key), bytes.Clone(value)})
		}
		groups++
	}
	return records, groups
}

// ReadPairs returns a copy of the remaining records.
func ReadPairs(r ipo.Reader) (records []Record) {
	for key, value, ok := r.Next(); ok; key, value, ok = r.Next() {
		records = append(records, Record{bytes.Clone(key), bytes.Clone(value)})
	}
	return records
}

// Skim reads every value, as a cheap processor would, and returns their number.
func Skim(g ipo.GroupReader) (values int) {
	for _, ok := g.NextKey(); ok; _, ok = g.NextKey() {
		for _, ok := g.NextValue(); ok; _, ok = g.NextValue() {
			values++
		}
	}
	return values
}

// Equal reports whether two lists have the same records in the same order.
func Equal(a, b []Record) bool {
	return slices.EqualFunc(a, b, func(a, b Record) bool { return compare(a, b) == 0 })
}

func compare(a, b Record) int {
	if c := bytes.Compare(a.Key, b.Key); c != 0 {
		return c
	}
	return bytes.Compare(a.Value, b.Value)
}

// CheckMerged returns an error unless got is in order and has the records of want.
func CheckMerged(order writable.Order, got, want []Record) error {
	if !slices.IsSortedFunc(got, func(a, b Record) int { return order.Compare(a.Key, b.Key) }) {
		return fmt.Errorf("the %d records are out of order", len(got))
	}
	if !Equal(slices.SortedFunc(slices.Values(got), compare), slices.SortedFunc(slices.Values(want), compare)) {
		return fmt.Errorf("the %d records differ from the %d that went in", len(got), len(want))
	}
	return nil
}
