package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/tezling/tezling/internal/base/codec/chunk"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/packed"
)

// createdBy has the form without which Hive would not shift timestamps, and Java would not trust statistics.
const createdBy = "parquet-mr version 1.15.2 (build tezling)"

var compressors = map[string]chunk.Compressor{
	"UNCOMPRESSED": nil, "SNAPPY": chunk.ToSnappy, "GZIP": chunk.ToGzip, "ZSTD": chunk.ToZstd, "LZ4_RAW": chunk.ToLZ4,
}

// Options are the settings of Hive's writer.
type Options struct {
	Codec          string // as parquet.compression names it
	GroupSize      int64
	Dictionaries   bool
	ProlepticDates bool
	// Zone is the id of the zone on whose clock the timestamps are, and ToInstant takes one to UTC.
	Zone      string
	ToInstant func(decimal.Int128) decimal.Int128
}

// Format makes files of the same columns and options. They belong to one goroutine together.
type Format struct {
	Options
	codec    int
	compress chunk.Compressor
	schema   [][]byte
	columns  []*node
	leaves   []*node

	present             []columnar.Row
	cell                packed.Cell
	content, compressed []byte
}

// NewFormat returns an error for a type or a codec that cannot be written. The row is a struct of the table's columns.
func NewFormat(store *columnar.Store, row columnar.Type, options Options) (*Format, error) {
	compress, known := compressors[options.Codec]
	if !known {
		return nil, fmt.Errorf("the codec %s cannot be written to Parquet", options.Codec)
	}
	if row.Has(func(t columnar.Type) bool { _, flat := physicals[t.Kind]; return !flat && !t.Kind.IsNested() }) {
		return nil, fmt.Errorf("the columns %v cannot be written to Parquet", row)
	}
	f := &Format{Options: options, compress: compress, present: columnar.Slice[columnar.Row](store)}
	f.codec = slices.IndexFunc(codecs, func(c codec) bool { return c.name == options.Codec })
	f.schema = [][]byte{new(record).text(4, "hive_schema").int(5, len(row.Parts())).end()}
	for i, t := range row.Parts() {
		f.columns = append(f.columns, f.addNode(store, node{}, row.FieldNames()[i], t, false))
	}
	return f, nil
}

// fileWriter is a [columnar.Writer].
type fileWriter struct {
	*Format
	out     io.Writer
	written int64
	err     error

	chunks                 []chunkWriter
	groups                 [][]byte
	inGroup, rows, rawSize int64
}

// NewFile returns the writer of a file.
func (f *Format) NewFile(out io.Writer) columnar.Writer {
	w := &fileWriter{Format: f, out: out}
	for _, leaf := range f.leaves {
		w.chunks = append(w.chunks, f.newChunkWriter(leaf))
	}
	return w
}

func (w *fileWriter) Write(columns []*columnar.Vector, rows []columnar.Row) error {
	for i, v := range columns {
		n := w.columns[i]
		if !n.Kind.IsNested() {
			w.chunks[n.first].writeFlat(v, rows)
			continue
		}
		for _, row := range rows {
			w.shred(n, packed.Item{Null: v.IsNull(row), Body: v.Value(row).String}, 0)
		}
	}
	for i := range w.chunks {
		if w.chunks[i].isPageFull() {
			w.chunks[i].endPage()
		}
	}
	w.inGroup += int64(len(rows))
	if w.Held() >= w.GroupSize {
		return w.Flush()
	}
	return w.err
}

var errNullKey = errors.New("a map in Parquet cannot have a key that is NULL")

// shred gives each leaf of a value its entries. The first of them has a repetition level from outside.
func (w *fileWriter) shred(n *node, item packed.Item, repetition uint8) {
	switch {
	case item.Null && n.isRequired:
		w.err = errNullKey
	case item.Null:
		w.addBare(n, repetition, n.defined-1)
	case !n.Kind.IsNested():
		w.chunks[n.first].addLevels(repetition, n.defined)
		w.chunks[n.first].addValues(w.cell.With(n.Type, item), columnar.FirstRows(1))
	case item.Body == "" && n.Kind != columnar.Struct:
		w.addBare(n, repetition, n.defined)
	default:
		for items, more := item.Body, true; more; more, repetition = items != "", n.repeats {
			for _, part := range n.parts {
				item, items = packed.Next(items)
				w.shred(part, item, repetition)
			}
		}
	}
}

func (w *fileWriter) addBare(n *node, repetition, definition uint8) {
	for i := n.first; i < n.end; i++ {
		w.chunks[i].addLevels(repetition, definition)
	}
}

func (w *fileWriter) Held() (size int64) {
	for i := range w.chunks {
		size += int64(w.chunks[i].held())
	}
	return size
}

func (w *fileWriter) RawSize() int64 { return w.rawSize }

// put's first error sticks.
func (w *fileWriter) put(pieces ...[]byte) {
	for i := 0; i < len(pieces) && w.err == nil; i++ {
		_, w.err = w.out.Write(pieces[i])
		w.written += int64(len(pieces[i]))
	}
}

func (w *fileWriter) begin() {
	if w.written == 0 {
		w.put([]byte(magic))
	}
}

func (w *fileWriter) Flush() error {
	if w.inGroup == 0 {
		return w.err
	}
	w.begin()
	var descriptions [][]byte
	start, content := w.written, int64(0)
	for i := range w.chunks {
		pages, description := w.chunks[i].end(w.written)
		w.put(pages...)
		descriptions, content = append(descriptions, description), content+int64(w.chunks[i].content)
		w.chunks[i] = w.newChunkWriter(w.leaves[i])
	}
	group := new(record).list(1, wireStruct, descriptions).int64(2, content).int64(3, w.inGroup).int64(5, start).int64(6, w.written-start)
	w.groups = append(w.groups, group.end())
	w.rows, w.inGroup, w.rawSize = w.rows+w.inGroup, 0, w.rawSize+content
	return w.err
}

func (w *fileWriter) Close() error {
	_ = w.Flush() // its error sticks
	w.begin()
	property := func(key, value string) []byte { return new(record).text(1, key).text(2, value).end() }
	properties := [][]byte{
		property("writer.date.proleptic", strconv.FormatBool(w.ProlepticDates)),
		property("writer.time.zone", w.Zone),
		property("writer.zone.conversion.legacy", "false"),
	}
	orders := slices.Repeat([][]byte{new(record).inner(1, new(record)).end()}, len(w.leaves)) // each that of its type
	footer := new(record).int(1, 1).list(2, wireStruct, w.schema).int64(3, w.rows).list(4, wireStruct, w.groups).
		list(5, wireStruct, properties).text(6, createdBy).list(7, wireStruct, orders).end()
	w.put(footer, binary.LittleEndian.AppendUint32(nil, uint32(len(footer))), []byte(magic))
	return w.err
}
