package parquet

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/convert"
	"github.com/tezling/tezling/internal/columnar/distinct"
	"github.com/tezling/tezling/internal/columnar/literal"
)

// These are the defaults of Java's writer.
const (
	pageSize, pageValues = 1 << 20, 20_000
	dictionarySize       = 1 << 20
	longestBound         = 4096
)

// lengthSize is what comes before a string's bytes.
const lengthSize = 4

// chunkWriter writes one leaf of one row group.
type chunkWriter struct {
	*node
	format *Format

	repetitions, definitions []uint8
	plain                    []byte // the page's values, unless they are codes; a boolean takes a byte here
	codes                    []uint32
	plainSize                int // what the codes stand for
	entries                  distinct.Strings
	byCodes                  bool

	pages         [][]byte
	size, content int // of the pages with their headers, as stored and before compression
	values, nulls int64
	span          columnar.Span
}

func (f *Format) newChunkWriter(n *node) chunkWriter {
	return chunkWriter{node: n, format: f, span: columnar.NoValues, byCodes: f.Dictionaries && n.physical != boolean && n.physical != fixedArrays}
}

func (c *chunkWriter) addLevels(repetition, definition uint8) {
	if c.repeats > 0 {
		c.repetitions = append(c.repetitions, repetition)
	}
	c.definitions = append(c.definitions, definition)
	if definition < c.defined {
		c.nulls++
	}
}

// writeFlat takes a column that is not nested.
func (c *chunkWriter) writeFlat(v *columnar.Vector, all []columnar.Row) {
	rows := v.Present(c.format.present, all)
	c.nulls += int64(len(all) - len(rows))
	start := len(c.definitions)
	c.definitions = append(c.definitions, make([]uint8, len(all))...)
	levels := c.definitions[start:]
	for i, row := range all {
		if !v.IsNull(row) {
			levels[i] = c.defined
		}
	}
	c.addValues(v, rows)
}

func (c *chunkWriter) addValues(v *columnar.Vector, rows []columnar.Row) {
	v = c.asStored(v, rows)
	c.span.Include(v, rows)
	switch {
	case !c.byCodes:
		for _, row := range rows {
			c.plain = c.appendPlain(c.plain, v, row)
		}
	case c.physical == byteArrays:
		for _, row := range rows {
			c.plainSize += lengthSize + len(v.Strings[row])
			c.codes = append(c.codes, c.entries.Add(v.Strings[row]))
		}
	case c.physical == int32s:
		c.addIntegers(v, rows, 4)
	case c.physical == int64s:
		c.addIntegers(v, rows, 8)
	default:
		var room [12]byte
		for _, row := range rows {
			value := c.appendPlain(room[:0], v, row)
			c.plainSize += len(value)
			c.codes = append(c.codes, c.entries.Add(columnar.Borrow(value)))
		}
	}
}

func (c *chunkWriter) addIntegers(v *columnar.Vector, rows []columnar.Row, size int) {
	mask := uint64(math.MaxUint64) >> (64 - 8*size)
	for _, row := range rows {
		c.codes = append(c.codes, c.entries.AddShort(uint64(v.Ints[row])&mask, size))
	}
	c.plainSize += size * len(rows)
}

func (c *chunkWriter) appendEntry(dst []byte, code uint32) []byte {
	entry := c.entries.At(code)
	if c.physical == byteArrays {
		dst = binary.LittleEndian.AppendUint32(dst, uint32(len(entry)))
	}
	return append(dst, entry...)
}

// entriesSize returns the size of the dictionary's page.
func (c *chunkWriter) entriesSize() int {
	if c.physical == byteArrays {
		return c.entries.Size() + lengthSize*c.entries.Len()
	}
	return c.entries.Size()
}

// asStored brings a date to the file's calendar, and repairs a text, which Hive writes through a Java string.
func (c *chunkWriter) asStored(v *columnar.Vector, rows []columnar.Row) *columnar.Vector {
	switch {
	case c.Kind == columnar.Date && !c.format.ProlepticDates:
		return convert.ToHybrid(v, rows, c.changed)
	case c.changed == nil || c.Kind == columnar.Date || literal.AreValid(v, rows):
		return v
	}
	for _, row := range rows {
		c.changed.Strings[row] = string(literal.AppendRepaired(nil, v.Strings[row]))
	}
	return c.changed
}

func (c *chunkWriter) appendPlain(dst []byte, v *columnar.Vector, row columnar.Row) []byte {
	switch c.physical {
	case byteArrays:
		return append(binary.LittleEndian.AppendUint32(dst, uint32(len(v.Strings[row]))), v.Strings[row]...)
	case int32s:
		return binary.LittleEndian.AppendUint32(dst, uint32(v.Ints[row]))
	case int64s:
		return binary.LittleEndian.AppendUint64(dst, uint64(v.Ints[row]))
	case floats:
		return binary.LittleEndian.AppendUint32(dst, math.Float32bits(float32(v.Floats[row])))
	case doubles:
		return binary.LittleEndian.AppendUint64(dst, math.Float64bits(v.Floats[row]))
	case fixedArrays:
		var whole [16]byte
		x := v.Int128(row)
		binary.BigEndian.PutUint64(whole[:], uint64(x.Hi))
		binary.BigEndian.PutUint64(whole[8:], x.Lo)
		return append(dst, whole[16-c.length:]...)
	case int96s:
		days, clock := literal.SplitDays(c.format.ToInstant(v.Int128(row)))
		dst = binary.LittleEndian.AppendUint64(dst, uint64(clock))
		return binary.LittleEndian.AppendUint32(dst, uint32(convert.HybridDay(days)+julianDayOf1970))
	}
	return append(dst, byte(v.Ints[row]))
}

// isPageFull is asked between rows.
func (c *chunkWriter) isPageFull() bool {
	return len(c.definitions) >= pageValues || len(c.plain) >= pageSize || c.byCodes && c.entriesSize() >= dictionarySize
}

// endPage gives up the dictionary if it is full, or if it saves nothing on the first page.
func (c *chunkWriter) endPage() {
	if len(c.definitions) == 0 {
		return
	}
	width := bits.Len(uint(max(c.entries.Len()-1, 1)))
	if c.byCodes && len(c.pages) == 0 && c.entriesSize()+len(c.codes)*width/8 >= c.plainSize {
		for _, code := range c.codes {
			c.plain = c.appendEntry(c.plain, code)
		}
		c.entries, c.codes, c.byCodes = distinct.Strings{}, nil, false
	}
	content := appendLevels(appendLevels(c.format.content[:0], c.repetitions, c.repeats), c.definitions, c.defined)
	encoding := plain
	switch {
	case c.byCodes:
		encoding, content = plainDictionary, appendRuns(append(content, byte(width)), c.codes, width)
	case c.physical == boolean:
		content = appendBits(content, c.plain, 1, (len(c.plain)+7)/8)
	default:
		content = append(content, c.plain...)
	}
	c.format.content = content
	details := new(record).int(1, len(c.definitions)).int(2, int(encoding)).int(3, int(runLength)).int(4, int(runLength))
	c.pages = append(c.pages, c.page(dataPage, 5, details, content))
	c.values += int64(len(c.definitions))
	c.repetitions, c.definitions, c.plain, c.codes = c.repetitions[:0], c.definitions[:0], c.plain[:0], c.codes[:0]
	c.byCodes = c.byCodes && c.entriesSize() < dictionarySize
}

func appendLevels(dst []byte, levels []uint8, highest uint8) []byte {
	if highest == 0 {
		return dst
	}
	start := len(dst)
	dst = appendRuns(append(dst, 0, 0, 0, 0), levels, bits.Len8(highest))
	binary.LittleEndian.PutUint32(dst[start:], uint32(len(dst)-start-4))
	return dst
}

// page returns a page with its header, in which the details have a field by its kind.
func (c *chunkWriter) page(kind, detailsField int, details *record, content []byte) []byte {
	stored := content
	if f := c.format; f.compress != nil {
		f.compressed = f.compress(f.compressed, content)
		stored = f.compressed
	}
	header := new(record).int(1, kind).int(2, len(content)).int(3, len(stored)).inner(detailsField, details).end()
	c.size += len(header) + len(stored)
	c.content += len(header) + len(content)
	return slices.Concat(header, stored)
}

func (c *chunkWriter) held() int {
	return c.size + cap(c.repetitions) + cap(c.definitions) + cap(c.plain) + 4*cap(c.codes) + c.entries.Held()
}

// end returns the chunk's pages, and what the footer says of it if it starts at an offset.
func (c *chunkWriter) end(offset int64) (pages [][]byte, description []byte) {
	c.endPage()
	encodings := [][]byte{{2 * byte(plain)}, {2 * byte(runLength)}} // as zigzag varints
	firstData := offset
	if c.entries.Len() > 0 {
		details := new(record).int(1, c.entries.Len()).int(2, int(plainDictionary))
		c.format.content = c.format.content[:0]
		for code := range uint32(c.entries.Len()) {
			c.format.content = c.appendEntry(c.format.content, code)
		}
		pages = [][]byte{c.page(dictionaryPage, 7, details, c.format.content)}
		firstData += int64(len(pages[0]))
		// Readers skip by a dictionary only if the chunk names no other encoding of values.
		if c.byCodes {
			encodings = encodings[1:]
		}
		encodings = append(encodings, []byte{2 * byte(plainDictionary)})
	}
	var path [][]byte
	for _, name := range c.path {
		path = append(path, encodeText(name))
	}
	meta := new(record).int(1, int(c.physical)).list(2, wireI32, encodings).list(3, wireBytes, path).int(4, c.format.codec).
		int64(5, c.values).int64(6, int64(c.content)).int64(7, int64(c.size)).int64(9, firstData)
	if firstData > offset {
		meta.int64(11, offset)
	}
	return append(pages, c.pages...), new(record).int64(2, 0).inner(3, meta.inner(12, c.statistics())).end()
}

func (c *chunkWriter) statistics() *record {
	stats := new(record).int64(3, c.nulls)
	low, high := c.span.Low, c.span.High
	if low.Null || c.physical == int96s || math.IsNaN(low.Float) || len(low.String)+len(high.String) > longestBound {
		return stats
	}
	// Readers take the two zeros for different numbers, and filters do not.
	if low.Float == 0 {
		low.Float = math.Copysign(0, -1)
	}
	if high.Float == 0 {
		high.Float = 0
	}
	return stats.text(5, c.bound(high)).text(6, c.bound(low))
}

func (c *chunkWriter) bound(x columnar.Value) string {
	if c.physical == byteArrays {
		return x.String
	}
	v := c.format.cell.As(c.Type)
	v.Set(0, x)
	return string(c.appendPlain(nil, v, 0))
}
