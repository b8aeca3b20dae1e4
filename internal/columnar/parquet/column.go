package parquet

import (
	"math/bits"
	"slices"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/buffers"
)

// workspace is what one column at a time needs while it decodes.
type workspace struct {
	store           *columnar.Store
	codes, unpacked []uint32
	rows, from      []columnar.Row
	texts           []string
}

// column reads one field.
type column struct {
	conversion
	work      *workspace
	vector    *columnar.Vector
	scratch   *columnar.Scratch
	assembler *assembler // it reads a nested field, and then nothing below counts

	chunk      *columnChunk
	pages      pages
	locations  []pageLocation // nil until the offset index is read
	dictionary dictionary
	content    buffers.Buffer

	// Page counts the data pages that were met. The last has the rows up to pageEnd, and is decoded up to row.
	page         int
	row, pageEnd int64
	opened       bool
	levels       runs
	values       values
}

// enter turns to another chunk, and reads nothing.
func (c *column) enter(chunk *columnChunk) {
	c.chunk, c.locations, c.dictionary.size = chunk, nil, 0
	c.pages.codec, c.pages.next, c.pages.end, c.pages.data = codecs[chunk.codec], chunk.start, chunk.end, nil
	c.page, c.row, c.pageEnd, c.opened = 0, 0, 0, false
}

// equip puts off the vector until the column is used.
func (c *column) equip() {
	if c.vector != nil {
		return
	}
	c.vector, c.scratch = c.work.store.Vector(c.to), c.work.store.Scratch()
	if c.Column == nil {
		c.vector.Fill(columnar.Value{Null: true})
	}
}

// begin reads the chunk's dictionary, if that is still to do. It overwrites the vector.
func (c *column) begin() error {
	if c.page > 0 {
		return nil
	}
	return c.nextPage()
}

func (c *column) nextPage() error {
	for {
		err := c.pages.advance()
		if err != nil {
			return err
		}
		header := &c.pages.header
		if header.isData() {
			c.page++
			c.row, c.pageEnd, c.opened = c.pageEnd, c.pageEnd+int64(header.count), false
			return nil
		}
		if header.kind == dictionaryPage {
			err = c.loadDictionary()
		}
		if err != nil {
			return err
		}
	}
}

// seek moves forward to a row of the row group. Of the pages between, it reads only headers.
func (c *column) seek(row int64) error {
	err := c.jump(row)
	for err == nil && row >= c.pageEnd {
		err = c.nextPage()
	}
	if err == nil && !c.opened {
		err = c.openPage(c.openLevels)
	}
	if err != nil || row == c.row {
		return err
	}
	present, err := c.skipLevels(int(row - c.row))
	if err != nil {
		return err
	}
	c.row = row
	return c.values.skip(present)
}

func (c *column) openPage(openLevels func(input) input) error {
	header := &c.pages.header
	stored, err := c.pages.stored()
	if err != nil {
		return err
	}
	in := input{data: stored}
	if header.kind == dataPageV2 {
		in = openLevels(in)
		if !header.uncompressed && in.err == nil {
			in.data, in.err = c.pages.decompress(&c.content, in.data, header.contentSize-header.repetitionSize-header.levelsSize)
		}
	} else {
		in.data, in.err = c.pages.decompress(&c.content, stored, header.contentSize)
		in = openLevels(in)
	}
	if in.err != nil {
		return in.err
	}
	c.opened = true
	return c.values.open(c.Column, header.values, in.data)
}

// openLevels returns what follows the levels of a page.
func (c *column) openLevels(in input) input {
	switch header := &c.pages.header; {
	case header.kind == dataPageV2:
		in.take(uint64(header.repetitionSize))
		c.levels = newRuns(in.take(uint64(header.levelsSize)), 1)
	case c.repetition == required:
	case header.levels == runLength:
		c.levels = newRuns(in.sized(), 1)
	case header.levels == bitPacked:
		// Only here the highest bit comes first. No page is opened twice, so it may be changed.
		packed := in.take(uint64(header.count+7) / 8)
		for i, b := range packed {
			packed[i] = bits.Reverse8(b)
		}
		c.levels = bareBits(packed)
	default:
		in.fail(damaged("a page's levels have the encoding %d", header.levels))
	}
	return in
}

// skipLevels returns how many of the next n rows have a value.
func (c *column) skipLevels(n int) (present int, err error) {
	if c.repetition == required || c.levels.skipOnes(n) {
		return n, nil
	}
	for ; n > 0 && err == nil; n -= columnar.BatchSize {
		levels := c.work.unpacked[:min(n, columnar.BatchSize)]
		err = c.levels.read(levels)
		for _, level := range levels {
			present += int(level & 1)
		}
	}
	return present, err
}

// read fills some rows of the batch that begins at a row of the row group.
func (c *column) read(start int64, rows []columnar.Row) error {
	if c.assembler != nil {
		return c.assembler.read(c.vector, start, rows)
	}
	if len(rows) == 0 {
		c.vector.Reset()
		return nil
	}
	err := c.begin()
	if err != nil {
		return err
	}
	c.vector.Reset()
	c.scratch.Reset()
	onlyCodes := true
	for len(rows) > 0 {
		err = c.seek(start + int64(rows[0]))
		if err != nil {
			return err
		}
		inPage := len(rows)
		if end := c.pageEnd - start; end <= int64(rows[inPage-1]) {
			inPage, _ = slices.BinarySearch(rows, columnar.Row(end))
		}
		err = c.readInPage(rows[:inPage], inPage < len(rows))
		if err != nil {
			return err
		}
		onlyCodes = onlyCodes && c.values.encoding.isCodes()
		rows = rows[inPage:]
	}
	if onlyCodes && c.dictionary.size > 0 {
		c.vector.Dictionary = c.dictionary.hint
	}
	return nil
}

// readInPage decodes rows, at the first of which the column stands.
func (c *column) readInPage(rows []columnar.Row, leavesPage bool) error {
	s, err := c.selectValues(rows)
	switch {
	case err != nil:
		return err
	case len(s.rows) == 0:
		return c.values.skip(s.count)
	case c.values.encoding.isCodes():
		return c.decodeCodes(&s)
	}
	err = c.decodeValues(&s)
	// Such strings lie in a buffer that the next page overwrites.
	if leavesPage && c.vector.Strings != nil {
		for i := 0; i < len(s.rows) && err == nil; i++ {
			text := &c.vector.Strings[s.rows[i]]
			*text, err = c.scratch.Copy(*text)
		}
	}
	return err
}

// selectValues consumes the levels from the first row to the last, and marks the NULLs.
func (c *column) selectValues(rows []columnar.Row) (selection, error) {
	first := rows[0]
	n := int(rows[len(rows)-1]-first) + 1
	c.row += int64(n)
	if c.repetition == required || c.levels.skipOnes(n) {
		// For most of the rows, a plain loop over all is faster.
		if 3*len(rows) > 2*n {
			return everyValue(first, n), nil
		}
		return selection{count: n, rows: rows, from: rows, base: first}, nil
	}
	levels := c.work.unpacked[:n]
	err := c.levels.read(levels)
	// Each level becomes the index of its row's value, followed by the level's own bit.
	var present uint32
	for i, level := range levels {
		levels[i] = present<<1 | level&1
		present += level & 1
	}
	s := selection{count: int(present), rows: c.work.rows[:0], from: c.work.from[:0]}
	for _, row := range rows {
		level := levels[row-first]
		if level&1 == 0 {
			c.vector.SetNull(row)
			continue
		}
		s.rows, s.from = append(s.rows, row), append(s.from, columnar.Row(level>>1))
	}
	return s, err
}

func (c *column) decodeCodes(s *selection) (err error) {
	codes := c.vector.Codes
	if codes == nil {
		codes = c.work.codes
	}
	switch {
	case s.isDense():
		err = c.values.runs.read(codes[s.base:][:s.count])
	case 4*len(s.rows) < s.count:
		err = c.values.runs.pick(codes, s)
	default:
		unpacked := c.work.unpacked[:s.count]
		err = c.values.runs.read(unpacked)
		for i, row := range s.rows {
			codes[row] = unpacked[s.index(i)]
		}
	}
	if err != nil {
		return err
	}
	return c.dictionary.lookUp(c.vector, codes, s)
}

func (c *column) decodeValues(s *selection) error {
	if !c.values.areStrings() {
		data, err := c.values.fixed(s.count, c.work.unpacked)
		if err != nil {
			return err
		}
		return c.fromFixed(c.vector, data, s)
	}
	var texts []string
	if c.vector.Strings != nil && s.isDense() {
		texts = c.vector.Strings[s.base:]
	} else {
		if c.work.texts == nil {
			c.work.texts = columnar.Slice[string](c.work.store)
		}
		texts = c.work.texts
	}
	err := c.values.strings(texts[:s.count], c.scratch)
	if err == nil {
		c.fromStrings(c.vector, texts, s)
	}
	return err
}
