package orc

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/tezling/tezling/internal/base/codec/chunk"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/wire/pb/orcpb"
)

const (
	groupRows = 10_000
	// writtenBlock bounds a chunk's content. A larger one is hardly smaller, and each stream of each open file holds one.
	writtenBlock = 128 << 10
	// javaWriter is the version of Java's writer whose faults are all mended. Hive merges files only if they name one that it knows.
	javaWriter, oldJavaWriter = 9, 7
)

type compressor struct {
	name     string
	compress chunk.Compressor
}

// compressors lists the codecs by their numbers in a postscript. LZO is not written.
var compressors = []compressor{{"NONE", nil}, {"ZLIB", chunk.ToDeflate}, {"SNAPPY", chunk.ToSnappy}, {}, {"LZ4", chunk.ToLZ4}, {"ZSTD", chunk.ToZstd}}

// Options are the settings of ORC's writer.
type Options struct {
	Codec         string // as orc.compress names it
	BlockSize     int
	StripeSize    int64
	Stride        int     // the rows for each entry of the index, or 0 for no index
	MostDifferent float64 // the share of different strings up to which a column gets a dictionary
	Proleptic     bool

	BloomColumns   []int // by their numbers among all the file's types
	FalsePositives float64

	// ForOldReaders suits ORC 1.5, which knows no later writer, and skips rows whose bounds are marked as widened.
	ForOldReaders bool

	// Events makes files of a transactional table. A row then has the five columns of its event before
	// those of the table, or for a deletion only those five.
	Events bool
}

// Format makes files of the same columns and options. They belong to one goroutine together.
type Format struct {
	Options
	packer
	codec  int
	root   *node
	types  []*orcpb.Type
	padded *columnar.Scratch
	text   []byte
}

// NewFormat returns an error for a type or an option that cannot be written. The row is a struct of the table's columns.
func NewFormat(store *columnar.Store, row columnar.Type, options Options) (*Format, error) {
	f := &Format{Options: options, padded: store.Scratch()}
	f.codec = slices.IndexFunc(compressors, func(c compressor) bool { return c.name == cmp.Or(options.Codec, "NONE") })
	unknown := func(t columnar.Type) bool {
		return t.Kind == columnar.Void || t.Kind > columnar.Timestamp && !t.Kind.IsNested()
	}
	hasBlooms := len(f.BloomColumns) > 0 && f.Stride > 0
	switch {
	case f.codec < 0:
		return nil, fmt.Errorf("ORC cannot be written with the codec %s", options.Codec)
	case row.Has(unknown):
		return nil, fmt.Errorf("ORC cannot be written with the columns %v", row)
	case f.BlockSize <= 0 || f.Stride < 0 || hasBlooms && !(f.FalsePositives > 0 && f.FalsePositives < 1):
		return nil, fmt.Errorf("ORC cannot be written with the options %+v", options)
	}
	f.packer = packer{compress: compressors[f.codec].compress, blockSize: min(f.BlockSize, writtenBlock)}
	if f.Events {
		row = columnar.StructOf(eventColumns, append(slices.Clip(EventTypes), row)...)
	}
	f.root = f.addNode(store, row)
	return f, nil
}

func (f *Format) addNode(store *columnar.Store, t columnar.Type) *node {
	n := &node{Type: t, id: len(f.types), present: columnar.Slice[columnar.Row](store)}
	n.hasBloom = f.Stride > 0 && slices.Contains(f.BloomColumns, n.id) && t.Kind != columnar.Boolean && !t.Kind.IsNested()
	if t.Kind == columnar.Char || t.Kind == columnar.Date || t.Kind == columnar.Timestamp {
		n.changed = store.Vector(t)
	}
	stored := storedType(t)
	f.types = append(f.types, stored)
	isRow := n.id == 0 || f.Events && n.id == len(eventColumns)
	for _, inner := range t.Parts() {
		part := f.addNode(store, inner)
		if !isRow {
			part.items = store.Vector(inner)
		}
		n.parts, stored.Subtypes = append(n.parts, part), append(stored.Subtypes, uint32(part.id))
	}
	return n
}

func storedType(t columnar.Type) *orcpb.Type {
	stored := new(orcpb.Type)
	for number, kind := range flatKinds {
		if kind == t.Kind {
			stored.Kind = &number
		}
	}
	switch t.Kind {
	case columnar.Array:
		stored.Kind = new(uint32(listKind))
	case columnar.Map:
		stored.Kind = new(uint32(mapKind))
	case columnar.Struct:
		stored.Kind, stored.FieldNames = new(uint32(structKind)), t.FieldNames()
	case columnar.Decimal:
		stored.Precision, stored.Scale = new(uint32(t.Precision)), new(uint32(t.Scale))
	case columnar.Char, columnar.Varchar:
		stored.MaximumLength = new(uint32(t.Length))
	}
	return stored
}

// fileWriter is a [columnar.Writer].
type fileWriter struct {
	*Format
	out     io.Writer
	written uint64
	err     error

	root    *columnWriter
	columns []*columnWriter // all, by their numbers
	events  eventIndex

	inGroup, inStripe int
	stripes           []*orcpb.StripeInformation
	statistics        orcpb.Metadata
}

// NewFile returns the writer of a file.
func (f *Format) NewFile(out io.Writer) columnar.Writer {
	w := &fileWriter{Format: f, out: out, root: f.newColumnWriter(f.root)}
	w.list(w.root)
	return w
}

func (w *fileWriter) list(c *columnWriter) {
	w.columns = append(w.columns, c)
	for _, part := range c.parts {
		w.list(part)
	}
}

func (w *fileWriter) Write(columns []*columnar.Vector, rows []columnar.Row) error {
	stride := cmp.Or(w.Stride, groupRows)
	for len(rows) > 0 {
		some := rows[:min(len(rows), stride-w.inGroup)]
		rows = rows[len(some):]
		err := w.writeRows(columns, some)
		if err != nil {
			return err
		}
		w.inGroup, w.inStripe = w.inGroup+len(some), w.inStripe+len(some)
		if w.inGroup == stride {
			w.endGroup()
		}
	}
	if w.Held() >= min(w.StripeSize, maxStripeSize) {
		return w.Flush()
	}
	return nil
}

// maxStripeSize keeps a dictionary within its limit.
const maxStripeSize = 1 << 30

func (w *fileWriter) writeRows(vectors []*columnar.Vector, rows []columnar.Row) error {
	w.root.addStructs(len(rows), false)
	columns := w.root.parts
	if w.Events {
		row := columns[len(EventTypes)]
		row.addStructs(len(rows), len(vectors) == len(EventTypes))
		columns = slices.Concat(columns[:len(EventTypes)], row.parts)
		w.events.add(vectors, rows)
	}
	for i, v := range vectors {
		err := columns[i].write(v, rows)
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *fileWriter) endGroup() {
	for _, c := range w.columns {
		c.endGroup()
	}
	w.inGroup = 0
}

func (w *fileWriter) Held() (size int64) {
	for _, c := range w.columns {
		size += int64(c.held())
	}
	return size
}

func (w *fileWriter) RawSize() (size int64) {
	for _, c := range w.columns {
		size += c.file.rawSize(c.Kind)
	}
	return size
}
