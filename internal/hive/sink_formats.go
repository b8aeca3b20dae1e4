package hive

import (
	"errors"
	"io"
	"slices"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/orc"
	"github.com/tezling/tezling/internal/columnar/parquet"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/sql/jtime"
)

// outFormat makes the files of a sink.
type outFormat struct {
	newFile   func(io.Writer) columnar.Writer
	extension string
}

func (s *sink) outFormat(types []columnar.Type) (outFormat, error) {
	if s.GetText() != nil && !s.hasEvents() {
		return s.textFormat(types)
	}
	row, err := columnar.ParseType(s.GetRowType())
	if err != nil {
		return outFormat{}, err
	}
	want := row.Parts()
	if s.deletes() {
		want = []columnar.Type{expr.RowID}
	}
	if row.Kind != columnar.Struct || !slices.EqualFunc(types, want, haveOneShape) {
		return outFormat{}, errors.New("a sink's columns are not its table's")
	}
	if s.GetParquet() != nil && !s.hasEvents() {
		return s.parquetFormat(row)
	}
	return s.orcFormat(row)
}

// haveOneShape ignores the names of fields.
func haveOneShape(a, b columnar.Type) bool {
	return a == b || a.Kind == b.Kind && a.Kind.IsNested() && slices.EqualFunc(a.Parts(), b.Parts(), haveOneShape)
}

func (s *sink) orcFormat(row columnar.Type) (outFormat, error) {
	exported := s.GetOrc()
	options := orc.Options{
		Codec: exported.GetCodec(), BlockSize: int(exported.GetBlockSize()), StripeSize: exported.GetStripeSize(),
		Stride: int(exported.GetStride()), MostDifferent: exported.GetMostDifferent(), Proleptic: exported.GetProleptic(),
		FalsePositives: exported.GetFalsePositives(), Events: s.hasEvents(), ForOldReaders: exported.GetForOldReaders(),
	}
	for _, id := range exported.GetBloomColumns() {
		options.BloomColumns = append(options.BloomColumns, int(id))
	}
	format, err := orc.NewFormat(s.Store, row, options)
	if err != nil {
		return outFormat{}, ipo.Unsupportedf(ipo.ReasonOutputFormat, "%v", err)
	}
	return outFormat{newFile: format.NewFile}, nil
}

func (s *sink) parquetFormat(row columnar.Type) (outFormat, error) {
	exported := s.GetParquet()
	options := parquet.Options{
		Codec: exported.GetCodec(), GroupSize: exported.GetGroupSize(), Dictionaries: exported.GetDictionaries(),
		ProlepticDates: exported.GetProlepticDates(), Zone: s.Mode.JVMZone,
	}
	zone, err := jtime.LoadZone(options.Zone)
	if err != nil || !jtime.IsZoneID(options.Zone) {
		if row.Has(func(t columnar.Type) bool { return t.Kind == columnar.Timestamp }) {
			return outFormat{}, ipo.Unsupportedf(ipo.ReasonOutputFormat, "writing timestamps to Parquet has no Go twin in the time zone %s", options.Zone)
		}
		options.Zone = "UTC"
	}
	options.ToInstant = func(local decimal.Int128) decimal.Int128 { return expr.InstantOfTimestamp(&zone, local) }
	format, err := parquet.NewFormat(s.Store, row, options)
	if err != nil {
		return outFormat{}, ipo.Unsupportedf(ipo.ReasonOutputFormat, "%v", err)
	}
	return outFormat{newFile: format.NewFile}, nil
}
