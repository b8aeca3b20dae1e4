package orc

import (
	"math"
	"unsafe"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/buffers"
	"github.com/tezling/tezling/internal/columnar/convert"
)

// texts reads strings and binaries. Each stripe chooses whether it has a dictionary.
type texts struct {
	stored, as columnar.Type
	scratch    *scratch

	bytes   stream  // of the values, or of the dictionary's entries
	lengths intRuns // likewise
	codes   intRuns
	copies  buffers.Buffer // for a batch that does not lie in one chunk

	byDictionary bool
	entryCount   int
	dictionary   *columnar.Dictionary // nil until the stripe's is needed
	entries      []string             // counted in the ledger by their capacity
}

func (d *texts) open(from *source, l *layout) ([]*stream, error) {
	d.byDictionary, d.entryCount, d.dictionary = l.byDictionary(), l.dictionarySize, nil
	d.lengths.open(from, l.streams[lengthStream], false, l.version2())
	if !d.byDictionary {
		d.bytes.open(from, l.streams[dataStream])
		return []*stream{&d.bytes, &d.lengths.stream}, nil
	}
	d.bytes.open(from, l.streams[dictionaryStream])
	d.codes.open(from, l.streams[dataStream], false, l.version2())
	return []*stream{&d.bytes, &d.lengths.stream, &d.codes.stream}, nil
}

func (d *texts) positionCount(bare int) int {
	if d.byDictionary {
		return bare + 1
	}
	return 2*bare + 1
}

func (d *texts) seek(p *positions) error {
	if d.byDictionary {
		return d.codes.seek(p)
	}
	if err := d.bytes.seek(p); err != nil {
		return err
	}
	return d.lengths.seek(p)
}

func (d *texts) skip(values int64) error {
	if d.byDictionary {
		return d.codes.skip(values)
	}
	for ; values > 0; values -= columnar.BatchSize {
		ends, err := d.readEnds(int(min(values, columnar.BatchSize)))
		if err != nil {
			return err
		}
		if err = d.bytes.discard(ends[len(ends)-1]); err != nil {
			return err
		}
	}
	return nil
}

// readEnds consumes n lengths, and returns where each string ends, counted from the first one's start.
func (d *texts) readEnds(n int) ([]int64, error) {
	ends := d.scratch.ints()[:n]
	if err := d.lengths.read(ends); err != nil {
		return nil, err
	}
	var end, union int64
	for i, length := range ends {
		union |= length
		end += length
		ends[i] = end
	}
	if uint64(union) > math.MaxInt32 {
		return nil, damaged("a string is longer than 2 GiB")
	}
	return ends, nil
}

// cuts reports whether values may be shorter for the table than they are stored.
func (d *texts) cuts() bool { return d.stored.Length > 0 || d.as.Length > 0 }

func (d *texts) cut(s string) string {
	s = convert.Text(s, d.stored)
	if d.as != d.stored {
		return convert.Text(s, d.as)
	}
	return s
}

func (d *texts) read(b batch) error {
	if d.byDictionary {
		return d.readCodes(b)
	}
	ends, err := d.readEnds(b.values)
	if err != nil {
		return err
	}
	total := ends[len(ends)-1]
	ends = ends[:b.size]
	if b.HasNulls {
		spreadEnds(ends, b)
	}
	if total > int64(len(d.bytes.data)) {
		err = d.copyWanted(b, ends)
	} else {
		pointAtWanted(b, ends, columnar.Borrow(d.bytes.data))
		d.bytes.data = d.bytes.data[total:]
	}
	if err != nil || !d.cuts() {
		return err
	}
	for _, row := range b.wanted {
		b.Strings[row] = d.cut(b.Strings[row])
	}
	return nil
}

// spreadEnds is [spread] for the ends of strings. It makes each NULL an empty string.
func spreadEnds(ends []int64, b batch) {
	spread(ends, b)
	var end int64
	for row := range ends {
		if !b.Nulls[row] {
			end = ends[row]
		}
		ends[row] = end
	}
}

func startOf(ends []int64, row columnar.Row) int64 {
	if row == 0 {
		return 0
	}
	return ends[row-1]
}

func pointAtWanted(b batch, ends []int64, bytes string) {
	dst := b.Strings
	for _, row := range b.wanted {
		dst[row] = bytes[startOf(ends, row):ends[row]]
	}
}

// copyWanted gathers the wanted strings from several chunks.
func (d *texts) copyWanted(b batch, ends []int64) (err error) {
	var copies []byte
	var consumed int64
	for _, row := range b.wanted {
		start := startOf(ends, row)
		if err = d.bytes.discard(start - consumed); err != nil {
			return err
		}
		consumed = ends[row]
		copies, err = d.bytes.appendTo(&d.copies, copies, consumed-start)
		if err != nil {
			return err
		}
	}
	for _, row := range b.wanted {
		length := ends[row] - startOf(ends, row)
		b.Strings[row], copies = columnar.Borrow(copies[:length]), copies[length:]
	}
	return d.bytes.discard(ends[len(ends)-1] - consumed)
}

func (d *texts) readCodes(b batch) error {
	if err := d.loadDictionary(); err != nil {
		return err
	}
	codes := d.scratch.ints()
	if err := d.codes.read(codes[:b.values]); err != nil {
		return err
	}
	spreadWanted(codes, b)
	b.Dictionary = d.dictionary
	if !lookUp(b.Vector, b.wanted, (*[columnar.BatchSize]int64)(codes), d.entries) {
		return damaged("a string's code is not in its dictionary")
	}
	return nil
}

// lookUp fills rows from their codes, and reports whether all have an entry. Arrays need one bounds
// check for the three slices.
func lookUp(v *columnar.Vector, rows []columnar.Row, stored *[columnar.BatchSize]int64, entries []string) bool {
	values, codes := (*[columnar.BatchSize]string)(v.Strings), (*[columnar.BatchSize]uint32)(v.Codes)
	for _, row := range rows {
		if code := uint64(stored[row]); code < uint64(len(entries)) {
			values[row], codes[row] = entries[code], uint32(code)
		} else if !v.IsNull(row) {
			return false
		}
	}
	return true
}

func (d *texts) loadDictionary() error {
	if d.dictionary != nil {
		return nil
	}
	content, err := d.bytes.rest()
	if err != nil {
		return err
	}
	d.entries = d.entries[:0]
	for bytes := columnar.Borrow(content); len(d.entries) < d.entryCount; {
		ends, err := d.readEnds(min(d.entryCount-len(d.entries), columnar.BatchSize))
		if err != nil {
			return err
		}
		if ends[len(ends)-1] > int64(len(bytes)) {
			return errEnded
		}
		if err = d.growEntries(len(ends)); err != nil {
			return err
		}
		var start int64
		for _, end := range ends {
			d.entries = append(d.entries, d.cut(bytes[start:end]))
			start = end
		}
		bytes = bytes[start:]
	}
	d.dictionary = &columnar.Dictionary{Size: len(d.entries)}
	return nil
}

// growEntries makes room for n more. It doubles, since the count that the file states may be false.
func (d *texts) growEntries(n int) error {
	if len(d.entries)+n <= cap(d.entries) {
		return nil
	}
	const entrySize = int64(unsafe.Sizeof(""))
	size := min(2*len(d.entries)+n, d.entryCount)
	if err := d.bytes.Account.Fits(memory.Scan, int64(size)*entrySize); err != nil {
		return err
	}
	d.bytes.Note(int64(size-cap(d.entries)) * entrySize)
	d.entries = append(make([]string, 0, size), d.entries...)
	return nil
}
