package expr

import (
	"errors"
	"time"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/convert"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/literal"
	"github.com/tezling/tezling/internal/sql/jtime"
)

var (
	// Names, digits and weeks depend on the JVM's locale. That of the tasks is not known, so that of the hook stands for it.
	inEnglish = []string{"user.language=en", "user.country=(US)?"}
	javaTime  = append([]string{"hive.datetime.formatter=(DATETIME)?", "hive.datetime.formatter.resolver.style=(SMART)?"}, inEnglish...)

	fromUnixTimeForms = forms(
		onRows(newFromUnixTime, plainTexts, ints|bigInts).inZone().needs(javaTime...).failing(),
		onRows(newFromUnixTime, plainTexts, ints|bigInts).inZone().needs(javaTime...).failing().andFormat())

	dateFormatForms = forms(onRows(newDateFormat, plainTexts, points|texts).inZone().needs(javaTime...).andFormat())

	unixTimeForms = forms(
		takes(newUnixTime, bigInts, points).inZone(),
		takes(newUnixTime, bigInts, points).andConstant(plainTexts).inZone(),
		takes(newUnixTime, bigInts, texts).inZone().needs(javaTime...),
		onRows(newParsedUnixTime, bigInts, texts).andText(jtime.ParseSyntax).inZone().needs(javaTime...).accepting(isParser))

	epochMilliForms = forms(onRows(newEpochMilli, bigInts, timestamps))
)

func (s Signature) andFormat() Signature {
	return s.andText(jtime.FormatSyntax).accepting(func(args []Node) bool {
		_, ok := jtime.Compile(args[1].Constant.String)
		return ok
	})
}

func isParser(args []Node) bool {
	_, ok := jtime.CompileParser(args[1].Constant.String)
	return ok
}

func isZone(id string) bool {
	_, err := jtime.LoadZone(id)
	return id == "" || err == nil
}

// zone returns the session's zone, for a signature that is [Signature.inZone].
func (c compiler) zone() *jtime.Zone {
	zone, _ := jtime.LoadZone(c.Zone)
	return &zone
}

// lastInstant is about where Java's calendar ends, in the year 999,999,999.
const lastInstant = 31_556_889_832_780_799

var errInstant = errors.New("from_unixtime has a time beyond the year 999999999")

func newFromUnixTime(c compiler, result columnar.Type, args []operand) Expr {
	written := "uuuu-MM-dd HH:mm:ss"
	if len(args) == 2 {
		written = args[1].value.String
	}
	pattern, _ := jtime.Compile(written)
	zone := c.zone()
	return c.strict(result, c.composing(func(dst []byte, in []*columnar.Vector, row columnar.Row) ([]byte, error) {
		instant := in[0].Ints[row]
		if instant > lastInstant || instant < -lastInstant {
			return nil, errInstant
		}
		offset := zone.Offset(instant)
		return pattern.Append(dst, instant+offset, 0, offset), nil
	}), args[0])
}

func newDateFormat(c compiler, result columnar.Type, args []operand) Expr {
	pattern, _ := jtime.Compile(args[1].value.String)
	zone := c.zone()
	return c.strict(result, c.writing(func(dst []byte, in []*columnar.Vector, row columnar.Row) []byte {
		local, fraction := convert.SplitTimestamp(in[0].Int128(row))
		instant := zone.InstantOfTimestamp(local)
		offset := zone.Offset(instant)
		return pattern.Append(dst, instant+offset, int(fraction), offset)
	}), c.convert(args[0], timestampType))
}

func newUnixTime(c compiler, result columnar.Type, args []operand) Expr {
	x := args[0]
	if texts.Has(x.Kind) {
		x = c.derive(timestampType, unary(stringSlot, wideSlot, literal.ParseTimestamp), x)
	}
	zone := c.zone()
	return c.strict(result, unary(wideSlot, intSlot, func(nanos decimal.Int128) (int64, bool) {
		local, _ := convert.SplitTimestamp(nanos)
		return zone.InstantOfTimestamp(local), true
	}), c.convert(x, timestampType))
}

func newParsedUnixTime(c compiler, result columnar.Type, args []operand) Expr {
	parser, _ := jtime.CompileParser(args[1].value.String)
	zone := c.zone()
	return c.strict(result, unary(stringSlot, intSlot, func(text string) (int64, bool) {
		local, ok := parser.Parse(text)
		return zone.InstantOfTimestamp(local), ok
	}), args[0])
}

func newEpochMilli(c compiler, result columnar.Type, args []operand) Expr {
	return c.strict(result, unary(wideSlot, intSlot, func(nanos decimal.Int128) (int64, bool) {
		seconds, fraction := convert.SplitTimestamp(nanos)
		return seconds*1000 + fraction/int64(time.Millisecond), true
	}), args[0])
}

// betweenZones returns the signatures of from_utc_timestamp and to_utc_timestamp.
func betweenZones(move func(zone *jtime.Zone, seconds int64) int64) []Signature {
	build := func(c compiler, result columnar.Type, args []operand) Expr {
		zone, _ := jtime.LoadZone(args[1].value.String)
		return c.strict(result, unary(wideSlot, wideSlot, func(nanos decimal.Int128) (decimal.Int128, bool) {
			seconds, fraction := convert.SplitTimestamp(nanos)
			return convert.Timestamp(move(&zone, seconds), fraction), true
		}), c.convert(args[0], timestampType))
	}
	return forms(onRows(build, timestamps, points|texts|integers).andText(".+").accepting(func(args []Node) bool {
		return isZone(args[1].Constant.String)
	}))
}

func fromUTC(zone *jtime.Zone, instant int64) int64 { return instant + zone.Offset(instant) }
