package tez

import (
	"reflect"

	"github.com/tezling/tezling/internal/submit/plan"
	"github.com/tezling/tezling/tez/internal/table"
)

// ReadParquet feeds a field with the rows of Parquet files. Row is a struct with a field for each
// column that is wanted, and no other column is read.
//
// A field such as UserID takes the column user_id, in any letter case and with or without the
// underscore. Tags say more:
//
//	column:"name"            the column's name
//	column:"name,optional"   a file may lack it; the name may be left out
//	column:"-"               the field is no column
//	sql:"date"               a time.Time is a day
//	sql:"decimal(12,2)"      a string or a float is written as a decimal
//
// NULL is nil for a pointer, and empty for a text, a slice or a map. For any other field it makes
// a [BadRow]. A [Text] or []byte in a row is borrowed, and all else may be kept.
//
// The path is as for [ReadText], but directories named key=value are read too. They fill the fields for
// which a file has no column. A missing column or a wrong type is refused before the job starts.
//
// Its options include [Where] and [BadRowsTo].
func ReadParquet[Row any](d *DAG, to *In[Nothing, Row], path string, options ...SourceOption) {
	readTable(d, to, table.Parquet, path, options)
}

// ReadORC is [ReadParquet] for ORC files.
func ReadORC[Row any](d *DAG, to *In[Nothing, Row], path string, options ...SourceOption) {
	readTable(d, to, table.ORC, path, options)
}

// ReadCSV is [ReadParquet] for CSV files, each of which has a header. An empty cell is NULL.
// It also takes [Separator], [DecimalMark] and [DateLayout].
func ReadCSV[Row any](d *DAG, to *In[Nothing, Row], path string, options ...SourceOption) {
	readTable(d, to, table.CSV, path, options)
}

// ReadJSON is [ReadParquet] for files with a JSON object on each line, or with an array of them.
// It also takes [DecimalMark] and [DateLayout], for values in quotes.
func ReadJSON[Row any](d *DAG, to *In[Nothing, Row], path string, options ...SourceOption) {
	readTable(d, to, table.JSON, path, options)
}

func readTable[Row any](d *DAG, to *In[Nothing, Row], f table.Format, path string, options []SourceOption) {
	d.addSource(&sourceDecl{to: to, format: plan.TextInput, paths: []string{path}, row: reflect.TypeFor[Row](), spec: table.Spec{Format: f}}, options)
}

// WriteParquet writes structs as the rows of Parquet files. Their fields are as for [ReadParquet],
// and the directory as for [WriteText]. Its options include [PartitionBy] and [Compression].
func WriteParquet[Row any](d *DAG, from Producer[Nothing, Row], dir string, options ...SinkOption) {
	writeTable(d, from, table.Parquet, dir, options)
}

// WriteORC is [WriteParquet] for ORC files.
func WriteORC[Row any](d *DAG, from Producer[Nothing, Row], dir string, options ...SinkOption) {
	writeTable(d, from, table.ORC, dir, options)
}

// WriteCSV is [WriteParquet] for CSV files, each of which gets a header. It also takes [Separator].
func WriteCSV[Row any](d *DAG, from Producer[Nothing, Row], dir string, options ...SinkOption) {
	writeTable(d, from, table.CSV, dir, options)
}

// WriteJSON is [WriteParquet] for files with a JSON object on each line.
func WriteJSON[Row any](d *DAG, from Producer[Nothing, Row], dir string, options ...SinkOption) {
	writeTable(d, from, table.JSON, dir, options)
}

func writeTable[Row any](d *DAG, from Producer[Nothing, Row], f table.Format, dir string, options []SinkOption) {
	d.addSink(&sinkDecl{from: from.origin(), format: plan.TextOutput, dir: dir, row: reflect.TypeFor[Row](), spec: table.Spec{Format: f}}, options)
}

type sourceOption func(*sourceDecl)

func (f sourceOption) applyToSource(s *sourceDecl) { f(s) }

type sinkOption func(*sinkDecl)

func (f sinkOption) applyToSink(s *sinkDecl) { f(s) }

// Where keeps only the directories key=value for which keep is true. It is called on the client, before any
// file is opened, with the empty value for NULL. A file that lies in no directory of the key is refused.
func Where(key string, keep func(value string) bool) SourceOption {
	return sourceOption(func(s *sourceDecl) { s.filters = append(s.filters, table.Filter{Key: key, Keep: keep}) })
}

// BadRow is a row that does not fit its struct.
type BadRow struct {
	File   string
	Offset int64 // of the record; for Parquet and ORC, of its split
	// Line counts from 1, and is 0 in a split that starts beyond a file's first 16 MiB.
	// For Parquet and ORC, it is the row's number in its split.
	Line    int64
	Column  string // empty if the whole row is at fault
	Problem string
	Text    string // the record, for CSV and JSON
}

// BadRowsTo sends bad rows to another field of the same processor, and counts them as BAD_ROWS in the
// group tezling. Without it, the first one fails the job.
func BadRowsTo(out *Out[Nothing, BadRow]) SourceOption {
	return sourceOption(func(s *sourceDecl) { s.badRows = out })
}

// DecimalMark says whether '.' or ',' comes before a number's decimals. Without it, a number
// such as 1,234 is refused as ambiguous.
func DecimalMark(mark rune) SourceOption {
	return sourceOption(func(s *sourceDecl) { s.spec.DecimalMark = mark })
}

// DateLayout gives the form of all dates and times, as package time writes it. Without it, the usual
// forms are read, and one such as 01/02/2024 is refused as ambiguous.
func DateLayout(layout string) SourceOption {
	return sourceOption(func(s *sourceDecl) { s.spec.DateLayout = layout })
}

// Separator is the character of ASCII between the cells of CSV, such as Separator(';'). It is an
// option of a source and of a sink. The default is a comma.
type Separator rune

func (r Separator) applyToSource(s *sourceDecl) { s.spec.Separator = rune(r) }
func (r Separator) applyToSink(s *sinkDecl)     { s.spec.Separator = rune(r) }

// PartitionBy puts each row under directories key=value for some of its columns, as Hive does.
// The files hold only the other columns.
func PartitionBy(columns ...string) SinkOption {
	return sinkOption(func(s *sinkDecl) { s.spec.PartitionBy = append(s.spec.PartitionBy, columns...) })
}

// Compression names the codec: none or zstd for all formats, gzip for all but ORC, and snappy or lz4 for
// Parquet and ORC. The defaults are snappy for Parquet, zlib for ORC, and none for the others.
func Compression(codec string) SinkOption {
	return sinkOption(func(s *sinkDecl) { s.spec.Compression = codec })
}
