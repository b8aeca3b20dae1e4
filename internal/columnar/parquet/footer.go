package parquet

// extent is a part of the file, or some rows of a row group.
type extent struct{ start, end int64 }

func (e extent) size() int64 { return e.end - e.start }

func (e extent) within(size int64) bool { return 0 <= e.start && e.start <= e.end && e.end <= size }

type rowGroup struct {
	rows   int64
	chunks []columnChunk
}

// columnChunk is what the footer says of one leaf in one row group.
type columnChunk struct {
	extent
	firstDataPage            int64
	values, contentSize      int64
	columnIndex, offsetIndex extent
	statistics
	codec, dataPages     int // the footer need not count the pages
	onlyCodes, elsewhere bool
	encrypted            bool
}

// statistics has plain values, of which a byte array lacks its length.
type statistics struct {
	low, high       string
	hasLow, hasHigh bool
	signed          bool  // the bounds are of the old kind, which compares everything as signed
	nulls           int64 // negative if it is not known
}

func (f *File) readFooter(in *input) error {
	var schema []element
	var ordered []bool
	for field := in.fields(); field.next(); {
		switch field.id {
		case 2:
			schema = readList(&field, wireStruct, readElement)
		case 4:
			f.groups = readList(&field, wireStruct, readRowGroup)
		case 5:
			for range field.list(wireStruct) {
				f.readProperty(in)
			}
		case 6:
			f.createdBy = string(field.bytes())
		case 7:
			ordered = readList(&field, wireStruct, readColumnOrder)
		}
	}
	if in.err != nil {
		return in.err
	}
	columns, leaves, err := topColumns(schema)
	if err != nil {
		return err
	}
	for i, c := range columns {
		columns[i].ordered = len(ordered) == leaves && c.leaf < leaves && ordered[c.leaf]
	}
	f.columns = columns
	for _, group := range f.groups {
		if leaves == 0 || len(group.chunks) != leaves || group.rows < 0 || group.rows > maxRows-f.rows {
			return damaged("a row group has %d rows, and %d columns of %d", group.rows, len(group.chunks), leaves)
		}
		f.rows += group.rows
	}
	return nil
}

func (f *File) readProperty(in *input) {
	var key, value []byte
	for field := in.fields(); field.next(); {
		switch field.id {
		case 1:
			key = field.bytes()
		case 2:
			value = field.bytes()
		}
	}
	switch string(key) {
	case "writer.time.zone":
		f.writerZone = property{string(value), value != nil}
	case "writer.date.proleptic":
		f.proleptic = property{string(value), value != nil}
	case "writer.zone.conversion.legacy":
		f.legacyZones = property{string(value), true}
	}
}

func readColumnOrder(in *input) (ofType bool) {
	for f := in.fields(); f.next(); {
		ofType = f.id == 1
	}
	return ofType
}

func readRowGroup(in *input) (group rowGroup) {
	for f := in.fields(); f.next(); {
		switch f.id {
		case 1:
			group.chunks = readList(&f, wireStruct, readChunk)
		case 3:
			group.rows = f.int64()
		}
	}
	return group
}

func readChunk(in *input) (c columnChunk) {
	const leastSize = 3 // bytes, with only the field that is required
	before := len(in.data)
	c.nulls = -1
	for f := in.fields(); f.next(); {
		switch f.id {
		case 1:
			c.elsewhere = len(f.bytes()) > 0
		case 3:
			c.readMetadata(f.inner())
		case 4:
			c.offsetIndex.start = f.int64()
		case 5:
			c.offsetIndex.end = c.offsetIndex.start + f.int64()
		case 6:
			c.columnIndex.start = f.int64()
		case 7:
			c.columnIndex.end = c.columnIndex.start + f.int64()
		case 8, 9:
			c.encrypted = true
		}
	}
	if before-len(in.data) < leastSize {
		in.fail(errThrift)
	}
	return c
}

func (c *columnChunk) readMetadata(f fields) {
	var size, dictionaryPage int64
	for f.next() {
		switch f.id {
		case 2:
			c.readEncodings(&f)
		case 4:
			c.codec = f.int()
		case 5:
			c.values = f.int64()
		case 6:
			c.contentSize = f.int64()
		case 7:
			size = f.int64()
		case 9:
			c.firstDataPage = f.int64()
		case 11:
			dictionaryPage = f.int64()
		case 12:
			c.statistics = readStatistics(f.inner())
		case 13:
			c.readPageCounts(&f)
		}
	}
	c.start = c.firstDataPage
	if 0 < dictionaryPage && dictionaryPage < c.start {
		c.start = dictionaryPage
	}
	c.end = c.start + size
}

// readEncodings can tell only for version 1 that all values are codes. Later, PLAIN is listed for
// the dictionary's own page.
func (c *columnChunk) readEncodings(f *fields) {
	var codes, others bool
	for range f.list(wireI32) {
		switch encoding(f.in.zigzag()) {
		case plainDictionary:
			codes = true
		case runLength, bitPacked:
		default:
			others = true
		}
	}
	c.onlyCodes = codes && !others
}

func (c *columnChunk) readPageCounts(list *fields) {
	others := false
	for range list.list(wireStruct) {
		var kind, count int
		var values encoding
		for f := list.in.fields(); f.next(); {
			switch f.id {
			case 1:
				kind = f.int()
			case 2:
				values = encoding(f.int())
			case 3:
				count = f.int()
			}
		}
		if kind != dictionaryPage {
			c.dataPages += count
			others = others || !values.isCodes()
		}
	}
	c.onlyCodes = c.dataPages > 0 && !others
}

func readStatistics(f fields) statistics {
	var bounds [7][]byte // by the ids of their fields
	s := statistics{nulls: -1}
	for f.next() {
		switch f.id {
		case 1, 2, 5, 6:
			bounds[f.id] = f.bytes()
		case 3:
			s.nulls = f.int64()
		}
	}
	high, low := bounds[5], bounds[6]
	if high == nil && low == nil {
		high, low, s.signed = bounds[1], bounds[2], true
	}
	s.low, s.hasLow = string(low), low != nil
	s.high, s.hasHigh = string(high), high != nil
	return s
}
