package expr

import (
	"slices"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/convert"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/literal"
	"github.com/tezling/tezling/internal/sql/hashes"
)

const hashable = booleans | numbers | texts | binaries | dates | arrays | maps | structs

const firstOfYear1 = -719162 * secondsPerDay

var hashForms = forms(
	onRows(newHash, ints).andMore(nullable(hashable)).accepting(haveHashes),
	onRows(newHash, ints).andMore(nullable(hashable|timestamps)).accepting(haveHashes).inJVMZone())

func haveHashes(args []Node) bool {
	return !slices.ContainsFunc(args, func(arg Node) bool { return arg.Type.Kind.IsNested() && !hashes.HasOldColumn(arg.Type) })
}

func newHash(c compiler, result columnar.Type, args []operand) Expr {
	zone, _ := convert.LoadZone(c.JVMZone)
	for i, arg := range args {
		switch arg.Kind {
		case columnar.Varchar, columnar.Char:
			args[i] = c.repair(arg)
		case columnar.Timestamp:
			// Hive hashes a java.sql.Timestamp that it parses from the text of the time.
			args[i] = c.derive(bigIntType, unary(wideSlot, intSlot, func(nanos decimal.Int128) (int64, bool) {
				seconds, fraction := convert.SplitTimestamp(nanos)
				if seconds < firstOfYear1 && fraction == 0 {
					nanos, _ = literal.ParseTimestamp(string(literal.AppendTimestampOfEra(nil, nanos)))
					seconds, _ = convert.SplitTimestamp(nanos)
				}
				return zone.Instant(convert.HybridSecond(seconds))<<30 | fraction, true
			}), arg)
		}
	}
	return c.lenient(result, eachRow(func(out *columnar.Vector, in []*columnar.Vector, row columnar.Row) {
		var sum int32
		for _, v := range in {
			sum = 31*sum + hashes.OldColumn(v, row)
		}
		out.Ints[row] = int64(sum)
	}), args...)
}
