package table

import (
	"encoding/json"
	"strings"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/mrio/formats"
)

// Format is a kind of file. It is spelled as in the names of the SDK's functions.
type Format string

// The formats.
const (
	Parquet Format = "Parquet"
	ORC     Format = "ORC"
	CSV     Format = "CSV"
	JSON    Format = "JSON"
)

// The names of the input formats in a catalog.
const (
	ReaderClass    = "tezling.Table"
	PlainTextClass = "tezling.PlainText"
)

// Register adds the input formats to a catalog.
func Register(catalog *ipo.Catalog) {
	catalog.Add(ReaderClass, formats.Input(newReader))
	catalog.Add(PlainTextClass, formats.Input(newPlainText))
}

// SpecKey is the setting of a source or sink that holds its [Spec].
const SpecKey = "tezling.table"

// Spec is what the client tells the tasks of a source or sink.
type Spec struct {
	Format      Format
	Separator   rune   // of CSV; a comma by default
	DecimalMark rune   // 0 if it is not known
	DateLayout  string // for [time.Parse]
	BadRows     string // the processor's field that takes them

	Compression string
	PartitionBy []string
}

// Encode returns the value for [SpecKey].
func (s Spec) Encode() string {
	text, _ := json.Marshal(s)                             // these types always encode
	return strings.ReplaceAll(string(text), "$", `\u0024`) // or ${name} would be expanded
}

// SpecOf returns the spec in some settings, and whether they have one.
func SpecOf(settings *conf.Conf) (spec Spec, found bool, err error) {
	text, found := settings.Lookup(SpecKey)
	if found {
		err = json.Unmarshal([]byte(text), &spec)
	}
	return spec, found, err
}

func (s Spec) separator() rune {
	if s.Separator == 0 {
		return ','
	}
	return s.Separator
}
