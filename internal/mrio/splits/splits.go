// Package splits decodes the input splits that Hadoop and Tez serialize, for
// MRInput. Strings are Texts; other numbers are big-endian.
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
}

// Split is one task's share of an input.
type Split struct {
	Format string  // the input format's class, which only a grouped split names
	Ranges []Range // in reading order
	Length int64   // the sum of their lengths
	Plain  bool    // it is one FileSplit, neither grouped nor combined
}

// FromProto decodes the MRSplitProto that an event delivers. A split of an
// unknown class gives an *ipo.Unsupported.
func FromProto(b []byte) (Split, error) {
	var message tezpb.MRSplit
	if err := proto.Unmarshal(b, &message); err != nil {
		return Split{}, fmt.Errorf("decoding the input split: %w", err)
	}
	return decode(message.GetSplitClassName(), writable.NewDecoder(message.GetSplitBytes()))
}

func decode(class string, d *writable.Decoder) (Split, error) {
	var s Split
	switch class {
	case "org.apache.hadoop.mapreduce.split.TezGroupedSplit", "org.apache.hadoop.mapred.split.TezGroupedSplit":
		s.readGroup(d)
	default:
		s.readMember(class, d)
		s.Plain = isFileSplit(class)
	}
	if err := d.Err(); err != nil {
		return Split{}, fmt.Errorf("decoding the input split: %w", err)
	}
	return s, nil
}

func (s *Split) readGroup(d *writable.Decoder) {
	s.Format = d.Text()
	class := d.Text()
	for n := d.Count(int64(d.Int32())); n > 0 && d.Err() == nil; n-- {
		s.readMember(class, d)
	}
	if recorded := d.Int64(); recorded != s.Length {
		d.Fail(fmt.Errorf("a group of %d bytes has members of %d bytes", recorded, s.Length))
	}
	skipHosts(d, int64(d.Int32()))
}

func isFileSplit(class string) bool {
	return class == "org.apache.hadoop.mapreduce.lib.input.FileSplit" || class == "org.apache.hadoop.mapred.FileSplit"
}

func (s *Split) readMember(class string, d *writable.Decoder) {
	switch {
	case isFileSplit(class):
		s.add(Range{Path: d.Text(), Start: d.Int64(), Length: d.Int64()}, d)
	case class == "org.apache.hadoop.mapreduce.lib.input.CombineFileSplit", class == "org.apache.hadoop.mapred.lib.CombineFileSplit":
		s.readCombined(d)
	default:
		d.Fail(ipo.Unsupportedf("INPUT_SPLIT", "the input split %s has no Go twin", class))
	}
}

func (s *Split) readCombined(d *writable.Decoder) {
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
	for _, r := range ranges {
		r.Start = d.Int64()
		s.add(r, d)
	}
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

func (s *Split) add(r Range, d *writable.Decoder) {
	if r.Start < 0 || r.Length < 0 || r.Length >= math.MaxInt64-max(r.Start, s.Length) {
		d.Fail(fmt.Errorf("%s has no range of %d bytes at offset %d", r.Path, r.Length, r.Start))
	}
	s.Ranges = append(s.Ranges, r)
	s.Length += r.Length
}

func skipHosts(d *writable.Decoder, n int64) {
	for range d.Count(n) {
		d.VBytes()
	}
}
