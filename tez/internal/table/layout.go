package table

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/orc"
	"github.com/tezling/tezling/internal/columnar/parquet"
	"github.com/tezling/tezling/internal/mrio/formats"
	"github.com/tezling/tezling/internal/submit/paths"
	"github.com/tezling/tezling/internal/submit/plan"
)

// layout says where a sink puts the fields of its rows, and how it encodes its files.
type layout struct {
	Spec
	keys, stored []*field // in the directories' names, and in the files
	codec        string   // as the format names it
}

var (
	textCodecs = map[string]string{
		"": "", "none": "", "gzip": "org.apache.hadoop.io.compress.GzipCodec", "zstd": "org.apache.hadoop.io.compress.ZStandardCodec",
	}
	codecs = map[Format]map[string]string{
		Parquet: {"": "SNAPPY", "none": "UNCOMPRESSED", "snappy": "SNAPPY", "gzip": "GZIP", "zstd": "ZSTD", "lz4": "LZ4_RAW"},
		ORC:     {"": "ZLIB", "none": "NONE", "snappy": "SNAPPY", "zlib": "ZLIB", "zstd": "ZSTD", "lz4": "LZ4"},
		CSV:     textCodecs,
		JSON:    textCodecs,
	}
)

func layoutOf(t reflect.Type, spec Spec) (*layout, error) {
	row, err := shapeOfRow(t, spec.Format)
	if err != nil {
		return nil, err
	}
	l := &layout{Spec: spec, stored: slices.Clone(row.fields)}
	var known bool
	l.codec, known = codecs[spec.Format][strings.ToLower(strings.TrimSpace(spec.Compression))]
	if !known {
		names := slices.Sorted(maps.Keys(codecs[spec.Format]))[1:]
		return nil, fmt.Errorf("%s has no compression %q, only %s", spec.Format, spec.Compression, strings.Join(names, ", "))
	}
	for _, name := range spec.PartitionBy {
		if err := l.addKey(row, name); err != nil {
			return nil, err
		}
	}
	if len(l.stored) == 0 {
		return nil, errors.New("PartitionBy leaves no column for the files")
	}
	return l, nil
}

func (l *layout) addKey(row *shape, name string) error {
	i := row.fieldFor(name)
	if i < 0 {
		i = slices.IndexFunc(row.fields, func(f *field) bool { return f.goName == name })
	}
	if i < 0 {
		return fmt.Errorf("PartitionBy names %q, which is no column of %v", name, row.goType)
	}
	f := row.fields[i]
	switch form := f.target().form; {
	case slices.Contains(l.keys, f):
		return fmt.Errorf("PartitionBy names %s twice", f.column)
	case form == float || form == binary || form > instant:
		return fmt.Errorf("PartitionBy names %s, but a directory cannot stand for a %v", f.column, f.goType)
	case paths.Hidden(f.column):
		return fmt.Errorf("PartitionBy names %s, but Hadoop reads no directory that starts so", f.column)
	}
	l.keys = append(l.keys, f)
	l.stored = slices.DeleteFunc(l.stored, func(other *field) bool { return other == f })
	return nil
}

const integerPattern = `^(0|-?[1-9]\d*)$`

// valuePatterns match the one spelling that a sink has for the values of some types.
var valuePatterns = map[columnar.Kind]string{
	columnar.TinyInt: integerPattern, columnar.SmallInt: integerPattern, columnar.Int: integerPattern, columnar.BigInt: integerPattern,
	columnar.Boolean: `^(true|false)$`, columnar.Date: `^\d{4}-\d\d-\d\d$`, columnar.Timestamp: `^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d*[1-9])?$`,
}

// CheckSink returns the keys of a sink's directories, or why it cannot write a type.
func CheckSink(t reflect.Type, spec Spec) (keys []plan.Partition, _ error) {
	l, err := layoutOf(t, spec)
	if err != nil {
		return nil, err
	}
	for _, f := range l.keys {
		keys = append(keys, plan.Partition{Key: f.column, Values: valuePatterns[f.sql.Kind]})
	}
	return keys, nil
}

// encoder starts files.
type encoder struct {
	newFile   func(io.Writer) columnar.Writer
	extension string
}

// groupSize is the most that a stripe or a row group holds before it is written.
const groupSize = 64 << 20

func (l *layout) encoder(job formats.Job, store *columnar.Store) (encoder, error) {
	row := structOf(l.stored)
	switch l.Format {
	case Parquet:
		f, err := parquet.NewFormat(store, row, parquet.Options{
			Codec: l.codec, GroupSize: groupSize, Dictionaries: true, ProlepticDates: true,
			Zone: "UTC", ToInstant: func(t decimal.Int128) decimal.Int128 { return t },
		})
		return encoder{f.NewFile, ".parquet"}, err
	case ORC:
		f, err := orc.NewFormat(store, row, orc.Options{
			Codec: l.codec, BlockSize: 256 << 10, StripeSize: groupSize, Stride: 10_000, MostDifferent: 0.8, Proleptic: true,
		})
		return encoder{f.NewFile, ".orc"}, err
	}
	return l.textEncoder(job, row.FieldNames())
}

func (l *layout) textEncoder(job formats.Job, names []string) (e encoder, _ error) {
	e.extension = "." + strings.ToLower(string(l.Format))
	var compress func(io.Writer) io.WriteCloser
	if l.codec != "" {
		c, err := job.Codec(l.codec)
		if err != nil {
			return e, err
		}
		compress, e.extension = c.In(job.Account).NewWriter, e.extension+c.Extension
	}
	e.newFile = func(file io.Writer) columnar.Writer {
		w := &textWriter{names: names}
		if compress != nil {
			compressed := compress(file)
			file, w.encoder = compressed, compressed
		}
		w.Writer = bufio.NewWriterSize(file, textBuffer)
		if l.Format == CSV {
			return newCSVWriter(w, l.separator())
		}
		return &jsonWriter{textWriter: w}
	}
	return e, nil
}
