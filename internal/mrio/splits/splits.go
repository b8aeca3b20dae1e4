// Package splits reads and writes the input splits that Hadoop and Tez serialize.
// Strings are Texts; other numbers are big-endian.
//
//	FileSplit          path, int64 start, int64 length
//	CombineFileSplit   int64 length, and after an int32 n each: n int64 lengths,
//	                   n paths, n int64 starts
//	TezGroupedSplit    format class, member class, int32 n, n members,
//	                   int64 length, int32 h, h hosts
//	job.splitmetainfo  "META-SPL", VInt 1, VInt n, and n times:
//	                   VInt h, h hosts, VLong offset, VLong length
//	job.split          at each such offset: split class, split
package splits

import (
	"fmt"
	"math"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/wire/pb/tezpb"
)

// Range is a part of a file.
type Range struct {
	Path          string // as Hadoop's Path prints it, not percent-encoded
	Start, Length int64
	Detail        any  // what else a [Class] has found, for its format
	NoFile        bool // it only makes a task run, and has no records
}

// Split is one task's share of an input.
type Split struct {
	Format string  // the input format's class, which only a grouped split names
	Ranges []Range // in reading order
	Length int64   // the sum of their lengths
	Plain  bool    // it is one FileSplit, neither grouped nor combined
}

// The classes that are built in. Each API has its own, of the same layout.
const (
	OldFile    = "org.apache.hadoop.mapred.FileSplit"
	NewFile    = "org.apache.hadoop.mapreduce.lib.input.FileSplit"
	OldGrouped = "org.apache.hadoop.mapred.split.TezGroupedSplit"
	NewGrouped = "org.apache.hadoop.mapreduce.split.TezGroupedSplit"

	OldCombined = "org.apache.hadoop.mapred.lib.CombineFileSplit"
	newCombined = "org.apache.hadoop.mapreduce.lib.input.CombineFileSplit"
)

// maxNesting bounds the splits that wrap one another. Hive's has a depth of two.
const maxNesting = 8

// Class is the twin of a further class of split. It reads one, and returns its ranges.
// It reports damage through the decoder.
type Class func(*Reader) []Range

// Kind names the role of a Class in the catalog.
func (Class) Kind() string { return "input split" }

// Reader decodes splits.
type Reader struct {
	*writable.Decoder
	catalog *ipo.Catalog
	depth   int
}

// FromProto decodes the MRSplitProto that an event delivers. A split of a class
// that is neither built in nor in the catalog gives an *ipo.Unsupported.
func FromProto(catalog *ipo.Catalog, b []byte) (Split, error) {
	var message tezpb.MRSplit
	if err := proto.Unmarshal(b, &message); err != nil {
		return Split{}, fmt.Errorf("decoding the input split: %w", err)
	}
	return decode(catalog, message.GetSplitClassName(), writable.NewDecoder(message.GetSplitBytes()))
}

func decode(catalog *ipo.Catalog, class string, d *writable.Decoder) (Split, error) {
	var s Split
	r := &Reader{Decoder: d, catalog: catalog}
	if class == OldGrouped || class == NewGrouped {
		s.readGroup(r)
	} else {
		s.add(r.Ranges(class), d)
		s.Plain = class == OldFile || class == NewFile
	}
	if err := d.Err(); err != nil {
		return Split{}, fmt.Errorf("decoding the input split: %w", err)
	}
	return s, nil
}

func (s *Split) readGroup(r *Reader) {
	s.Format = r.Text()
	class := r.Text()
	for n := r.Count(int64(r.Int32())); n > 0 && r.Err() == nil; n-- {
		s.add(r.Ranges(class), r.Decoder)
	}
	if recorded := r.Int64(); recorded != s.Length {
		r.Fail(fmt.Errorf("a group of %d bytes has members of %d bytes", recorded, s.Length))
	}
	skipHosts(r.Decoder, int64(r.Int32()))
}

// Ranges reads a split of any class but a group. A [Class] calls it for one that it
// wraps or extends.
func (r *Reader) Ranges(class string) []Range {
	switch class {
	case OldFile, NewFile:
		return []Range{{Path: r.Text(), Start: r.Int64(), Length: r.Int64()}}
	case OldCombined, newCombined:
		return readCombined(r.Decoder)
	}
	read, err := ipo.Find[Class](r.catalog, class)
	if err == nil && r.depth == maxNesting {
		err = fmt.Errorf("splits are nested more than %d deep", maxNesting)
	}
	if err != nil {
		r.Fail(err)
		return nil
	}
	return read(&Reader{Decoder: r.Decoder, catalog: r.catalog, depth: r.depth + 1})
}

func readCombined(d *writable.Decoder) []Range {
	d.Int64() // the sum of the lengths
	var ranges []Range
	for n := d.Count(int64(d.Int32())); n > 0 && d.Err() == nil; n-- {
		ranges = append(ranges, Range{Length: d.Int64()})
	}
	checkCount := func() {
		if n := d.Int32(); int(n) != len(ranges) {
			d.Fail(fmt.Errorf("a combined split of %d ranges has a list of %d", len(ranges), n))
		}
	}
	checkCount()
	for i := range ranges {
		ranges[i].Path = d.Text()
	}
	checkCount()
	for i := range ranges {
		ranges[i].Start = d.Int64()
	}
	return ranges
}

// String describes the split's first few ranges.
func (s Split) String() string {
	const shown = 3
	var parts []string
	for _, r := range s.Ranges[:min(len(s.Ranges), shown)] {
		parts = append(parts, fmt.Sprintf("%s:%d+%d", r.Path, r.Start, r.Length))
	}
	if len(s.Ranges) > shown {
		parts = append(parts, fmt.Sprintf("and %d more", len(s.Ranges)-shown))
	}
	return strings.Join(parts, ", ")
}

func (s *Split) add(ranges []Range, d *writable.Decoder) {
	for _, r := range ranges {
		if r.Start < 0 || r.Length < 0 || r.Length >= math.MaxInt64-max(r.Start, s.Length) {
			d.Fail(fmt.Errorf("%s has no range of %d bytes at offset %d", r.Path, r.Length, r.Start))
		}
		s.Ranges = append(s.Ranges, r)
		s.Length += r.Length
	}
}

func skipHosts(d *writable.Decoder, n int64) {
	for range d.Count(n) {
		d.VBytes()
	}
}
