package expr

import (
	"bytes"
	"strings"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/convert"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/literal"
	"github.com/tezling/tezling/internal/sql/jtime"
)

var (
	instantType = columnar.Type{Kind: columnar.Instant}

	castToInstantForms = forms(casting(instants, points|texts|instants).inLocalZone())
)

func instantOf(zone *jtime.Zone, local decimal.Int128) decimal.Int128 {
	seconds, fraction := convert.SplitTimestamp(local)
	return convert.Timestamp(zone.Instant(seconds), fraction)
}

// InstantOfTimestamp returns when a zone's clock shows a time, as Hive converts a timestamp.
func InstantOfTimestamp(zone *jtime.Zone, local decimal.Int128) decimal.Int128 {
	seconds, fraction := convert.SplitTimestamp(local)
	return convert.Timestamp(zone.InstantOfTimestamp(seconds), fraction)
}

func localOf(zone *jtime.Zone, instant decimal.Int128) decimal.Int128 {
	seconds, fraction := convert.SplitTimestamp(instant)
	return convert.Timestamp(seconds+zone.Offset(seconds), fraction)
}

func (c compiler) toInstant(x operand) operand {
	if texts.Has(x.Kind) {
		parse := c.instantParser()
		return c.derive(instantType, unary(stringSlot, wideSlot, func(text string) (decimal.Int128, bool) {
			return parse(withNineDecimals(javalang.Trim(text)))
		}), x)
	}
	zone, _ := jtime.LoadZone(c.JVMZone)
	return c.derive(instantType, unary(wideSlot, wideSlot, func(local decimal.Int128) (decimal.Int128, bool) {
		return InstantOfTimestamp(&zone, local), true
	}), c.convert(x, timestampType))
}

// instantParser returns what reads a date, perhaps with a time and a zone.
func (c compiler) instantParser() func(string) (decimal.Int128, bool) {
	zone, _ := jtime.LoadZone(c.JVMZone)
	zoneID := ""
	var named jtime.Zone
	return func(text string) (decimal.Int128, bool) {
		local, id, ok := splitZonedTime(text)
		if !ok || id == "" {
			return instantOf(&zone, local), ok
		}
		if id != zoneID {
			named, _ = jtime.LoadZone(id)
			zoneID = strings.Clone(id)
		}
		return instantOf(&named, local), true
	}
}

func (c compiler) fromInstant(x operand, to columnar.Type) operand {
	zone, _ := jtime.LoadZone(c.JVMZone)
	local := c.derive(timestampType, unary(wideSlot, wideSlot, func(instant decimal.Int128) (decimal.Int128, bool) {
		return localOf(&zone, instant), true
	}), x)
	if !texts.Has(to.Kind) {
		return c.convert(local, to)
	}
	return c.convert(c.derive(stringType, c.writing(func(dst []byte, in []*columnar.Vector, row columnar.Row) []byte {
		days, clock := literal.SplitDays(in[0].Int128(row))
		dst = bytes.TrimRight(literal.AppendClock(literal.Style{}.AppendDate(dst, days), clock), "0")
		if dst[len(dst)-1] == '.' {
			dst = append(dst, '0')
		}
		return append(append(dst, ' '), c.JVMZone...)
	}), local), to)
}
